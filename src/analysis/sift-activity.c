#include "analysis/sift-activity.h"

#include <stdlib.h>

#include "util/sift-groups.h"
#include "util/sift-parallel.h"

/* A running sum is kept once in so many places, which makes a sample take 6 bytes a lane and not 28. */
#define BLOCK 16
/* In a burst, so many samples are spread over the edge of a column, and the others stay on their side. */
#define MAX_SPREAD_SAMPLES 256
#define N_GAPS 255
#define FEWEST_ROWS_TO_SHARE 65536

typedef struct
{
  guint64 cost[SIFT_N_TONES];
} Sum;

typedef struct
{
  SiftGroups rows;
  Sum *before_block; /* over all lanes; it may wrap, which differences undo */
  guint64 *block_ns; /* the time of each block's first place */
} Lanes;

struct _SiftActivity
{
  SiftRecording *recording;
  const SiftRows *rows;
  guint8 *state_is_idle;
  Lanes lanes[SIFT_N_LANE_KINDS];
  guint64 interval_ns;
};

/* Some neighbouring places of one lane. */
typedef struct
{
  const SiftActivity *activity;
  const Lanes *lanes;
  guint32 from;
  guint32 end;
} Run;

static inline SiftTone
get_tone (const SiftActivity *self, guint32 row)
{
  if (self->rows->mode[row] == SIFT_MODE_USER)
    return SIFT_TONE_USER;
  return self->state_is_idle[self->rows->state[row]] ? SIFT_TONE_IDLE : SIFT_TONE_KERNEL;
}

static Sum
add_places (const Run *run, Sum sum, guint32 from, guint32 end)
{
  for (; from < end; from++)
    {
      guint32 row = run->lanes->rows.items[from];

      sum.cost[get_tone (run->activity, row)] += run->activity->rows->cost[row];
    }
  return sum;
}

static Sum
sum_places (const Run *run, guint32 from, guint32 end)
{
  Sum before, after;

  if (end - from <= BLOCK)
    return add_places (run, (Sum){ 0 }, from, end);
  before = add_places (run, run->lanes->before_block[from / BLOCK], from - from % BLOCK, from);
  after = add_places (run, run->lanes->before_block[end / BLOCK], end - end % BLOCK, end);
  for (SiftTone tone = 0; tone < SIFT_N_TONES; tone++)
    after.cost[tone] -= before.cost[tone];
  return after;
}

static guint64
get_time (const Run *run, guint32 place)
{
  return run->activity->rows->time_ns[run->lanes->rows.items[place]];
}

/* The first place of @run whose time is later than @time_ns, or else its end. It is quickest if that is about
 * @guess places on, because each look is a miss of the cache. */
