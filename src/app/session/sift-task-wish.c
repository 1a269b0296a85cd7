#include "app/session/sift-task-wish.h"

#include "model/sift-pattern.h"
#include "model/sift-sieve.h"

/* What is known of a name, process or thread, when terms of one sense are to be added. */
enum
{
  NEEDED = 1 << 0,
  FORBIDDEN = 1 << 1,   /* a term for it would also hit what must not be hit */
  BETTER_NAMED = 1 << 2 /* a name stands for several processes, or leaves out what one did before its exec */
};

typedef struct
{
  guint8 *of_name; /* by text id */
  guint8 *of_process;
  guint8 *of_thread;
} Marks;

static guint32
get_process_of (const SiftIndex *index, guint32 state)
{
  return sift_index_get_thread (index, sift_index_get_state (index, state)->thread)->process;
}

static gboolean
needs_term (const SiftTaskWish *self, const guint8 *passes, SiftSense sense, guint32 state)
{
  return self->counts[state] && self->is_wanted[state] == (sense == SIFT_KEEP) &&
         self->is_wanted[state] != passes[state];
}

static void
mark (const SiftTaskWish *self, const guint8 *passes, SiftSense sense, const Marks *marks)
{
  const SiftIndex *index = self->index;
  g_autofree guint32 *user_of_name = g_new0 (guint32, sift_interner_get_count (index->strings));

  for (guint32 id = 0; id < index->states->len; id++)
    {
      const SiftTaskState *state = sift_index_get_state (index, id);
      guint32 process = get_process_of (index, id);

      if (self->is_sampled[id] && !self->counts[id] && sense == SIFT_KEEP)
        marks->of_process[process] |= BETTER_NAMED;
      if (self->counts[id] && self->is_wanted[id] != (sense == SIFT_KEEP))
        {
          marks->of_name[state->process_name] |= FORBIDDEN;
          marks->of_name[g_array_index (index->programs, guint32, state->program)] |= FORBIDDEN;
          marks->of_process[process] |= FORBIDDEN;
          marks->of_thread[state->thread] |= FORBIDDEN;
        }
      if (!needs_term (self, passes, sense, id))
        continue;
      if (marks->of_name[state->process_name] & NEEDED && user_of_name[state->process_name] != process)
        marks->of_name[state->process_name] |= BETTER_NAMED;
      marks->of_name[state->process_name] |= NEEDED;
      user_of_name[state->process_name] = process;
    }
}

/* Whether it added any. */
static gboolean
add_terms (const SiftTaskWish *self, SiftFilter *filter, const guint8 *passes, SiftSense sense)
{
  const SiftIndex *index = self->index;
  g_autofree guint8 *of_name = g_new0 (guint8, sift_interner_get_count (index->strings));
  g_autofree guint8 *is_named = g_new0 (guint8, sift_interner_get_count (index->strings));
  g_autofree guint8 *of_process = g_new0 (guint8, (gsize) index->processes->len + 1);
  g_autofree guint8 *of_thread = g_new0 (guint8, (gsize) index->threads->len + 1);
  guint n_terms = sift_filter_get_n_terms (filter);

  mark (self, passes, sense, &(Marks){ of_name, of_process, of_thread });
  for (guint32 id = 0; id < index->states->len; id++)
    {
      const SiftTaskState *state = sift_index_get_state (index, id);
      guint32 process = get_process_of (index, id);
      guint32 name = state->process_name;

      if (!needs_term (self, passes, sense, id) || is_named[name])
        continue;
      if (name != 0 && !(of_name[name] & FORBIDDEN) && (of_name[name] | of_process[process]) & BETTER_NAMED)
        {
          g_autofree char *item = sift_pattern_escape (sift_index_get_text (index, name));

          is_named[name] = (guint8) sift_filter_add (filter, SIFT_KEY_PROCESS, sense, item, NULL);
        }
      else if (!(of_process[process] & FORBIDDEN))
        sift_filter_add_task (filter, SIFT_KEY_PID, sense, index, process);
      else if (sense == SIFT_KEEP || !(of_thread[state->thread] & FORBIDDEN))
        sift_filter_add_task (filter, SIFT_KEY_TID, sense, index, state->thread);
    }
  return sift_filter_get_n_terms (filter) > n_terms;
}

