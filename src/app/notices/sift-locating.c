/* Whether a file is the right one is left to the search that names frames, so that there is one set of rules.
 * The checks here only put its refusal into words. */

#include "config.h"

#include "app/notices/sift-locating.h"

#include <glib/gi18n-lib.h>

#include "app/preferences/sift-preferences.h"
#include "app/session/sift-work.h"
#include "import/sift-objects.h"
#include "symbols/sift-elf.h"
#include "util/sift-text.h"

typedef struct
{
  SiftOverview *overview;
  SiftSymbolPaths *paths;
  SiftStackSet *stacks; /* built without the file; or NULL */
  guint32 binary;
  char *path;
} Trial;

/* Locating a file does what one of these flags does. They are the same in every language. */
static gboolean
asks_for_file (const SiftDiagnostic *notice)
{
  static const char *const flags[] = { "--appPath", "--debugPaths", "--kallsyms", "--vmlinux" };

  for (gsize i = 0; i < G_N_ELEMENTS (flags); i++)
    if (strstr (notice->message, flags[i]) != NULL)
      return TRUE;
  return FALSE;
}

guint32
sift_notice_find_locatable (const SiftDiagnostic *notice, const SiftIndex *index)
{
  gboolean is_kernel = strcmp (notice->subject, SIFT_KERNEL_NAME) == 0;

  for (guint32 i = 1; i < index->binaries->len && asks_for_file (notice); i++)
    {
      const SiftBinary *binary = sift_index_get_binary (index, i);

      if (is_kernel ? binary->kind == SIFT_BINARY_KERNEL
                    : (binary->kind == SIFT_BINARY_FILE || binary->kind == SIFT_BINARY_MODULE) &&
                          strcmp (sift_index_get_text (index, binary->path), notice->subject) == 0)
        return i;
    }
  return SIFT_NONE;
}

static void
add_list (GStrv *list, GStrv more)
{
  for (; more != NULL && *more != NULL; more++)
    if (*list == NULL || !g_strv_contains ((const char *const *) *list, *more))
      sift_symbol_paths_append (list, *more);
}

static void
replace (char **path, const char *other)
{
  if (other == NULL)
    return;
  g_free (*path);
  *path = g_strdup (other);
}

void
sift_symbol_paths_add_located (SiftSymbolPaths *paths, const SiftSymbolPaths *located)
{
  add_list (&paths->binary_paths, located->binary_paths);
  add_list (&paths->debug_paths, located->debug_paths);
  replace (&paths->kallsyms, located->kallsyms);
  replace (&paths->vmlinux, located->vmlinux);
}

/* Empty if there was none. */
static const char *
get_earlier_file (const Trial *trial, guint32 binary, gboolean is_of_names)
{
  const SiftBinaryOutcome *outcome =
      trial->stacks != NULL ? sift_stack_set_get_outcome (trial->stacks, binary) : NULL;

  return outcome != NULL ? sift_stack_set_get_text (trial->stacks,
                                                    is_of_names ? outcome->names_file : outcome->found_file)
                         : "";
}

/* A copy under the binary's own name can do without a build id. Any other file is a debug file. */
static SiftSymbolPaths *
propose (const Trial *trial, const SiftBinary *binary, const SiftElf *elf)
{
  g_autofree char *recorded =
      sift_dup_undeleted (sift_index_get_text (trial->overview->index, binary->raw_path));
  gboolean is_copy = elf != NULL && sift_elf_has_code (elf) &&
                     strcmp (sift_path_get_name (recorded), sift_path_get_name (trial->path)) == 0;
  SiftSymbolPaths *located = g_new0 (SiftSymbolPaths, 1);

  if (binary->kind == SIFT_BINARY_KERNEL)
    replace (elf != NULL ? &located->vmlinux : &located->kallsyms, trial->path);
  else
    sift_symbol_paths_append (is_copy && *get_earlier_file (trial, trial->binary, FALSE) == '\0'
                                  ? &located->binary_paths
                                  : &located->debug_paths,
                              trial->path);
  return located;
}

static guint
count_doubts (const GPtrArray *doubts, SiftCause cause)
{
  guint count = 0;

  for (guint i = 0; doubts != NULL && i < doubts->len; i++)
    count += ((const SiftDiagnostic *) doubts->pdata[i])->cause == cause;
  return count;
}

/* It gives the code or the names, which it did not before, or else it is dwz's shared file. */
static gboolean
has_helped (const Trial *trial, guint32 binary, const SiftFinding *finding)
{
  const GPtrArray *earlier_doubts =
      trial->stacks != NULL ? sift_stack_set_get_outcome (trial->stacks, binary)->doubts : NULL;

  return (g_strcmp0 (finding->code_file, trial->path) == 0 &&
          strcmp (get_earlier_file (trial, binary, FALSE), trial->path) != 0) ||
         (g_strcmp0 (finding->names_file, trial->path) == 0 &&
          strcmp (get_earlier_file (trial, binary, TRUE), trial->path) != 0) ||
         count_doubts (finding->doubts, SIFT_CAUSE_DEBUG_INFO_MISSING) <
             count_doubts (earlier_doubts, SIFT_CAUSE_DEBUG_INFO_MISSING);
}