static guint32
find_near (const Run *run, guint64 time_ns, guint32 guess)
{
  guint32 low = run->from;
  guint32 high = run->from + MIN (guess, run->end - run->from);

  for (guint64 stride = 1; high < run->end && get_time (run, high) <= time_ns; stride *= 2)
    {
      low = high + 1;
      high = (guint32) MIN (high + stride, run->end);
    }
  for (guint64 stride = 1; high - low > stride; stride *= 2)
    if (get_time (run, high - (guint32) stride) > time_ns)
      high -= (guint32) stride;
    else
      low = high - (guint32) stride + 1;
  while (low < high)
    {
      guint32 middle = low + (high - low) / 2;

      if (get_time (run, middle) <= time_ns)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

static Run
find_run (const SiftActivity *self, SiftLane lane, SiftSpan span)
{
  const Lanes *lanes = &self->lanes[lane.kind];
  Run run = { self, lanes };

  if (lane.id >= lanes->rows.n_groups)
    return run;
  run.from = lanes->rows.first[lane.id];
  run.end = lanes->rows.first[lane.id + 1];
  if (span.start_ns > 0)
    run.from = find_near (&run, span.start_ns - 1, 0);
  run.end = find_near (&run, span.end_ns, run.end - run.from);
  return run;
}

/* Makes room for @counts[id] rows in each lane, and turns those counts into the lanes' first places. */
static void
lanes_init (Lanes *self, guint32 *counts, guint32 n_lanes)
{
  guint32 *first;

  while (n_lanes > 0 && counts[n_lanes - 1] == 0)
    n_lanes--;
  first = g_new0 (guint32, (gsize) n_lanes + 1);
  for (guint32 id = 0; id < n_lanes; id++)
    {
      first[id + 1] = first[id] + counts[id];
      counts[id] = first[id];
    }
  self->rows = (SiftGroups){ n_lanes, first, g_new (guint32, (gsize) first[n_lanes] + 1) };
  self->before_block = g_new0 (Sum, (gsize) first[n_lanes] / BLOCK + 2);
  self->block_ns = g_new0 (guint64, (gsize) first[n_lanes] / BLOCK + 1);
}

/* Until lanes_finish(), `before_block` has the sum of the one block before. */
static inline void
lanes_put (Lanes *self, guint32 place, const SiftRows *rows, guint32 row, SiftTone tone)
{
  self->rows.items[place] = row;
  self->before_block[place / BLOCK + 1].cost[tone] += rows->cost[row];
  if (place % BLOCK == 0)
    self->block_ns[place / BLOCK] = rows->time_ns[row];
}

static void
lanes_finish (Lanes *self)
{
  for (guint32 i = 0; i < self->rows.first[self->rows.n_groups] / BLOCK; i++)
    for (SiftTone tone = 0; tone < SIFT_N_TONES; tone++)
      self->before_block[i + 1].cost[tone] += self->before_block[i].cost[tone];
}

typedef struct
{
  SiftActivity *activity;
  const SiftIndex *index;
  const guint32 *rows;
  guint32 n_rows;
  const guint8 *is_counted;
} Filling;

static void
fill_lanes_of_cpus (const Filling *filling)
{
  SiftActivity *self = filling->activity;
  const SiftRows *rows = self->rows;
  g_autofree guint32 *of_cpu = g_new0 (guint32, SIFT_CPU_UNKNOWN + 1);
  guint32 of_all = 0;

  for (guint32 i = 0; i < filling->n_rows; i++)
    if (filling->is_counted[rows->event[filling->rows[i]]])
      {
        of_cpu[rows->cpu[filling->rows[i]]]++;
        of_all++;
      }
  lanes_init (&self->lanes[SIFT_LANE_ALL], &of_all, 1);
  lanes_init (&self->lanes[SIFT_LANE_CPU], of_cpu, SIFT_CPU_UNKNOWN);

  for (guint32 i = 0; i < filling->n_rows; i++)
    {
      guint32 row = filling->rows[i];
      SiftTone tone;

      if (!filling->is_counted[rows->event[row]])
        continue;
      tone = get_tone (self, row);
      lanes_put (&self->lanes[SIFT_LANE_ALL], of_all++, rows, row, tone);
      if (rows->cpu[row] != SIFT_CPU_UNKNOWN)
        lanes_put (&self->lanes[SIFT_LANE_CPU], of_cpu[rows->cpu[row]]++, rows, row, tone);
    }
}

static void
fill_lanes_of_tasks (const Filling *filling)
{
  SiftActivity *self = filling->activity;
  const SiftIndex *index = filling->index;
  const SiftRows *rows = self->rows;
  g_autofree guint32 *of_thread = g_new0 (guint32, (gsize) index->threads->len + 1);
  g_autofree guint32 *of_process = g_new0 (guint32, (gsize) index->processes->len + 1);

  for (guint32 i = 0; i < filling->n_rows; i++)
    if (filling->is_counted[rows->event[filling->rows[i]]])
      of_thread[sift_index_get_thread_of_row (index, filling->rows[i])]++;
  for (guint32 thread = 0; thread < index->threads->len; thread++)
    of_process[sift_index_get_thread (index, thread)->process] += of_thread[thread];
  lanes_init (&self->lanes[SIFT_LANE_THREAD], of_thread, index->threads->len);
  lanes_init (&self->lanes[SIFT_LANE_PROCESS], of_process, index->processes->len);

  for (guint32 i = 0; i < filling->n_rows; i++)
    {
      guint32 row = filling->rows[i];
      guint32 thread;
      SiftTone tone;

      if (!filling->is_counted[rows->event[row]])
        continue;
      thread = sift_index_get_thread_of_row (index, row);
      tone = get_tone (self, row);
      lanes_put (&self->lanes[SIFT_LANE_THREAD], of_thread[thread]++, rows, row, tone);
      lanes_put (&self->lanes[SIFT_LANE_PROCESS],
                 of_process[sift_index_get_thread (index, thread)->process]++, rows, row, tone);
    }
}

static void
fill_half (guint half, gpointer filling)
{
  (half == 0 ? fill_lanes_of_tasks : fill_lanes_of_cpus) (filling);
}

/* A new filter of tasks waits for this, so two workers share it, and each fills two kinds of lane at once. */
static void
fill_lanes (SiftActivity *self, const SiftSelection *selection, const guint8 *is_counted)
{
  const SiftIndex *index = selection->index;
  Filling filling = { self, index, selection->rows, 0, is_counted };

  for (guint32 event = 0; event < index->events->len; event++)
    if (is_counted[event] && sift_index_get_event (index, event)->n_samples > 0)
      filling.n_rows = selection->n_rows;
  sift_parallel_for (2, filling.n_rows < FEWEST_ROWS_TO_SHARE ? 1 : 0, fill_half, &filling);
  for (SiftLaneKind kind = 0; kind < SIFT_N_LANE_KINDS; kind++)
    lanes_finish (&self->lanes[kind]);
}

static int
compare_gaps (const void *a, const void *b)
{
  return SIFT_COMPARE (*(const guint64 *) a, *(const guint64 *) b);
}

static guint64
find_interval (const SiftActivity *self)
{
  const Lanes *threads = &self->lanes[SIFT_LANE_THREAD];
  const guint32 *first = threads->rows.first;
  Run busiest = { self, threads };
  guint64 gaps[N_GAPS];

  for (guint32 thread = 0; thread < threads->rows.n_groups; thread++)
    if (first[thread + 1] - first[thread] > busiest.end - busiest.from)
      busiest = (Run){ self, threads, first[thread], first[thread + 1] };
  if (busiest.end - busiest.from < 2)
    return 0;
  for (guint64 i = 0; i < N_GAPS; i++)
    {
      guint32 place = busiest.from + (guint32) ((busiest.end - busiest.from - 1) * i / N_GAPS);

      gaps[i] = get_time (&busiest, place + 1) - get_time (&busiest, place);
    }
  qsort (gaps, N_GAPS, sizeof *gaps, compare_gaps);
  return MAX (gaps[N_GAPS / 2], 1);
}

SiftActivity *
sift_activity_new (const SiftSelection *selection, const guint8 *is_counted)
{
  const SiftIndex *index = selection->index;
  SiftActivity *self = g_new0 (SiftActivity, 1);

  self->recording = g_object_ref (selection->recording);
  self->rows = &index->rows;
  self->state_is_idle = g_new (guint8, (gsize) index->states->len + 1);
  for (guint32 state = 0; state < index->states->len; state++)
    self->state_is_idle[state] =
        sift_index_get_thread (index, sift_index_get_state (index, state)->thread)->tid == 0;
  fill_lanes (self, selection, is_counted);
  self->interval_ns = find_interval (self);
  return self;
}

void
sift_activity_free (SiftActivity *self)
{
  for (SiftLaneKind kind = 0; kind < SIFT_N_LANE_KINDS; kind++)
    {
      sift_groups_clear (&self->lanes[kind].rows);
      g_free (self->lanes[kind].before_block);
      g_free (self->lanes[kind].block_ns);
    }
  g_free (self->state_is_idle);
  g_object_unref (self->recording);
  g_free (self);
}

guint32
sift_activity_count_lanes (const SiftActivity *self, SiftLaneKind kind)
{
  return self->lanes[kind].rows.n_groups;
}

guint64
sift_activity_get_interval (const SiftActivity *self)
{
  return self->interval_ns;
}

const guint32 *
sift_activity_get_rows (const SiftActivity *self, SiftLane lane, SiftSpan span, guint32 *n_rows)
{
  Run run = find_run (self, lane, span);

  *n_rows = run.end - run.from;
  return run.lanes->rows.items + run.from;
}

SiftLoad
sift_activity_sum (const SiftActivity *self, SiftLane lane, SiftSpan span)
{
  Run run = find_run (self, lane, span);
  Sum sum = sum_places (&run, run.from, run.end);
  SiftLoad load;

  for (SiftTone tone = 0; tone < SIFT_N_TONES; tone++)
    load.cost[tone] = (double) sum.cost[tone];
  return load;
}

/* What the first samples of @run have spread over the time up to @edge_ns. None of them lies wholly there. */
static SiftLoad
get_spill (const Run *run, guint64 edge_ns, guint64 half_ns)
{
  SiftLoad spill = { 0 };

  for (guint32 place = run->from; place < run->end && place - run->from < MAX_SPREAD_SAMPLES; place++)
    {
      guint32 row = run->lanes->rows.items[place];
      guint64 time_ns = run->activity->rows->time_ns[row];
      double offset_ns = time_ns < edge_ns ? (double) (edge_ns - time_ns) : -(double) (time_ns - edge_ns);

      if (offset_ns + (double) half_ns <= 0)
        break;
      spill.cost[get_tone (run->activity, row)] +=
          (double) run->activity->rows->cost[row] * (offset_ns + (double) half_ns) / (2 * (double) half_ns);
    }
  return spill;
}

/* If @edge_ns is in a block of @run that is no longer than @max_ns, sets *@place to its start and *@part to
 * its share up to there. That looks at no sample, which in a dense lane would be a miss of the cache. */
static gboolean
cut_block (const Run *run, guint64 edge_ns, guint64 max_ns, guint32 *place, SiftLoad *part)
{
  const guint64 *times = run->lanes->block_ns;
  guint32 low = run->from / BLOCK + (run->from % BLOCK > 0);
  guint32 high = (run->end - 1) / BLOCK;

  if (low >= high || times[low] > edge_ns || times[high] <= edge_ns)
    return FALSE;
  /* The edge is that of the next column, and so it is near. */
  for (guint32 stride = 8; high - low > stride; stride *= 2)
    if (times[low + stride] <= edge_ns)
      low += stride;
    else
      high = low + stride;
  while (high - low > 1)
    {
      guint32 middle = low + (high - low) / 2;

      *(times[middle] <= edge_ns ? &low : &high) = middle;
    }
  if (times[high] - times[low] > max_ns)
    return FALSE;
  *place = low * BLOCK;
  for (SiftTone tone = 0; tone < SIFT_N_TONES; tone++)
    part->cost[tone] =
        (double) (run->lanes->before_block[high].cost[tone] - run->lanes->before_block[low].cost[tone]) *
        (double) (edge_ns - times[low]) / (double) (times[high] - times[low]);
  return TRUE;
}

double
sift_activity_fill (const SiftActivity *self,
                    SiftLane lane,
                    SiftSpan span,
                    guint64 spread_ns,
                    SiftLoad *loads,
                    guint n_columns)
{
  guint64 half_ns = MIN (spread_ns / 2, MIN (span.start_ns, G_MAXUINT64 - span.end_ns));
  Run run = find_run (self, lane, (SiftSpan){ span.start_ns - half_ns, span.end_ns + half_ns });
  SiftLoad spilt = half_ns > 0 ? get_spill (&run, span.start_ns, half_ns) : (SiftLoad){ 0 };
  guint64 half_column_ns = sift_span_get_length (span) / n_columns / 2;
  guint32 n_in_last = 0;
  double peak = 0;

  memset (loads, 0, n_columns * sizeof *loads);
  for (guint i = 0; i < n_columns && run.from < run.end; i++)
    {
      guint64 edge_ns = sift_span_get_edge (span, i + 1, n_columns);
      SiftLoad spill = { 0 };
      guint32 until;
      Sum sum;

      if (n_in_last < BLOCK || half_ns == 0 || half_ns > half_column_ns ||
          !cut_block (&run, edge_ns, half_column_ns, &until, &spill))
        {
          until = find_near (&run, edge_ns - half_ns, n_in_last);
          if (half_ns > 0)
            spill = get_spill (&(Run){ self, run.lanes, until, run.end }, edge_ns, half_ns);
        }
      sum = sum_places (&run, run.from, until);
      n_in_last = until - run.from;
      run.from = until;
      for (SiftTone tone = 0; tone < SIFT_N_TONES; tone++)
        loads[i].cost[tone] = (double) sum.cost[tone] + spill.cost[tone] - spilt.cost[tone];
      spilt = spill;
      peak = MAX (peak, sift_load_get_total (loads[i]));
    }
  return peak;
}
