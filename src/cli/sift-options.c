/* The flags that every command takes. */

#include "config.h"

#include "cli/sift-cli.h"

#include <glib/gi18n-lib.h>

#include "model/sift-filter-flags.h"
#include "unwind/sift-arch.h"

#define MAX_JOBS 1024

SiftOptions *
sift_options_new (void)
{
  SiftOptions *self = g_new0 (SiftOptions, 1);

  self->filter = sift_filter_new ();
  self->paths = g_new0 (SiftSymbolPaths, 1);
  return self;
}

SiftOptions *
sift_options_copy (const SiftOptions *self)
{
  SiftOptions *copy = g_memdup2 (self, sizeof *self);

  copy->filter = sift_filter_copy (self->filter);
  copy->paths = sift_symbol_paths_copy (self->paths);
  copy->bad_time = g_strdup (self->bad_time);
  copy->baseline = g_strdup (self->baseline);
  return copy;
}

void
sift_options_free (SiftOptions *self)
{
  g_object_unref (self->filter);
  sift_symbol_paths_free (self->paths);
  g_free (self->bad_time);
  g_free (self->baseline);
  g_free (self);
}

static gboolean
parse_filter_flag (const char *option, const char *value, gpointer data, GError **error)
{
  SiftOptions *options = data;
  g_autoptr (GError) mistake = NULL;

  if (sift_filter_add_flag (options->filter, option + strlen ("--"), value, &mistake))
    {
      if (strcmp (option, "--" SIFT_FILTER_FILE_FLAG) == 0 && sift_filter_get_n_terms (options->filter) == 0)
        sift_cli_complain (SIFT_EXIT_SUCCESS, _ ("“%s” has no flags, so it drops nothing"), value);
      return TRUE;
    }
  if (!g_error_matches (mistake, SIFT_ERROR, SIFT_ERROR_BAD_TIME))
    {
      g_propagate_error (error, g_steal_pointer (&mistake));
      return FALSE;
    }
  if (options->bad_time == NULL)
    options->bad_time = g_strdup (mistake->message);
  return TRUE;
}

static gboolean
parse_jobs (const char *option, const char *value, gpointer options, GError **error)
{
  guint64 n_jobs;

  if (!g_ascii_string_to_unsigned (value, 10, 1, MAX_JOBS, &n_jobs, NULL))
    {
      g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                   _ ("%s takes a number from 1 to %u, not “%s”"), option, MAX_JOBS, value);
      return FALSE;
    }
  ((SiftOptions *) options)->n_jobs = (guint) n_jobs;
  return TRUE;
}

static gboolean
check_path (const char *path, GFileTest kind, GError **error)
{
  if (path == NULL || g_file_test (path, kind))
    return TRUE;
  g_set_error (
      error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
      g_file_test (path, G_FILE_TEST_EXISTS) ? _ ("“%s” is not a folder") : _ ("“%s” does not exist"), path);
  return FALSE;
}

/* A mistyped path would only show as missing names. */
static gboolean
check_paths (GOptionContext *context, GOptionGroup *group, gpointer options, GError **error)
{
  const SiftSymbolPaths *paths = ((SiftOptions *) options)->paths;

  if (paths->arch != NULL && !sift_arch_is_known (paths->arch))
    {
      g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                   _ ("“%s” is not an architecture that Perfsift unwinds; it knows %s"), paths->arch,
                   sift_arch_list_names ());
      return FALSE;
    }
  return check_path (paths->sysroot, G_FILE_TEST_IS_DIR, error) &&
         check_path (paths->buildid_dir, G_FILE_TEST_EXISTS, error) &&
         check_path (paths->kallsyms, G_FILE_TEST_EXISTS, error) &&
         check_path (paths->vmlinux, G_FILE_TEST_EXISTS, error);
}

/* These flags take folders separated by colons, and may be repeated. A folder that is not there is no
 * mistake, since one list often serves several machines, but it is worth a word. */
static gboolean
parse_folders (const char *option, const char *value, gpointer options, GError **error)
{
  SiftSymbolPaths *paths = ((SiftOptions *) options)->paths;
  GStrv *list = g_str_has_prefix (option, "--debug")    ? &paths->debug_paths
                : g_str_has_prefix (option, "--source") ? &paths->source_paths
                                                        : &paths->binary_paths;
  g_auto (GStrv) folders = g_strsplit (value, ":", -1);

  for (char **folder = folders; *folder != NULL; folder++)
    if (g_file_test (*folder, G_FILE_TEST_EXISTS))
      sift_symbol_paths_append (list, *folder);
    else if (**folder != '\0')
      sift_cli_complain (SIFT_EXIT_SUCCESS, _ ("%s: “%s” does not exist"), option, *folder);
  return TRUE;
}

#define FOLDERS_ENTRIES(name, other_name, help)                                                              \
  { name, 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, parse_folders, help, N_ ("DIR:DIR") },           \
  {                                                                                                          \
    other_name, 0, G_OPTION_FLAG_FILENAME | G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_CALLBACK, parse_folders       \
  }

