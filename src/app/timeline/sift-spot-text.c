#include "config.h"

#include "app/timeline/sift-spot-text.h"

#include <glib/gi18n-lib.h>

#include "app/timeline/sift-timeline-geometry.h"
#include "app/timeline/sift-track-text.h"
#include "util/sift-text.h"

#define MICROSECOND 1000
#define MAX_FRAMES 16
#define MAX_NAME_LENGTH 80

typedef struct
{
  const SiftSpot *spot;
  SiftTrack track;
  const SiftLayer *whole;
  const SiftIndex *index;
  GString *text;
  guint32 stack_row; /* the one whose stack is to follow */
  const char *stack_title;
} Telling;

/* The first to ask is served. */
static void
ask_for_stack (Telling *self, guint32 row, const char *title)
{
  if (self->stack_row != SIFT_NONE)
    return;
  self->stack_row = row;
  self->stack_title = title;
}

static char *
dup_time (const Telling *self, guint64 time_ns, guint64 grain_ns)
{
  return sift_format_instant (sift_time_since (time_ns, self->index->first_sample_ns), grain_ns);
}

static char *
dup_state_title (const SiftIndex *index, guint32 state)
{
  const SiftTaskState *info = sift_index_get_state (index, state);
  g_autofree char *name = sift_dup_printable (sift_index_get_text (index, info->name));
  g_autofree char *id = sift_task_dup_id (sift_task_for_thread (info->thread), index);

  return g_strdup_printf (_ ("%s (#%s)"), name, id);
}

static const guint32 *
find_rows (const Telling *self, const SiftActivity *activity, guint32 *n_rows)
{
  SiftLane lane = sift_track_get_lane (&self->track);
  const guint32 *rows = sift_activity_get_rows (activity, lane, self->spot->pixel, n_rows);

  return *n_rows > 0 ? rows : sift_activity_get_rows (activity, lane, self->spot->nearby, n_rows);
}

static void
tell_sample (Telling *self, guint32 row)
{
  const SiftRows *rows = &self->index->rows;
  g_autofree char *event = sift_dup_printable (sift_index_get_event_name (self->index, rows->event[row]));
  g_autofree char *cost = sift_index_format_cost (self->index, rows->event[row], rows->cost[row]);
  g_autofree char *time = dup_time (self, rows->time_ns[row], MICROSECOND);
  g_autofree char *thread = dup_state_title (self->index, rows->state[row]);

  /* Translators: a time, an event and its cost */
  sift_markup_add_line (self->text, _ ("A sample at %s, of %s: %s"), time, event, cost);
  if (rows->cpu[row] != SIFT_CPU_UNKNOWN)
    sift_markup_add_line (self->text, _ ("In %s, on CPU #%u"), thread, rows->cpu[row]);
  else
    sift_markup_add_line (self->text, _ ("In %s"), thread);
  ask_for_stack (self, row, _ ("The sample’s stack"));
}

static void
tell_samples (Telling *self)
{
  guint32 n_rows;
  const guint32 *rows = find_rows (self, self->whole->samples, &n_rows);
  g_autofree char *count = sift_format_samples (n_rows);
  g_autofree char *total_text = NULL;
  g_autofree char *largest_text = NULL;
  guint64 total = 0;
  guint64 largest = 0;

  for (guint32 i = 0; i < n_rows; i++)
    {
      total += self->index->rows.cost[rows[i]];
      largest = MAX (largest, self->index->rows.cost[rows[i]]);
    }
  total_text = sift_index_format_cost (self->index, self->whole->event, total);
  largest_text = sift_index_format_cost (self->index, self->whole->event, largest);
  if (n_rows == 1)
    tell_sample (self, rows[0]);
  else if (n_rows > 1)
    /* Translators: "12 samples", and two costs */
    sift_markup_add_line (self->text, _ ("%s: %s in all, the largest %s"), count, total_text, largest_text);
}

static void
tell_waker (Telling *self, const SiftWait *wait)
{
  g_autofree char *waker = NULL;
  g_autofree char *delay = NULL;

  if (wait->waker == SIFT_NONE)
    {
      if (wait->kind == SIFT_WAIT_BLOCKED)
        sift_markup_add_line (self->text, "%s", _ ("No sched:sched_waking sample says who woke it"));
      return;
    }
  waker = wait->waker == SIFT_WAKER_INTERRUPT ? g_strdup (_ ("an interrupt"))
                                              : dup_state_title (self->index, wait->waker);
  delay = sift_format_duration (wait->end_ns - MIN (wait->woken_ns, wait->end_ns));
  sift_markup_add_line (self->text, _ ("Woken by %s, %s before it ran"), waker, delay);
}

