#include "config.h"

#include "import/sift-objects.h"

#include <glib/gi18n-lib.h>
#include <pthread.h>

#include "import/sift-kernel-names.h"
#include "import/sift-wanted.h"
#include "model/sift-stack-set.h"
#include "source/sift-unpack.h"
#include "symbols/sift-find-binary.h"
#include "util/sift-facts.h"
#include "util/sift-id-table.h"

typedef struct
{
  pthread_mutex_t lock;
  gboolean was_sought;
  SiftObject *object;
  SiftJit *jit;
  SiftInterner *rule_store;
  SiftIdTable *rules[SIFT_N_ARCHES]; /* by file offset, so that no two workers work one out */
  SiftFinding finding;
} Slot;

struct _SiftObjects
{
  const SiftIndex *index;
  SiftProgress *progress;
  GArray *survivors;
  GHashTable *jitdumps;
  const char *archive;
  SiftUnpacked *unpacked;
  SiftDiagnostic *_Atomic archive_trouble;
  SiftLocator *locator;
  SiftKernelNames *kernel;
  Slot *slots; /* one for each binary */
};

static const char *
unpack_cache (gpointer user_data)
{
  SiftObjects *self = user_data;
  g_autoptr (GError) error = NULL;
  const char *reason;

  if (self->archive == NULL)
    return NULL;
  self->unpacked = sift_unpack_cache (self->archive, self->progress, &error);
  if ((reason = error != NULL ? error->message : self->unpacked->damage) != NULL)
    self->archive_trouble = sift_diagnostic_new (
        SIFT_CAUSE_BINARY_NOT_FOUND, self->archive,
        _ ("%s could not be unpacked whole (%s); run “perf archive” again"), self->archive, reason);
  else if (self->unpacked->cache == NULL)
    self->archive_trouble = sift_diagnostic_new (
        SIFT_CAUSE_BINARY_NOT_FOUND, self->archive,
        _ ("%s holds no build-id cache; make one with “perf archive” on the recorded machine"),
        self->archive);
  return self->unpacked != NULL ? self->unpacked->cache : NULL;
}

SiftObjects *
sift_objects_new (const SiftIndex *index,
                  const SiftSource *source,
                  const SiftSymbolPaths *paths,
                  SiftProgress *progress)
{
  SiftObjects *self = g_new0 (SiftObjects, 1);
  SiftRecorded recorded = sift_wanted_describe_recording (index, source);
  gboolean is_given_archive =
      paths->buildid_dir != NULL && g_file_test (paths->buildid_dir, G_FILE_TEST_IS_REGULAR);

  self->index = index;
  self->progress = progress;
  self->archive = is_given_archive ? paths->buildid_dir : sift_source_get_extras (source).archive;
  self->jitdumps = sift_wanted_list_jitdumps (index);
  recorded.survivors = self->survivors = sift_wanted_list_survivors (index);
  recorded.unpack_cache = unpack_cache;
  recorded.user_data = self;
  self->locator = sift_locator_new (paths, &recorded, progress);
  self->kernel = sift_kernel_names_new (index, self->locator);
  self->slots = g_new0 (Slot, index->binaries->len);
  for (guint32 i = 0; i < index->binaries->len; i++)
    /* Finding a rule is quicker than sleeping and being woken. */
    self->slots[i].lock = (pthread_mutex_t) PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
  return self;
}

static void
close_slot (Slot *slot)
{
  g_clear_pointer (&slot->object, sift_object_free);
  g_clear_pointer (&slot->jit, sift_jit_free);
  g_clear_pointer (&slot->rule_store, sift_interner_free);
  for (guint i = 0; i < SIFT_N_ARCHES; i++)
    g_clear_pointer (&slot->rules[i], sift_id_table_free);
}

void
sift_objects_free (SiftObjects *self)
{
  for (guint32 i = 0; i < self->index->binaries->len; i++)
    {
      pthread_mutex_destroy (&self->slots[i].lock);
      close_slot (&self->slots[i]);
      sift_finding_clear (&self->slots[i].finding);
    }
  sift_kernel_names_free (self->kernel);
  sift_locator_free (self->locator);
  if (self->archive_trouble != NULL)
    sift_diagnostic_free (self->archive_trouble);
  g_clear_pointer (&self->unpacked, sift_unpacked_free);
  g_hash_table_unref (self->jitdumps);
  g_array_unref (self->survivors);
  g_free (self->slots);
  g_free (self);
}

const char *
sift_objects_get_arch (const SiftObjects *self)
{
  const char *given = self->locator->paths->arch;

  return given != NULL ? given : sift_facts_get_text (self->index->header, "arch");
}

void
sift_objects_expect_kernel (SiftObjects *self)
{
  sift_kernel_names_read_ahead (self->kernel);
}

static void
seek (SiftObjects *self, const SiftBinary *binary, Slot *slot)
{
  SiftWanted wanted = sift_wanted_describe_binary (self->index, binary);
  SiftElf *elf = NULL;

  if (binary->kind == SIFT_BINARY_ANONYMOUS)
    slot->jit = sift_jit_open (
        self->locator, &(SiftWantedJit){ binary->pid, wanted.path,
                                         g_hash_table_lookup (self->jitdumps, GINT_TO_POINTER (binary->pid)),
                                         self->index->has_monotonic_times, wanted.outlived_perf });
  else if (binary->kind == SIFT_BINARY_VDSO)
    elf = sift_find_vdso (self->locator, &wanted, &slot->finding);
  else if (binary->kind == SIFT_BINARY_FILE && *wanted.path != '[')
    elf = sift_find_binary (self->locator, &wanted, &slot->finding);
  else if (binary->kind == SIFT_BINARY_FILE)
    slot->finding.trouble = sift_diagnostic_new (
        SIFT_CAUSE_NO_SYMBOLS, wanted.path,
        _ ("%s is code that the kernel lends to processes, and has no names"), wanted.path);
  if (elf != NULL)
    slot->object = sift_object_new (elf, self->locator, &slot->finding);
}

