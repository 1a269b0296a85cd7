#include "analysis/sift-top-list.h"

#include "analysis/sift-function-key.h"
#include "analysis/sift-stack-costs.h"
#include "util/sift-text.h"

typedef struct
{
  const SiftIndex *index;
  const SiftStackSet *stacks;
  GArray *entries;
  SiftInterner *names; /* numbered like the entries */
  GString *name;
} Tally;

static SiftTopEntry *
add_cost (Tally *self, SiftKeyValue value, guint64 cost)
{
  SiftTopEntry *entry;
  guint32 place;

  value.path = value.path != NULL ? value.path : "";
  g_string_append (g_string_append_c (g_string_assign (self->name, value.name), '\0'), value.path);
  place = sift_interner_add (self->names, self->name->str, self->name->len);
  if (place == self->entries->len)
    sift_array_add (self->entries, &(SiftTopEntry){ value, .process = SIFT_NONE });
  entry = sift_array_at (self->entries, SiftTopEntry, place);
  entry->cost += cost;
  return entry;
}

static void
add_processes (Tally *self, const SiftSelection *selection, guint32 event)
{
  const SiftIndex *index = self->index;
  g_autofree guint64 *of_state = g_new0 (guint64, (gsize) index->states->len + 1);
  g_autoptr (SiftInterner) seen = sift_interner_new (); /* pairs of a name and a process */

  for (guint32 i = 0; i < selection->n_rows; i++)
    if (index->rows.event[selection->rows[i]] == event)
      of_state[index->rows.state[selection->rows[i]]] += index->rows.cost[selection->rows[i]];
  for (guint i = 0; i < selection->waits->len; i++)
    {
      const SiftWaitPiece *piece = sift_selection_get_piece (selection, i);
      const SiftWait *wait = sift_index_get_wait (index, piece->wait);

      if (sift_index_is_wait_of (index, wait, event))
        of_state[wait->state] += piece->end_ns - piece->start_ns;
    }

  for (guint32 state = 0; state < index->states->len; state++)
    if (of_state[state] > 0)
      {
        guint32 process = sift_index_get_thread (index, sift_index_get_state (index, state)->thread)->process;
        guint32 n_seen = sift_interner_get_count (seen);
        SiftTopEntry *entry =
            add_cost (self, sift_key_get_info (SIFT_KEY_PROCESS)->get (index, NULL, state), of_state[state]);
        gboolean is_renamed = strcmp (entry->value.name, sift_index_get_process_name (index, process)) != 0;

        if (sift_interner_add (seen,
                               (guint32[]){ sift_index_get_state (index, state)->process_name, process },
                               2 * sizeof (guint32)) != n_seen)
          continue;
        if (entry->process == SIFT_NONE || (!is_renamed && entry->n_renamed == entry->n_processes))
          entry->process = process;
        entry->n_processes++;
        entry->n_renamed += is_renamed;
      }
}

static SiftKeyValue
get_value (const Tally *self, SiftTopKind kind, guint32 site)
{
  const SiftFunction *function;
  SiftFunctionKey key;

  if (kind == SIFT_TOP_BINARIES || kind == SIFT_TOP_FILES)
    return sift_key_get_info (kind == SIFT_TOP_FILES ? SIFT_KEY_SRCFILE : SIFT_KEY_DSO)
        ->get (self->index, self->stacks, site);
  function = kind == SIFT_TOP_WAITERS
                 ? sift_stack_set_get_real_function (self->stacks, site)
                 : sift_stack_set_get_function (self->stacks,
                                                sift_stack_set_get_site (self->stacks, site)->function);
  key = sift_function_key_of (self->index, self->stacks, function);
  return (SiftKeyValue){ *key.name != '\0', key.name, .path = key.binary };
}

