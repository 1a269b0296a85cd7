/* The time waited up to t is the sum of t - start over the earlier starts, less that of t - end over the
 * earlier ends. So starts and ends are sorted apart, and kept as running sums. These may wrap, which
 * differences undo. */

#include "analysis/sift-inactivity-sums.h"

#include "util/sift-groups.h"
#include "util/sift-sort.h"

typedef struct
{
  guint32 n_lanes;
  guint32 *first; /* the first place of each kind of wait in each lane, and the end of the last */
  guint64 *starts_before;
  guint64 *ends_before;
} Lanes;

struct _SiftInactivitySums
{
  Lanes lanes[SIFT_N_LANE_KINDS];
};

/* The starts or the ends of one kind of wait in one lane, of which those before `next` have been passed. */
typedef struct
{
  const guint64 *before;
  guint32 first;
  guint32 next;
  guint32 end;
} Times;

static guint32
get_lane_id (const SiftIndex *index, SiftLaneKind kind, const SiftWait *wait)
{
  guint32 thread = sift_index_get_state (index, wait->state)->thread;

  if (kind == SIFT_LANE_ALL)
    return 0;
  if (kind == SIFT_LANE_CPU)
    return wait->cpu != SIFT_CPU_UNKNOWN ? wait->cpu : SIFT_NONE;
  return kind == SIFT_LANE_THREAD ? thread : sift_index_get_thread (index, thread)->process;
}

/* The counted pieces, in the order of their times. */
typedef struct
{
  guint64 *ns; /* by piece */
  guint32 *pieces;
  guint32 n_pieces;
} Order;

static Order
sort_pieces (const SiftSelection *selection, guint32 event, gboolean by_end)
{
  gsize size = (gsize) selection->waits->len + 1;
  Order order = { g_new (guint64, size), g_new (guint32, size) };

  for (guint32 i = 0; i < selection->waits->len; i++)
    {
      const SiftWaitPiece *piece = sift_selection_get_piece (selection, i);

      order.ns[i] = by_end ? piece->end_ns : piece->start_ns;
      if (sift_index_is_wait_of (selection->index, sift_index_get_wait (selection->index, piece->wait),
                                 event))
        order.pieces[order.n_pieces++] = i;
    }
  sift_sort_indices (order.pieces, order.n_pieces, order.ns);
  return order;
}

static guint64 *
sum_up (Lanes *self, const SiftSelection *selection, SiftLaneKind kind, const Order *order)
{
  g_autofree guint32 *keys = g_new (guint32, (gsize) order->n_pieces + 1);
  guint64 *before = g_new0 (guint64, (gsize) order->n_pieces + 1);
  SiftGroups groups;

  for (guint32 i = 0; i < order->n_pieces; i++)
    {
      const SiftWait *wait = sift_index_get_wait (
          selection->index, sift_selection_get_piece (selection, order->pieces[i])->wait);
      guint32 id = get_lane_id (selection->index, kind, wait);

      keys[i] = id != SIFT_NONE ? id * SIFT_N_WAIT_KINDS + wait->kind : SIFT_NONE;
      if (id != SIFT_NONE)
        self->n_lanes = MAX (self->n_lanes, id + 1);
    }
  sift_groups_init (&groups, self->n_lanes * SIFT_N_WAIT_KINDS, keys, order->pieces, order->n_pieces);
  for (guint32 place = 0; place < groups.first[groups.n_groups]; place++)
    before[place + 1] = before[place] + order->ns[groups.items[place]];
  if (self->first == NULL)
    self->first = g_steal_pointer (&groups.first);
  sift_groups_clear (&groups);
  return before;
}

