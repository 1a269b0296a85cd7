#include "config.h"

#include "symbols/sift-jit.h"

#include <glib/gi18n-lib.h>

#include "symbols/sift-demangle.h"
#include "symbols/sift-folders.h"
#include "symbols/sift-jit-table.h"
#include "util/sift-sandbox.h"

/* An offset is the run-time address where nothing is known. Otherwise it has this bit, which no user address
 * has, then one for the table, 30 for the piece and 32 for the place in it. */
#define IS_KNOWN (G_GUINT64_CONSTANT (1) << 63)
#define MAX_PIECES (1U << 30)

/* In the order in which they are asked. */
enum
{
  JITDUMP,
  PERF_MAP,
  N_TABLES
};

struct _SiftJit
{
  char *subject;
  char *missing_jitdump;
  SiftJitTable *tables[N_TABLES];
  char *paths[N_TABLES];
};

/* Takes @path. */
static void
try_file (SiftJit *self, guint kind, char *path, gboolean has_times)
{
  g_autofree char *owned = path;
  g_autoptr (SiftJitTable) table = sift_jit_table_new ();
  g_autoptr (GMappedFile) file = NULL;

  if (self->tables[kind] != NULL || !g_file_test (path, G_FILE_TEST_IS_REGULAR) ||
      (file = g_mapped_file_new (path, FALSE, NULL)) == NULL || g_mapped_file_get_length (file) == 0)
    return;
  table->has_times = has_times;
  if (!(kind == JITDUMP ? sift_jit_table_read_jitdump : sift_jit_table_read_perf_map) (
          table, g_mapped_file_get_contents (file), g_mapped_file_get_length (file)))
    return;
  g_array_set_size (table->pieces, MIN (table->pieces->len, MAX_PIECES));
  sift_jit_table_finish (table);
  self->tables[kind] = g_steal_pointer (&table);
  self->paths[kind] = g_steal_pointer (&owned);
}

static void
find_file (SiftJit *self, guint kind, const SiftLocator *locator, const SiftWantedJit *wanted)
{
  const char *path = kind == JITDUMP ? wanted->jitdump : wanted->perf_map;
  gboolean has_times = kind == JITDUMP && wanted->has_monotonic_times;
  g_autoptr (GPtrArray) namesakes = g_ptr_array_new_with_free_func (g_free);
  gint32 inner_pid = wanted->outlived_perf ? sift_proc_find_inner_pid (wanted->pid) : 0;

  sift_locator_add_binaries_by_name (locator, namesakes, sift_path_get_name (path));
  for (guint i = 0; i < namesakes->len; i++)
    try_file (self, kind, g_strdup (namesakes->pdata[i]), has_times);
  if (locator->paths->sysroot != NULL)
    try_file (self, kind, sift_folders_resolve (locator->paths->sysroot, path), has_times);
  /* Runtimes write these on the machine that they run on, wherever their binaries are kept. */
  try_file (self, kind, g_strdup (path), has_times);
  if (inner_pid != 0)
    {
      g_autofree char *root = sift_proc_dup_root (wanted->pid);
      g_autofree char *inner_map = g_strdup_printf ("/tmp/perf-%d.map", inner_pid);

      try_file (self, kind, sift_folders_resolve (root, kind == JITDUMP ? path : inner_map), has_times);
    }
}

SiftJit *
sift_jit_open (const SiftLocator *locator, const SiftWantedJit *wanted)
{
  SiftJit *self = g_new0 (SiftJit, 1);

  self->subject = g_strdup (wanted->perf_map);
  if (wanted->jitdump != NULL)
    find_file (self, JITDUMP, locator, wanted);
  if (self->tables[JITDUMP] == NULL)
    self->missing_jitdump = g_strdup (wanted->jitdump);
  find_file (self, PERF_MAP, locator, wanted);
  return self;
}

void
sift_jit_free (SiftJit *self)
{
  for (guint kind = 0; kind < N_TABLES; kind++)
    {
      g_clear_pointer (&self->tables[kind], sift_jit_table_free);
      g_free (self->paths[kind]);
    }
  g_free (self->missing_jitdump);
  g_free (self->subject);
  g_free (self);
}