/* For each frame, how much it tells about a wait: the more, the higher. */
static guint8 *
rank_frames (const SiftIndex *index, const SiftStackSet *stacks)
{
  g_autofree guint8 *of_binary = g_new0 (guint8, (gsize) index->binaries->len + 1);
  guint8 *ranks = g_new (guint8, (gsize) stacks->frames->len + 1);

  for (guint32 i = 0; i < index->binaries->len; i++)
    {
      const SiftBinary *binary = sift_index_get_binary (index, i);

      if (binary->kind != SIFT_BINARY_UNKNOWN && !sift_binary_is_in_kernel (binary))
        of_binary[i] = sift_is_library_name (sift_index_get_binary_name (index, i)) ? 1 : 2;
    }
  for (guint32 i = 0; i < stacks->frames->len; i++)
    ranks[i] = of_binary[sift_stack_set_get_real_function (stacks, sift_stack_set_get_frame (stacks, i)->site)
                             ->binary];
  return ranks;
}

/* Gives each stack's cost to the site of its first frame of the highest rank, or its leaf without @ranks. */
static guint64 *
charge_sites (const SiftStackSet *stacks, const guint64 *of_stack, const guint8 *ranks)
{
  guint64 *of_site = g_new0 (guint64, (gsize) sift_interner_get_count (stacks->sites) + 1);

  for (guint32 id = 0; id < sift_interner_get_count (stacks->stacks); id++)
    {
      SiftStack stack = of_stack[id] > 0 ? sift_stack_set_get_stack (stacks, id) : (SiftStack){ 0 };
      guint32 best = 0;

      for (guint32 i = 1; ranks != NULL && i < stack.depth; i++)
        if (ranks[stack.frames[i]] > ranks[stack.frames[best]])
          best = i;
      if (stack.depth > 0)
        of_site[sift_stack_set_get_frame (stacks, stack.frames[best])->site] += of_stack[id];
    }
  return of_site;
}

static void
add_sites (Tally *self, SiftTopKind kind, const guint64 *of_site, guint64 total)
{
  for (guint32 site = 0; site < sift_interner_get_count (self->stacks->sites); site++)
    if (of_site[site] > 0)
      {
        add_cost (self, get_value (self, kind, site), of_site[site]);
        total -= of_site[site];
      }
  /* The rest has no stack. */
  if (total > 0)
    add_cost (self, (SiftKeyValue){ .name = "" }, total);
}

static int
compare_entries (gconstpointer pointer_a, gconstpointer pointer_b)
{
  const SiftTopEntry *a = pointer_a, *b = pointer_b;
  int order = SIFT_COMPARE (b->cost, a->cost);

  if (order == 0)
    order = sift_key_value_compare (&a->value, &b->value);
  return order != 0 ? order : strcmp (a->value.path, b->value.path);
}

SiftTopLists *
sift_top_lists_new (const SiftSelection *selection, const SiftStackSet *stacks, guint32 event)
{
  SiftTopLists *self = g_new0 (SiftTopLists, 1);
  g_autofree guint64 *of_stack = sift_stack_costs_new (selection, stacks, event, &self->total);
  g_autofree guint8 *ranks =
      event >= selection->index->events->len ? rank_frames (selection->index, stacks) : NULL;
  g_autofree guint64 *of_waiter = ranks != NULL ? charge_sites (stacks, of_stack, ranks) : NULL;
  g_autofree guint64 *of_leaf = charge_sites (stacks, of_stack, NULL);
  g_autoptr (GString) name = g_string_new (NULL);

  for (SiftTopKind kind = 0; kind < SIFT_N_TOP_KINDS; kind++)
    {
      g_autoptr (SiftInterner) names = sift_interner_new ();
      Tally tally = { selection->index, stacks, sift_array_new (SiftTopEntry), names, name };

      if (kind == SIFT_TOP_PROCESSES)
        add_processes (&tally, selection, event);
      else if (kind != SIFT_TOP_WAITERS)
        add_sites (&tally, kind, of_leaf, self->total);
      else if (of_waiter != NULL)
        add_sites (&tally, kind, of_waiter, self->total);
      g_array_sort (tally.entries, compare_entries);
      self->entries[kind] = tally.entries;
    }
  return self;
}

void
sift_top_lists_free (SiftTopLists *self)
{
  for (SiftTopKind kind = 0; kind < SIFT_N_TOP_KINDS; kind++)
    g_array_unref (self->entries[kind]);
  g_free (self);
}
