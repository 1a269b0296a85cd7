#include "config.h"

#include "export/sift-sqlite-accesses.h"

#include <glib/gi18n-lib.h>

#include "perfdata/sift-perf-fetch.h"
#include "util/sift-sort.h"

typedef struct
{
  const SiftPerfFile *file;
  const guint32 *rows; /* by position */
  const guint32 *runs; /* for each record, and one more: where its rows begin in those */
  GArray *accesses;
} Reading;

static gboolean
has_accesses (const SiftPerfFile *file)
{
  for (guint32 i = 0; file != NULL && i < file->events->len; i++)
    if (sift_perf_file_get_event (file, i)->attr.sample_type & SIFT_PERF_ACCESS_FIELDS)
      return TRUE;
  return FALSE;
}

static void
read_record (guint32 number, const SiftPerfRecord *record, gpointer data)
{
  const Reading *reading = data;
  SiftPerfSample sample;

  if (sift_perf_sample_parse (&sample, reading->file, record))
    for (guint32 i = reading->runs[number]; i < reading->runs[number + 1]; i++)
      g_array_index (reading->accesses, SiftPerfAccess, reading->rows[i]) =
          sift_perf_sample_get_access (&sample);
}

static gboolean
read_records (const SiftWriting *writing, GArray *accesses, GError **error)
{
  const SiftPerfFile *file = writing->perf_file;
  const SiftRows *all = &writing->selection->index->rows;
  gsize n_rows = writing->selection->n_rows;
  g_autofree guint32 *rows = g_memdup2 (writing->selection->rows, n_rows * sizeof (guint32));
  g_autofree guint32 *runs = g_new (guint32, n_rows + 1);
  g_autofree guint64 *positions = g_new (guint64, n_rows);
  g_autoptr (SiftPerfFetch) fetch = NULL;
  guint32 n_records = 0;

  sift_sort_indices (rows, n_rows, all->position);
  for (guint32 i = 0; i < n_rows; i++)
    if (n_records == 0 || positions[n_records - 1] != all->position[rows[i]])
      {
        runs[n_records] = i;
        positions[n_records++] = all->position[rows[i]];
      }
  runs[n_records] = (guint32) n_rows;

  g_array_set_size (accesses, all->count);
  fetch = sift_perf_fetch_new (file, file->is_compressed, positions, n_records);
  sift_progress_begin (writing->progress, _ ("Reading the recording"), n_records);
  sift_perf_fetch_work (fetch, read_record, &(Reading){ file, rows, runs, accesses }, writing->progress);
  return sift_perf_fetch_finish (fetch, error) && sift_source_check_unchanged (file->source, error);
}

GArray *
sift_sql_accesses_read (const SiftWriting *writing, GError **error)
{
  g_autoptr (GArray) accesses = sift_array_new (SiftPerfAccess);

  if (writing->selection->n_rows > 0 && has_accesses (writing->perf_file) &&
      !read_records (writing, accesses, error))
    return NULL;
  return g_steal_pointer (&accesses);
}
