#include "model/sift-selection.h"

#include "model/sift-stack-filter.h"

static void
select_rows (SiftSelection *self, const guint8 *admits_event, const guint8 *admits_cpu)
{
  /* Copies, which the compiler need not load again after each store. */
  const SiftRows rows = self->index->rows;
  const guint8 *admits_state = self->admits_state;
  guint32 *chosen = g_new (guint32, (gsize) rows.count + 1);
  guint32 n_chosen = 0;

  for (guint i = 0; i < self->spans->len; i++)
    {
      SiftSpan span = g_array_index (self->spans, SiftSpan, i);
      guint32 end = span.end_ns < G_MAXUINT64 ? sift_rows_find_time (&rows, span.end_ns + 1) : rows.count;

      for (guint32 row = sift_rows_find_time (&rows, span.start_ns); row < end; row++)
        if (admits_state[rows.state[row]] && admits_event[rows.event[row]] && admits_cpu[rows.cpu[row]])
          chosen[n_chosen++] = row;
    }
  self->rows = g_renew (guint32, chosen, (gsize) n_chosen + 1);
  self->n_rows = n_chosen;
}

static void
select_waits (SiftSelection *self, const guint8 *admits_event, const guint8 *admits_cpu)
{
  const SiftIndex *index = self->index;

  for (guint i = 0; i < self->spans->len; i++)
    {
      SiftSpan span = g_array_index (self->spans, SiftSpan, i);

      for (guint32 id = 0; id < index->waits->len && sift_index_get_wait (index, id)->start_ns < span.end_ns;
           id++)
        {
          const SiftWait *wait = sift_index_get_wait (index, id);
          SiftWaitPiece piece = { MAX (wait->start_ns, span.start_ns), MIN (wait->end_ns, span.end_ns), id };

          if (piece.start_ns < piece.end_ns && self->admits_state[wait->state] && admits_cpu[wait->cpu] &&
              admits_event[sift_index_get_wait_event (index, wait->kind)])
            g_array_append_val (self->waits, piece);
        }
    }
}

static gboolean
overlaps_spans (const SiftSelection *self, guint64 from_ns, guint64 until_ns)
{
  for (guint i = 0; i < self->spans->len; i++)
    if (g_array_index (self->spans, SiftSpan, i).start_ns <= until_ns &&
        g_array_index (self->spans, SiftSpan, i).end_ns >= from_ns)
      return TRUE;
  return FALSE;
}

static void
select_losses (SiftSelection *self)
{
  for (guint32 i = 0; i < self->index->losses->len; i++)
    {
      guint64 time_ns = g_array_index (self->index->losses, SiftLoss, i).time_ns;

      if (overlaps_spans (self, time_ns, time_ns))
        g_array_append_val (self->losses, i);
    }
}

static void
admit_only_used_states (SiftSelection *self)
{
  g_free (self->admits_state);
  self->admits_state = g_new0 (guint8, (gsize) self->index->states->len + 1);
  for (guint32 i = 0; i < self->n_rows; i++)
    self->admits_state[self->index->rows.state[self->rows[i]]] = TRUE;
  for (guint i = 0; i < self->waits->len; i++)
    self->admits_state[sift_index_get_wait (self->index, sift_selection_get_piece (self, i)->wait)->state] =
        TRUE;
}

static SiftSelection *
new_selection (SiftRecording *recording, SiftFilter *filter, gboolean with_waits)
{
  SiftSelection *self = g_atomic_rc_box_new0 (SiftSelection);
  g_autofree guint8 *admits_event = NULL;
  g_autofree guint8 *admits_cpu = NULL;

  self->recording = g_object_ref (recording);
  self->index = sift_recording_get_index (recording);
  self->filter = filter != NULL ? sift_filter_copy (filter) : sift_filter_new ();
  self->spans = sift_filter_dup_spans (self->filter, self->index);
  self->admits_state = sift_filter_sift (self->filter, self->index, SIFT_SCOPE_STATE);
  self->awaits_stacks = sift_filter_needs_stacks (self->filter);
  self->waits = sift_array_new (SiftWaitPiece);
  self->losses = sift_array_new (guint32);

  admits_event = sift_filter_sift (self->filter, self->index, SIFT_SCOPE_EVENT);
  admits_cpu = sift_filter_sift (self->filter, self->index, SIFT_SCOPE_CPU);
  select_rows (self, admits_event, admits_cpu);
  if (with_waits)
    select_waits (self, admits_event, admits_cpu);
  select_losses (self);
  /* Nothing says on which CPU a thread would have run, so only those that did are chosen. */
  if (memchr (admits_cpu, FALSE, sift_scope_count_ids (SIFT_SCOPE_CPU, self->index)) != NULL)
    admit_only_used_states (self);
  return self;
}

SiftSelection *
sift_selection_new (SiftRecording *recording, SiftFilter *filter)
{
  return new_selection (recording, filter, TRUE);
}

SiftSelection *
sift_selection_new_for_report (SiftRecording *recording, SiftFilter *filter)
{
  return new_selection (recording, filter,
                        filter != NULL && sift_filter_has (filter, SIFT_KEY_EVENT, SIFT_KEEP));
}

