#include "analysis/sift-flame-path.h"

typedef struct
{
  SiftCallRole role;
  gint64 number;
  SiftFunctionKey key;
} Step;

struct _SiftFlamePath
{
  GStringChunk *texts;
  Step *steps; /* from the root's child on */
  guint32 n_steps;
  gboolean is_collapsed;
};

static Step
get_step (const SiftFlameGraph *graph, guint32 node)
{
  const SiftCallLabel *label = sift_flame_graph_get_label (graph, node);
  Step step = { label->role, label->number };

  sift_flame_graph_get_function (graph, node, &step.key);
  if (step.key.name == NULL)
    step.key.name = "";
  return step;
}

SiftFlamePath *
sift_flame_path_new (const SiftFlameGraph *graph, guint32 node)
{
  const SiftCallNode *nodes = graph->tree->nodes;
  SiftFlamePath *self = g_new (SiftFlamePath, 1);

  *self = (SiftFlamePath){ g_string_chunk_new (256), g_new (Step, nodes[node].depth), nodes[node].depth,
                           graph->tree->options.collapses_recursion };
  for (; node > 0; node = nodes[node].parent)
    {
      Step step = get_step (graph, node);

      step.key.name = g_string_chunk_insert_const (self->texts, step.key.name);
      step.key.binary = g_string_chunk_insert_const (self->texts, step.key.binary);
      self->steps[nodes[node].depth - 1] = step;
    }
  return self;
}

void
sift_flame_path_free (SiftFlamePath *self)
{
  g_string_chunk_free (self->texts);
  g_free (self->steps);
  g_free (self);
}

static gboolean
is_at (const SiftFlameGraph *graph, guint32 node, const Step *step)
{
  Step own = get_step (graph, node);

  return own.role == step->role && own.number == step->number &&
         sift_function_key_matches (&own.key, &step->key);
}

static guint32
find_child (const SiftFlameGraph *graph, guint32 node, const Step *step)
{
  const SiftCallNode *nodes = graph->tree->nodes;

  for (guint32 child = node + 1; child < nodes[node].end; child = nodes[child].end)
    if (nodes[child].cost > 0 && is_at (graph, child, step))
      return child;
  return SIFT_NONE;
}

/* Where the step @i leads from @node. */
static guint32
take_step (const SiftFlamePath *self, guint32 i, const SiftFlameGraph *graph, guint32 node)
{
  guint32 next;

  if (graph->tree->options.collapses_recursion && is_at (graph, node, &self->steps[i]))
    return node;
  while ((next = find_child (graph, node, &self->steps[i])) == SIFT_NONE && self->is_collapsed && i > 0 &&
         (node = find_child (graph, node, &self->steps[i - 1])) != SIFT_NONE)
    continue;
  return next;
}

guint32
sift_flame_path_follow (const SiftFlamePath *self, const SiftFlameGraph *graph, gboolean *is_whole)
{
  guint32 node = 0;
  guint32 i = 0;

  for (guint32 next; i < self->n_steps && (next = take_step (self, i, graph, node)) != SIFT_NONE; i++)
    node = next;
  if (is_whole != NULL)
    *is_whole = i == self->n_steps;
  return node;
}
