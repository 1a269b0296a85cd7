#include "config.h"

#include "app/session/sift-session.h"

#include <glib/gi18n-lib.h>

#include "app/session/sift-trail.h"
#include "app/session/sift-unwinding.h"
#include "app/session/sift-work.h"
#include "symbols/sift-debuginfod.h"

struct _SiftSession
{
  GObject parent_instance;
  SiftOverview *overview;
  SiftOptions *options;

  SiftZoom *zoom;
  SiftSpotlight *spotlight;
  SiftBaseline *baseline;
  guint8 *matches;

  SiftTrail *history; /* of filters */
  gboolean is_in_gesture;
  SiftFilter *filter; /* the history's, but for a gesture */
  SiftTicks *ticks;
  GArray *ranges;
  guint32 event;

  SiftSlice *slice;
  GCancellable *slicing;
  gboolean owes_slice; /* a gesture has changed the filter since slicing last began */
  guint n_holds;

  SiftFilter *scope;    /* the tasks to unwind */
  SiftStackSet *stacks; /* of that scope */
  GCancellable *unwinding;
  SiftProgress *unwinding_progress;
  char *unwinding_trouble;
};

enum
{
  FILTER_CHANGED,
  HISTORY_CHANGED,
  SEARCH_CHANGED,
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
start_slicing (SiftSession *self, const SiftSlice *earlier)
{
  self->owes_slice = FALSE;
  sift_slice_new_async (self->overview, self->filter, self->event, self->stacks, earlier,
                        sift_work_renew (&self->slicing), on_sliced, self);
}

static void
slice_when_free (SiftSession *self)
{
  if (self->owes_slice && (!self->is_in_gesture || (self->slicing == NULL && self->n_holds == 0)))
    start_slicing (self, self->slice);
}

/* Takes @stacks, which are NULL if there is @trouble. */
static void
finish_unwinding (SiftSession *self, SiftStackSet *stacks, const char *trouble)
{
  g_clear_pointer (&self->stacks, sift_stack_set_unref);
  self->stacks = stacks;
  end_unwinding (self, trouble);
  if (stacks != NULL && sift_filter_needs_stacks (self->filter))
    start_slicing (self, NULL);
  g_signal_emit (self, signals[STACKS_CHANGED], 0);
}

static void
on_unwound (GObject *source, GAsyncResult *result, gpointer self)
{
  g_autoptr (GError) error = NULL;
  SiftStackSet *stacks = sift_unwind_finish (result, &error);

  if (!sift_work_was_cancelled (error))
    finish_unwinding (self, stacks, error != NULL ? error->message : NULL);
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
outgrows_scope (SiftSession *self, SiftFilter *filter)
{
  const SiftIndex *index = self->overview->index;
  g_autofree guint8 *is_wanted = NULL;
  g_autofree guint8 *is_in_scope = NULL;

  if (sift_filter_get_n_terms (self->scope) == 0)
    return FALSE;
  is_wanted = sift_filter_sift (filter, index, SIFT_SCOPE_STATE);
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

/* Someone who has widened the filter once is likely to do so again, so this unwinds all the rest. */
static void
widen_scope_if_needed (SiftSession *self, SiftFilter *filter)
{
  const SiftBasis *basis = sift_baseline_get_basis (self->baseline);
  g_autoptr (SiftFilter) of_baseline = basis != NULL && basis->filter != NULL
                                           ? sift_basis_dup_filter (basis, filter, self->overview->index)
                                           : NULL;

  if (!outgrows_scope (self, filter) && (of_baseline == NULL || !outgrows_scope (self, of_baseline)))
    return;
  g_object_unref (self->scope);
  self->scope = sift_filter_new ();
  if (self->unwinding_trouble == NULL)
    start_unwinding (self);
}

static gboolean
can_compare (SiftSession *self, const SiftBasis *basis, guint32 event)
{
  guint32 other = sift_find_same_event (self->overview->index, event, basis->overview->index);

  return sift_overview_has_event (self->overview, event) && other != SIFT_NONE &&
         sift_overview_has_event (basis->overview, other);
}

static void
on_baseline_changed (SiftSession *self)
{
  const SiftBasis *basis = sift_baseline_get_basis (self->baseline);
  guint32 n_events = sift_scope_count_ids (SIFT_SCOPE_EVENT, self->overview->index);

  for (guint32 event = 0; basis != NULL && event < n_events && !can_compare (self, basis, self->event);
       event++)
    if (can_compare (self, basis, event))
      sift_session_set_event (self, event);
  widen_scope_if_needed (self, self->slice != NULL ? self->slice->selection->filter : self->filter);
  g_signal_emit (self, signals[STACKS_CHANGED], 0);
}

static void
on_sliced (GObject *source, GAsyncResult *result, gpointer user_data)
{
  SiftSlice *slice = sift_slice_new_finish (result, NULL);
  SiftSession *self = user_data;
  SiftSlice *earlier;

  if (slice == NULL)
    return;
  g_clear_object (&self->slicing);
  earlier = self->slice;
  self->slice = slice;
  widen_scope_if_needed (self, self->filter);
  g_signal_emit (self, signals[SLICE_CHANGED], 0);
  g_signal_emit (self, signals[STACKS_CHANGED], 0);
  /* Only now has everybody let go of it. */
  g_clear_pointer (&earlier, sift_slice_free);
  slice_when_free (self);
}

static void
sift_session_dispose (GObject *object)
{
  SiftSession *self = SIFT_SESSION (object);

  sift_work_stop (&self->slicing);
  end_unwinding (self, NULL);
  sift_baseline_stop_loading (self->baseline);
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
  g_clear_pointer (&self->ranges, g_array_unref);
  g_clear_object (&self->filter);
  g_clear_pointer (&self->history, sift_trail_free);
  g_free (self->matches);
  g_clear_object (&self->zoom);
  g_clear_object (&self->spotlight);
  g_clear_object (&self->baseline);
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
  signals[HISTORY_CHANGED] = add_signal ("history-changed");
  signals[SEARCH_CHANGED] = add_signal ("search-changed");
  signals[SLICE_CHANGED] = add_signal ("slice-changed");
  signals[STACKS_CHANGED] = add_signal ("stacks-changed");
}

static void
sift_session_init (SiftSession *self)
{
}

static GArray *
find_ranges (const SiftOverview *overview, SiftFilter *filter)
{
  g_autoptr (GArray) spans = sift_filter_dup_spans (filter, overview->index);
  gboolean is_timed = sift_filter_has (filter, SIFT_KEY_TIME, SIFT_KEEP) ||
                      sift_filter_has (filter, SIFT_KEY_TIME, SIFT_EXCLUDE);
  SiftSpan whole = sift_overview_get_span (overview);
  GArray *ranges = sift_array_new (SiftSpan);

  for (guint i = 0; is_timed && i < spans->len; i++)
    {
      SiftSpan span = g_array_index (spans, SiftSpan, i);
      SiftSpan range = sift_span_clamp (span, whole);

      if (span.start_ns <= whole.end_ns && span.end_ns >= whole.start_ns)
        g_array_append_val (ranges, range);
    }
  return ranges;
}

static void
announce_filter (SiftSession *self)
{
  self->owes_slice = TRUE;
  slice_when_free (self);
  g_signal_emit (self, signals[FILTER_CHANGED], 0);
}

static void
apply_filter (SiftSession *self, SiftFilter *filter)
{
  if (self->filter != NULL && sift_filter_equal (self->filter, filter))
    return;
  g_set_object (&self->filter, filter);
  g_clear_pointer (&self->ticks, sift_ticks_free);
  self->ticks = sift_ticks_new (self->overview->index, self->overview->state_is_sampled, filter);
  g_clear_pointer (&self->ranges, g_array_unref);
  self->ranges = find_ranges (self->overview, filter);
  self->event = sift_overview_choose_event (self->overview, filter, self->event);
  announce_filter (self);
}

static void
add_step (SiftSession *self, SiftFilter *filter)
{
  if (!sift_filter_equal (filter, sift_trail_get (self->history)))
    sift_trail_push (self->history, g_object_ref (filter));
}

static void
follow_history (SiftSession *self)
{
  apply_filter (self, sift_trail_get (self->history));
  g_signal_emit (self, signals[HISTORY_CHANGED], 0);
}

SiftSession *
sift_session_new (SiftOverview *overview, SiftFilter *filter, const SiftOptions *options)
{
  SiftSession *self = g_object_new (SIFT_TYPE_SESSION, NULL);

  self->overview = sift_overview_ref (overview);
  self->options = sift_options_copy (options);
  self->scope = sift_filter_copy_only_tasks (filter);
  self->zoom = sift_zoom_new (sift_overview_get_span (overview));
  self->spotlight = sift_spotlight_new ();
  self->baseline = sift_baseline_new (overview, self->options);
  g_signal_connect_object (self->baseline, "changed", G_CALLBACK (on_baseline_changed), self,
                           G_CONNECT_SWAPPED);
  self->event = overview->whole->event;
  self->history = sift_trail_new (g_object_unref);
  /* A first filter is a step that can be undone. */
  sift_trail_push (self->history, sift_filter_new ());
  add_step (self, filter);
  follow_history (self);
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

SiftZoom *
sift_session_get_zoom (SiftSession *self)
{
  return self->zoom;
}

SiftSpotlight *
sift_session_get_spotlight (SiftSession *self)
{
  return self->spotlight;
}

SiftBaseline *
sift_session_get_baseline (SiftSession *self)
{
  return self->baseline;
}

SiftFilter *
sift_session_get_filter (SiftSession *self)
{
  return self->filter;
}

void
sift_session_set_filter (SiftSession *self, SiftFilter *filter)
{
  if (self->is_in_gesture)
    {
      apply_filter (self, filter);
      return;
    }
  add_step (self, filter);
  follow_history (self);
}

const SiftTicks *
sift_session_get_ticks (SiftSession *self)
{
  return self->ticks;
}

void
sift_session_set_time_range (SiftSession *self, const SiftSpan *span)
{
  g_autoptr (GArray) ranges = sift_array_new (SiftSpan);

  g_array_append_vals (ranges, span, span != NULL);
  sift_session_set_ranges (self, ranges);
}

/* Counted from the first sample, so that the flag reads like the ruler. --time cannot count backwards. */
static SiftBound
make_bound (const SiftIndex *index, guint64 time_ns)
{
  return time_ns >= index->first_sample_ns
             ? (SiftBound){ SIFT_BOUND_RELATIVE, time_ns - index->first_sample_ns }
             : (SiftBound){ SIFT_BOUND_ABSOLUTE, time_ns };
}

static char *
dup_range_item (const SiftIndex *index, SiftSpan span)
{
  SiftTimeRange range = { make_bound (index, span.start_ns), make_bound (index, span.end_ns) };

  /* So that it fits another recording too. */
  if (range.start.kind == SIFT_BOUND_ABSOLUTE && span.start_ns == sift_get_active_span (index).start_ns)
    range.start = (SiftBound){ SIFT_BOUND_OPEN };
  return sift_time_range_to_string (&range);
}

void
sift_session_set_ranges (SiftSession *self, const GArray *ranges)
{
  g_autoptr (SiftFilter) filter = sift_filter_copy (self->filter);

  sift_filter_remove_key (filter, SIFT_KEY_TIME);
  for (guint i = 0; i < ranges->len; i++)
    {
      g_autofree char *text = dup_range_item (self->overview->index, g_array_index (ranges, SiftSpan, i));

      if (!sift_filter_add (filter, SIFT_KEY_TIME, SIFT_KEEP, text, NULL))
        g_return_if_reached ();
    }
  sift_session_set_filter (self, filter);
}

const GArray *
sift_session_get_ranges (SiftSession *self)
{
  return self->ranges;
}

void
sift_session_begin_gesture (SiftSession *self)
{
  self->is_in_gesture = TRUE;
}

void
sift_session_end_gesture (SiftSession *self, gboolean is_kept)
{
  if (is_kept)
    add_step (self, self->filter);
  self->is_in_gesture = FALSE;
  follow_history (self);
  slice_when_free (self);
}

gboolean
sift_session_is_in_gesture (SiftSession *self)
{
  return self->is_in_gesture;
}

gboolean
sift_session_can_step (SiftSession *self, int direction)
{
  return sift_trail_can_step (self->history, direction);
}

void
sift_session_step (SiftSession *self, int direction)
{
  if (self->is_in_gesture)
    return;
  sift_trail_step (self->history, direction);
  follow_history (self);
}

static gpointer
ref_filter (gconstpointer filter, gpointer user_data)
{
  return g_object_ref ((gpointer) filter);
}

void
sift_session_inherit_history (SiftSession *self, SiftSession *earlier)
{
  sift_trail_free (self->history);
  self->history = sift_trail_copy (earlier->history, ref_filter);
  follow_history (self);
}

guint32
sift_session_get_event (SiftSession *self)
{
  return self->event;
}

void
sift_session_set_event (SiftSession *self, guint32 event)
{
  if (event == self->event || !sift_overview_has_event (self->overview, event))
    return;
  self->event = event;
  announce_filter (self);
}

void
sift_session_search (SiftSession *self, const char *text)
{
  g_free (self->matches);
  self->matches = sift_search_threads (self->overview, text);
  g_signal_emit (self, signals[SEARCH_CHANGED], 0);
}

const guint8 *
sift_session_get_matches (SiftSession *self)
{
  return self->matches;
}

const SiftSlice *
sift_session_get_slice (SiftSession *self)
{
  return self->slice;
}

gboolean
sift_session_is_settled (SiftSession *self)
{
  return self->slicing == NULL && !self->owes_slice;
}

void
sift_session_hold (SiftSession *self)
{
  self->n_holds++;
}

void
sift_session_release (SiftSession *self)
{
  self->n_holds--;
  slice_when_free (self);
}

SiftStackSet *
sift_session_get_stacks (SiftSession *self)
{
  return self->slice != NULL && !self->slice->selection->awaits_stacks ? self->stacks : NULL;
}

SiftStackSet *
sift_session_get_whole_stacks (SiftSession *self)
{
  return sift_filter_get_n_terms (self->scope) == 0 ? self->stacks : NULL;
}

void
sift_session_adopt_stacks (SiftSession *self, SiftStackSet *stacks)
{
  g_object_unref (self->scope);
  self->scope = sift_filter_new ();
  finish_unwinding (self, sift_stack_set_ref (stacks), NULL);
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

void
sift_session_set_paths (SiftSession *self, const SiftSymbolPaths *paths)
{
  SiftSymbolPaths *copy = sift_symbol_paths_copy (paths);

  sift_symbol_paths_free (self->options->paths);
  self->options->paths = copy;
  sift_baseline_name_again (self->baseline);
  start_unwinding (self);
  if (sift_filter_needs_stacks (self->filter))
    start_slicing (self, NULL);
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