SiftInactivitySums *
sift_inactivity_sums_new (const SiftSelection *selection, guint32 event)
{
  SiftInactivitySums *self = g_new0 (SiftInactivitySums, 1);

  for (int by_end = FALSE; by_end <= TRUE; by_end++)
    {
      Order order = sort_pieces (selection, event, by_end);

      for (SiftLaneKind kind = 0; kind < SIFT_N_LANE_KINDS; kind++)
        {
          Lanes *lanes = &self->lanes[kind];

          *(by_end ? &lanes->ends_before : &lanes->starts_before) = sum_up (lanes, selection, kind, &order);
        }
      g_free (order.ns);
      g_free (order.pieces);
    }
  return self;
}

void
sift_inactivity_sums_free (SiftInactivitySums *self)
{
  for (SiftLaneKind kind = 0; kind < SIFT_N_LANE_KINDS; kind++)
    {
      g_free (self->lanes[kind].first);
      g_free (self->lanes[kind].starts_before);
      g_free (self->lanes[kind].ends_before);
    }
  g_free (self);
}

guint32
sift_inactivity_sums_count_lanes (const SiftInactivitySums *self, SiftLaneKind kind)
{
  return self->lanes[kind].n_lanes;
}

static Times
get_times (const SiftInactivitySums *self, SiftLane lane, SiftWaitKind kind, gboolean of_ends)
{
  const Lanes *lanes = &self->lanes[lane.kind];
  Times times = { of_ends ? lanes->ends_before : lanes->starts_before };

  if (lane.id < lanes->n_lanes)
    {
      times.first = times.next = lanes->first[lane.id * SIFT_N_WAIT_KINDS + kind];
      times.end = lanes->first[lane.id * SIFT_N_WAIT_KINDS + kind + 1];
    }
  return times;
}

static guint64
get_time (const Times *self, guint32 place)
{
  return self->before[place + 1] - self->before[place];
}

/* Passes the times up to @time_ns, and returns how long before it they are, in sum. */
static guint64
pass (Times *self, guint64 time_ns)
{
  guint32 high = self->next;

  for (guint64 stride = 1; high < self->end && get_time (self, high) <= time_ns; stride *= 2)
    {
      self->next = high + 1;
      high = (guint32) MIN (high + stride, self->end);
    }
  while (self->next < high)
    {
      guint32 middle = self->next + (high - self->next) / 2;

      if (get_time (self, middle) <= time_ns)
        self->next = middle + 1;
      else
        high = middle;
    }
  return (self->next - self->first) * time_ns - (self->before[self->next] - self->before[self->first]);
}

guint32
sift_inactivity_sums_count (const SiftInactivitySums *self, SiftLane lane, SiftSpan span)
{
  guint32 count = 0;

  for (SiftWaitKind kind = 0; kind < SIFT_N_WAIT_KINDS; kind++)
    {
      Times starts = get_times (self, lane, kind, FALSE);
      Times ends = get_times (self, lane, kind, TRUE);

      pass (&starts, span.end_ns);
      pass (&ends, span.start_ns);
      count += starts.next - ends.next;
    }
  return count;
}

guint64
sift_inactivity_sums_fill (const SiftInactivitySums *self,
                           SiftLane lane,
                           SiftSpan span,
                           SiftWaited *waited,
                           guint n_columns)
{
  guint64 peak_ns = 0;

  memset (waited, 0, n_columns * sizeof *waited);
  for (SiftWaitKind kind = 0; kind < SIFT_N_WAIT_KINDS; kind++)
    {
      Times starts = get_times (self, lane, kind, FALSE);
      Times ends = get_times (self, lane, kind, TRUE);
      guint64 earlier_ns = pass (&starts, span.start_ns) - pass (&ends, span.start_ns);

      for (guint i = 0; i < n_columns && ends.next < ends.end; i++)
        {
          guint64 edge_ns = sift_span_get_edge (span, i + 1, n_columns);
          guint64 so_far_ns = pass (&starts, edge_ns) - pass (&ends, edge_ns);

          waited[i].ns[kind] = so_far_ns - earlier_ns;
          earlier_ns = so_far_ns;
          peak_ns = MAX (peak_ns, sift_waited_get_total (waited[i]));
        }
    }
  return peak_ns;
}
