#include "config.h"

#include "export/sift-perf-data-header.h"

#include <glib/gi18n-lib.h>

#include "export/sift-perf-data-records.h"
#include "perfdata/sift-perf-stream.h"

#define MAGIC G_GUINT64_CONSTANT (0x32454c4946524550) /* "PERFILE2" on a little-endian machine */
/* perf 6.1 refuses a longer attr in a file, and any later feature in a pipe. */
#define USUAL_ATTR_SIZE 128
#define END_OF_PIPE_FEATURES 32

/* Without the newest fields if no event uses them, so that more versions of perf can read the export. */
static gsize
choose_attr_size (const SiftPerfFile *file)
{
  gsize longest = 0;
  gboolean uses_newest = FALSE;

  for (guint32 i = 0; i < file->events->len; i++)
    {
      gsize size;
      const guint8 *bytes = g_bytes_get_data (sift_perf_file_get_event (file, i)->attr_bytes, &size);

      longest = MAX (longest, size);
      for (gsize at = USUAL_ATTR_SIZE; at < size; at++)
        uses_newest |= bytes[at] != 0;
    }
  return uses_newest ? longest : MIN (longest, USUAL_ATTR_SIZE);
}

static void
put_attr (SiftPen pen, const SiftPerfEvent *event, gsize size)
{
  gsize n_recorded = MIN (g_bytes_get_size (event->attr_bytes), size);

  sift_pen_bytes (pen, g_bytes_get_data (event->attr_bytes, NULL), n_recorded);
  sift_pen_zeros (pen, size - n_recorded);
  sift_pen_set_u32 (pen, pen.out->len - size + offsetof (struct perf_event_attr, size), (guint32) size);
}

static void
put_ids (SiftPen pen, const SiftPerfEvent *event)
{
  for (guint i = 0; i < event->ids->len; i++)
    sift_pen_u64 (pen, g_array_index (event->ids, guint64, i));
}

static void
put_section (SiftPen pen, guint64 offset, guint64 size)
{
  sift_pen_u64 (pen, offset);
  sift_pen_u64 (pen, size);
}

void
sift_put_file_start (SiftPen pen, const SiftPerfFile *file)
{
  gsize attr_size = choose_attr_size (file);
  guint64 ids_offset = SIFT_FILE_HEADER_SIZE;

  sift_pen_zeros (pen, SIFT_FILE_HEADER_SIZE);
  for (guint32 i = 0; i < file->events->len; i++)
    put_ids (pen, sift_perf_file_get_event (file, i));
  for (guint32 i = 0; i < file->events->len; i++)
    {
      const SiftPerfEvent *event = sift_perf_file_get_event (file, i);

      put_attr (pen, event, attr_size);
      put_section (pen, ids_offset, event->ids->len * sizeof (guint64));
      ids_offset += event->ids->len * sizeof (guint64);
    }
}

static void
put_features (SiftPen pen, const SiftContents *contents, guint64 offset, guint64 bitmap[SIFT_N_FEATURES / 64])
{
  g_autoptr (GString) sections = g_string_new (NULL);
  gsize starts[SIFT_N_FEATURES + 1] = { 0 };
  guint n_sections = 0;

  for (guint feature = 0; feature < SIFT_N_FEATURES; feature++)
    if (sift_put_feature ((SiftPen){ sections, pen.swapped }, contents, feature))
      {
        bitmap[feature / 64] |= (guint64) 1 << feature % 64;
        starts[++n_sections] = sections->len;
      }
  for (guint i = 0; i < n_sections; i++)
    put_section (pen, offset + (guint64) n_sections * SIFT_SECTION_SIZE + starts[i],
                 starts[i + 1] - starts[i]);
  sift_pen_bytes (pen, sections->str, sections->len);
}

void
sift_put_file_end (SiftPen pen,
                   SiftPen header,
                   const SiftContents *contents,
                   guint64 records_start,
                   guint64 records_end)
{
  guint64 stride = choose_attr_size (contents->log->file) + SIFT_SECTION_SIZE;
  guint64 attrs_size = contents->log->file->events->len * stride;
  guint64 bitmap[SIFT_N_FEATURES / 64] = { 0 };

  put_features (pen, contents, records_end, bitmap);
  sift_pen_u64 (header, MAGIC);
  sift_pen_u64 (header, SIFT_FILE_HEADER_SIZE);
  sift_pen_u64 (header, stride);
  put_section (header, records_start - attrs_size, attrs_size);
  put_section (header, records_start, records_end - records_start);
  put_section (header, 0, 0);
  for (gsize i = 0; i < G_N_ELEMENTS (bitmap); i++)
    sift_pen_u64 (header, bitmap[i]);
}

