#include "app/export/sift-export-order.h"

#include "app/preferences/sift-preferences.h"
#include "export/sift-writer.h"
#include "model/sift-filter-flags.h"
#include "util/sift-shell.h"
#include "util/sift-text.h"

SiftExportOrder *
sift_export_order_new (SiftSession *session, SiftFilter *filter)
{
  const SiftOptions *options = sift_session_get_options (session);

  return sift_export_order_copy (&(SiftExportOrder){ sift_session_get_overview (session),
                                                     filter,
                                                     options->paths,
                                                     sift_session_get_stacks (session),
                                                     { .n_jobs = options->n_jobs } });
}

SiftExportOrder *
sift_export_order_copy (const SiftExportOrder *self)
{
  SiftExportOrder *copy = g_new (SiftExportOrder, 1);

  *copy = (SiftExportOrder){
    .overview = sift_overview_ref (self->overview),
    .filter = g_object_ref (self->filter),
    .paths = sift_symbol_paths_copy (self->paths),
    .stacks = self->stacks != NULL ? sift_stack_set_ref (self->stacks) : NULL,
    .options = self->options,
    .path = g_strdup (self->path),
  };
  return copy;
}

void
sift_export_order_free (SiftExportOrder *self)
{
  g_free (self->path);
  g_clear_pointer (&self->stacks, sift_stack_set_unref);
  sift_symbol_paths_free (self->paths);
  g_object_unref (self->filter);
  sift_overview_unref (self->overview);
  g_free (self);
}

static void
add_flag (GString *line, const char *flag, const char *value)
{
  g_autofree char *word = value != NULL ? g_strconcat (flag, "=", value, NULL) : NULL;

  if (word != NULL)
    sift_shell_add_word (line, word);
}

static void
add_path_flag (GString *line, const char *flag, const char *path)
{
  g_autofree char *absolute = path != NULL ? sift_dup_absolute_path (path) : NULL;

  add_flag (line, flag, absolute);
}

static void
add_list_flag (GString *line, const char *flag, GStrv folders)
{
  for (; folders != NULL && *folders != NULL; folders++)
    add_flag (line, flag, *folders);
}

static void
add_paths (GString *line, const SiftSymbolPaths *paths)
{
  add_path_flag (line, "--sysroot", paths->sysroot);
  add_list_flag (line, "--appPath", paths->binary_paths);
  add_list_flag (line, "--debugPaths", paths->debug_paths);
  add_list_flag (line, "--sourcePaths", paths->source_paths);
  add_path_flag (line, "--buildid-dir", paths->buildid_dir);
  add_path_flag (line, "--kallsyms", paths->kallsyms);
  add_path_flag (line, "--vmlinux", paths->vmlinux);
  add_flag (line, "--arch", paths->arch);
  if (paths->no_debuginfod)
    sift_shell_add_word (line, "--no-debuginfod");
}

/* What the name of the file says already is left out. */
static void
add_options (GString *line, const SiftExportOptions *options, const char *path)
{
  g_autofree char *split = sift_export_options_dup_split (options);
  SiftExportOptions implied = { 0 };

  sift_export_options_read_name (&implied, path, FALSE, NULL);
  if (options->format != implied.format)
    add_flag (line, "--format", sift_format_get_info (options->format)->name);
  add_flag (line, "--split-by", split);
  if (options->hotspot_version != SIFT_HOTSPOT_1_4)
    add_flag (line, "--hotspot-version", sift_export_options_get_version (options));
  if (options->compress && !implied.compress)
    sift_shell_add_word (line, "--compress");
  if (options->anonymize)
    sift_shell_add_word (line, "--anonymize");
}

char *
sift_dup_command_line (const char *command,
                       const SiftOverview *overview,
                       SiftFilter *filter,
                       const SiftSymbolPaths *paths)
{
  g_autofree char *input =
      strcmp (overview->path, "-") == 0 ? g_strdup ("-") : sift_dup_absolute_path (overview->path);
  g_auto (GStrv) terms = sift_filter_to_arguments (filter);
  GString *line = g_string_new (NULL);

  if (sift_servers_get_changed () != NULL && !paths->no_debuginfod)
    {
      g_autofree char *servers = g_shell_quote (sift_servers_get_changed ());

      g_string_append_printf (line, "DEBUGINFOD_URLS=%s ", servers);
    }
  g_string_append (line, "perfsift-cli");
  sift_shell_add_word (line, command);
  sift_shell_add_word (line, input);
  for (char **term = terms; *term != NULL; term++)
    sift_shell_add_word (line, *term);
  add_paths (line, paths);
  return g_string_free (line, FALSE);
}

char *
sift_export_order_dup_command (const SiftExportOrder *self)
{
  g_autofree char *start = sift_dup_command_line ("export", self->overview, self->filter, self->paths);
  GString *line = g_string_new (start);

  add_options (line, &self->options, self->path);
  sift_shell_add_word (line, "-o");
  sift_shell_add_word (line, self->path);
  return g_string_free (line, FALSE);
}

SiftSelection *
sift_export_order_select (const SiftExportOrder *self)
{
  return sift_slice_select (self->overview, self->filter, NULL);
}

SiftSelection *
sift_export_order_refine (SiftExportOrder *self,
                          SiftSelection *selection,
                          SiftProgress *progress,
                          GError **error)
{
  if (sift_format_get_info (self->options.format)->copies_records && !selection->awaits_stacks)
    {
      g_clear_pointer (&self->stacks, sift_stack_set_unref);
      return sift_selection_ref (selection);
    }
  if (self->stacks == NULL || !sift_selection_is_covered (selection, self->stacks))
    {
      g_clear_pointer (&self->stacks, sift_stack_set_unref);
      self->stacks = sift_import_build_stacks (self->overview->import, selection, self->paths,
                                               self->options.n_jobs, progress, error);
    }
  return self->stacks != NULL ? sift_selection_refine (selection, self->stacks, NULL) : NULL;
}
