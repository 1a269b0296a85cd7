#include "app/timeline/sift-track-list.h"

#include <stdlib.h>

struct _SiftTrackList
{
  GObject parent_instance;
  SiftSession *session;
  const SiftIndex *index;
  SiftLayer *whole;
  SiftTrackOrder order;
  guint32 *processes; /* these two as the ranks of SiftTaskCosts, but in that order */
  guint32 *threads;

  gboolean shows_cpus; /* not at first, since even two can push the processes out of a small timeline */
  gboolean shows_processes;
  guint8 *is_collapsed; /* these two by process */
  guint8 *is_admitted;
  GArray *tracks;
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE (SiftTrackList, sift_track_list, G_TYPE_OBJECT)

static int
compare_threads (const void *pointer_a, const void *pointer_b, void *data)
{
  SiftTrackList *self = data;
  const SiftThreadInfo *a = sift_index_get_thread (self->index, *(const guint32 *) pointer_a);
  const SiftThreadInfo *b = sift_index_get_thread (self->index, *(const guint32 *) pointer_b);

  if (self->order == SIFT_ORDER_BY_START && a->start_ns != b->start_ns)
    return SIFT_COMPARE (a->start_ns, b->start_ns);
  return a->tid != b->tid ? SIFT_COMPARE (a->tid, b->tid) : SIFT_COMPARE (a->lifetime, b->lifetime);
}

static int
compare_processes (const void *a, const void *b, void *data)
{
  SiftTrackList *self = data;

  return compare_threads (&sift_index_get_process (self->index, *(const guint32 *) a)->main_thread,
                          &sift_index_get_process (self->index, *(const guint32 *) b)->main_thread, self);
}

static void
sort (SiftTrackList *self)
{
  guint32 n_processes = self->index->processes->len;

  g_free (self->processes);
  g_free (self->threads);
  self->processes = g_memdup2 (self->whole->costs->ranked_processes, n_processes * sizeof (guint32));
  self->threads =
      g_memdup2 (self->whole->costs->ranked_threads, self->index->threads->len * sizeof (guint32));
  if (self->order == SIFT_ORDER_BY_COST || n_processes == 0)
    return;
  qsort_r (self->processes, n_processes, sizeof (guint32), compare_processes, self);
  for (guint32 i = 0; i < n_processes; i++)
    {
      const SiftProcessInfo *process = sift_index_get_process (self->index, i);

      qsort_r (self->threads + process->first_thread, process->n_threads, sizeof (guint32), compare_threads,
               self);
    }
}

static void
add_cpus (SiftTrackList *self)
{
  sift_array_add (self->tracks, &(SiftTrack){ SIFT_TRACK_CPUS, 0, SIFT_NONE, TRUE, self->shows_cpus });
  for (guint32 cpu = 0; self->shows_cpus && cpu < sift_layer_count_lanes (self->whole, SIFT_LANE_CPU); cpu++)
    if (sift_layer_count (self->whole, (SiftLane){ SIFT_LANE_CPU, cpu }) > 0)
      sift_array_add (self->tracks, &(SiftTrack){ SIFT_TRACK_CPU, cpu, SIFT_NONE });
}

static void
add_process (SiftTrackList *self, guint32 process)
{
  const SiftProcessInfo *info = sift_index_get_process (self->index, process);
  const guint8 *matches = sift_session_get_matches (self->session);
  SiftTrack track = { SIFT_TRACK_PROCESS, process };
  guint position = sift_array_add (self->tracks, &track);
  guint32 n_active = 0;

  for (guint32 i = 0; i < info->n_threads; i++)
    {
      guint32 thread = self->threads[info->first_thread + i];

      if (!sift_cost_is_some (self->whole->costs->of_thread[thread]))
        continue;
      track.thread = n_active++ == 0 ? thread : SIFT_NONE;
      if (matches == NULL || matches[thread] != SIFT_MATCH_NONE)
        sift_array_add (self->tracks, &(SiftTrack){ SIFT_TRACK_THREAD, thread, thread });
    }
  track.can_expand = n_active > 1;
  track.is_expanded = track.can_expand && !self->is_collapsed[process];
  g_array_index (self->tracks, SiftTrack, position) = track;

  if (self->tracks->len == position + 1)
    g_array_set_size (self->tracks, position);
  else if (!track.is_expanded)
    g_array_set_size (self->tracks, position + 1);
}

static void
add_processes (SiftTrackList *self, gboolean admitted)
{
  for (guint32 i = 0; i < self->index->processes->len; i++)
    if (self->is_admitted[self->processes[i]] == admitted)
      add_process (self, self->processes[i]);
}

static void
arrange (SiftTrackList *self, gboolean has_new_top)
{
  guint32 top;
  /* A .perfparser file gives CPU 0 to samples that were recorded without theirs. */
  gboolean has_cpus = sift_layer_count_lanes (self->whole, SIFT_LANE_CPU) > 1 &&
                      sift_session_get_matches (self->session) == NULL;
  gboolean has_heading = has_cpus && self->shows_cpus;

  g_array_set_size (self->tracks, 0);
  if (has_cpus)
    add_cpus (self);
  top = has_heading ? self->tracks->len : 0;
  if (has_heading)
    sift_array_add (self->tracks,
                    &(SiftTrack){ SIFT_TRACK_PROCESSES, 0, SIFT_NONE, TRUE, self->shows_processes });
  if (!has_heading || self->shows_processes)
    {
      add_processes (self, TRUE);
      add_processes (self, FALSE);
    }
  g_signal_emit (self, changed_signal, 0, has_new_top ? top : SIFT_NONE);
}

static guint8 *
find_admitted (SiftTrackList *self)
{
  const SiftTicks *ticks = sift_session_get_ticks (self->session);
  guint32 n_processes = self->index->processes->len;
  guint8 *is_admitted = g_new0 (guint8, (gsize) n_processes + 1);

  for (guint32 process = 0; process < n_processes; process++)
    is_admitted[process] = sift_ticks_get (ticks, sift_task_for_process (process)) != SIFT_TICK_OFF;
  if (memchr (is_admitted, TRUE, n_processes) == NULL)
    memset (is_admitted, TRUE, n_processes);
  return is_admitted;
}

static void
on_filter_changed (SiftTrackList *self)
{
  g_autofree guint8 *was_admitted = self->is_admitted;
  guint32 n_added = 0;
  guint32 n_dropped = 0;

  self->is_admitted = find_admitted (self);
  for (guint32 process = 0; process < self->index->processes->len; process++)
    if (sift_cost_is_some (self->whole->costs->of_process[process]))
      {
        n_added += self->is_admitted[process] > was_admitted[process];
        n_dropped += self->is_admitted[process] < was_admitted[process];
      }
  /* Someone who excludes processes one by one wants to stay where they are. */
  if (memcmp (was_admitted, self->is_admitted, self->index->processes->len) != 0)
    arrange (self, n_added > 0 || n_dropped > 1);
}

static void
on_slice_changed (SiftTrackList *self)
{
  SiftLayer *whole = sift_session_get_slice (self->session)->whole;

  if (whole == self->whole)
    return;
  sift_layer_unref (self->whole);
  self->whole = sift_layer_ref (whole);
  sort (self);
  arrange (self, FALSE);
}

static void
on_search_changed (SiftTrackList *self)
{
  arrange (self, TRUE);
}

static void
sift_track_list_finalize (GObject *object)
{
  SiftTrackList *self = SIFT_TRACK_LIST (object);

  g_array_unref (self->tracks);
  g_free (self->is_admitted);
  g_free (self->is_collapsed);
  g_free (self->threads);
  g_free (self->processes);
  sift_layer_unref (self->whole);
  g_object_unref (self->session);
  G_OBJECT_CLASS (sift_track_list_parent_class)->finalize (object);
}

static void
sift_track_list_class_init (SiftTrackListClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sift_track_list_finalize;
  changed_signal = g_signal_new ("changed", SIFT_TYPE_TRACK_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void
sift_track_list_init (SiftTrackList *self)
{
  self->tracks = sift_array_new (SiftTrack);
  self->shows_processes = TRUE;
}

SiftTrackList *
sift_track_list_new (SiftSession *session)
{
  SiftTrackList *self = g_object_new (SIFT_TYPE_TRACK_LIST, NULL);

  self->session = g_object_ref (session);
  self->index = sift_session_get_overview (session)->index;
  self->whole = sift_layer_ref (sift_session_get_overview (session)->whole);
  self->is_collapsed = g_new0 (guint8, (gsize) self->index->processes->len + 1);
  self->is_admitted = find_admitted (self);
  sort (self);
  arrange (self, TRUE);
  g_signal_connect_object (session, "filter-changed", G_CALLBACK (on_filter_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "slice-changed", G_CALLBACK (on_slice_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "search-changed", G_CALLBACK (on_search_changed), self,
                           G_CONNECT_SWAPPED);
  return self;
}

guint
sift_track_list_get_length (SiftTrackList *self)
{
  return self->tracks->len;
}

const SiftTrack *
sift_track_list_get (SiftTrackList *self, guint32 position)
{
  return position < self->tracks->len ? sift_array_at (self->tracks, SiftTrack, position) : NULL;
}

guint32
sift_track_list_find (SiftTrackList *self, const SiftTrack *track)
{
  for (guint32 position = 0; position < self->tracks->len; position++)
    if (sift_track_equal (sift_track_list_get (self, position), track))
      return position;
  return SIFT_NONE;
}

void
sift_track_list_toggle (SiftTrackList *self, const SiftTrack *track)
{
  if (!track->can_expand)
    return;
  if (track->kind == SIFT_TRACK_CPUS)
    self->shows_cpus = !self->shows_cpus;
  else if (track->kind == SIFT_TRACK_PROCESSES)
    self->shows_processes = !self->shows_processes;
  else
    self->is_collapsed[track->id] = !self->is_collapsed[track->id];
  arrange (self, FALSE);
}

void
sift_track_list_expand_processes (SiftTrackList *self, gboolean are_expanded)
{
  memset (self->is_collapsed, !are_expanded, self->index->processes->len);
  arrange (self, FALSE);
}

void
sift_track_list_set_order (SiftTrackList *self, SiftTrackOrder order)
{
  self->order = order;
  sort (self);
  arrange (self, TRUE);
}
