#include "config.h"

#include "app/export/sift-export-plan.h"

#include <glib/gi18n-lib.h>
#include <unistd.h>

#include "app/session/sift-task.h"
#include "model/sift-filter-flags.h"
#include "util/sift-sandbox.h"
#include "util/sift-text.h"

#define EXTENSION ".perfparser"
#define MAX_NAMED_PROCESSES 3

/* NULL unless there is one. */
static const char *
find_common_process_name (const SiftOverview *overview, const SiftSlice *slice)
{
  const char *common = NULL;

  for (guint32 rank = 0; rank < slice->costs->n_active_processes; rank++)
    {
      const char *name = sift_index_get_process_name (overview->index, slice->costs->ranked_processes[rank]);

      if (*name == '\0' || (common != NULL && strcmp (name, common) != 0))
        return NULL;
      common = name;
    }
  return common;
}

char *
sift_export_suggest_name (const SiftOverview *overview, const SiftSlice *slice)
{
  const char *own_name =
      strcmp (overview->path, "-") != 0 ? sift_path_get_name (overview->path) : "perf.data";
  const char *process_name = find_common_process_name (overview, slice);
  g_autofree char *stem = sift_dup_file_stem (process_name != NULL ? process_name : own_name);
  g_autofree char *name = NULL;

  if (process_name == NULL && (g_str_has_suffix (stem, ".data") || g_str_has_suffix (stem, EXTENSION)))
    *strrchr (stem, '.') = '\0';
  name = g_strconcat (stem, EXTENSION, NULL);
  return strcmp (name, own_name) != 0 ? g_steal_pointer (&name)
                                      : g_strconcat (stem, "-part", EXTENSION, NULL);
}

char *
sift_export_suggest_folder (const SiftOverview *overview)
{
  g_autofree char *path = g_canonicalize_filename (overview->path, NULL);
  g_autofree char *folder = g_path_get_dirname (path);

  if (access (folder, W_OK) == 0)
    return g_steal_pointer (&folder);
  /* A sandbox's home may be writable and yet vanish with the process. */
  if (access (g_get_home_dir (), W_OK) == 0 && !sift_is_sandboxed ())
    return g_strdup (g_get_home_dir ());
  return NULL;
}

char *
sift_export_describe_samples (const SiftOverview *overview, const SiftSlice *slice)
{
  g_autofree char *part = sift_format_count (slice->selection->n_rows);
  g_autofree char *whole = sift_format_count (overview->everything->n_rows);
  guint n_waits = slice->selection->waits->len;
  g_autofree char *waits = sift_format_count (n_waits);

  if (slice->selection->awaits_stacks)
    /* Translators: two counts of samples */
    return g_strdup_printf (_ ("Up to %s of %s"), part, whole);
  if (n_waits > 0)
    /* Translators: two counts of samples, and one of waits */
    return g_strdup_printf (ngettext ("%s of %s, and %s wait", "%s of %s, and %s waits", n_waits), part,
                            whole, waits);
  /* Translators: two counts of samples */
  return g_strdup_printf (_ ("%s of %s"), part, whole);
}

char *
sift_export_describe_processes (const SiftOverview *overview, const SiftSlice *slice)
{
  guint32 n_processes = slice->costs->n_active_processes;
  g_autofree char *count = sift_format_count (n_processes);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_auto (GStrv) names = NULL;
  g_autofree char *list = NULL;

  if (n_processes == 0)
    return g_strdup (C_ ("processes", "None"));
  for (guint32 rank = 0; rank < n_processes && g_hash_table_size (seen) <= MAX_NAMED_PROCESSES; rank++)
    {
      char *name =
          sift_task_dup_name (sift_task_for_process (slice->costs->ranked_processes[rank]), overview->index);

      if (g_hash_table_add (seen, name))
        g_strv_builder_add (builder, g_hash_table_size (seen) <= MAX_NAMED_PROCESSES ? name : "…");
    }
  names = g_strv_builder_end (builder);
  list = g_strjoinv (", ", names);
  /* Translators: a count of processes, and the first few of their names */
  return g_strdup_printf (C_ ("processes", "%s (%s)"), count, list);
}

char *
sift_export_describe_time (const SiftOverview *overview, const SiftSlice *slice)
{
  const GArray *spans = slice->selection->spans;
  SiftSpan whole = sift_overview_get_span (overview);
  g_autoptr (GString) ranges = g_string_new (NULL);
  g_autofree char *length = NULL;
  guint64 length_ns = 0;

  for (guint i = 0; i < spans->len; i++)
    {
      SiftSpan span = { MAX (g_array_index (spans, SiftSpan, i).start_ns, whole.start_ns),
                        MIN (g_array_index (spans, SiftSpan, i).end_ns, whole.end_ns) };
      g_autofree char *range = NULL;

      if (span.start_ns > span.end_ns)
        continue;
      range = sift_overview_format_span (overview, span);
      g_string_append_printf (ranges, ranges->len > 0 ? ", %s" : "%s", range);
      length_ns += span.end_ns - span.start_ns;
    }
  if (ranges->len == 0)
    return g_strdup (C_ ("time", "None"));
  length = sift_format_duration (length_ns);
  if (length_ns == whole.end_ns - whole.start_ns)
    return g_strdup_printf (_ ("The whole recording (%s)"), length);
  /* Translators: ranges of time, and their length */
  return g_strdup_printf (C_ ("time", "%s (%s)"), ranges->str, length);
}

char *
sift_export_describe_filter (SiftFilter *filter)
{
  g_autofree char *flags = sift_filter_to_string (filter);

  return sift_dup_printable (*flags != '\0' ? flags : C_ ("filter", "None"));
}