gboolean
sift_selection_is_covered (const SiftSelection *self, const SiftStackSet *stacks)
{
  for (guint32 i = 0; i < self->n_rows; i++)
    if (stacks->stack_of_row[self->rows[i]] == SIFT_NONE)
      return FALSE;
  for (guint i = 0; i < self->waits->len; i++)
    if (sift_selection_get_stack_row (self, i) != SIFT_NONE &&
        stacks->stack_of_row[sift_selection_get_stack_row (self, i)] == SIFT_NONE)
      return FALSE;
  return TRUE;
}

SiftSelection *
sift_selection_new_part (const SiftSelection *self,
                         const guint32 *rows,
                         guint32 n_rows,
                         GArray *waits,
                         SiftSpan span)
{
  SiftSelection *part = g_atomic_rc_box_new0 (SiftSelection);

  part->recording = g_object_ref (self->recording);
  part->index = self->index;
  part->filter = g_object_ref (self->filter);
  part->rows = g_new0 (guint32, (gsize) n_rows + 1);
  for (; part->n_rows < n_rows; part->n_rows++)
    part->rows[part->n_rows] = rows[part->n_rows];
  part->waits = g_array_copy (waits);
  part->losses = sift_array_new (guint32);
  part->spans = sift_array_new (SiftSpan);
  for (guint i = 0; i < self->spans->len; i++)
    {
      SiftSpan common = { MAX (span.start_ns, g_array_index (self->spans, SiftSpan, i).start_ns),
                          MIN (span.end_ns, g_array_index (self->spans, SiftSpan, i).end_ns) };

      if (common.start_ns <= common.end_ns)
        sift_array_add (part->spans, &common);
    }
  select_losses (part);
  /* A wait that goes on into the next span ends where that starts. */
  for (guint i = 0; i < waits->len; i++)
    {
      SiftSpan *last = sift_array_at (part->spans, SiftSpan, part->spans->len - 1);

      last->end_ns = MAX (last->end_ns, sift_selection_get_piece (part, i)->end_ns);
    }
  admit_only_used_states (part);
  return part;
}

SiftSelection *
sift_selection_refine (SiftSelection *self, const SiftStackSet *stacks, const GArray *branch_keys)
{
  g_autoptr (GArray) rows = sift_array_new (guint32);
  g_autoptr (GArray) waits = sift_array_new (SiftWaitPiece);
  g_autoptr (SiftStackFilter) filter = NULL;
  guint8 *admits_branch;
  SiftSelection *refined;

  if (!self->awaits_stacks)
    return sift_selection_ref (self);
  filter = sift_stack_filter_new (self->filter, self->index, stacks, branch_keys);
  admits_branch = branch_keys != NULL ? g_new0 (guint8, (gsize) self->index->branches->len + 1) : NULL;
  for (guint32 i = 0; i < self->n_rows; i++)
    if (sift_stack_filter_admits (filter, self->rows[i], admits_branch))
      g_array_append_val (rows, self->rows[i]);
  for (guint i = 0; i < self->waits->len; i++)
    if (sift_stack_filter_admits (filter, sift_selection_get_stack_row (self, i), admits_branch))
      sift_array_add (waits, sift_selection_get_piece (self, i));

  refined = sift_selection_new_part (self, (const guint32 *) rows->data, rows->len, waits,
                                     (SiftSpan){ 0, G_MAXUINT64 });
  refined->admits_branch = admits_branch;
  return refined;
}

static int
compare_rows (const void *a, const void *b)
{
  return SIFT_COMPARE (*(const guint32 *) a, *(const guint32 *) b);
}

gboolean
sift_selection_has_row (const SiftSelection *self, guint32 row)
{
  return bsearch (&row, self->rows, self->n_rows, sizeof row, compare_rows) != NULL;
}

guint32
sift_selection_get_main_event (const SiftSelection *self)
{
  guint32 event = SIFT_NONE;

  for (guint32 i = 0; i < self->n_rows && event > 0; i++)
    event = MIN (event, self->index->rows.event[self->rows[i]]);
  return event != SIFT_NONE ? event : sift_index_get_main_event (self->index);
}

guint32
sift_selection_get_shown_event (const SiftSelection *self)
{
  return self->n_rows > 0 ? sift_selection_get_main_event (self)
                          : sift_index_get_wait_event (self->index, SIFT_WAIT_UNTOLD);
}

SiftSelection *
sift_selection_ref (SiftSelection *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  SiftSelection *self = data;

  g_object_unref (self->recording);
  g_object_unref (self->filter);
  g_free (self->rows);
  g_array_unref (self->waits);
  g_array_unref (self->losses);
  g_free (self->admits_state);
  g_free (self->admits_branch);
  g_array_unref (self->spans);
}

void
sift_selection_unref (SiftSelection *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

gboolean
sift_selection_admits_naming (const SiftSelection *self, guint32 thread, guint32 i)
{
  const SiftThreadInfo *info = sift_index_get_thread (self->index, thread);
  const SiftNaming *namings = sift_index_get_names_of (self->index, thread);
  guint64 from_ns = MAX (namings[i].time_ns, self->index->start_ns);
  guint64 until_ns = MIN (i + 1 < info->n_names ? namings[i + 1].time_ns : info->end_ns, self->index->end_ns);

  return self->admits_state[namings[i].state] && overlaps_spans (self, from_ns, until_ns);
}
