#include "analysis/sift-activity.h"

/* Samples by task and then by time. Task t has those from first[t] up to first[t + 1]. */
typedef struct
{
  guint32 *first;
  guint64 *time_ns;
  guint64 *cost_before; /* the sum over all earlier places, with one more entry for the end */
} Tracks;

struct _SiftActivity
{
  Tracks processes;
  Tracks threads;
};

static guint32
get_task_of_row (const SiftIndex *index, SiftKey key, guint32 row)
{
  guint32 thread = sift_index_get_thread_of_row (index, row);

  return key == SIFT_KEY_TID ? thread : sift_index_get_thread (index, thread)->process;
}

static void
tracks_init (Tracks *self, const SiftSelection *selection, guint32 event, SiftKey key)
{
  const SiftIndex *index = selection->index;
  gsize n_tasks = key == SIFT_KEY_TID ? index->threads->len : index->processes->len;
  g_autofree guint32 *next = NULL;
  gsize n_samples;

  self->first = g_new0 (guint32, n_tasks + 1);
  for (guint32 i = 0; i < selection->n_rows; i++)
    if (index->rows.event[selection->rows[i]] == event)
      self->first[get_task_of_row (index, key, selection->rows[i]) + 1]++;
  for (gsize task = 0; task < n_tasks; task++)
    self->first[task + 1] += self->first[task];

  n_samples = self->first[n_tasks];
  next = g_memdup2 (self->first, (n_tasks + 1) * sizeof *next);
  self->time_ns = g_new (guint64, n_samples + 1);
  self->cost_before = g_new0 (guint64, n_samples + 1);
  for (guint32 i = 0; i < selection->n_rows; i++)
    {
      guint32 row = selection->rows[i];
      guint32 place;

      if (index->rows.event[row] != event)
        continue;
      place = next[get_task_of_row (index, key, row)]++;
      self->time_ns[place] = index->rows.time_ns[row];
      self->cost_before[place + 1] = index->rows.cost[row];
    }
  for (gsize place = 0; place < n_samples; place++)
    self->cost_before[place + 1] += self->cost_before[place];
}

static void
tracks_clear (Tracks *self)
{
  g_free (self->first);
  g_free (self->time_ns);
  g_free (self->cost_before);
}

/* The first place from @low up to @high whose time is later than @time_ns, or else @high. */
static guint32
tracks_find_after (const Tracks *self, guint32 low, guint32 high, guint64 time_ns)
{
  while (low < high)
    {
      guint32 middle = low + (high - low) / 2;

      if (self->time_ns[middle] <= time_ns)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

SiftActivity *
sift_activity_new (const SiftSelection *selection, guint32 event)
{
  SiftActivity *self = g_atomic_rc_box_new0 (SiftActivity);

  tracks_init (&self->processes, selection, event, SIFT_KEY_PID);
  tracks_init (&self->threads, selection, event, SIFT_KEY_TID);
  return self;
}

SiftActivity *
sift_activity_ref (SiftActivity *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  SiftActivity *self = data;

  tracks_clear (&self->processes);
  tracks_clear (&self->threads);
}

void
sift_activity_unref (SiftActivity *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

guint64
sift_activity_fill (const SiftActivity *self,
                    SiftKey key,
                    guint32 task,
                    SiftSpan span,
                    guint64 *costs,
                    guint n_buckets)
{
  const Tracks *tracks = key == SIFT_KEY_TID ? &self->threads : &self->processes;
  guint64 length_ns = span.end_ns - span.start_ns;
  guint32 from = tracks->first[task];
  guint32 end = tracks->first[task + 1];
  guint64 peak = 0;

  if (span.start_ns > 0)
    from = tracks_find_after (tracks, from, end, span.start_ns - 1);
  for (guint64 i = 1; i <= n_buckets; i++)
    {
      /* length × i / n_buckets, in two parts that cannot overflow. */
      guint64 last_ns = span.start_ns + length_ns / n_buckets * i + length_ns % n_buckets * i / n_buckets;
      guint32 until = tracks_find_after (tracks, from, end, last_ns);

      costs[i - 1] = tracks->cost_before[until] - tracks->cost_before[from];
      peak = MAX (peak, costs[i - 1]);
      from = until;
    }
  return peak;
}
