#include "config.h"

#include "record/sift-record-file.h"

#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <linux/perf_event.h>

#include "util/sift-text.h"

/* perf's own kinds of record. */
#define RECORD_COMPRESSED 81
#define RECORD_COMPRESSED2 83
/* Well below what one argument may have. */
#define LONGEST_LIST 100000

/* How a perf.data starts. It was written here, so it has our byte order. */
typedef struct
{
  char magic[8];
  guint64 size, attr_size, attrs_offset, attrs_size;
  guint64 data_offset;
  guint64 data_size; /* 0 until perf has finished */
} FileHeader;

char *
sift_record_file_dup_free_path (const char *folder, const char *name)
{
  g_autofree char *stem = sift_dup_file_stem (name);

  for (guint number = 1;; number++)
    {
      g_autofree char *file_name = g_strdup_printf ("%s-%u.perf.data", stem, number);
      g_autofree char *path = g_build_filename (folder, file_name, NULL);
      GStatBuf status;

      if (g_lstat (path, &status) != 0)
        return g_steal_pointer (&path);
    }
}

gboolean
sift_record_file_reserve (const char *path, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *printable = sift_dup_printable (folder);
  int fd = -1;
  int cause;

  if (g_mkdir_with_parents (folder, 0777) == 0)
    fd = open (path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  cause = errno;
  if (fd < 0)
    return sift_fail (error, SIFT_ERROR_UNWRITABLE, _ ("Cannot save in “%s”: %s"), printable,
                      g_strerror (cause));
  close (fd);
  return TRUE;
}

static gboolean
find_sample (FILE *file, guint64 offset, guint64 end)
{
  struct perf_event_header record;

  for (; offset < end; offset += record.size)
    {
      if (fseeko (file, (off_t) offset, SEEK_SET) != 0 || fread (&record, sizeof record, 1, file) != 1 ||
          record.size < sizeof record)
        return FALSE;
      if (record.type == PERF_RECORD_SAMPLE || record.type == RECORD_COMPRESSED ||
          record.type == RECORD_COMPRESSED2)
        return TRUE;
    }
  return FALSE;
}

SiftRecordFileState
sift_record_file_inspect (const char *path)
{
  SiftRecordFileState state = { 0 };
  FILE *file = fopen (path, "rbe");
  FileHeader header;

  if (file == NULL)
    return state;
  if (fread (&header, sizeof header, 1, file) == 1 && header.data_offset >= sizeof header)
    {
      state.is_finished = header.data_size > 0;
      state.has_samples = find_sample (
          file, header.data_offset, state.is_finished ? header.data_offset + header.data_size : G_MAXINT64);
    }
  (void) fclose (file);
  return state;
}

/* What it prints, or NULL. Not with g_subprocess_communicate(): that starts a pool thread, which GLib 2.74
 * fails to give the usual priority if this one has a lower. */
static char *
ask_perf (const char *command, const char *flag, const char *value, GCancellable *cancellable)
{
  g_autoptr (GSubprocess) perf =
      g_subprocess_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE, NULL, "perf",
                        command, flag, value, NULL);
  g_autoptr (GString) answer = g_string_new (NULL);
  char buffer[4096];
  gssize length;

  if (perf == NULL)
    return NULL;
  while ((length = g_input_stream_read (g_subprocess_get_stdout_pipe (perf), buffer, sizeof buffer,
                                        cancellable, NULL)) > 0)
    g_string_append_len (answer, buffer, length);
  if (length < 0)
    g_subprocess_force_exit (perf);
  g_subprocess_wait (perf, NULL, NULL);
  return length == 0 ? g_strdup (answer->str) : NULL;
}

static void
add_to_list (GString *list, const char *binary)
{
  if (binary != NULL && *binary == '/' && strchr (binary, ',') == NULL && list->len < LONGEST_LIST)
    g_string_append_printf (list, "%s%s", list->len > 0 ? "," : "", binary);
}

void
sift_record_file_cache_binaries (const char *path, const char *program, GCancellable *cancellable)
{
  g_autofree char *answer = ask_perf ("buildid-list", "-i", path, cancellable);
  g_auto (GStrv) lines = g_strsplit (answer != NULL ? answer : "", "\n", -1);
  g_autoptr (GString) list = g_string_new (NULL);

  /* The list lacks a program that only calls others. */
  add_to_list (list, program);
  for (char **line = lines; *line != NULL; line++)
    {
      const char *after_id = *line + strcspn (*line, " ");

      add_to_list (list, after_id + strspn (after_id, " "));
    }
  if (answer != NULL && list->len > 0)
    g_free (ask_perf ("buildid-cache", "--add", list->str, cancellable));
}