guint64
sift_jit_find_offset (const SiftJit *self, guint64 runtime_addr, guint64 time_ns)
{
  for (guint64 kind = 0; kind < N_TABLES; kind++)
    {
      const SiftJitTable *table = self->tables[kind];
      guint64 piece = table != NULL ? sift_jit_table_find (table, runtime_addr, time_ns) : SIFT_NONE;

      if (piece < MAX_PIECES)
        return IS_KNOWN | kind << 62 | piece << 32 |
               (runtime_addr - g_array_index (table->pieces, SiftJitCode, piece).start);
    }
  return runtime_addr & ~IS_KNOWN;
}

static SiftPlace
find_place (const SiftJit *self, SiftNames *names, SiftNamedAddress *address)
{
  const SiftJitTable *table = self->tables[address->elf_addr >> 62 & 1];
  const SiftJitCode *piece =
      sift_array_at (table->pieces, SiftJitCode, (address->elf_addr >> 32) % MAX_PIECES);
  const SiftJitLine *line = sift_jit_table_find_line (table, piece, (guint32) address->elf_addr);
  /* Other names are as the runtime wants them read, with any "@" in them. */
  gboolean is_mangled = g_str_has_prefix (piece->name, "_Z") || g_str_has_prefix (piece->name, "_R");

  address->elf_addr = piece->start + (guint32) address->elf_addr;
  address->symbol_addr = piece->start;
  address->symbol_size = piece->size;
  return (SiftPlace){
    .function = sift_names_keep (names, is_mangled ? sift_demangle (piece->name) : g_strdup (piece->name)),
    .file = line != NULL ? g_string_chunk_insert_const (names->strings, line->file) : NULL,
    .line = line != NULL ? line->line : 0,
  };
}

static gboolean
is_ambiguous (const SiftJit *self, guint64 runtime_addr)
{
  for (guint kind = 0; kind < N_TABLES; kind++)
    if (self->tables[kind] != NULL &&
        sift_jit_table_find (self->tables[kind], runtime_addr, 0) == SIFT_JIT_AMBIGUOUS)
      return TRUE;
  return FALSE;
}

static SiftDiagnostic *
explain (const SiftJit *self, const char *used, gboolean has_ambiguous)
{
  g_autofree char *out_of_reach =
      sift_sandbox_explain (self->missing_jitdump != NULL ? self->missing_jitdump : self->subject);

  if (has_ambiguous)
    return sift_diagnostic_new (SIFT_CAUSE_NO_SYMBOLS, self->subject,
                                _ ("%s puts several functions at one address, which then gets no name; have "
                                   "the runtime write a jitdump, and record with -k mono"),
                                used);
  if (out_of_reach != NULL && used == NULL)
    return sift_diagnostic_new (SIFT_CAUSE_BINARY_NOT_FOUND, self->subject, "%s", out_of_reach);
  if (self->missing_jitdump != NULL)
    return sift_diagnostic_new (
        SIFT_CAUSE_BINARY_NOT_FOUND, self->subject,
        _ ("The jitdump %s was not found, so generated code has no names; point --appPath at a copy"),
        self->missing_jitdump);
  if (used != NULL)
    return sift_diagnostic_new (
        SIFT_CAUSE_NO_SYMBOLS, self->subject,
        _ ("%s does not list all of the generated code; have the runtime write it from its start to its end"),
        used);
  return sift_diagnostic_new (SIFT_CAUSE_NO_SYMBOLS, self->subject,
                              _ ("Generated code has no names without %s; have the runtime write it, as "
                                 "“node --perf-basic-prof” does"),
                              self->subject);
}

void
sift_jit_name (const SiftJit *self, SiftNames *names, SiftFinding *finding)
{
  const char *used = self->paths[JITDUMP] != NULL ? self->paths[JITDUMP] : self->paths[PERF_MAP];
  gboolean has_ambiguous = FALSE;

  for (guint i = 0; i < names->addresses->len; i++)
    {
      SiftNamedAddress *address = sift_array_at (names->addresses, SiftNamedAddress, i);
      SiftPlace place = { 0 };

      if (address->elf_addr & IS_KNOWN)
        place = find_place (self, names, address);
      else
        has_ambiguous = has_ambiguous || is_ambiguous (self, address->elf_addr);
      address->first_place = sift_array_add (names->places, &place);
      address->n_places = 1;
    }
  finding->names_file = g_strdup (used);
  finding->trouble = explain (self, used, has_ambiguous);
}
