#include "model/sift-filter-sides.h"

static gboolean
has_family_of (SiftFilter *filter, SiftKey key)
{
  if (sift_key_get_info (key)->scope == SIFT_SCOPE_STATE)
    return sift_filter_has_scope (filter, SIFT_SCOPE_STATE);
  return sift_filter_has (filter, key, SIFT_KEEP) || sift_filter_has (filter, key, SIFT_EXCLUDE);
}

SiftFilter *
sift_filter_overlay (SiftFilter *shared, SiftFilter *own)
{
  SiftFilter *filter = sift_filter_copy (own);

  for (guint i = 0; i < sift_filter_get_n_terms (shared); i++)
    if (!has_family_of (own, sift_filter_get_term (shared, i)->key))
      sift_filter_add_term (filter, sift_filter_get_term (shared, i));
  return filter;
}

/* The processes of an index, or its threads. */
typedef struct
{
  const SiftIndex *index;
  SiftKey key;
  GHashTable *namesakes; /* a name → the guint32 tasks that have it, in order */
} Tasks;

static guint32
count_tasks (const Tasks *self)
{
  return self->key == SIFT_KEY_PID ? self->index->processes->len : self->index->threads->len;
}

static SiftKeyValue
get_id (const Tasks *self, guint32 task)
{
  const SiftProcessInfo *process;
  const SiftThreadInfo *thread;

  if (self->key == SIFT_KEY_PID)
    {
      process = sift_index_get_process (self->index, task);
      return (SiftKeyValue){ TRUE, .number = process->pid, .lifetime = process->lifetime };
    }
  thread = sift_index_get_thread (self->index, task);
  return (SiftKeyValue){ TRUE, .number = thread->tid, .lifetime = thread->lifetime };
}

/* A thread's starts with its process's. */
static char *
dup_name (const Tasks *self, guint32 task)
{
  const SiftThreadInfo *thread;

  if (self->key == SIFT_KEY_PID)
    return g_strdup (sift_index_get_process_name (self->index, task));
  thread = sift_index_get_thread (self->index, task);
  return g_strjoin ("\n", sift_index_get_process_name (self->index, thread->process),
                    sift_index_get_text (self->index, thread->name), NULL);
}

static Tasks
list_tasks (const SiftIndex *index, SiftKey key)
{
  Tasks self = { index, key,
                 g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_array_unref) };

  for (guint32 task = 0; task < count_tasks (&self); task++)
    {
      g_autofree char *name = dup_name (&self, task);
      GArray *namesakes = g_hash_table_lookup (self.namesakes, name);

      if (namesakes == NULL)
        g_hash_table_insert (self.namesakes, g_steal_pointer (&name), namesakes = sift_array_new (guint32));
      sift_array_add (namesakes, &task);
    }
  return self;
}

static guint32
find_counterpart (const Tasks *from, const Tasks *to, guint32 task)
{
  g_autofree char *name = dup_name (from, task);
  const GArray *ours = g_hash_table_lookup (from->namesakes, name);
  const GArray *theirs = g_hash_table_lookup (to->namesakes, name);

  for (guint i = 0; theirs != NULL && i < theirs->len; i++)
    if (get_id (to, g_array_index (theirs, guint32, i)).number == get_id (from, task).number)
      return g_array_index (theirs, guint32, i);
  for (guint i = 0; theirs != NULL && i < MIN (ours->len, theirs->len); i++)
    if (g_array_index (ours, guint32, i) == task)
      return g_array_index (theirs, guint32, i);
  return SIFT_NONE;
}

static void
carry_term (SiftFilter *filter, const SiftTerm *term, const Tasks *from, const Tasks *to)
{
  for (guint32 task = 0; task < count_tasks (from); task++)
    {
      SiftKeyValue id = get_id (from, task);
      guint32 counterpart = sift_term_matches (term, &id) ? find_counterpart (from, to, task) : SIFT_NONE;

      if (counterpart != SIFT_NONE)
        sift_filter_add_task (filter, term->key, term->sense, to->index, counterpart);
    }
}

static gboolean
picks_tasks (SiftFilter *filter)
{
  return sift_filter_has (filter, SIFT_KEY_PROCESS, SIFT_KEEP) ||
         sift_filter_has (filter, SIFT_KEY_PID, SIFT_KEEP) ||
         sift_filter_has (filter, SIFT_KEY_TID, SIFT_KEEP);
}

SiftFilter *
sift_filter_carry_ids (SiftFilter *filter, const SiftIndex *from, const SiftIndex *to)
{
  g_autoptr (SiftFilter) carried = sift_filter_copy (filter);

  for (SiftKey key = SIFT_KEY_PID; key <= SIFT_KEY_TID; key++)
    {
      Tasks ours, theirs;

      if (!sift_filter_has (filter, key, SIFT_KEEP) && !sift_filter_has (filter, key, SIFT_EXCLUDE))
        continue;
      ours = list_tasks (from, key);
      theirs = list_tasks (to, key);
      sift_filter_remove_key (carried, key);
      for (guint i = 0; i < sift_filter_get_n_terms (filter); i++)
        if (sift_filter_get_term (filter, i)->key == key)
          carry_term (carried, sift_filter_get_term (filter, i), &ours, &theirs);
      g_hash_table_unref (ours.namesakes);
      g_hash_table_unref (theirs.namesakes);
    }
  /* Without its last task, it would keep them all. */
  return picks_tasks (filter) && !picks_tasks (carried) ? NULL : g_steal_pointer (&carried);
}
