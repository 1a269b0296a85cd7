/* The index keeps no tracepoint fields, so these come from the file again, by position. */

#include "config.h"

#include "import/sift-perf-fields.h"

#include <glib/gi18n-lib.h>

#include "perfdata/sift-perf-fetch.h"
#include "perfdata/sift-perf-sample.h"
#include "util/sift-sort.h"

typedef struct
{
  const SiftPerfFile *file;
  const guint32 *places; /* for each record, its place among the rows asked for */
  GPtrArray *fields;
} Reading;

static void
read_record (guint32 i, const SiftPerfRecord *record, gpointer data)
{
  const Reading *reading = data;
  SiftPerfSample sample;
  GVariant *fields;

  if (sift_perf_sample_parse (&sample, reading->file, record) && sample.attr->type == PERF_TYPE_TRACEPOINT &&
      (fields = sift_perf_tracing_describe (reading->file->tracing, sample.attr->config, sample.raw)) != NULL)
    reading->fields->pdata[reading->places[i]] = g_variant_ref_sink (fields);
}

static void
free_fields (gpointer fields)
{
  if (fields != NULL)
    g_variant_unref (fields);
}

GPtrArray *
sift_perf_fields_read (const SiftPerfFile *file,
                       gboolean is_compressed,
                       const SiftIndex *index,
                       const guint32 *rows,
                       guint32 n_rows,
                       SiftProgress *progress,
                       GError **error)
{
  g_autoptr (GPtrArray) fields = g_ptr_array_new_with_free_func (free_fields);
  g_autofree guint64 *position_of_place = g_new (guint64, (gsize) n_rows + 1);
  g_autofree guint64 *positions = g_new (guint64, (gsize) n_rows + 1);
  g_autofree guint32 *places = g_new (guint32, (gsize) n_rows + 1);
  g_autoptr (SiftPerfFetch) fetch = NULL;
  guint32 n_records = 0;

  g_ptr_array_set_size (fields, (int) n_rows);
  for (guint32 i = 0; file != NULL && i < n_rows; i++)
    {
      position_of_place[i] = index->rows.position[rows[i]];
      /* Of a group's rows, only the leader's has fields, and it is the first. */
      if (sift_index_get_event (index, index->rows.event[rows[i]])->type == PERF_TYPE_TRACEPOINT &&
          (rows[i] == 0 || index->rows.position[rows[i] - 1] != position_of_place[i]))
        places[n_records++] = i;
    }
  if (n_records == 0)
    return g_steal_pointer (&fields);

  sift_sort_indices (places, n_records, position_of_place);
  for (guint32 i = 0; i < n_records; i++)
    positions[i] = position_of_place[places[i]];
  fetch = sift_perf_fetch_new (file, is_compressed, positions, n_records);
  sift_progress_begin (progress, _ ("Reading tracepoints"), n_records);
  sift_perf_fetch_work (fetch, read_record, &(Reading){ file, places, fields }, progress);
  return sift_perf_fetch_finish (fetch, error) ? g_steal_pointer (&fields) : NULL;
}
