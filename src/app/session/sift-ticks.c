#include "app/session/sift-ticks.h"

#include "app/session/sift-task-wish.h"
#include "model/sift-pattern.h"
#include "model/sift-sieve.h"

/* The terms that the user wrote are kept unless that takes more new ones than this. */
#define FEW_TERMS 8

/* What the sampled states of a task are like: any of these, or'ed together. */
enum
{
  SOME_TICKED = 1 << 0,
  SOME_UNTICKED = 1 << 1,
};

struct _SiftTicks
{
  const SiftIndex *index;
  const guint8 *state_is_sampled;
  SiftFilter *filter;

  gboolean has_ticks;
  guint8 *state_counts;
  guint8 *state_passes;
  guint8 *of_process;
  guint8 *of_thread;
};

gboolean
sift_term_is_about_tasks (const SiftTerm *term)
{
  return sift_key_get_info (term->key)->scope == SIFT_SCOPE_STATE;
}

static SiftFilter *
copy_part (SiftFilter *filter, gboolean about_tasks)
{
  SiftFilter *copy = sift_filter_copy (filter);

  for (guint i = sift_filter_get_n_terms (copy); i-- > 0;)
    if (sift_term_is_about_tasks (sift_filter_get_term (copy, i)) != about_tasks)
      sift_filter_remove_term (copy, i);
  return copy;
}

SiftFilter *
sift_filter_copy_without_tasks (SiftFilter *filter)
{
  return copy_part (filter, FALSE);
}

SiftFilter *
sift_filter_copy_only_tasks (SiftFilter *filter)
{
  return copy_part (filter, TRUE);
}

static gboolean
has_task_terms (SiftFilter *filter, SiftSense sense)
{
  for (guint i = 0; i < sift_filter_get_n_terms (filter); i++)
    {
      const SiftTerm *term = sift_filter_get_term (filter, i);

      if (term->sense == sense && sift_term_is_about_tasks (term) && term->key != SIFT_KEY_WITH_CHILDREN)
        return TRUE;
    }
  return FALSE;
}

/* A box stands for the program that it is named after. What its process did before the exec, usually a moment
 * as the shell that started it, decides nothing. */
static guint8 *
find_counting_states (const SiftIndex *index, const guint8 *state_is_sampled)
{
  g_autofree guint32 *last_program = g_new0 (guint32, (gsize) index->threads->len + 1);
  guint8 *counts = g_new0 (guint8, (gsize) index->states->len + 1);

  for (guint32 id = 0; id < index->states->len; id++)
    if (state_is_sampled[id])
      last_program[sift_index_get_state (index, id)->thread] = sift_index_get_state (index, id)->program;
  for (guint32 id = 0; id < index->states->len; id++)
    {
      const SiftTaskState *state = sift_index_get_state (index, id);

      counts[id] =
          state_is_sampled[id] && strcmp (sift_index_get_program (index, state->program),
                                          sift_index_get_program (index, last_program[state->thread])) == 0;
    }
  return counts;
}

SiftTicks *
sift_ticks_new (const SiftIndex *index, const guint8 *state_is_sampled, SiftFilter *filter)
{
  SiftTicks *self = g_new0 (SiftTicks, 1);

  self->index = index;
  self->state_is_sampled = state_is_sampled;
  self->filter = g_object_ref (filter);
  self->has_ticks = has_task_terms (filter, SIFT_KEEP) || has_task_terms (filter, SIFT_EXCLUDE);
  self->state_counts = find_counting_states (index, state_is_sampled);
  self->state_passes = sift_filter_sift (filter, index, SIFT_SCOPE_STATE);
  self->of_process = g_new0 (guint8, (gsize) index->processes->len + 1);
  self->of_thread = g_new0 (guint8, (gsize) index->threads->len + 1);
  for (guint32 state = 0; state < index->states->len; state++)
    {
      guint32 thread = sift_index_get_state (index, state)->thread;
      guint8 mark = self->has_ticks && self->state_passes[state] ? SOME_TICKED : SOME_UNTICKED;

      if (!self->state_counts[state])
        continue;
      self->of_thread[thread] |= mark;
      self->of_process[sift_index_get_thread (index, thread)->process] |= mark;
    }
  return self;
}

void
sift_ticks_free (SiftTicks *self)
{
  g_object_unref (self->filter);
  g_free (self->state_counts);
  g_free (self->state_passes);
  g_free (self->of_process);
  g_free (self->of_thread);
  g_free (self);
}

SiftTick
sift_ticks_get (const SiftTicks *self, SiftTask task)
{
  guint8 marks = sift_task_is_process (task) ? self->of_process[task.id] : self->of_thread[task.id];

  if (!(marks & SOME_TICKED))
    return SIFT_TICK_OFF;
  return marks & SOME_UNTICKED ? SIFT_TICK_MIXED : SIFT_TICK_ON;
}

