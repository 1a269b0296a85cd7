#include "model/sift-selection.h"

static void
select_rows (SiftSelection *self)
{
  const SiftRows *rows = &self->index->rows;

  self->rows = g_new (guint32, (gsize) rows->count + 1);
  for (guint i = 0; i < self->spans->len; i++)
    {
      SiftSpan span = g_array_index (self->spans, SiftSpan, i);

      for (guint32 row = sift_rows_find_time (rows, span.start_ns);
           row < rows->count && rows->time_ns[row] <= span.end_ns; row++)
        if (self->admits_state[rows->state[row]])
          self->rows[self->n_rows++] = row;
    }
  self->rows = g_renew (guint32, self->rows, (gsize) self->n_rows + 1);
}

SiftSelection *
sift_selection_new (SiftRecording *recording, SiftFilter *filter)
{
  SiftSelection *self = g_atomic_rc_box_new0 (SiftSelection);

  self->recording = g_object_ref (recording);
  self->index = sift_recording_get_index (recording);
  self->filter = filter != NULL ? sift_filter_copy (filter) : sift_filter_new ();
  self->spans = sift_filter_dup_spans (self->filter, self->index);

  self->admits_state = g_new0 (guint8, (gsize) self->index->states->len + 1);
  for (guint32 state = 0; state < self->index->states->len; state++)
    self->admits_state[state] = (guint8) sift_filter_admits_state (self->filter, self->index, state);
  select_rows (self);
  return self;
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

  if (!self->admits_state[namings[i].state])
    return FALSE;
  for (guint j = 0; j < self->spans->len; j++)
    {
      SiftSpan span = g_array_index (self->spans, SiftSpan, j);

      if (span.start_ns <= until_ns && span.end_ns >= from_ns)
        return TRUE;
    }
  return FALSE;
}
