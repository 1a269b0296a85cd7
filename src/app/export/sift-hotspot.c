#include "app/export/sift-hotspot.h"

#include <gio/gunixinputstream.h>

#define PATIENCE_MS 5000
#define RELEASE(major, minor) ((major) *1000 + (minor))

/* Its answer is like "hotspot 1.5.1". 0 if there is none. */
static guint64
ask_for_release (const char *program)
{
  g_autoptr (GSubprocess) process = g_subprocess_new (
      G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE, NULL, program, "--version", NULL);
  GInputStream *output = process != NULL ? g_subprocess_get_stdout_pipe (process) : NULL;
  char answer[256] = "";
  guint64 major;
  char *rest;

  if (output == NULL)
    return 0;
  if (g_poll (&(GPollFD){ g_unix_input_stream_get_fd (G_UNIX_INPUT_STREAM (output)), G_IO_IN }, 1,
              PATIENCE_MS) > 0)
    g_input_stream_read (output, answer, sizeof answer - 1, NULL, NULL);
  else
    g_subprocess_force_exit (process);

  major = g_ascii_strtoull (answer + strcspn (answer, G_CSET_DIGITS), &rest, 10);
  return *rest == '.' ? RELEASE (major, g_ascii_strtoull (rest + 1, NULL, 10)) : 0;
}

char *
sift_hotspot_find_reader (const SiftExportOptions *options, const char *path)
{
  guint64 oldest = options->compress                              ? RELEASE (1, 6)
                   : options->hotspot_version == SIFT_HOTSPOT_1_5 ? RELEASE (1, 5)
                                                                  : RELEASE (1, 4);
  g_autofree char *program = NULL;

  if (options->format != SIFT_EXPORT_PERFPARSER || options->split_by != SIFT_SPLIT_NONE ||
      !g_str_has_suffix (path, options->compress ? ".zst" : ".perfparser"))
    return NULL;
  program = g_find_program_in_path ("hotspot");
  return program != NULL && ask_for_release (program) >= oldest ? g_steal_pointer (&program) : NULL;
}
