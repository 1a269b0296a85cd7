#include "config.h"

#include "app/session/sift-overview.h"

#include <glib/gi18n-lib.h>

#include "app/session/sift-offset.h"
#include "app/session/sift-task.h"
#include "app/session/sift-work.h"

typedef struct
{
  char *path;
  SiftFilter *filter;
  SiftProgress *progress;
  guint n_jobs;
} Opening;

static void
find_sampled_tasks (SiftOverview *self)
{
  const SiftIndex *index = self->index;

  self->state_is_sampled = g_new0 (guint8, (gsize) index->states->len + 1);
  for (guint32 row = 0; row < index->rows.count; row++)
    self->state_is_sampled[index->rows.state[row]] = TRUE;
  for (guint32 i = 0; i < index->waits->len; i++)
    {
      guint32 state = sift_index_get_wait (index, i)->state;

      if (self->costs->of_thread[sift_index_get_state (index, state)->thread].n_samples == 0)
        self->state_is_sampled[state] = TRUE;
    }

  self->n_active_threads = g_new0 (guint32, (gsize) index->processes->len + 1);
  for (guint32 thread = 0; thread < index->threads->len; thread++)
    if (sift_cost_is_some (self->costs->of_thread[thread]))
      self->n_active_threads[sift_index_get_thread (index, thread)->process]++;
}

static void
deal_colors (SiftOverview *self)
{
  g_autoptr (SiftInterner) names = sift_interner_new ();

  self->colors = g_new0 (guint32, (gsize) self->index->processes->len + 1);
  for (guint32 rank = 0; rank < self->index->processes->len; rank++)
    {
      guint32 process = self->costs->ranked_processes[rank];
      const char *name = sift_index_get_process_name (self->index, process);

      self->colors[process] = sift_interner_add (names, name, strlen (name));
    }
}

/* Whether the process only had its first name until the exec after its fork. A search for a shell should not
 * find all that it started, unless that was sampled as nothing else. */
static gboolean
has_borrowed_name (const SiftOverview *self, guint32 main_thread)
{
  const SiftThreadInfo *info = sift_index_get_thread (self->index, main_thread);
  const SiftNaming *namings = sift_index_get_names_of (self->index, main_thread);
  gboolean is_sampled_later = FALSE;

  for (guint32 i = 1; i < info->n_names; i++)
    is_sampled_later |= self->state_is_sampled[namings[i].state];
  return sift_index_get_process (self->index, info->process)->forking_state != SIFT_NONE &&
         sift_index_get_state (self->index, namings[0].state)->program !=
             sift_index_get_state (self->index, namings[info->n_names - 1].state)->program &&
         (is_sampled_later || !self->state_is_sampled[namings[0].state]);
}

static char *
list_keywords (const SiftOverview *self, guint32 thread)
{
  const SiftIndex *index = self->index;
  const SiftThreadInfo *info = sift_index_get_thread (index, thread);
  const SiftNaming *namings = sift_index_get_names_of (index, thread);
  gboolean is_main = sift_index_get_process (index, info->process)->main_thread == thread;
  g_autofree char *id = sift_task_dup_id (sift_task_for_thread (thread), index);
  g_autoptr (GString) words = g_string_new (id);

  for (guint32 i = is_main && has_borrowed_name (self, thread); i < info->n_names; i++)
    {
      const SiftTaskState *state = sift_index_get_state (index, namings[i].state);

      g_string_append_printf (words, "\n%s\n%s", sift_index_get_text (index, state->name),
                              is_main ? sift_index_get_program (index, state->program) : "");
    }
  return g_utf8_casefold (words->str, (gssize) words->len);
}

gboolean
sift_overview_has_event (const SiftOverview *self, guint32 event)
{
  const SiftIndex *index = self->index;

  if (event < index->events->len)
    return sift_index_get_event (index, event)->n_samples > 0;
  if (event == sift_index_get_wait_event (index, SIFT_WAIT_UNTOLD))
    return index->waits->len > 0;
  return event - index->events->len < SIFT_N_WAIT_KINDS && self->has_waits[event - index->events->len];
}