/* For each state, whether its box is to be on. NULL if none is. */
static guint8 *
find_wanted (const SiftTicks *self, const guint8 *threads, SiftTickChange change)
{
  g_autofree guint8 *is_wanted = g_new0 (guint8, (gsize) self->index->states->len + 1);
  gboolean others_stay = change == SIFT_CHANGE_EXCLUDE || (self->has_ticks && change != SIFT_CHANGE_ONLY);
  gboolean wants_any = FALSE;

  for (guint32 state = 0; state < self->index->states->len; state++)
    {
      if (threads[sift_index_get_state (self->index, state)->thread])
        is_wanted[state] = change == SIFT_CHANGE_TICK || change == SIFT_CHANGE_ONLY;
      else
        is_wanted[state] = others_stay && self->state_passes[state];
      wants_any |= is_wanted[state] && self->state_counts[state];
    }
  return wants_any ? g_steal_pointer (&is_wanted) : NULL;
}

static SiftFilter *
copy_with_hint (SiftFilter *filter, SiftFilter *hint)
{
  SiftFilter *copy = sift_filter_copy (filter);

  for (guint i = 0; hint != NULL && i < sift_filter_get_n_terms (hint); i++)
    {
      const SiftTerm *term = sift_filter_get_term (hint, i);

      sift_filter_add (copy, term->key, term->sense, term->item, NULL);
    }
  return copy;
}

static gboolean
is_shorter (SiftFilter *filter, guint n_terms)
{
  return filter != NULL && sift_filter_get_n_terms (filter) < n_terms;
}

/* Makes @base and @hint say what is wished, and puts that in *@best if it is shorter. */
static void
consider (const SiftTaskWish *wish, SiftFilter *base, SiftFilter *hint, gboolean keeps, SiftFilter **best)
{
  g_autoptr (SiftFilter) filter = NULL;

  if (is_shorter (*best, sift_filter_get_n_terms (base) + 2))
    return;
  filter = copy_with_hint (base, hint);
  if (sift_task_wish_mend (wish, filter, keeps && !has_task_terms (filter, SIFT_KEEP)) &&
      !is_shorter (*best, sift_filter_get_n_terms (filter) + 1))
    g_set_object (best, filter);
}

/* From nothing, by keeping or by excluding, whichever is shorter. */
static SiftFilter *
spell_out (const SiftTaskWish *wish, SiftFilter *filter)
{
  g_autoptr (SiftFilter) keeping = sift_filter_copy_without_tasks (filter);
  g_autoptr (SiftFilter) excluding = sift_filter_copy (keeping);

  sift_task_wish_mend (wish, keeping, TRUE);
  sift_task_wish_mend (wish, excluding, FALSE);
  if (has_task_terms (excluding, SIFT_EXCLUDE) && is_shorter (excluding, sift_filter_get_n_terms (keeping)))
    return g_steal_pointer (&excluding);
  return g_steal_pointer (&keeping);
}

/* Nothing is left to pass, and the filter must say so. */
static SiftFilter *
exclude_the_last (const SiftTicks *self)
{
  g_autofree guint8 *nothing = g_new0 (guint8, (gsize) self->index->states->len + 1);
  SiftFilter *filter = sift_filter_copy (self->filter);

  sift_task_wish_mend (&(SiftTaskWish){ self->index, self->state_is_sampled, self->state_counts, nothing },
                       filter, FALSE);
  return filter;
}

SiftFilter *
sift_ticks_change (const SiftTicks *self, const guint8 *threads, SiftTickChange change, GPtrArray *hints)
{
  g_autofree guint8 *is_wanted = find_wanted (self, threads, change);
  SiftTaskWish wish = { self->index, self->state_is_sampled, self->state_counts, is_wanted };
  gboolean is_ticking = change == SIFT_CHANGE_TICK || change == SIFT_CHANGE_ONLY;
  /* Ticking a recording's only process admits what no filter does, but the box must still show it. */
  gboolean keeps = change == SIFT_CHANGE_ONLY || has_task_terms (self->filter, SIFT_KEEP) ||
                   (is_ticking && !self->has_ticks);
  g_autoptr (SiftFilter) base = NULL;
  g_autoptr (SiftFilter) best = NULL;
  g_autoptr (SiftFilter) fresh = NULL;

  if (is_wanted == NULL)
    return change == SIFT_CHANGE_EXCLUDE ? exclude_the_last (self)
                                         : sift_filter_copy_without_tasks (self->filter);
  base = change == SIFT_CHANGE_ONLY ? sift_filter_copy_without_tasks (self->filter)
                                    : sift_task_wish_forget (&wish, self->filter, threads);
  for (guint i = 0; is_ticking && hints != NULL && i < hints->len; i++)
    consider (&wish, base, hints->pdata[i], keeps, &best);
  consider (&wish, base, NULL, keeps, &best);
  if (change != SIFT_CHANGE_ONLY)
    consider (&wish, self->filter, NULL, keeps, &best);
  if (is_shorter (best, sift_filter_get_n_terms (base) + FEW_TERMS))
    return g_steal_pointer (&best);
  fresh = spell_out (&wish, self->filter);
  return is_shorter (best, sift_filter_get_n_terms (fresh) + 1) ? g_steal_pointer (&best)
                                                                : g_steal_pointer (&fresh);
}

