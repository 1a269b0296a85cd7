/* Keys are the threads, then the processes, then one for each process that is the first of a group, and last
 * the root. A tree of parents can be thousands deep, so nothing here recurses. */

#include "app/sidebar/sift-outline.h"

#include <stdlib.h>

#include "util/sift-groups.h"

typedef struct
{
  const SiftIndex *index;
  guint32 root;
  SiftNode *nodes;  /* by key. One that is not listed has the size 0 */
  guint32 *parents; /* by key */
} Draft;

guint32
sift_outline_count_keys (const SiftIndex *index)
{
  return index->threads->len + 2 * index->processes->len;
}

static guint32
get_process_key (const SiftIndex *index, guint32 process)
{
  return index->threads->len + process;
}

static void
add_tasks (Draft *self, const SiftOverview *overview, const SiftCost *costs, const guint8 *matches)
{
  for (guint32 process = 0; process < self->index->processes->len; process++)
    {
      guint32 key = get_process_key (self->index, process);

      self->nodes[key] = (SiftNode){ SIFT_NODE_PROCESS, process, key };
      self->parents[key] = self->root;
    }
  for (guint32 thread = 0; thread < self->index->threads->len; thread++)
    {
      guint32 n_samples = overview->costs->of_thread[thread].n_samples;
      guint32 parent = get_process_key (self->index, sift_index_get_thread (self->index, thread)->process);

      if (!sift_cost_is_some (overview->costs->of_thread[thread]) ||
          (matches != NULL && matches[thread] == SIFT_MATCH_NONE))
        continue;
      self->nodes[thread] = (SiftNode){
        SIFT_NODE_THREAD,
        thread,
        thread,
        .size = 1,
        .n_whole_samples = n_samples,
        .cost = costs[thread],
        .has_lone_match = matches != NULL && matches[thread] == SIFT_MATCH_THREAD,
      };
      self->parents[thread] = parent;
      self->nodes[parent].n_processes = 1;
    }
}

/* By the name at the last sample, since that is what --process sees: a child that was only ever sampled
 * before its exec goes with the shell that it then was. */
static void
link_by_name (Draft *self, const guint8 *state_is_sampled)
{
  const SiftIndex *index = self->index;
  g_autofree guint32 *names = g_new0 (guint32, (gsize) index->processes->len + 1);
  g_autofree guint32 *group_of_name = g_new0 (guint32, sift_interner_get_count (index->strings));
  g_autofree guint32 *n_listed = g_new0 (guint32, sift_interner_get_count (index->strings));

  for (guint32 id = 0; id < index->states->len; id++)
    if (state_is_sampled[id])
      names[sift_index_get_thread (index, sift_index_get_state (index, id)->thread)->process] =
          sift_index_get_state (index, id)->process_name;
  for (guint32 process = index->processes->len; process-- > 0;)
    {
      group_of_name[names[process]] = get_process_key (index, process) + index->processes->len;
      n_listed[names[process]] += self->nodes[get_process_key (index, process)].n_processes;
    }
  for (guint32 process = 0; process < index->processes->len; process++)
    if (n_listed[names[process]] > 1)
      {
        guint32 group = group_of_name[names[process]];

        self->nodes[group] = (SiftNode){ SIFT_NODE_GROUP, names[process], group };
        self->parents[group] = self->root;
        self->parents[get_process_key (index, process)] = group;
      }
}

static void
link_by_parent (Draft *self)
{
  const SiftIndex *index = self->index;
  g_autofree guint32 *walk_of = g_new0 (guint32, (gsize) index->processes->len + 1);

  for (guint32 first = 0; first < index->processes->len; first++)
    for (guint32 at = first; at != SIFT_NONE && walk_of[at] == 0;
         at = sift_index_get_process (index, at)->parent)
      {
        guint32 parent = sift_index_get_process (index, at)->parent;

        walk_of[at] = first + 1;
        /* A damaged file can have parents in a circle. */
        if (parent != SIFT_NONE && walk_of[parent] != first + 1)
          self->parents[get_process_key (index, at)] = get_process_key (index, parent);
      }
}

