#include "config.h"

#include "app/timeline/sift-track.h"

#include <glib/gi18n-lib.h>

SiftTask
sift_track_get_task (const SiftTrack *self)
{
  return self->kind == SIFT_TRACK_PROCESS ? sift_task_for_process (self->id)
                                          : sift_task_for_thread (self->id);
}

gboolean
sift_track_is_renamed_by (const SiftTrack *self, const SiftIndex *index, guint32 i)
{
  const SiftNaming *namings =
      sift_index_get_names_of (index, sift_task_get_thread (sift_track_get_task (self), index));
  guint32 earlier_name = i > 0 ? sift_index_get_state (index, namings[i - 1].state)->name : 0;

  return earlier_name != 0 && earlier_name != sift_index_get_state (index, namings[i].state)->name;
}

SiftLane
sift_track_get_lane (const SiftTrack *self)
{
  static const SiftLaneKind kinds[] = {
    [SIFT_TRACK_CPUS] = SIFT_LANE_ALL,      [SIFT_TRACK_CPU] = SIFT_LANE_CPU,
    [SIFT_TRACK_PROCESSES] = SIFT_LANE_ALL, [SIFT_TRACK_PROCESS] = SIFT_LANE_PROCESS,
    [SIFT_TRACK_THREAD] = SIFT_LANE_THREAD,
  };

  return (SiftLane){ kinds[self->kind], self->id };
}

gboolean
sift_track_shows_loss (const SiftTrack *self, const SiftIndex *index, const SiftLoss *loss)
{
  if (!sift_track_is_task (self))
    return TRUE;
  return loss->thread != SIFT_NONE &&
         self->id == (self->kind == SIFT_TRACK_THREAD ? loss->thread
                                                      : sift_index_get_thread (index, loss->thread)->process);
}

guint64
sift_loss_get_shown_time (const SiftLoss *loss, const SiftIndex *index)
{
  return loss->time_ns > 0
             ? sift_span_clamp ((SiftSpan){ loss->time_ns, loss->time_ns }, sift_get_active_span (index))
                   .start_ns
             : 0;
}

/* Narrows @beyond, which lies in @direction, so that it ends at @time_ns. */
static gboolean
approach (SiftSpan *beyond, int direction, guint64 time_ns)
{
  if (time_ns < beyond->start_ns || time_ns > beyond->end_ns)
    return FALSE;
  *(direction < 0 ? &beyond->start_ns : &beyond->end_ns) = time_ns;
  return TRUE;
}

gboolean
sift_track_find_next (const SiftTrack *self, const SiftLayer *layer, int direction, guint64 *time_ns)
{
  const SiftActivity *activities[] = { layer->samples, layer->tracepoints };
  SiftSpan beyond = direction < 0 ? (SiftSpan){ 0, *time_ns - 1 } : (SiftSpan){ *time_ns + 1, G_MAXUINT64 };
  const guint32 *found = NULL;
  gboolean is_found = FALSE;
  guint32 count = 0;

  if (*time_ns == (direction < 0 ? 0 : G_MAXUINT64))
    return FALSE;
  if (self->thread != SIFT_NONE)
    found = sift_inactivity_get_pieces (layer->waits, self->thread, beyond, &count);
  /* The nearest may have started already, so the one after it is asked too. */
  for (guint32 i = 0; i < MIN (count, 2); i++)
    is_found |= approach (
        &beyond, direction,
        sift_selection_get_piece (layer->selection, found[direction < 0 ? count - 1 - i : i])->start_ns);

  for (guint i = 0; i < G_N_ELEMENTS (activities); i++)
    {
      found = sift_activity_get_rows (activities[i], sift_track_get_lane (self), beyond, &count);
      if (count > 0)
        is_found |= approach (&beyond, direction,
                              layer->selection->index->rows.time_ns[found[direction < 0 ? count - 1 : 0]]);
    }
  if (is_found)
    *time_ns = direction < 0 ? beyond.start_ns : beyond.end_ns;
  return is_found;
}

char *
sift_track_dup_name (const SiftTrack *self, const SiftIndex *index)
{
  if (sift_track_is_task (self))
    return sift_task_dup_name (sift_track_get_task (self), index);
  if (self->kind == SIFT_TRACK_CPU)
    return g_strdup_printf (_ ("CPU #%u"), self->id);
  return g_strdup (self->kind == SIFT_TRACK_CPUS ? _ ("CPUs") : _ ("Processes"));
}

char *
sift_track_dup_id (const SiftTrack *self, const SiftIndex *index)
{
  g_autofree char *id =
      sift_track_is_task (self) ? sift_task_dup_id (sift_track_get_task (self), index) : NULL;

  return id != NULL ? g_strconcat ("#", id, NULL) : g_strdup ("");
}

char *
sift_track_dup_title (const SiftTrack *self, const SiftIndex *index)
{
  g_autofree char *name = sift_track_dup_name (self, index);
  g_autofree char *id = sift_track_dup_id (self, index);

  return *id != '\0' ? g_strdup_printf (_ ("%s (%s)"), name, id) : g_steal_pointer (&name);
}
