/* The flags that every command takes. */

#include "config.h"

#include "cli/sift-cli.h"

#include <glib/gi18n-lib.h>

#define EXCLUDE_PREFIX "exclude-"
#define MAX_JOBS 1024

SiftOptions *
sift_options_new (void)
{
  SiftOptions *self = g_new0 (SiftOptions, 1);

  self->filter = sift_filter_new ();
  self->paths = g_new0 (SiftSymbolPaths, 1);
  return self;
}

void
sift_options_free (SiftOptions *self)
{
  g_object_unref (self->filter);
  sift_symbol_paths_free (self->paths);
  g_free (self);
}

/* The flag of a key, with "exclude-" or without. GOption does not copy it, so it is made to last. */
static const char *
get_flag (SiftKey key, SiftSense sense)
{
  g_autofree char *flag =
      g_strconcat (sense == SIFT_EXCLUDE ? EXCLUDE_PREFIX : "", sift_key_get_info (key)->flag, NULL);

  return g_intern_string (flag);
}

static gboolean
parse_filter_flag (const char *option, const char *value, gpointer options, GError **error)
{
  for (SiftKey key = 0; key < SIFT_N_KEYS; key++)
    for (SiftSense sense = SIFT_KEEP; sense <= SIFT_EXCLUDE; sense++)
      if (sift_key_get_info (key)->flag != NULL &&
          strcmp (option + strlen ("--"), get_flag (key, sense)) == 0)
        return sift_filter_add (((SiftOptions *) options)->filter, key, sense, value, error);
  g_return_val_if_reached (FALSE);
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

/* A mistyped path would only show as missing names. */
static gboolean
check_paths (GOptionContext *context, GOptionGroup *group, gpointer options, GError **error)
{
  const SiftSymbolPaths *paths = ((SiftOptions *) options)->paths;
  const char *given[] = { paths->sysroot, paths->buildid_dir, paths->kallsyms };

  for (gsize i = 0; i < G_N_ELEMENTS (given); i++)
    if (given[i] != NULL && !g_file_test (given[i], G_FILE_TEST_EXISTS))
      {
        g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, _ ("“%s” does not exist"), given[i]);
        return FALSE;
      }
  return TRUE;
}

static void
add_filter_entries (GOptionGroup *group, SiftSense sense)
{
  for (SiftKey key = 0; key < SIFT_N_KEYS; key++)
    {
      const SiftKeyInfo *info = sift_key_get_info (key);

      /* As a file name, the value comes as it was typed, even in a locale that is not UTF-8. */
      if (info->flag != NULL)
        g_option_group_add_entries (
            group,
            (GOptionEntry[]){ { get_flag (key, sense), 0, G_OPTION_FLAG_FILENAME | G_OPTION_FLAG_NOALIAS,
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
    { "buildid-dir", 0, 0, G_OPTION_ARG_FILENAME, &paths->buildid_dir,
      N_ ("perf’s build-id cache, in place of ~/.debug"), N_ ("DIR") },
    { "debugPaths", 0, 0, G_OPTION_ARG_FILENAME, &paths->debug_paths,
      N_ ("More folders of debug files (also --debug-paths)"), N_ ("DIR:DIR") },
    { "debug-paths", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME, &paths->debug_paths },
    { "kallsyms", 0, 0, G_OPTION_ARG_FILENAME, &paths->kallsyms, N_ ("The recorded kernel’s symbols"),
      N_ ("FILE") },
    { NULL },
  };
  const GOptionEntry run_entries[] = {
    { "jobs", 'j', 0, G_OPTION_ARG_CALLBACK, parse_jobs,
      N_ ("The number of workers; it never changes the result"), "N" },
    { "verbose", 'v', 0, G_OPTION_ARG_NONE, &self->verbose, N_ ("Print every notice") },
    { "strict", 0, 0, G_OPTION_ARG_NONE, &self->strict, N_ ("Fail if the recording is damaged") },
    { NULL },
  };
  GOptionGroup *group =
      add_group (self, context, "filter", N_ ("Filter:"), N_ ("Show the flags that choose samples"));

  add_filter_entries (group, SIFT_KEEP);
  add_filter_entries (group, SIFT_EXCLUDE);

  group = add_group (self, context, "paths", N_ ("Paths:"), N_ ("Show the flags that find binaries"));
  g_option_group_add_entries (group, path_entries);
  g_option_group_set_parse_hooks (group, NULL, check_paths);

  group = add_group (self, context, "run", N_ ("Running:"), N_ ("Show the flags for workers and notices"));
  g_option_group_add_entries (group, run_entries);
}
