#include "analysis/sift-inactivity.h"

#include "analysis/sift-activity.h"
#include "util/sift-groups.h"

/* A thread's waits do not overlap, so their ends rise as their starts do. */
struct _SiftInactivity
{
  SiftSelection *selection;
  SiftGroups pieces;  /* by thread */
  SiftWaited *before; /* the sum over all earlier places, with one more entry for the end */
};

static const SiftWaitPiece *
get_piece (const SiftInactivity *self, guint32 place)
{
  return sift_selection_get_piece (self->selection, self->pieces.items[place]);
}

static SiftWaitKind
get_kind (const SiftInactivity *self, guint32 place)
{
  return sift_index_get_wait (self->selection->index, get_piece (self, place)->wait)->kind;
}

SiftInactivity *
sift_inactivity_new (SiftSelection *selection)
{
  const SiftIndex *index = selection->index;
  guint32 n_pieces = selection->waits->len;
  g_autofree guint32 *threads = g_new (guint32, (gsize) n_pieces + 1);
  SiftInactivity *self = g_new0 (SiftInactivity, 1);

  self->selection = sift_selection_ref (selection);
  for (guint32 i = 0; i < n_pieces; i++)
    threads[i] = sift_index_get_state (
                     index, sift_index_get_wait (index, sift_selection_get_piece (selection, i)->wait)->state)
                     ->thread;
  sift_groups_init (&self->pieces, index->threads->len, threads, NULL, n_pieces);

  self->before = g_new0 (SiftWaited, (gsize) n_pieces + 1);
  for (guint32 place = 0; place < n_pieces; place++)
    {
      self->before[place + 1] = self->before[place];
      self->before[place + 1].ns[get_kind (self, place)] +=
          get_piece (self, place)->end_ns - get_piece (self, place)->start_ns;
    }
  return self;
}

void
sift_inactivity_free (SiftInactivity *self)
{
  sift_selection_unref (self->selection);
  sift_groups_clear (&self->pieces);
  g_free (self->before);
  g_free (self);
}

/* The first place from @low up to @high whose piece ends after @time_ns, or else @high. */
static guint32
find_ending_after (const SiftInactivity *self, guint32 low, guint32 high, guint64 time_ns)
{
  if (low < high && get_piece (self, low)->end_ns > time_ns)
    return low;
  while (low < high)
    {
      guint32 middle = low + (high - low) / 2;

      if (get_piece (self, middle)->end_ns <= time_ns)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

const guint32 *
sift_inactivity_get_pieces (const SiftInactivity *self, guint32 thread, SiftSpan span, guint32 *n_pieces)
{
  guint32 end = self->pieces.first[thread + 1];
  guint32 from = find_ending_after (self, self->pieces.first[thread], end, span.start_ns);
  guint32 until = find_ending_after (self, from, end, span.end_ns);

  *n_pieces = until - from + (until < end && get_piece (self, until)->start_ns <= span.end_ns);
  return self->pieces.items + from;
}

void
sift_inactivity_fill (const SiftInactivity *self,
                      guint32 thread,
                      SiftSpan span,
                      SiftWaited *waited,
                      guint n_columns)
{
  guint32 place = self->pieces.first[thread];
  guint32 end = self->pieces.first[thread + 1];
  SiftWaited earlier = { 0 };

  for (guint i = 0; i <= n_columns; i++)
    {
      guint64 edge_ns = sift_span_get_edge (span, i, n_columns);
      SiftWaited so_far;

      place = find_ending_after (self, place, end, edge_ns);
      so_far = self->before[place];
      if (place < end && get_piece (self, place)->start_ns < edge_ns)
        so_far.ns[get_kind (self, place)] += edge_ns - get_piece (self, place)->start_ns;
      for (SiftWaitKind kind = 0; i > 0 && kind < SIFT_N_WAIT_KINDS; kind++)
        waited[i - 1].ns[kind] = so_far.ns[kind] - earlier.ns[kind];
      earlier = so_far;
    }
}

SiftWaited
sift_inactivity_get_total (const SiftInactivity *self)
{
  return self->before[self->selection->waits->len];
}
