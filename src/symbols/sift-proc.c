#include "symbols/sift-proc.h"

/* Empty if it cannot be read. */
static char *
dup_content (gint32 pid, const char *name)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/%s", pid, name);
  char *text;

  return g_file_get_contents (path, &text, NULL, NULL) ? text : g_strdup ("");
}

/* A line is "START-END PERMISSIONS OFFSET DEVICE INODE PATH". */
GArray *
sift_proc_read_maps (gint32 pid, GStringChunk *paths)
{
  g_autofree char *text = dup_content (pid, "maps");
  GArray *maps = sift_array_new (SiftProcMap);
  char *rest = NULL;

  for (char *line = strtok_r (text, "\n", &rest); line != NULL; line = strtok_r (NULL, "\n", &rest))
    {
      g_auto (GStrv) fields = g_strsplit (line, " ", 6);
      SiftProcMap map = { .pid = pid };
      char *separator;

      if (g_strv_length (fields) < 6 || (map.inode = g_ascii_strtoull (fields[4], NULL, 10)) == 0)
        continue;
      map.start = g_ascii_strtoull (fields[0], &separator, 16);
      map.end = g_ascii_strtoull (separator + 1, NULL, 16);
      map.device = g_ascii_strtoull (fields[3], &separator, 16) << 32;
      map.device |= g_ascii_strtoull (separator + 1, NULL, 16);
      map.is_executable = strchr (fields[1], 'x') != NULL;
      map.path = paths != NULL ? g_string_chunk_insert_const (paths, g_strchug (fields[5])) : NULL;
      sift_array_add (maps, &map);
    }
  return maps;
}

gint32
sift_proc_find_inner_pid (gint32 pid)
{
  g_autofree char *text = dup_content (pid, "status");
  char *line = strstr (text, "\nNSpid:\t");

  if (line == NULL)
    return *text != '\0' ? pid : 0;
  line[1 + strcspn (line + 1, "\n")] = '\0';
  return (gint32) g_ascii_strtoll (strrchr (line, '\t'), NULL, 10);
}

char *
sift_proc_dup_root (gint32 pid)
{
  return g_strdup_printf ("/proc/%d/root", pid);
}