/* The keys from the root down, level by level. */
static GArray *
list_levels (const Draft *self)
{
  GArray *keys = sift_array_new (guint32);
  SiftGroups children;

  sift_groups_init (&children, self->root + 1, self->parents, NULL, self->root);
  sift_array_add (keys, &self->root);
  for (guint i = 0; i < keys->len; i++)
    {
      guint32 key = g_array_index (keys, guint32, i);

      g_array_append_vals (keys, children.items + children.first[key],
                           children.first[key + 1] - children.first[key]);
    }
  sift_groups_clear (&children);
  return keys;
}

static void
sum_up (Draft *self, const GArray *levels)
{
  for (guint i = levels->len; i-- > 1;)
    {
      guint32 key = g_array_index (levels, guint32, i);
      const SiftNode *node = &self->nodes[key];
      SiftNode *parent = &self->nodes[self->parents[key]];

      if (node->size == 0)
        continue;
      parent->size = MAX (parent->size, 1) + node->size;
      parent->n_processes += node->n_processes;
      parent->n_whole_samples += node->n_whole_samples;
      parent->cost.cost += node->cost.cost;
      parent->cost.n_samples += node->cost.n_samples;
      parent->cost.off_cpu_ns += node->cost.off_cpu_ns;
      parent->has_lone_match |= node->has_lone_match;
    }
}

static int
compare_keys (const void *key_a, const void *key_b, void *nodes)
{
  const SiftNode *a = (const SiftNode *) nodes + *(const guint32 *) key_a;
  const SiftNode *b = (const SiftNode *) nodes + *(const guint32 *) key_b;

  if (a->cost.cost != b->cost.cost)
    return SIFT_COMPARE (b->cost.cost, a->cost.cost);
  if (a->cost.n_samples != b->cost.n_samples)
    return SIFT_COMPARE (b->cost.n_samples, a->cost.n_samples);
  if (a->cost.off_cpu_ns != b->cost.off_cpu_ns)
    return SIFT_COMPARE (b->cost.off_cpu_ns, a->cost.off_cpu_ns);
  if (a->n_whole_samples != b->n_whole_samples)
    return SIFT_COMPARE (b->n_whole_samples, a->n_whole_samples);
  return SIFT_COMPARE (a->key, b->key);
}

/* Siblings are neighbours in @levels. Each is given room for its subtree after the one before it. */
static GArray *
lay_out (Draft *self, GArray *levels)
{
  g_autofree guint32 *next_place = g_new0 (guint32, (gsize) self->root + 1);
  guint32 *keys = (guint32 *) levels->data;
  GArray *nodes = sift_array_new (SiftNode);

  for (guint first = 1, end = 1; first < levels->len; first = end)
    {
      while (end < levels->len && self->parents[keys[end]] == self->parents[keys[first]])
        end++;
      qsort_r (keys + first, end - first, sizeof *keys, compare_keys, self->nodes);
    }
  g_array_set_size (nodes, MAX (self->nodes[self->root].size, 1) - 1);
  for (guint i = 1; i < levels->len; i++)
    {
      SiftNode *node = &self->nodes[keys[i]];
      guint32 parent = self->parents[keys[i]];

      if (node->size == 0)
        continue;
      node->depth = parent != self->root ? self->nodes[parent].depth + 1 : 0;
      g_array_index (nodes, SiftNode, next_place[parent]) = *node;
      next_place[keys[i]] = next_place[parent] + 1;
      next_place[parent] += node->size;
    }
  return nodes;
}

GArray *
sift_outline_new (const SiftOverview *overview,
                  SiftGrouping grouping,
                  const SiftCost *costs,
                  const guint8 *matches)
{
  guint32 root = sift_outline_count_keys (overview->index);
  g_autofree SiftNode *nodes = g_new0 (SiftNode, (gsize) root + 1);
  g_autofree guint32 *parents = g_new (guint32, (gsize) root + 1);
  Draft draft = { overview->index, root, nodes, parents };
  g_autoptr (GArray) levels = NULL;

  for (guint32 key = 0; key <= root; key++)
    parents[key] = SIFT_NONE;
  add_tasks (&draft, overview, costs, matches);
  if (grouping == SIFT_GROUPING_NAME)
    link_by_name (&draft, overview->state_is_sampled);
  else if (grouping == SIFT_GROUPING_PARENT)
    link_by_parent (&draft);
  levels = list_levels (&draft);
  sum_up (&draft, levels);
  return lay_out (&draft, levels);
}
