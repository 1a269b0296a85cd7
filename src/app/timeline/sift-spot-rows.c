#include "app/timeline/sift-spot-rows.h"

static void
add_samples (GArray *rows, const SiftLayer *layer, SiftLane lane, SiftSpan span)
{
  guint32 n_rows;
  const guint32 *found = sift_activity_get_rows (layer->samples, lane, span, &n_rows);

  g_array_append_vals (rows, found, n_rows);
}

static void
add_waits_of (GArray *rows, const SiftLayer *layer, SiftLane lane, SiftSpan span, guint32 thread)
{
  const SiftIndex *index = layer->selection->index;
  guint32 n_pieces;
  const guint32 *pieces = sift_inactivity_get_pieces (layer->waits, thread, span, &n_pieces);

  for (guint32 i = 0; i < n_pieces; i++)
    {
      const SiftWait *wait =
          sift_index_get_wait (index, sift_selection_get_piece (layer->selection, pieces[i])->wait);

      if (wait->stack_row != SIFT_NONE && sift_index_is_wait_of (index, wait, layer->event) &&
          (lane.kind != SIFT_LANE_CPU || wait->cpu == lane.id))
        sift_array_add (rows, &wait->stack_row);
    }
}

static void
add_waits (GArray *rows, const SiftLayer *layer, SiftLane lane, SiftSpan span)
{
  const SiftIndex *index = layer->selection->index;

  if (lane.kind == SIFT_LANE_THREAD)
    add_waits_of (rows, layer, lane, span, lane.id);
  else if (lane.kind == SIFT_LANE_PROCESS)
    for (guint32 i = 0; i < sift_index_get_process (index, lane.id)->n_threads; i++)
      add_waits_of (rows, layer, lane, span, sift_index_get_threads_of (index, lane.id)[i]);
  else
    for (guint32 thread = 0; thread < index->threads->len; thread++)
      add_waits_of (rows, layer, lane, span, thread);
}

static void
add_selected (GArray *rows, const SiftSlice *slice, SiftLane lane, SiftSpan span)
{
  const GArray *selected = slice->selection->spans;

  for (guint i = 0; i < selected->len; i++)
    {
      SiftSpan common = { MAX (span.start_ns, g_array_index (selected, SiftSpan, i).start_ns),
                          MIN (span.end_ns, g_array_index (selected, SiftSpan, i).end_ns) };

      if (common.start_ns > common.end_ns)
        continue;
      if (slice->timeless->waited != NULL)
        add_waits (rows, slice->timeless, lane, common);
      else
        add_samples (rows, slice->timeless, lane, common);
    }
}

GArray *
sift_spot_list_rows (const SiftSpot *spot, const SiftSlice *slice)
{
  g_autoptr (GArray) rows = sift_array_new (guint32);

  if (spot->track == NULL)
    return NULL;
  add_selected (rows, slice, sift_track_get_lane (spot->track), spot->pixel);
  if (rows->len == 0)
    add_selected (rows, slice, sift_track_get_lane (spot->track), spot->nearby);
  return rows->len > 0 ? g_steal_pointer (&rows) : NULL;
}
