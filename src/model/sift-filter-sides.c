#include "model/sift-filter-sides.h"

#include "model/sift-pattern.h"
#include "model/sift-stable-name.h"

G_STATIC_ASSERT (SIFT_N_KEYS <= 32);

static gboolean
picks_tasks (SiftFilter *filter)
{
  for (SiftKey key = 0; key < SIFT_N_KEYS; key++)
    if (sift_key_get_info (key)->picks_tasks && sift_filter_has (filter, key, SIFT_KEEP))
      return TRUE;
  return FALSE;
}

static gboolean
has_alternative_to (SiftFilter *filter, const SiftTerm *term)
{
  const SiftKeyInfo *info = sift_key_get_info (term->key);

  if (term->sense == SIFT_EXCLUDE || info->wants_all)
    return FALSE;
  return info->picks_tasks ? picks_tasks (filter) : sift_filter_has (filter, term->key, SIFT_KEEP);
}

SiftFilter *
sift_filter_overlay (SiftFilter *shared, SiftFilter *own)
{
  SiftFilter *filter = sift_filter_copy (own);

  for (guint i = 0; i < sift_filter_get_n_terms (shared); i++)
    if (!has_alternative_to (own, sift_filter_get_term (shared, i)))
      sift_filter_add_term (filter, sift_filter_get_term (shared, i));
  return filter;
}

SiftKinds
sift_key_get_kind (SiftKey key)
{
  return 1U << (sift_key_get_info (key)->scope == SIFT_SCOPE_STATE ? SIFT_KEY_PROCESS : key);
}

SiftKinds
sift_filter_find_lacking (SiftFilter *filter, SiftFilter *other)
{
  g_autoptr (SiftFilter) both = sift_filter_copy (other);
  SiftKinds kinds = 0;

  for (guint i = 0; i < sift_filter_get_n_terms (filter); i++)
    {
      guint n_terms = sift_filter_get_n_terms (both);

      sift_filter_add_term (both, sift_filter_get_term (filter, i));
      if (sift_filter_get_n_terms (both) > n_terms)
        kinds |= sift_key_get_kind (sift_filter_get_term (filter, i)->key);
    }
  return kinds;
}

static void
add_kinds (SiftFilter *filter, SiftFilter *source, SiftKinds kinds)
{
  for (guint i = 0; i < sift_filter_get_n_terms (source); i++)
    if (sift_key_get_kind (sift_filter_get_term (source, i)->key) & kinds)
      sift_filter_add_term (filter, sift_filter_get_term (source, i));
}

SiftFilter *
sift_filter_mix (SiftFilter *shared, SiftFilter *own, SiftKinds own_kinds)
{
  SiftFilter *filter = sift_filter_new ();

  add_kinds (filter, own, own_kinds);
  add_kinds (filter, shared, ~own_kinds);
  return filter;
}

/* The file name of the first binary that @term names, or NULL. */
static const char *
find_binary (const SiftIndex *index, const SiftTerm *term)
{
  for (guint32 binary = 1; binary < index->binaries->len; binary++)
    {
      SiftKeyValue value =
          sift_key_get_of_function (SIFT_KEY_DSO, index, NULL, &(SiftFunction){ .binary = binary });

      if (sift_term_matches (term, &value))
        return value.name;
    }
  return NULL;
}

/* Whether it has added a term in place of @term. */
static gboolean
carry_binary (SiftFilter *filter, const SiftTerm *term, const SiftIndex *from, const SiftIndex *to)
{
  const char *name;

  if (sift_key_get_info (term->key)->type != SIFT_KEY_TYPE_BINARY || sift_term_is_general (term) ||
      find_binary (to, term) != NULL || (name = find_binary (from, term)) == NULL)
    return FALSE;
  for (guint32 binary = 1; binary < to->binaries->len; binary++)
    if (sift_stable_names_are_equal (SIFT_KEY_TYPE_BINARY, name, sift_index_get_binary_name (to, binary)))
      {
        g_autofree char *item = sift_pattern_escape (sift_index_get_binary_name (to, binary));

        return sift_filter_add (filter, term->key, term->sense, item, NULL);
      }
  return FALSE;
}

SiftFilter *
sift_filter_carry_binaries (SiftFilter *filter, const SiftIndex *from, const SiftIndex *to)
{
  SiftFilter *carried = sift_filter_new ();

  for (guint i = 0; i < sift_filter_get_n_terms (filter); i++)
    if (!carry_binary (carried, sift_filter_get_term (filter, i), from, to))
      sift_filter_add_term (carried, sift_filter_get_term (filter, i));
  return carried;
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

SiftFilter *
sift_filter_carry (SiftFilter *filter, const SiftIndex *from, const SiftIndex *to)
{
  g_autoptr (SiftFilter) carried = sift_filter_carry_binaries (filter, from, to);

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
