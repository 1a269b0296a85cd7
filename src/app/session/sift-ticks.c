#include "app/session/sift-ticks.h"

#include "model/sift-pattern.h"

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

  guint8 *state_counts;
  guint8 *state_is_ticked;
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

static gboolean
state_is_of_task (const SiftIndex *index, guint32 state, SiftTask task)
{
  guint32 thread = sift_index_get_state (index, state)->thread;

  return task.id == (sift_task_is_process (task) ? sift_index_get_thread (index, thread)->process : thread);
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

/* Takes @state_is_ticked. */
static SiftTicks *
new_for_states (const SiftIndex *index,
                const guint8 *state_is_sampled,
                SiftFilter *filter,
                guint8 *state_is_ticked)
{
  SiftTicks *self = g_new0 (SiftTicks, 1);

  self->index = index;
  self->state_is_sampled = state_is_sampled;
  self->filter = g_object_ref (filter);
  self->state_counts = find_counting_states (index, state_is_sampled);
  self->state_is_ticked = state_is_ticked;
  self->of_process = g_new0 (guint8, (gsize) index->processes->len + 1);
  self->of_thread = g_new0 (guint8, (gsize) index->threads->len + 1);
  for (guint32 state = 0; state < index->states->len; state++)
    {
      guint32 thread = sift_index_get_state (index, state)->thread;
      guint8 mark = state_is_ticked[state] ? SOME_TICKED : SOME_UNTICKED;

      if (!self->state_counts[state])
        continue;
      self->of_thread[thread] |= mark;
      self->of_process[sift_index_get_thread (index, thread)->process] |= mark;
    }
  return self;
}

SiftTicks *
sift_ticks_new (const SiftIndex *index, const guint8 *state_is_sampled, SiftFilter *filter)
{
  gboolean has_ticks = has_task_terms (filter, SIFT_KEEP) || has_task_terms (filter, SIFT_EXCLUDE);
  guint8 *state_is_ticked = sift_filter_sift (filter, index, SIFT_SCOPE_STATE);

  for (guint32 state = 0; state < index->states->len; state++)
    state_is_ticked[state] = has_ticks && state_is_sampled[state] && state_is_ticked[state];
  return new_for_states (index, state_is_sampled, filter, state_is_ticked);
}

void
sift_ticks_free (SiftTicks *self)
{
  g_object_unref (self->filter);
  g_free (self->state_counts);
  g_free (self->state_is_ticked);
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

static SiftTicks *
copy_with_task (const SiftTicks *self, SiftTask task, gboolean is_ticked)
{
  guint8 *state_is_ticked = g_memdup2 (self->state_is_ticked, (gsize) self->index->states->len + 1);

  for (guint32 state = 0; state < self->index->states->len; state++)
    if (self->state_counts[state] && state_is_of_task (self->index, state, task))
      state_is_ticked[state] = (guint8) is_ticked;
  return new_for_states (self->index, self->state_is_sampled, self->filter, state_is_ticked);
}

static gboolean
is_what_filter_admits (const SiftTicks *self, SiftFilter *filter)
{
  g_autofree guint8 *admits = sift_filter_sift (filter, self->index, SIFT_SCOPE_STATE);

  for (guint32 state = 0; state < self->index->states->len; state++)
    if (self->state_counts[state] && self->state_is_ticked[state] != admits[state])
      return FALSE;
  return TRUE;
}

static gboolean
term_is_only_about (const SiftTicks *self, const SiftTerm *term, SiftTask task)
{
  gboolean matches = FALSE;

  for (guint32 state = 0; state < self->index->states->len; state++)
    if (self->state_counts[state] && sift_term_matches_state (term, self->index, state))
      {
        if (!state_is_of_task (self->index, state, task))
          return FALSE;
        matches = TRUE;
      }
  return matches;
}

static guint32
count_processes_with (const SiftTicks *self, guint8 mark)
{
  guint32 count = 0;

  for (guint32 process = 0; process < self->index->processes->len; process++)
    count += (self->of_process[process] & mark) != 0;
  return count;
}

/* Says it in ids alone, by keeping or by excluding, whichever is shorter. Ids cannot tell apart the times
 * when a thread had different names, so a thread that is partly ticked is kept whole. */
static SiftFilter *
spell_out (const SiftTicks *self)
{
  SiftFilter *filter = sift_filter_copy_without_tasks (self->filter);
  guint32 n_unticked = count_processes_with (self, SOME_UNTICKED);
  gboolean keeps = n_unticked == 0 || count_processes_with (self, SOME_TICKED) <= n_unticked;
  SiftSense sense = keeps ? SIFT_KEEP : SIFT_EXCLUDE;

  for (guint32 process = 0; process < self->index->processes->len; process++)
    if (self->of_process[process] == (keeps ? SOME_TICKED : SOME_UNTICKED))
      sift_filter_add_task (filter, SIFT_KEY_PID, sense, self->index, process);

  for (guint32 thread = 0; thread < self->index->threads->len; thread++)
    {
      SiftTask process = sift_task_for_process (sift_index_get_thread (self->index, thread)->process);
      guint8 marks = self->of_thread[thread];

      if (sift_ticks_get (self, process) == SIFT_TICK_MIXED &&
          (keeps ? marks & SOME_TICKED : marks == SOME_UNTICKED))
        sift_filter_add_task (filter, SIFT_KEY_TID, sense, self->index, thread);
    }
  return filter;
}

/* An id would also keep what the process did as another program, and with it that one's notices. A name does
 * not, so it is tried first. NULL if there is no need, or if it also means other processes. */
static SiftFilter *
keep_by_name (const SiftTicks *wanted, SiftFilter *filter, SiftTask process)
{
  g_autofree char *name = sift_pattern_escape (sift_index_get_process_name (wanted->index, process.id));
  g_autoptr (SiftFilter) named = sift_filter_copy (filter);
  gboolean ran_another_program = FALSE;

  for (guint32 state = 0; state < wanted->index->states->len; state++)
    ran_another_program |= wanted->state_is_sampled[state] && !wanted->state_counts[state] &&
                           state_is_of_task (wanted->index, state, process);
  if (ran_another_program && sift_filter_add (named, SIFT_KEY_PROCESS, SIFT_KEEP, name, NULL) &&
      is_what_filter_admits (wanted, named))
    return g_steal_pointer (&named);
  return NULL;
}

SiftFilter *
sift_ticks_toggle (const SiftTicks *self, SiftTask task)
{
  gboolean is_ticking = sift_ticks_get (self, task) != SIFT_TICK_ON;
  SiftTask process = sift_task_for_process (sift_task_get_process (task, self->index));
  g_autoptr (SiftTicks) wanted = copy_with_task (self, task, is_ticking);
  g_autoptr (SiftFilter) filter = sift_filter_copy (self->filter);
  gboolean loses_its_ticks;
  SiftFilter *named;

  if (count_processes_with (wanted, SOME_TICKED) == 0)
    return sift_filter_copy_without_tasks (self->filter);
  if (sift_ticks_get (wanted, process) != SIFT_TICK_MIXED)
    task = process;

  for (guint i = sift_filter_get_n_terms (filter); i-- > 0;)
    if (term_is_only_about (self, sift_filter_get_term (filter, i), task))
      sift_filter_remove_term (filter, i);

  /* Ticking a recording's only process admits what no filter does, but the box must still show it. */
  loses_its_ticks = !has_task_terms (filter, SIFT_KEEP) && (has_task_terms (self->filter, SIFT_KEEP) ||
                                                            !has_task_terms (self->filter, SIFT_EXCLUDE));
  if (!loses_its_ticks && is_what_filter_admits (wanted, filter))
    return g_steal_pointer (&filter);

  if (is_ticking && sift_task_is_process (task) && (named = keep_by_name (wanted, filter, task)) != NULL)
    return named;
  sift_filter_add_task (filter, task.key, is_ticking ? SIFT_KEEP : SIFT_EXCLUDE, self->index, task.id);
  if (is_what_filter_admits (wanted, filter))
    return g_steal_pointer (&filter);
  return spell_out (wanted);
}

SiftFilter *
sift_ticks_keep_only (const SiftTicks *self, SiftTask task)
{
  g_autoptr (SiftFilter) filter = sift_filter_copy_without_tasks (self->filter);
  g_autoptr (SiftTicks) none = sift_ticks_new (self->index, self->state_is_sampled, filter);

  return sift_ticks_toggle (none, task);
}

SiftFilter *
sift_ticks_exclude (const SiftTicks *self, SiftTask task)
{
  SiftFilter *filter = sift_filter_copy (self->filter);

  sift_filter_add_task (filter, task.key, SIFT_EXCLUDE, self->index, task.id);
  return filter;
}
