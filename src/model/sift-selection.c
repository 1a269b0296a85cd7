#include "model/sift-selection.h"

static void
select_rows (SiftSelection *self, const guint8 *admits_event)
{
  const SiftRows *rows = &self->index->rows;

  self->rows = g_new (guint32, (gsize) rows->count + 1);
  for (guint i = 0; i < self->spans->len; i++)
    {
      SiftSpan span = g_array_index (self->spans, SiftSpan, i);

      for (guint32 row = sift_rows_find_time (rows, span.start_ns);
           row < rows->count && rows->time_ns[row] <= span.end_ns; row++)
        if (self->admits_state[rows->state[row]] && admits_event[rows->event[row]])
          self->rows[self->n_rows++] = row;
    }
  self->rows = g_renew (guint32, self->rows, (gsize) self->n_rows + 1);
}

static void
select_waits (SiftSelection *self, const guint8 *admits_event)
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

          if (piece.start_ns < piece.end_ns && self->admits_state[wait->state] &&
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

static guint8 *
ask_filter (const SiftSelection *self, SiftScope scope, guint32 n_ids)
{
  guint8 *admits = g_new0 (guint8, (gsize) n_ids + 1);

  for (guint32 id = 0; id < n_ids; id++)
    admits[id] = (guint8) sift_filter_admits (self->filter, self->index, scope, id);
  return admits;
}

static SiftSelection *
new_selection (SiftRecording *recording, SiftFilter *filter, gboolean with_waits)
{
  SiftSelection *self = g_atomic_rc_box_new0 (SiftSelection);
  g_autofree guint8 *admits_event = NULL;

  self->recording = g_object_ref (recording);
  self->index = sift_recording_get_index (recording);
  self->filter = filter != NULL ? sift_filter_copy (filter) : sift_filter_new ();
  self->spans = sift_filter_dup_spans (self->filter, self->index);
  self->admits_state = ask_filter (self, SIFT_SCOPE_STATE, self->index->states->len);
  self->waits = sift_array_new (SiftWaitPiece);
  self->losses = sift_array_new (guint32);

  admits_event =
      ask_filter (self, SIFT_SCOPE_EVENT, sift_index_get_wait_event (self->index, SIFT_N_WAIT_KINDS));
  select_rows (self, admits_event);
  if (with_waits)
    select_waits (self, admits_event);
  select_losses (self);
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
  gboolean names_events = FALSE;

  for (guint i = 0; filter != NULL && i < sift_filter_get_n_terms (filter); i++)
    names_events |= sift_filter_get_term (filter, i)->key == SIFT_KEY_EVENT &&
                    sift_filter_get_term (filter, i)->sense == SIFT_KEEP;
  return new_selection (recording, filter, names_events);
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