static Slot *
lock_slot (SiftObjects *self, guint32 binary)
{
  Slot *slot = &self->slots[binary];

  pthread_mutex_lock (&slot->lock);
  if (!slot->was_sought)
    seek (self, sift_index_get_binary (self->index, binary), slot);
  slot->was_sought = TRUE;
  return slot;
}

const SiftJit *
sift_objects_get_jit (SiftObjects *self, guint32 binary)
{
  Slot *slot = lock_slot (self, binary);

  pthread_mutex_unlock (&slot->lock);
  return slot->jit;
}

const SiftLocator *
sift_objects_get_locator (const SiftObjects *self)
{
  return self->locator;
}

SiftObject *
sift_objects_get_object (SiftObjects *self, guint32 binary, const SiftDiagnostic **trouble)
{
  Slot *slot = lock_slot (self, binary);

  pthread_mutex_unlock (&slot->lock);
  *trouble = slot->finding.trouble;
  return slot->object;
}

const SiftRule *
sift_objects_find_rule (SiftObjects *self, const SiftArch *arch, guint32 binary, guint64 file_offset)
{
  Slot *slot = lock_slot (self, binary);
  const SiftRule **known;
  const SiftRule *rule;

  if (slot->rule_store == NULL)
    slot->rule_store = sift_interner_new ();
  if (slot->rules[arch->id] == NULL)
    slot->rules[arch->id] = sift_id_table_new (sizeof (gpointer));
  known = sift_id_table_get (slot->rules[arch->id], file_offset);
  if (*known == NULL)
    *known = sift_rule_find (slot->rule_store, arch, slot->object, file_offset);
  rule = *known;
  pthread_mutex_unlock (&slot->lock);
  return rule;
}

static void
ask (SiftNames *names, const SiftElf *elf, const SiftFrameKey *keys, guint32 n_keys)
{
  for (guint32 i = 0; i < n_keys; i++)
    {
      guint64 elf_addr = keys[i].file_offset;

      /* No function is at address 0, so what lies outside the file's segments gets no name. */
      if (elf != NULL && !sift_elf_offset_to_addr (elf, keys[i].file_offset, &elf_addr))
        elf_addr = 0;
      sift_names_ask (names, elf_addr);
    }
}

static void
name_without_file (SiftNames *names, const SiftFrameKey *keys, guint32 n_keys)
{
  sift_names_apply_symbols (names, NULL, 0);
  for (guint32 i = 0; i < n_keys; i++)
    if (keys[i].role == SIFT_FRAME_TRUNCATED)
      g_array_index (names->places, SiftPlace,
                     g_array_index (names->addresses, SiftNamedAddress, i).first_place)
          .function = SIFT_TRUNCATED;
}

static void
move_source (const SiftSymbolPaths *paths, GHashTable *moved, SiftNames *names, const char **file)
{
  char *found;

  if (*file == NULL)
    return;
  if (!g_hash_table_contains (moved, *file))
    g_hash_table_insert (moved, (gpointer) *file,
                         (gpointer) ((found = sift_symbol_paths_find_source (paths, *file)) != NULL
                                         ? sift_names_keep (names, found)
                                         : *file));
  *file = g_hash_table_lookup (moved, *file);
}

static void
move_sources (const SiftSymbolPaths *paths, SiftNames *names)
{
  g_autoptr (GHashTable) moved = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; paths->source_paths != NULL && i < names->places->len; i++)
    {
      move_source (paths, moved, names, &g_array_index (names->places, SiftPlace, i).file);
      move_source (paths, moved, names, &g_array_index (names->places, SiftPlace, i).declared_in);
    }
}

SiftNames *
sift_objects_name (SiftObjects *self,
                   guint32 binary,
                   const SiftFrameKey *keys,
                   guint32 n_keys,
                   SiftFinding *finding)
{
  const SiftBinary *info = sift_index_get_binary (self->index, binary);
  SiftNames *names = sift_names_new ();
  Slot *slot = lock_slot (self, binary);

  if (sift_binary_is_in_kernel (info))
    sift_kernel_names_fill (self->kernel, info, keys, n_keys, names, &slot->finding);
  else
    ask (names, slot->object != NULL ? sift_object_get_binary (slot->object) : NULL, keys, n_keys);

  if (slot->jit != NULL)
    sift_jit_name (slot->jit, names, &slot->finding);
  else if (slot->object != NULL)
    {
      sift_object_name (slot->object, names);
      g_clear_pointer (&slot->finding.trouble, sift_diagnostic_free);
      slot->finding.trouble = sift_object_explain_unnamed (slot->object);
    }
  else if (!sift_binary_is_in_kernel (info))
    name_without_file (names, keys, n_keys);
  if (slot->finding.names_file == NULL && info->build_id.size > 0 && self->archive_trouble != NULL)
    sift_finding_add_doubt (&slot->finding, sift_diagnostic_copy (self->archive_trouble));
  move_sources (self->locator->paths, names);

  close_slot (slot);
  *finding = slot->finding;
  slot->finding = (SiftFinding){ 0 };
  pthread_mutex_unlock (&slot->lock);
  return names;
}
