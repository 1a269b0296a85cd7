#include "config.h"

#include "app/session/sift-session.h"

#include <glib/gi18n-lib.h>

#include "app/session/sift-unwinding.h"
#include "app/session/sift-work.h"
#include "symbols/sift-debuginfod.h"

struct _SiftSession
{
  GObject parent_instance;
  SiftOverview *overview;
  SiftOptions *options;

  SiftFilter *filter;
  SiftTicks *ticks;
  SiftSlice *slice;
  GCancellable *slicing;

  SiftFilter *scope;    /* the tasks to unwind */
  SiftStackSet *stacks; /* of that scope */
  GCancellable *unwinding;
  SiftProgress *unwinding_progress;
  char *unwinding_trouble;
};

enum
{
  FILTER_CHANGED,
  SLICE_CHANGED,
  STACKS_CHANGED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (SiftSession, sift_session, G_TYPE_OBJECT)

static void
end_unwinding (SiftSession *self, const char *trouble)
{
  sift_work_stop (&self->unwinding);
  g_clear_pointer (&self->unwinding_progress, sift_progress_unref);
  g_free (self->unwinding_trouble);
  self->unwinding_trouble = g_strdup (trouble);
}

static void on_sliced (GObject *source, GAsyncResult *result, gpointer user_data);

static void
start_slicing (SiftSession *self)
{
  sift_slice_new_async (self->overview, self->filter, self->stacks, sift_work_renew (&self->slicing),
                        on_sliced, self);
}

static void
on_unwound (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GError) error = NULL;
  SiftStackSet *stacks = sift_unwind_finish (result, &error);
  SiftSession *self = user_data;

  if (sift_work_was_cancelled (error))
    return;
  self->stacks = stacks;
  end_unwinding (self, error != NULL ? error->message : NULL);
  if (stacks != NULL && sift_filter_needs_stacks (self->filter))
    start_slicing (self);
  g_signal_emit (self, signals[STACKS_CHANGED], 0);
}

static void
start_unwinding (SiftSession *self)
{
  end_unwinding (self, NULL);
  g_clear_pointer (&self->stacks, sift_stack_set_unref);
  self->unwinding_progress = sift_progress_new (sift_work_renew (&self->unwinding));
  sift_unwind_async (self->overview, self->scope, self->options, self->unwinding_progress, on_unwound, self);
}

static gboolean
filter_outgrows_scope (SiftSession *self)
{
  const SiftIndex *index = self->overview->index;
  g_autofree guint8 *is_wanted = NULL;
  g_autofree guint8 *is_in_scope = NULL;

  if (sift_filter_get_n_terms (self->scope) == 0)
    return FALSE;
  is_wanted = sift_filter_sift (self->filter, index, SIFT_SCOPE_STATE);
  is_in_scope = sift_filter_sift (self->scope, index, SIFT_SCOPE_STATE);
  for (guint32 state = 0; state < index->states->len; state++)
    if (self->overview->state_is_sampled[state] && is_wanted[state] && !is_in_scope[state])
      return TRUE;
  for (guint i = 0; i < index->waits->len; i++)
    {
      const SiftWait *wait = sift_index_get_wait (index, i);

      if (wait->stack_row != SIFT_NONE && is_wanted[wait->state] && !is_in_scope[wait->state])
        return TRUE;
    }
  return FALSE;
}

static void
on_sliced (GObject *source, GAsyncResult *result, gpointer user_data)
{
  SiftSlice *slice = sift_slice_new_finish (result, NULL);
  SiftSession *self = user_data;

  if (slice == NULL)
    return;
  g_clear_object (&self->slicing);
  g_clear_pointer (&self->slice, sift_slice_free);
  self->slice = slice;

  /* Someone who has widened the filter once is likely to do so again, so unwind all the rest. */
  if (filter_outgrows_scope (self))
    {
      g_object_unref (self->scope);
      self->scope = sift_filter_new ();
      if (self->unwinding_trouble == NULL)
        start_unwinding (self);
    }
  g_signal_emit (self, signals[SLICE_CHANGED], 0);
  g_signal_emit (self, signals[STACKS_CHANGED], 0);
}

static void
sift_session_dispose (GObject *object)
{
  SiftSession *self = SIFT_SESSION (object);

  sift_work_stop (&self->slicing);
  end_unwinding (self, NULL);
  G_OBJECT_CLASS (sift_session_parent_class)->dispose (object);
}