static gboolean
put_attr_records (SiftPen pen, const SiftPerfFile *file, GError **error)
{
  gsize attr_size = choose_attr_size (file);

  for (guint32 i = 0; i < file->events->len; i++)
    {
      const SiftPerfEvent *event = sift_perf_file_get_event (file, i);
      gsize start = sift_pen_begin_record (pen, SIFT_RECORD_ATTR, 0);

      put_attr (pen, event, attr_size);
      put_ids (pen, event);
      if (!sift_pen_end_record (pen, start))
        return sift_fail (
            error, SIFT_ERROR_LIMIT,
            _ ("The event %s was recorded on more threads or CPUs than perf can describe in a pipe; "
               "name a file to write"),
            event->name);
    }
  return TRUE;
}

/* FALSE if it has none, or if it is too large for a record. */
static gboolean
put_feature_record (SiftPen pen, const SiftContents *contents, guint feature)
{
  gsize start = sift_pen_begin_record (pen, SIFT_RECORD_FEATURE, 0);

  sift_pen_u64 (pen, feature);
  if (feature == END_OF_PIPE_FEATURES || sift_put_feature (pen, contents, feature))
    return sift_pen_end_record (pen, start);
  g_string_truncate (pen.out, start);
  return FALSE;
}

/* For when the feature that names the events is not sent, though the recording has names. */
static void
put_name_records (SiftPen pen, const SiftPerfFile *file)
{
  for (guint32 i = 0; i < file->events->len; i++)
    {
      const SiftPerfEvent *event = sift_perf_file_get_event (file, i);
      gsize start;

      if (event->ids->len == 0)
        continue;
      start = sift_pen_begin_record (pen, SIFT_RECORD_EVENT_UPDATE, 0);
      sift_pen_u64 (pen, SIFT_EVENT_UPDATE_NAME);
      sift_pen_u64 (pen, g_array_index (event->ids, guint64, 0));
      sift_pen_bytes (pen, event->name, strlen (event->name) + 1);
      sift_pen_align (pen, start);
      sift_pen_end_record (pen, start);
    }
}

/* The data follows the record, outside its size. */
static gboolean
put_tracing_record (SiftPen pen, const SiftContents *contents)
{
  g_autoptr (GString) data = g_string_new (NULL);
  gsize start;

  if (!sift_put_feature ((SiftPen){ data, pen.swapped }, contents, SIFT_FEATURE_TRACING_DATA))
    return FALSE;
  sift_pen_align ((SiftPen){ data }, 0);
  start = sift_pen_begin_record (pen, SIFT_RECORD_TRACING_DATA, 0);
  sift_pen_u32 (pen, (guint32) data->len);
  sift_pen_u32 (pen, 0);
  sift_pen_end_record (pen, start);
  sift_pen_bytes (pen, data->str, data->len);
  return TRUE;
}

static void
put_build_id_records (SiftPen pen, const SiftContents *contents)
{
  g_autoptr (GString) list = g_string_new (NULL);
  SiftPerfRecord record;

  sift_put_feature ((SiftPen){ list, pen.swapped }, contents, SIFT_FEATURE_BUILD_ID);
  for (SiftCursor rest = sift_cursor_make (list->str, list->len, pen.swapped);
       sift_perf_record_take (&record, &rest);)
    sift_put_padded (pen, SIFT_RECORD_BUILD_ID, &record);
}

static gboolean
has_tracepoints (const SiftPerfFile *file)
{
  for (guint32 i = 0; i < file->events->len; i++)
    if (sift_perf_file_get_event (file, i)->attr.type == PERF_TYPE_TRACEPOINT)
      return TRUE;
  return FALSE;
}

gboolean
sift_put_pipe_start (SiftPen pen, const SiftContents *contents, GError **error)
{
  const SiftPerfFile *file = contents->log->file;
  gboolean has_names =
      file->features[SIFT_FEATURE_EVENT_DESC] != NULL || file->features[SIFT_FEATURE_SIMPLEPERF_META] != NULL;
  gboolean names_are_sent = FALSE;

  /* perf 6.1 would mix up pids and tids, and overlook all features. */
  if (file->swapped)
    return sift_fail (
        error, SIFT_ERROR_LIMIT,
        _ ("“%s” has the other byte order, which perf misreads in a pipe; name a file to write"),
        sift_source_get_name (file->source));
  sift_pen_u64 (pen, MAGIC);
  sift_pen_u64 (pen, SIFT_PIPE_HEADER_SIZE);
  if (!put_attr_records (pen, file, error))
    return FALSE;
  for (guint feature = SIFT_FEATURE_HOSTNAME; feature <= END_OF_PIPE_FEATURES; feature++)
    names_are_sent |= put_feature_record (pen, contents, feature) && feature == SIFT_FEATURE_EVENT_DESC;
  if (has_names && !names_are_sent)
    put_name_records (pen, file);
  /* Without formats, only simpleperf's own feature says which tracepoints they are, and perf cannot read
   * them. */
  if (!put_tracing_record (pen, contents) && has_tracepoints (file))
    put_feature_record (pen, contents, SIFT_FEATURE_SIMPLEPERF_META);
  put_build_id_records (pen, contents);
  return TRUE;
}