static void
add_filter_entries (GOptionGroup *group, SiftSense sense)
{
  for (SiftKey key = 0; key < SIFT_N_KEYS; key++)
    {
      const SiftKeyInfo *info = sift_key_get_info (key);

      /* As a file name, the value comes as it was typed, even in a locale that is not UTF-8. */
      if (sift_filter_get_flag (key, sense) != NULL)
        g_option_group_add_entries (
            group,
            (GOptionEntry[]){
                { sift_filter_get_flag (key, sense), 0,
                  G_OPTION_FLAG_NOALIAS |
                      (info->type == SIFT_KEY_TYPE_SWITCH ? G_OPTION_FLAG_NO_ARG : G_OPTION_FLAG_FILENAME),
                  G_OPTION_ARG_CALLBACK, parse_filter_flag,
                  sense == SIFT_KEEP ? info->keep_help : info->drop_help, info->placeholder },
                { NULL } });
    }
}

static GOptionGroup *
add_group (SiftOptions *self, GOptionContext *context, const char *name, const char *title, const char *help)
{
  GOptionGroup *group = g_option_group_new (name, title, help, self, NULL);

  g_option_group_set_translation_domain (group, GETTEXT_PACKAGE);
  g_option_context_add_group (context, group);
  return group;
}

void
sift_options_add_to_context (SiftOptions *self, GOptionContext *context)
{
  SiftSymbolPaths *paths = self->paths;
  const GOptionEntry path_entries[] = {
    { "sysroot", 0, 0, G_OPTION_ARG_FILENAME, &paths->sysroot,
      N_ ("Look for the recorded binaries under this folder (also --symfs)"), N_ ("DIR") },
    { "symfs", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME, &paths->sysroot },
    FOLDERS_ENTRIES ("appPath", "app-path",
                     N_ ("Look for binaries by name in and below these folders (also --app-path)")),
    FOLDERS_ENTRIES ("extraLibPaths", "extra-lib-paths",
                     N_ ("The same, for libraries (also --extra-lib-paths)")),
    FOLDERS_ENTRIES ("debugPaths", "debug-paths", N_ ("More folders of debug files (also --debug-paths)")),
    FOLDERS_ENTRIES ("sourcePaths", "source-paths", N_ ("Where source files are now (also --source-paths)")),
    { "buildid-dir", 0, 0, G_OPTION_ARG_FILENAME, &paths->buildid_dir,
      N_ ("perf’s build-id cache in place of ~/.debug, or the output of “perf archive”"), N_ ("DIR") },
    { "kallsyms", 0, 0, G_OPTION_ARG_FILENAME, &paths->kallsyms, N_ ("The recorded kernel’s symbols"),
      N_ ("FILE") },
    { "vmlinux", 0, 0, G_OPTION_ARG_FILENAME, &paths->vmlinux, N_ ("The recorded kernel’s ELF file"),
      N_ ("FILE") },
    { "arch", 0, 0, G_OPTION_ARG_STRING, &paths->arch,
      N_ ("The recorded architecture, if the file does not tell it: x86_64, i386, aarch64 or arm"),
      N_ ("NAME") },
    { "no-debuginfod", 0, 0, G_OPTION_ARG_NONE, &paths->no_debuginfod,
      N_ ("Download nothing, even if DEBUGINFOD_URLS is set") },
    { NULL },
  };
  const GOptionEntry file_entries[] = {
    { SIFT_FILTER_FILE_FLAG, 0, G_OPTION_FLAG_FILENAME | G_OPTION_FLAG_NOALIAS, G_OPTION_ARG_CALLBACK,
      parse_filter_flag, N_ ("Take flags of the filter from this file, one --flag=value a line"),
      N_ ("FILE") },
    { NULL },
  };
  const GOptionEntry run_entries[] = {
    { "jobs", 'j', 0, G_OPTION_ARG_CALLBACK, parse_jobs,
      N_ ("The number of workers; it never changes the result"), "N" },
    { "verbose", 'v', 0, G_OPTION_ARG_NONE, &self->verbose,
      N_ ("Print every notice, and which file gave each binary’s names") },
    { "strict", 0, 0, G_OPTION_ARG_NONE, &self->strict, N_ ("Fail if the recording is damaged") },
    { NULL },
  };
  GOptionGroup *group =
      add_group (self, context, "filter", N_ ("Filter:"), N_ ("Show the flags that choose samples"));

  add_filter_entries (group, SIFT_KEEP);
  add_filter_entries (group, SIFT_EXCLUDE);
  g_option_group_add_entries (group, file_entries);

  group = add_group (self, context, "paths", N_ ("Paths:"), N_ ("Show the flags that find binaries"));
  g_option_group_add_entries (group, path_entries);
  g_option_group_set_parse_hooks (group, NULL, check_paths);

  group = add_group (self, context, "run", N_ ("Running:"), N_ ("Show the flags for workers and notices"));
  g_option_group_add_entries (group, run_entries);
}