static void
tell_wait (Telling *self, const SiftWait *wait)
{
  static const char *const formats[SIFT_N_WAIT_KINDS] = {
    [SIFT_WAIT_BLOCKED] = N_ ("Blocked for %s from %s"),
    [SIFT_WAIT_PREEMPTED] = N_ ("Preempted for %s from %s"),
    [SIFT_WAIT_UNTOLD] = N_ ("Off the CPU for %s from %s"),
  };
  g_autofree char *length = sift_format_duration (wait->end_ns - wait->start_ns);
  g_autofree char *start = dup_time (self, wait->start_ns, MICROSECOND);

  sift_markup_add_line (self->text, _ (formats[wait->kind]), length, start);
  tell_waker (self, wait);
  ask_for_stack (self, wait->stack_row, _ ("The wait’s stack"));
  if (wait->stack_row == SIFT_NONE)
    sift_markup_add_line (self->text, "%s", _ ("No sched:sched_switch sample gives its stack"));
}

static void
tell_waits (Telling *self)
{
  const SiftSelection *selection = self->whole->selection;
  guint32 n_pieces;
  const guint32 *pieces =
      sift_inactivity_get_pieces (self->whole->waits, self->track.thread, self->spot->pixel, &n_pieces);
  g_autofree char *total_text = NULL;
  g_autofree char *longest_text = NULL;
  guint64 total_ns = 0;
  guint64 longest_ns = 0;

  for (guint32 i = 0; i < n_pieces; i++)
    {
      const SiftWaitPiece *piece = sift_selection_get_piece (selection, pieces[i]);

      total_ns += piece->end_ns - piece->start_ns;
      longest_ns = MAX (longest_ns, piece->end_ns - piece->start_ns);
    }
  total_text = sift_format_duration (total_ns);
  longest_text = sift_format_duration (longest_ns);
  if (n_pieces == 1)
    tell_wait (self,
               sift_index_get_wait (self->index, sift_selection_get_piece (selection, pieces[0])->wait));
  else if (n_pieces > 1)
    sift_markup_add_line (
        self->text,
        ngettext ("%u wait: %s in all, the longest %s", "%u waits: %s in all, the longest %s", n_pieces),
        n_pieces, total_text, longest_text);
}

static void
tell_sum_of_waits (Telling *self)
{
  SiftLane lane = sift_track_get_lane (&self->track);
  SiftSpan span = { self->spot->pixel.start_ns,
                    MAX (self->spot->pixel.end_ns, self->spot->pixel.start_ns + 1) };
  guint32 n_waits = sift_inactivity_sums_count (self->whole->waited, lane, self->spot->pixel);
  g_autofree char *event = sift_index_dup_event_title (self->index, self->whole->event);
  SiftWaited waited;
  guint64 total_ns = sift_inactivity_sums_fill (self->whole->waited, lane, span, &waited, 1);

  if (n_waits > 0)
    /* Translators: the first is "Blocked", "Preempted" or "Off CPU" */
    sift_markup_add_line (self->text,
                          ngettext ("%s: %.1f threads on average, in %u wait",
                                    "%s: %.1f threads on average, in %u waits", n_waits),
                          event, (double) total_ns / (double) sift_span_get_length (span), n_waits);
}

static void
tell_tracepoints (Telling *self)
{
  g_autofree guint32 *counts = g_new0 (guint32, (gsize) self->index->events->len + 1);
  guint32 n_rows;
  const guint32 *rows = find_rows (self, self->whole->tracepoints, &n_rows);

  for (guint32 i = 0; i < n_rows; i++)
    counts[self->index->rows.event[rows[i]]]++;
  for (guint32 event = 0; event < self->index->events->len; event++)
    {
      g_autofree char *name = sift_dup_printable (sift_index_get_event_name (self->index, event));

      if (counts[event] > 0)
        sift_markup_add_line (self->text,
                              ngettext ("Tracepoint %s, %u time", "Tracepoint %s, %u times", counts[event]),
                              name, counts[event]);
    }
  if (n_rows == 1 && self->spot->track != NULL)
    ask_for_stack (self, rows[0], _ ("The tracepoint’s stack"));
}

static gboolean
is_nearby (const Telling *self, guint64 time_ns)
{
  return time_ns >= self->spot->nearby.start_ns && time_ns <= self->spot->nearby.end_ns;
}

static void
tell_losses (Telling *self)
{
  g_autofree char *count = NULL;
  guint n_chunks = 0;
  guint64 n_lost = 0;

  for (guint i = 0; i < self->index->losses->len; i++)
    {
      const SiftLoss *loss = sift_array_at (self->index->losses, SiftLoss, i);

      if (is_nearby (self, sift_loss_get_shown_time (loss, self->index)) &&
          sift_track_shows_loss (&self->track, self->index, loss))
        {
          n_chunks++;
          n_lost += loss->n_lost;
        }
    }
  count = sift_format_count (n_lost);
  if (n_chunks > 0)
    sift_markup_add_line (self->text, ngettext ("%u chunk lost", "%u chunks lost", n_chunks), n_chunks);
  if (n_lost > 0)
    sift_markup_add_line (self->text, ngettext ("%s event lost", "%s events lost", n_lost), count);
}