gboolean
sift_task_wish_mend (const SiftTaskWish *self, SiftFilter *filter, gboolean is_first_tick)
{
  g_autofree guint8 *passes = is_first_tick ? g_new0 (guint8, (gsize) self->index->states->len + 1)
                                            : sift_filter_sift (filter, self->index, SIFT_SCOPE_STATE);

  for (SiftSense sense = SIFT_KEEP; sense <= SIFT_EXCLUDE; sense++)
    if (add_terms (self, filter, passes, sense))
      {
        g_free (passes);
        passes = sift_filter_sift (filter, self->index, SIFT_SCOPE_STATE);
      }
  for (guint32 state = 0; state < self->index->states->len; state++)
    if (self->counts[state] && self->is_wanted[state] != passes[state])
      return FALSE;
  return TRUE;
}

enum
{
  CHANGES = 1 << 0,
  STAYS = 1 << 1,
  WANTED = 1 << 2,
  UNWANTED = 1 << 3,
};

/* CHANGES, STAYS or 0 for each state. */
static guint8 *
find_changes (const SiftTaskWish *self, const guint8 *threads)
{
  const SiftIndex *index = self->index;
  g_autofree guint8 *of_process = g_new0 (guint8, (gsize) index->processes->len + 1);
  guint8 *of_state = g_new0 (guint8, (gsize) index->states->len + 1);

  for (guint32 state = 0; state < index->states->len; state++)
    {
      if (threads[sift_index_get_state (index, state)->thread])
        of_process[get_process_of (index, state)] |= CHANGES;
      if (self->counts[state])
        of_process[get_process_of (index, state)] |= self->is_wanted[state] ? WANTED : UNWANTED;
    }
  for (guint32 state = 0; state < index->states->len; state++)
    {
      guint8 process = of_process[get_process_of (index, state)];
      gboolean changes = threads[sift_index_get_state (index, state)->thread] ||
                         (process & CHANGES && process != (CHANGES | WANTED | UNWANTED));

      if (self->counts[state] || process == CHANGES)
        of_state[state] = changes ? CHANGES : STAYS;
    }
  return of_state;
}

static void
mark_terms (SiftFilter *filter,
            SiftKey key,
            SiftSense sense,
            const SiftIndex *index,
            const guint8 *of_state,
            guint8 *of_term)
{
  g_autoptr (SiftSieve) sieve = sift_sieve_new (filter, key, sense);
  g_autoptr (GPtrArray) found = g_ptr_array_new ();

  for (guint32 state = 0; sieve != NULL && state < index->states->len; state++)
    if (of_state[state] != 0)
      {
        SiftKeyValue value = sift_key_get_info (key)->get (index, NULL, state);

        sift_sieve_find (sieve, &value, found);
        for (guint i = 0; i < found->len; i++)
          of_term[(const SiftTerm *) found->pdata[i] - sift_filter_get_term (filter, 0)] |= of_state[state];
        g_ptr_array_set_size (found, 0);
      }
}

SiftFilter *
sift_task_wish_forget (const SiftTaskWish *self, SiftFilter *filter, const guint8 *threads)
{
  g_autofree guint8 *of_state = find_changes (self, threads);
  g_autofree guint8 *of_term = g_new0 (guint8, (gsize) sift_filter_get_n_terms (filter) + 1);
  SiftFilter *copy = sift_filter_copy (filter);

  for (SiftKey key = 0; key < SIFT_N_KEYS; key++)
    for (SiftSense sense = SIFT_KEEP; sense <= SIFT_EXCLUDE; sense++)
      if (sift_key_get_info (key)->scope == SIFT_SCOPE_STATE && sift_key_get_info (key)->get != NULL)
        mark_terms (filter, key, sense, self->index, of_state, of_term);
  for (guint i = sift_filter_get_n_terms (copy); i-- > 0;)
    if (of_term[i] == CHANGES)
      sift_filter_remove_term (copy, i);
  sift_filter_tidy (copy);
  return copy;
}
