#include "export/sift-perf-data-features.h"

#include "perfdata/sift-perf-bpf.h"
#include "util/sift-layout.h"

static void
put_tracing_data (SiftPen pen, const SiftContents *contents, SiftCursor data)
{
  if (sift_cursor_remaining (&data) == 0)
    data = sift_cursor_make (contents->log->tracing_data->str, contents->log->tracing_data->len, FALSE);
  sift_perf_tracing_append_formats (pen.out, data, contents->plan->has_tracepoints);
}

static void
put_build_ids (SiftPen pen, const SiftPlan *plan, SiftCursor list)
{
  SiftPerfBuildId item;

  for (const guint8 *start = list.at; sift_perf_build_id_next (&item, &list); start = list.at)
    {
      g_autofree char *key = sift_plan_dup_binary_key (item.path, item.cpumode);
      gboolean is_of_guest =
          item.cpumode == PERF_RECORD_MISC_GUEST_KERNEL || item.cpumode == PERF_RECORD_MISC_GUEST_USER;
      gsize length;

      if (!g_hash_table_contains (plan->binaries, key) || (is_of_guest && !plan->has_guests))
        continue;
      sift_cursor_peek_text (&item.path, &length);
      sift_pen_bytes (pen, start, (gsize) (item.path.at - start) + length);
      sift_pen_zeros (pen, sift_cursor_remaining (&item.path) - length);
    }
}

/* Both lists of BPF are a count and then items. An empty one is left out. */
static void
put_counted (SiftPen pen, const GArray *items)
{
  if (items->len > 0)
    sift_pen_u32 (pen, items->len);
  for (guint i = 0; i < items->len; i++)
    sift_pen_copy (pen, g_array_index (items, SiftCursor, i));
}

static void
put_bpf_programs (SiftPen pen, const SiftPlan *plan, SiftCursor list)
{
  g_autoptr (GArray) kept = sift_array_new (SiftCursor);
  SiftPerfBpfProgram program;

  for (guint32 n_left = sift_cursor_u32 (&list); n_left > 0 && sift_perf_bpf_program_next (&program, &list);
       n_left--)
    if (g_hash_table_contains (plan->bpf_programs, GUINT_TO_POINTER (program.id)))
      g_array_append_val (kept, program.bytes);
  put_counted (pen, kept);
}

static void
put_btf (SiftPen pen, const SiftPlan *plan, SiftCursor list)
{
  g_autoptr (GArray) kept = sift_array_new (SiftCursor);

  for (guint32 n_left = sift_cursor_u32 (&list); n_left > 0 && !list.overrun; n_left--)
    {
      SiftCursor item = list;
      guint32 id = sift_cursor_u32 (&list);

      sift_layout_read_bytes (&list);
      item.end = list.at;
      if (!list.overrun && g_hash_table_contains (plan->btf_ids, GUINT_TO_POINTER (id)))
        g_array_append_val (kept, item);
    }
  put_counted (pen, kept);
}

/* Of simpleperf's pairs of C strings, only the one that names the events. */
static void
put_simpleperf_names (SiftPen pen, SiftCursor pairs)
{
  static const char key[] = SIFT_SIMPLEPERF_EVENTS_KEY;
  const guint8 *found = memmem (pairs.at, sift_cursor_remaining (&pairs), key, sizeof key);
  gsize length;

  if (found == NULL)
    return;
  pairs.at = found + sizeof key;
  sift_cursor_peek_text (&pairs, &length);
  sift_pen_bytes (pen, found, sizeof key + length);
  sift_pen_zeros (pen, 1);
}

gboolean
sift_put_feature (SiftPen pen, const SiftContents *contents, guint feature)
{
  SiftCursor recorded = sift_perf_file_get_feature (contents->log->file, feature);
  gsize start = pen.out->len;

  switch (feature)
    {
    case SIFT_FEATURE_TRACING_DATA:
      put_tracing_data (pen, contents, recorded);
      break;
    case SIFT_FEATURE_BUILD_ID:
      put_build_ids (pen, contents->plan, recorded);
      break;
    case SIFT_FEATURE_SAMPLE_TIME:
      if (contents->log->index->lacks_times)
        break;
      sift_pen_u64 (pen, contents->plan->first_sample_ns);
      sift_pen_u64 (pen, contents->plan->last_sample_ns);
      break;
    case SIFT_FEATURE_BPF_PROG_INFO:
      put_bpf_programs (pen, contents->plan, recorded);
      break;
    case SIFT_FEATURE_BPF_BTF:
      put_btf (pen, contents->plan, recorded);
      break;
    case SIFT_FEATURE_COMPRESSED:
      if (contents->packer != NULL)
        sift_packer_describe (contents->packer, pen);
      break;
    case SIFT_FEATURE_SIMPLEPERF_META:
      put_simpleperf_names (pen, recorded);
      break;
    case SIFT_FEATURE_AUXTRACE:
    case SIFT_FEATURE_DIR_FORMAT:
      break;
    default:
      /* An unknown one could name anything. */
      if (recorded.overrun || feature == 0 || feature > SIFT_FEATURE_LAST_KNOWN)
        return FALSE;
      sift_pen_copy (pen, recorded);
      return TRUE;
    }
  return pen.out->len > start;
}