static const char *
find_word_on (const SiftFinding *finding, const char *path)
{
  for (guint i = 0; finding->doubts != NULL && i < finding->doubts->len; i++)
    if (strstr (((const SiftDiagnostic *) finding->doubts->pdata[i])->message, path) != NULL)
      return ((const SiftDiagnostic *) finding->doubts->pdata[i])->message;
  return finding->trouble != NULL && strstr (finding->trouble->message, path) != NULL
             ? finding->trouble->message
             : NULL;
}

static char *
explain (const Trial *trial, const SiftBinary *binary, const SiftElf *elf, const SiftFinding *finding)
{
  g_autoptr (SiftElf) found = finding->code_file != NULL ? sift_elf_open (finding->code_file) : NULL;
  const SiftBuildId *id = found != NULL ? &found->build_id : &binary->build_id;
  g_autofree char *file = sift_dup_printable (sift_path_get_name (trial->path));
  g_autofree char *name = sift_dup_printable (sift_index_get_text (trial->overview->index, binary->name));
  const char *word = find_word_on (finding, trial->path);

  if (elf != NULL && id->size > 0 && !sift_build_id_equal (id, &elf->build_id))
    {
      g_autofree char *wanted = sift_build_id_to_string (id);
      g_autofree char *has = elf->build_id.size > 0 ? sift_build_id_to_string (&elf->build_id)
                                                    : g_strdup (C_ ("build id", "none"));

      return g_strdup_printf (
          _ ("“%s” is not of the build that was recorded: its build id is %s, and that of %s is %s"), file,
          has, name, wanted);
    }
  if (elf == NULL && binary->kind != SIFT_BINARY_KERNEL)
    return g_strdup_printf (_ ("“%s” is not a readable ELF file"), file);
  if (found != NULL && elf != NULL && !sift_elf_has_dwarf (elf))
    return g_strdup_printf (_ ("“%s” has no more debug information than the %s that is in use"), file, name);
  if (word != NULL)
    return sift_dup_printable (word);
  if (id->size == 0 && binary->kind != SIFT_BINARY_KERNEL)
    return g_strdup_printf (
        _ ("%s has no build id, and neither the name nor the contents of “%s” show that it belongs to it"),
        name, file);
  return g_strdup_printf (_ ("“%s” does not have what %s lacks"), file, name);
}

/* A path that was rebuilt during the recording stands for several binaries. */
static gboolean
try_binaries (const Trial *trial, const SiftElf *elf, GError **error)
{
  const SiftIndex *index = trial->overview->index;
  g_autoptr (SiftObjects) objects =
      sift_objects_new (index, sift_import_get_source (trial->overview->import), trial->paths, NULL);
  g_autofree char *reason = NULL;

  for (guint32 i = trial->binary; i < index->binaries->len; i++)
    {
      g_auto (SiftFinding) finding = { 0 };

      if (sift_index_get_binary (index, i)->path != sift_index_get_binary (index, trial->binary)->path)
        continue;
      sift_names_free (sift_objects_name (objects, i, NULL, 0, &finding));
      if (has_helped (trial, i, &finding))
        return TRUE;
      if (reason == NULL)
        reason = explain (trial, sift_index_get_binary (index, i), elf, &finding);
    }
  return sift_fail (error, SIFT_ERROR_FOREIGN, "%s", reason);
}

static gpointer
run_trial (gpointer input, GError **error)
{
  Trial *trial = input;
  g_autoptr (SiftElf) elf = sift_elf_open (trial->path);
  g_autoptr (SiftSymbolPaths) located =
      propose (trial, sift_index_get_binary (trial->overview->index, trial->binary), elf);

  sift_symbol_paths_add_located (trial->paths, located);
  trial->paths->no_debuginfod = TRUE;
  return sift_check_listable (trial->path, error) && try_binaries (trial, elf, error)
             ? g_steal_pointer (&located)
             : NULL;
}

static void
free_trial (gpointer input)
{
  Trial *trial = input;

  g_free (trial->path);
  g_clear_pointer (&trial->stacks, sift_stack_set_unref);
  sift_symbol_paths_free (trial->paths);
  sift_overview_unref (trial->overview);
  g_free (trial);
}

void
sift_locate_async (SiftSession *session,
                   guint32 binary,
                   const char *path,
                   GCancellable *cancellable,
                   GAsyncReadyCallback callback,
                   gpointer user_data)
{
  static const SiftWork work = { run_trial, free_trial, (GDestroyNotify) sift_symbol_paths_free };
  SiftStackSet *stacks = sift_session_get_stacks (session);
  Trial trial = {
    .overview = sift_overview_ref (sift_session_get_overview (session)),
    .paths = sift_symbol_paths_copy (sift_session_get_options (session)->paths),
    .stacks = stacks != NULL ? sift_stack_set_ref (stacks) : NULL,
    .binary = binary,
    .path = g_canonicalize_filename (path, NULL),
  };

  sift_work_async (&work, g_memdup2 (&trial, sizeof trial), cancellable, callback, user_data);
}

SiftSymbolPaths *
sift_locate_finish (GAsyncResult *result, GError **error)
{
  return sift_work_finish (result, error);
}
