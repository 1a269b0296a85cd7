#include "config.h"

#include "symbols/sift-kallsyms.h"

#include <glib/gi18n-lib.h>

#include "util/sift-cursor.h"
#include "util/sift-text.h"

/* The list has no sizes. This bounds the last symbol of the kernel and of each module. */
#define LONGEST_FUNCTION 0x10000

struct _SiftKallsyms
{
  char *text;
  GHashTable *tables; /* module name, or "" for the kernel proper → SiftSymbolTable */
  guint64 shift;      /* from a recorded address to the list's: the kernel moves at each boot */
};

void
sift_kallsyms_free (SiftKallsyms *self)
{
  g_hash_table_unref (self->tables);
  g_free (self->text);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftKallsyms, sift_kallsyms_free)

/* A line is "ADDRESS TYPE NAME", and then "\t[MODULE]" if it has one. */
static void
add_line (SiftKallsyms *self, char *line, const SiftWantedKernel *wanted)
{
  SiftSymbol symbol = { .size = LONGEST_FUNCTION, .is_open_ended = TRUE };
  SiftSymbolTable *table;
  char *at, *module;

  symbol.addr = g_ascii_strtoull (line, &at, 16);
  if (symbol.addr == 0 || at[0] != ' ' || at[1] == '\0' || at[2] != ' ')
    return;
  symbol.name = at + 3;
  module = at + 3 + strcspn (symbol.name, "\t ");
  if (*module != '\0')
    *module++ = '\0';
  module += strspn (module, "\t [");
  module[strcspn (module, "]")] = '\0';

  if (wanted->reference_addr != 0 && *module == '\0' && strcmp (symbol.name, wanted->reference_name) == 0)
    self->shift = symbol.addr - wanted->reference_addr;
  if (strchr ("tTwW", at[1]) == NULL)
    return;
  if ((table = g_hash_table_lookup (self->tables, module)) == NULL)
    g_hash_table_insert (self->tables, module, table = sift_symbol_table_new ());
  sift_symbol_table_add (table, &symbol);
}

static void
finish_table (gpointer module, gpointer table, gpointer user_data)
{
  sift_symbol_table_finish (table);
}

/* NULL if @path cannot be read, or shows no addresses. */
static SiftKallsyms *
read_list (const char *path, const SiftWantedKernel *wanted)
{
  g_autoptr (SiftKallsyms) self = g_new0 (SiftKallsyms, 1);
  char *rest = NULL;

  self->tables =
      g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) sift_symbol_table_free);
  if (path == NULL || !g_file_get_contents (path, &self->text, NULL, NULL))
    return NULL;
  for (char *line = strtok_r (self->text, "\r\n", &rest); line != NULL; line = strtok_r (NULL, "\r\n", &rest))
    add_line (self, line, wanted);
  g_hash_table_foreach (self->tables, finish_table, NULL);
  return g_hash_table_contains (self->tables, "") ? g_steal_pointer (&self) : NULL;
}

static SiftBuildId
read_running_build_id (void)
{
  g_autofree char *bytes = NULL;
  gsize size = 0;
  SiftCursor notes;

  g_file_get_contents ("/sys/kernel/notes", &bytes, &size, NULL);
  notes = sift_cursor_make (bytes, size, FALSE);
  while (!notes.overrun)
    {
      guint64 name_size = sift_cursor_u32 (&notes);
      guint64 content_size = sift_cursor_u32 (&notes);
      guint32 type = sift_cursor_u32 (&notes);
      const guint8 *name = sift_cursor_consume_array (&notes, (name_size + 3) / 4, 4);
      const guint8 *content = sift_cursor_consume_array (&notes, (content_size + 3) / 4, 4);

      if (!notes.overrun && type == NT_GNU_BUILD_ID && name_size == sizeof "GNU" &&
          memcmp (name, "GNU", name_size) == 0)
        return sift_build_id_make (content, content_size);
    }
  return (SiftBuildId){ 0 };
}

static gboolean
is_running (const SiftLocator *locator, const SiftWantedKernel *wanted)
{
  SiftBuildId running = read_running_build_id ();

  if (wanted->build_id.size > 0 && running.size > 0)
    return sift_build_id_equal (&running, &wanted->build_id);
  return sift_locator_has_running_release (locator);
}

SiftKallsyms *
sift_kallsyms_load (const SiftLocator *locator, const SiftWantedKernel *wanted, SiftDiagnostic **trouble)
{
  g_autofree char *cached = sift_locator_dup_cache_path (locator, &wanted->build_id, "kallsyms", TRUE);
  const char *given =
      locator->paths->kallsyms != NULL ? locator->paths->kallsyms : locator->recorded.kallsyms;
  gboolean runs_here = given == NULL && is_running (locator, wanted);
  SiftKallsyms *self = read_list (runs_here ? "/proc/kallsyms" : given, wanted);

  if (self == NULL && given == NULL)
    self = read_list (cached, wanted);
  if (self != NULL)
    return self;

  if (given != NULL)
    *trouble = sift_diagnostic_new (SIFT_CAUSE_KERNEL_HIDDEN, SIFT_KERNEL_NAME,
                                    _ ("%s holds no kernel addresses; copy /proc/kallsyms as root"), given);
  else if (runs_here)
    *trouble = sift_diagnostic_new (
        SIFT_CAUSE_KERNEL_HIDDEN, SIFT_KERNEL_NAME,
        _ ("The kernel hides its addresses from you; copy /proc/kallsyms as root and pass it as --kallsyms"));
  else
    *trouble = sift_diagnostic_new (
        SIFT_CAUSE_BINARY_NOT_FOUND, SIFT_KERNEL_NAME,
        _ ("The recorded kernel’s symbols were not found; pass that machine’s /proc/kallsyms as --kallsyms"));
  return NULL;
}

gboolean
sift_kallsyms_name (const SiftKallsyms *self, const char *module, SiftNames *names)
{
  g_autofree char *key = sift_dup_module_name (module != NULL ? module : "");
  /* Modules land elsewhere at each boot, each on its own. */
  const SiftSymbolTable *table =
      module == NULL || self->shift == 0 ? g_hash_table_lookup (self->tables, key) : NULL;

  sift_names_apply_symbols (names, table, self->shift);
  return table != NULL;
}