guint32
sift_overview_choose_event (const SiftOverview *self, SiftFilter *filter, guint32 preferred)
{
  g_autofree guint8 *admits = sift_filter_sift (filter, self->index, SIFT_SCOPE_EVENT);
  guint32 all_waits = sift_index_get_wait_event (self->index, SIFT_WAIT_UNTOLD);
  guint32 waits = SIFT_NONE;

  for (SiftWaitKind kind = 0; kind < SIFT_N_WAIT_KINDS; kind++)
    if (self->has_waits[kind] && admits[sift_index_get_wait_event (self->index, kind)])
      waits = waits == SIFT_NONE ? sift_index_get_wait_event (self->index, kind) : all_waits;
  if (preferred == all_waits ? waits != SIFT_NONE
                             : sift_overview_has_event (self, preferred) && admits[preferred])
    return preferred;
  for (guint32 event = 0; event < self->index->events->len; event++)
    if (sift_overview_has_event (self, event) && admits[event])
      return event;
  if (waits != SIFT_NONE)
    return admits[sift_index_get_wait_event (self->index, SIFT_WAIT_BLOCKED)] &&
                   admits[sift_index_get_wait_event (self->index, SIFT_WAIT_PREEMPTED)]
               ? all_waits
               : waits;
  return sift_overview_has_event (self, preferred) || self->index->waits->len == 0 ? preferred : all_waits;
}

static gpointer
open_file (gpointer input, GError **error)
{
  Opening *opening = input;
  SiftImport *import = sift_import_open (opening->path, opening->n_jobs, opening->progress, error);
  SiftOverview *self;

  if (import == NULL)
    return NULL;

  self = g_atomic_rc_box_new0 (SiftOverview);
  self->path = g_strdup (opening->path);
  self->import = import;
  self->everything = sift_selection_new (sift_import_get_recording (import), NULL);
  self->index = self->everything->index;
  for (guint32 i = 0; i < self->index->waits->len; i++)
    self->has_waits[sift_index_get_wait (self->index, i)->kind] = TRUE;
  self->whole =
      sift_layer_new (self->everything, sift_overview_choose_event (self, opening->filter,
                                                                    sift_index_get_main_event (self->index)));
  self->costs = self->whole->costs;
  find_sampled_tasks (self);
  deal_colors (self);
  self->keywords = g_ptr_array_new_full (self->index->threads->len, g_free);
  for (guint32 thread = 0; thread < self->index->threads->len; thread++)
    g_ptr_array_add (self->keywords, list_keywords (self, thread));
  return self;
}

static void
free_opening (gpointer input)
{
  Opening *opening = input;

  g_free (opening->path);
  g_object_unref (opening->filter);
  sift_progress_unref (opening->progress);
  g_free (opening);
}

void
sift_overview_open_async (const char *path,
                          SiftFilter *filter,
                          guint n_jobs,
                          SiftProgress *progress,
                          GAsyncReadyCallback callback,
                          gpointer user_data)
{
  static const SiftWork work = { open_file, free_opening, (GDestroyNotify) sift_overview_unref };
  Opening *opening = g_new (Opening, 1);

  *opening = (Opening){ g_strdup (path), sift_filter_copy (filter), sift_progress_ref (progress), n_jobs };
  sift_work_async (&work, opening, sift_progress_get_cancellable (progress), callback, user_data);
}

SiftOverview *
sift_overview_open_finish (GAsyncResult *result, GError **error)
{
  return sift_work_finish (result, error);
}

SiftOverview *
sift_overview_ref (SiftOverview *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  SiftOverview *self = data;

  g_ptr_array_unref (self->keywords);
  g_free (self->colors);
  g_free (self->n_active_threads);
  g_free (self->state_is_sampled);
  sift_layer_unref (self->whole);
  sift_selection_unref (self->everything);
  sift_import_unref (self->import);
  g_free (self->path);
}

void
sift_overview_unref (SiftOverview *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

SiftSpan
sift_get_active_span (const SiftIndex *index)
{
  guint64 first_wait_ns = index->waits->len > 0 ? sift_index_get_wait (index, 0)->start_ns : G_MAXUINT64;

  return (SiftSpan){ MIN (index->first_sample_ns, first_wait_ns), index->last_activity_ns };
}

SiftSpan
sift_overview_get_span (const SiftOverview *self)
{
  return sift_get_active_span (self->index);
}

char *
sift_overview_format_span (const SiftOverview *self, SiftSpan span)
{
  SiftSpan shown = sift_span_clamp (span, sift_overview_get_span (self));
  g_autofree char *start = NULL;
  g_autofree char *end = NULL;
  int decimals = 2;

  /* Enough for two digits of its length. */
  for (guint64 enough_ns = SIFT_NS_PER_SECOND / 10; sift_span_get_length (shown) < enough_ns && decimals < 6;
       decimals++)
    enough_ns /= 10;
  start = sift_format_offset (
      sift_time_since (shown.start_ns, self->index->first_sample_ns) / SIFT_NS_PER_SECOND, decimals);
  end = sift_format_offset (sift_time_since (shown.end_ns, self->index->first_sample_ns) / SIFT_NS_PER_SECOND,
                            decimals);
  /* Translators: a range of time, in seconds */
  return g_strdup_printf (_ ("%s – %s s"), start, end);
}
