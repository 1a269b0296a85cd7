#include "app/session/sift-layer.h"

#include <linux/perf_event.h>

SiftLayer *
sift_layer_new (SiftSelection *selection, guint32 event)
{
  const SiftIndex *index = selection->index;
  g_autofree guint8 *is_drawn = g_new0 (guint8, (gsize) index->events->len + 1);
  g_autofree guint8 *is_tracepoint = g_new0 (guint8, (gsize) index->events->len + 1);
  SiftLayer *self = g_atomic_rc_box_new0 (SiftLayer);

  for (guint32 i = 0; i < index->events->len; i++)
    {
      is_drawn[i] = i == event;
      is_tracepoint[i] = i != event && sift_index_get_event (index, i)->type == PERF_TYPE_TRACEPOINT;
    }
  self->selection = sift_selection_ref (selection);
  self->event = event;
  self->costs = sift_task_costs_new (selection, event);
  self->samples = sift_activity_new (selection, is_drawn);
  self->tracepoints = sift_activity_new (selection, is_tracepoint);
  self->waits = sift_inactivity_new (selection);
  if (event >= index->events->len)
    self->waited = sift_inactivity_sums_new (selection, event);
  return self;
}

SiftLayer *
sift_layer_ref (SiftLayer *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  SiftLayer *self = data;

  g_clear_pointer (&self->waited, sift_inactivity_sums_free);
  sift_inactivity_free (self->waits);
  sift_activity_free (self->tracepoints);
  sift_activity_free (self->samples);
  sift_task_costs_unref (self->costs);
  sift_selection_unref (self->selection);
}

void
sift_layer_unref (SiftLayer *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

guint32
sift_layer_count_lanes (const SiftLayer *self, SiftLaneKind kind)
{
  return self->waited != NULL ? sift_inactivity_sums_count_lanes (self->waited, kind)
                              : sift_activity_count_lanes (self->samples, kind);
}

guint32
sift_layer_count (const SiftLayer *self, SiftLane lane)
{
  SiftSpan all_time = { 0, G_MAXUINT64 };
  guint32 n_rows;

  if (self->waited != NULL)
    return sift_inactivity_sums_count (self->waited, lane, all_time);
  sift_activity_get_rows (self->samples, lane, all_time, &n_rows);
  return n_rows;
}