static void
sift_session_finalize (GObject *object)
{
  SiftSession *self = SIFT_SESSION (object);

  g_clear_pointer (&self->stacks, sift_stack_set_unref);
  g_clear_object (&self->scope);
  g_clear_pointer (&self->slice, sift_slice_free);
  g_clear_pointer (&self->ticks, sift_ticks_free);
  g_clear_object (&self->filter);
  g_clear_pointer (&self->overview, sift_overview_unref);
  g_clear_pointer (&self->options, sift_options_free);
  G_OBJECT_CLASS (sift_session_parent_class)->finalize (object);
}

static guint
add_signal (const char *name)
{
  return g_signal_new (name, SIFT_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
sift_session_class_init (SiftSessionClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = sift_session_dispose;
  G_OBJECT_CLASS (klass)->finalize = sift_session_finalize;

  signals[FILTER_CHANGED] = add_signal ("filter-changed");
  signals[SLICE_CHANGED] = add_signal ("slice-changed");
  signals[STACKS_CHANGED] = add_signal ("stacks-changed");
}

static void
sift_session_init (SiftSession *self)
{
}

SiftSession *
sift_session_new (SiftOverview *overview, SiftFilter *filter, const SiftOptions *options)
{
  SiftSession *self = g_object_new (SIFT_TYPE_SESSION, NULL);

  self->overview = sift_overview_ref (overview);
  self->options = sift_options_copy (options);
  self->scope = sift_filter_copy_only_tasks (filter);
  sift_session_set_filter (self, filter);
  start_unwinding (self);
  return self;
}

SiftOverview *
sift_session_get_overview (SiftSession *self)
{
  return self->overview;
}

const SiftOptions *
sift_session_get_options (SiftSession *self)
{
  return self->options;
}

SiftFilter *
sift_session_get_filter (SiftSession *self)
{
  return self->filter;
}

void
sift_session_set_filter (SiftSession *self, SiftFilter *filter)
{
  if (self->filter != NULL && sift_filter_equal (self->filter, filter))
    return;
  g_set_object (&self->filter, filter);
  g_clear_pointer (&self->ticks, sift_ticks_free);
  self->ticks = sift_ticks_new (self->overview->index, self->overview->state_is_sampled, filter);
  start_slicing (self);
  g_signal_emit (self, signals[FILTER_CHANGED], 0);
}

const SiftTicks *
sift_session_get_ticks (SiftSession *self)
{
  return self->ticks;
}

void
sift_session_toggle_task (SiftSession *self, SiftTask task)
{
  g_autoptr (SiftFilter) filter = sift_ticks_toggle (self->ticks, task);

  sift_session_set_filter (self, filter);
}

void
sift_session_set_time_range (SiftSession *self, const SiftSpan *span)
{
  g_autoptr (SiftFilter) filter = sift_filter_copy (self->filter);

  sift_filter_remove_key (filter, SIFT_KEY_TIME);
  if (span != NULL)
    {
      /* Counted from the first sample, so that the flag reads like the ruler. */
      guint64 origin_ns = self->overview->index->first_sample_ns;
      SiftTimeRange range = { { SIFT_BOUND_RELATIVE, span->start_ns - origin_ns },
                              { SIFT_BOUND_RELATIVE, span->end_ns - origin_ns } };
      g_autofree char *text = sift_time_range_to_string (&range);

      if (!sift_filter_add (filter, SIFT_KEY_TIME, SIFT_KEEP, text, NULL))
        g_return_if_reached ();
    }
  sift_session_set_filter (self, filter);
}

const SiftSlice *
sift_session_get_slice (SiftSession *self)
{
  return self->slice;
}

gboolean
sift_session_is_settled (SiftSession *self)
{
  return self->slicing == NULL;
}

SiftStackSet *
sift_session_get_stacks (SiftSession *self)
{
  return self->slice != NULL && !self->slice->selection->awaits_stacks ? self->stacks : NULL;
}

SiftProgress *
sift_session_get_unwinding_progress (SiftSession *self)
{
  return self->unwinding_progress;
}

const char *
sift_session_get_unwinding_trouble (SiftSession *self)
{
  return self->unwinding_trouble;
}

void
sift_session_stop_unwinding (SiftSession *self)
{
  if (self->unwinding == NULL)
    return;
  end_unwinding (self, _ ("Reading the call stacks was stopped. You can still filter and export"));
  g_signal_emit (self, signals[STACKS_CHANGED], 0);
}

void
sift_session_resume_unwinding (SiftSession *self)
{
  if (self->unwinding_trouble == NULL)
    return;
  start_unwinding (self);
  g_signal_emit (self, signals[STACKS_CHANGED], 0);
}

gboolean
sift_session_may_download (SiftSession *self)
{
  return !self->options->paths->no_debuginfod && sift_debuginfod_is_set_up ();
}

void
sift_session_forbid_downloads (SiftSession *self)
{
  self->options->paths->no_debuginfod = TRUE;
}