static void
tell_renames (Telling *self)
{
  guint32 thread = sift_task_get_thread (sift_track_get_task (&self->track), self->index);
  const SiftNaming *namings = sift_index_get_names_of (self->index, thread);

  for (guint32 i = 1, n_told = 0;
       i < sift_index_get_thread (self->index, thread)->n_names && n_told < MAX_FRAMES; i++)
    if (is_nearby (self, namings[i].time_ns) && sift_track_is_renamed_by (&self->track, self->index, i))
      {
        g_autofree char *before = sift_dup_printable (sift_index_get_text (
            self->index, sift_index_get_state (self->index, namings[i - 1].state)->name));
        g_autofree char *after = sift_dup_printable (
            sift_index_get_text (self->index, sift_index_get_state (self->index, namings[i].state)->name));

        sift_markup_add_line (self->text, _ ("Renamed from “%s” to “%s”"), before, after);
        n_told++;
      }
}

static void
tell_site (Telling *self, const SiftStackSet *stacks, const SiftSite *site)
{
  const SiftFunction *function = sift_stack_set_get_function (stacks, site->function);
  g_autofree char *name = sift_dup_printable (sift_stack_set_get_text (stacks, function->name));
  g_autofree char *start = g_utf8_substring (name, 0, MIN (g_utf8_strlen (name, -1), MAX_NAME_LENGTH));
  g_autofree char *binary = sift_dup_printable (sift_index_get_binary_name (self->index, function->binary));

  sift_markup_add_line (self->text, "%s%s  <span alpha=\"60%%\">%s</span>",
                        *name != '\0' ? start : _ ("[unknown]"), strlen (start) < strlen (name) ? "…" : "",
                        site->inlined_at != SIFT_NONE ? _ ("inlined") : binary);
}

static void
tell_stack (Telling *self, const SiftStackSet *stacks)
{
  SiftStack stack;
  guint n_sites = 0;

  g_string_append (self->text, "\n<span size=\"40%\"> </span>");
  sift_markup_add_line (self->text, "<b>%s</b>", self->stack_title);
  if (stacks == NULL || stacks->stack_of_row[self->stack_row] == SIFT_NONE)
    {
      sift_markup_add_line (self->text, "%s", _ ("It has not been read"));
      return;
    }
  stack = sift_stack_set_get_stack (stacks, stacks->stack_of_row[self->stack_row]);
  for (guint32 i = 0; i < stack.depth; i++)
    for (guint32 site = sift_stack_set_get_frame (stacks, stack.frames[i])->site; site != SIFT_NONE;
         site = sift_stack_set_get_site (stacks, site)->inlined_at)
      if (n_sites++ < MAX_FRAMES)
        tell_site (self, stacks, sift_stack_set_get_site (stacks, site));
  if (n_sites > MAX_FRAMES)
    sift_markup_add_line (self->text, ngettext ("and %u more", "and %u more", n_sites - MAX_FRAMES),
                          n_sites - MAX_FRAMES);
}

char *
sift_spot_describe (const SiftSpot *spot, const SiftLayer *whole, const SiftStackSet *stacks)
{
  SiftTrack all = { SIFT_TRACK_PROCESSES, 0, SIFT_NONE };
  Telling self = {
    spot,     spot->track != NULL ? *spot->track : all, whole, whole->selection->index, g_string_new (NULL),
    SIFT_NONE
  };
  guint64 length_ns = sift_span_get_length (spot->pixel);
  g_autofree char *time =
      dup_time (&self, spot->pixel.start_ns + length_ns / 2, length_ns > 0 ? length_ns : MICROSECOND);
  gsize heading_size;

  sift_markup_add_line (self.text, "<b>%s</b>", time);
  heading_size = self.text->len;
  if (spot->track != NULL)
    tell_samples (&self);
  if (self.track.thread != SIFT_NONE)
    tell_waits (&self);
  else if (spot->track != NULL && whole->waited != NULL)
    tell_sum_of_waits (&self);
  tell_tracepoints (&self);
  tell_losses (&self);
  if (sift_track_is_task (&self.track))
    tell_renames (&self);

  if (self.stack_row != SIFT_NONE)
    tell_stack (&self, stacks);
  if (self.text->len == heading_size && spot->track != NULL)
    sift_markup_add_line (self.text, "%s", whole->waited != NULL ? _ ("No wait here") : _ ("No sample here"));
  return g_string_free (self.text, FALSE);
}
