#include "config.h"

#include "import/sift-objects.h"

#include <glib/gi18n-lib.h>
#include <pthread.h>

#include "symbols/sift-kallsyms.h"

typedef struct
{
  pthread_mutex_t lock;
  gboolean was_sought;
  SiftObject *object;
  SiftDiagnostic *trouble;
} Slot;

struct _SiftObjects
{
  const SiftIndex *index;
  const SiftLocator *locator;
  Slot *slots; /* one for each binary, and then the kernel's, which its modules share */
  guint32 n_slots;
  SiftKallsyms *kallsyms;
};

SiftObjects *
sift_objects_new (const SiftIndex *index, const SiftLocator *locator)
{
  SiftObjects *self = g_new0 (SiftObjects, 1);

  self->index = index;
  self->locator = locator;
  self->n_slots = index->binaries->len + 1;
  self->slots = g_new0 (Slot, self->n_slots);
  for (guint32 i = 0; i < self->n_slots; i++)
    pthread_mutex_init (&self->slots[i].lock, NULL);
  return self;
}

void
sift_objects_free (SiftObjects *self)
{
  for (guint32 i = 0; i < self->n_slots; i++)
    {
      pthread_mutex_destroy (&self->slots[i].lock);
      g_clear_pointer (&self->slots[i].object, sift_object_free);
      g_clear_pointer (&self->slots[i].trouble, sift_diagnostic_free);
    }
  g_clear_pointer (&self->kallsyms, sift_kallsyms_free);
  g_free (self->slots);
  g_free (self);
}

static Slot *
lock_object (SiftObjects *self, guint32 id)
{
  const SiftBinary *binary = sift_index_get_binary (self->index, id);
  SiftWanted wanted = { sift_index_get_text (self->index, binary->raw_path), binary->build_id, binary->inode,
                        binary->was_replaced };
  Slot *slot = &self->slots[id];
  SiftElf *elf = NULL;

  pthread_mutex_lock (&slot->lock);
  if (slot->was_sought)
    return slot;
  slot->was_sought = TRUE;

  if (binary->kind == SIFT_BINARY_VDSO)
    elf = sift_locator_find_vdso (self->locator, &wanted, &slot->trouble);
  else if (binary->kind == SIFT_BINARY_FILE && *wanted.path != '[')
    elf = sift_locator_find_binary (self->locator, &wanted, &slot->trouble);
  else if (binary->kind == SIFT_BINARY_ANONYMOUS)
    slot->trouble = sift_diagnostic_new (
        SIFT_CAUSE_NO_SYMBOLS, wanted.path,
        _ ("Code that was generated at run time (%s) has no names; “perf inject --jit” can add them"),
        wanted.path);
  if (elf != NULL)
    slot->object = sift_object_new (elf, self->locator);
  return slot;
}

const SiftRule *
sift_objects_find_rule (SiftObjects *self,
                        SiftInterner *store,
                        const SiftArch *arch,
                        guint32 binary,
                        guint64 file_offset)
{
  Slot *slot = lock_object (self, binary);
  const SiftRule *rule = sift_rule_find (store, arch, slot->object, file_offset);

  pthread_mutex_unlock (&slot->lock);
  return rule;
}

static void
load_kallsyms (SiftObjects *self, Slot *slot)
{
  SiftWantedKernel wanted = { .reference_name = "" };

  for (guint32 i = 0; i < self->index->binaries->len; i++)
    {
      const SiftBinary *binary = sift_index_get_binary (self->index, i);

      if (binary->kind == SIFT_BINARY_KERNEL)
        wanted =
            (SiftWantedKernel){ binary->build_id, sift_index_get_text (self->index, binary->reference_name),
                                binary->reference_addr };
    }
  self->kallsyms = sift_kallsyms_load (self->locator, &wanted, &slot->trouble);
}

static SiftDiagnostic *
name_in_kernel (SiftObjects *self, const SiftBinary *binary, SiftNames *names)
{
  const char *path = sift_index_get_text (self->index, binary->path);
  Slot *slot = &self->slots[self->n_slots - 1];

  if (binary->kind == SIFT_BINARY_KSYMBOL)
    {
      sift_names_apply_symbols (names, NULL, 0);
      for (guint i = 0; i < names->places->len; i++)
        g_array_index (names->places, SiftPlace, i).function = path;
      return NULL;
    }

  pthread_mutex_lock (&slot->lock);
  if (!slot->was_sought)
    load_kallsyms (self, slot);
  slot->was_sought = TRUE;
  pthread_mutex_unlock (&slot->lock);

  if (self->kallsyms == NULL)
    {
      sift_names_apply_symbols (names, NULL, 0);
      return sift_diagnostic_copy (slot->trouble);
    }
  if (sift_kallsyms_name (self->kallsyms, binary->kind == SIFT_BINARY_MODULE ? path : NULL, names))
    return NULL;
  return sift_diagnostic_new (
      SIFT_CAUSE_NO_SYMBOLS, path,
      _ ("The kernel module %s has no names; pass the /proc/kallsyms of that very boot as --kallsyms"), path);
}

static void
ask (SiftNames *names, const SiftElf *elf, const guint64 *file_offsets, guint32 n_offsets)
{
  for (guint32 i = 0; i < n_offsets; i++)
    {
      guint64 elf_addr = file_offsets[i];

      /* No function is at address 0, so what lies outside the file's segments gets no name. */
      if (elf != NULL && !sift_elf_offset_to_addr (elf, file_offsets[i], &elf_addr))
        elf_addr = 0;
      sift_names_ask (names, elf_addr);
    }
}

SiftNames *
sift_objects_name (SiftObjects *self,
                   guint32 binary,
                   const guint64 *file_offsets,
                   guint32 n_offsets,
                   char **found_path,
                   SiftDiagnostic **trouble)
{
  const SiftBinary *info = sift_index_get_binary (self->index, binary);
  const char *path = sift_index_get_text (self->index, info->path);
  SiftNames *names = sift_names_new ();
  Slot *slot = lock_object (self, binary);

  *trouble = g_steal_pointer (&slot->trouble);
  ask (names, slot->object != NULL ? sift_object_get_binary (slot->object) : NULL, file_offsets, n_offsets);
  if (sift_binary_is_in_kernel (info))
    *trouble = name_in_kernel (self, info, names);
  else if (slot->object == NULL)
    sift_names_apply_symbols (names, NULL, 0);
  else
    {
      sift_object_name (slot->object, names);
      *found_path = g_strdup (sift_object_get_binary (slot->object)->path);
      /* A vdso is always stripped, and nobody can mend that. */
      if (info->kind == SIFT_BINARY_FILE && sift_object_is_stripped (slot->object))
        *trouble = sift_diagnostic_new (
            SIFT_CAUSE_NO_SYMBOLS, path,
            _ ("%s is stripped; install its debug symbols, or point --debugPaths at them"), path);
      g_clear_pointer (&slot->object, sift_object_free);
    }
  pthread_mutex_unlock (&slot->lock);
  return names;
}