static SiftFilter *
change_task (const SiftTicks *self, SiftTask task, SiftTickChange change)
{
  g_autofree guint8 *threads = g_new0 (guint8, (gsize) self->index->threads->len + 1);

  for (guint32 thread = 0; thread < self->index->threads->len; thread++)
    threads[thread] =
        task.id ==
        (sift_task_is_process (task) ? sift_index_get_thread (self->index, thread)->process : thread);
  return sift_ticks_change (self, threads, change, NULL);
}

SiftFilter *
sift_ticks_toggle (const SiftTicks *self, SiftTask task)
{
  return change_task (self, task,
                      sift_ticks_get (self, task) == SIFT_TICK_ON ? SIFT_CHANGE_UNTICK : SIFT_CHANGE_TICK);
}

SiftFilter *
sift_ticks_keep_only (const SiftTicks *self, SiftTask task)
{
  SiftFilter *filter;

  if ((sift_task_is_process (task) ? self->of_process : self->of_thread)[task.id] != 0)
    return change_task (self, task, SIFT_CHANGE_ONLY);
  /* Boxes know only of samples, so a task that merely waited goes by its id. */
  filter = sift_filter_copy_without_tasks (self->filter);
  sift_filter_add_task (filter, task.key, SIFT_KEEP, self->index, task.id);
  return filter;
}

SiftFilter *
sift_ticks_exclude (const SiftTicks *self, SiftTask task)
{
  SiftFilter *filter = sift_filter_copy (self->filter);

  sift_filter_add_task (filter, task.key, SIFT_EXCLUDE, self->index, task.id);
  return filter;
}

/* Adds the names that the tasks of @key's terms had when they were sampled. */
static void
add_names (const SiftTicks *self, SiftFilter *filter, SiftKey key, SiftSense sense)
{
  g_autoptr (SiftSieve) sieve = sift_sieve_new (self->filter, key, sense);
  g_autofree guint8 *is_added = g_new0 (guint8, sift_interner_get_count (self->index->strings));

  for (guint32 id = 0; sieve != NULL && id < self->index->states->len; id++)
    {
      const SiftTaskState *state = sift_index_get_state (self->index, id);
      SiftKeyValue value = sift_key_get_info (key)->get (self->index, NULL, id);
      guint32 name = key == SIFT_KEY_PID ? state->process_name : state->name;
      g_autofree char *item = NULL;

      if (!self->state_is_sampled[id] || is_added[name] || !sift_sieve_matches (sieve, &value))
        continue;
      is_added[name] = TRUE;
      item = sift_pattern_escape (sift_index_get_text (self->index, name));
      sift_filter_add (filter, key == SIFT_KEY_PID ? SIFT_KEY_PROCESS : SIFT_KEY_COMM, sense, item, NULL);
    }
}

SiftFilter *
sift_ticks_prefer_names (const SiftTicks *self)
{
  g_autoptr (SiftFilter) named = sift_filter_copy (self->filter);
  g_autofree guint8 *passes = NULL;

  for (SiftKey key = SIFT_KEY_PID; key <= SIFT_KEY_TID; key++)
    {
      sift_filter_remove_key (named, key);
      for (SiftSense sense = SIFT_KEEP; sense <= SIFT_EXCLUDE; sense++)
        {
          guint n_terms = sift_filter_get_n_terms (named);

          add_names (self, named, key, sense);
          /* Ids that mean nothing here may be meant for another recording. */
          if (sift_filter_has (self->filter, key, sense) && sift_filter_get_n_terms (named) == n_terms)
            return g_object_ref (self->filter);
        }
    }
  passes = sift_filter_sift (named, self->index, SIFT_SCOPE_STATE);
  for (guint32 state = 0; state < self->index->states->len; state++)
    if (self->state_is_sampled[state] && passes[state] != self->state_passes[state])
      return g_object_ref (self->filter);
  return g_steal_pointer (&named);
}
