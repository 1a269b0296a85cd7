#include "analysis/sift-report-tree.h"

typedef struct
{
  SiftReportRow row;
  guint32 parent; /* SIFT_NONE for an event's root */
  guint32 event;
  SiftSide side;
  guint32 last_turn;
} Node;

struct _SiftReportTree
{
  guint n_keys;
  guint n_keys_per_level;
  gboolean ranks_inclusive;
  SiftInterner *paths; /* numbers the nodes */
  GArray *nodes;
  GPtrArray *order; /* of the nodes, with siblings side by side */
};

SiftReportTree *
sift_report_tree_new (const SiftReportOptions *options)
{
  SiftReportTree *self = g_new (SiftReportTree, 1);

  *self = (SiftReportTree){
    .n_keys = options->keys->len,
    .n_keys_per_level = options->is_hierarchy ? 1 : options->keys->len,
    .ranks_inclusive = options->ranks_inclusive,
    .paths = sift_interner_new (),
    .nodes = sift_array_new (Node),
    .order = g_ptr_array_new (),
  };
  return self;
}

void
sift_report_tree_free (SiftReportTree *self)
{
  sift_interner_free (self->paths);
  g_array_unref (self->nodes);
  g_ptr_array_unref (self->order);
  g_free (self);
}

static Node *
get_node (const SiftReportTree *self, guint32 id)
{
  return sift_array_at (self->nodes, Node, id);
}

static guint32
find_node (SiftReportTree *self, const SiftReportPath *path, guint n_keys)
{
  guint32 id = sift_interner_add (self->paths, path, sift_report_path_get_size (n_keys));
  guint first_key = n_keys > 0 ? n_keys - self->n_keys_per_level : 0;
  const guint8 *kept;
  guint32 parent;

  if (G_LIKELY (id < self->nodes->len))
    return id;
  kept = sift_interner_get (self->paths, id, NULL);
  sift_array_add (self->nodes,
                  &(Node){ .row.values = (gconstpointer) (kept + offsetof (SiftReportPath, values)),
                           .row.first_key = first_key,
                           .row.end_key = n_keys,
                           .event = path->event,
                           .side = path->side });
  parent = n_keys > 0 ? find_node (self, path, first_key) : SIFT_NONE;
  get_node (self, id)->parent = parent;
  return id;
}

guint32
sift_report_tree_find (SiftReportTree *self, const SiftReportPath *path)
{
  return find_node (self, path, self->n_keys);
}

void
sift_report_tree_add_self (SiftReportTree *self, guint32 row, guint64 n_samples, guint64 period)
{
  for (; row != SIFT_NONE; row = get_node (self, row)->parent)
    {
      get_node (self, row)->row.n_samples += n_samples;
      get_node (self, row)->row.period += period;
    }
}

void
sift_report_tree_add_inclusive (SiftReportTree *self, guint32 row, guint64 period, guint32 turn)
{
  for (; row != SIFT_NONE && get_node (self, row)->last_turn != turn; row = get_node (self, row)->parent)
    {
      get_node (self, row)->row.inclusive += period;
      get_node (self, row)->last_turn = turn;
    }
}

static int
compare_nodes (gconstpointer pointer_a, gconstpointer pointer_b, gpointer data)
{
  const SiftReportTree *self = data;
  const Node *a = *(const Node *const *) pointer_a;
  const Node *b = *(const Node *const *) pointer_b;

  if (a->parent != b->parent)
    return SIFT_COMPARE (a->parent, b->parent);
  if (a->side != b->side)
    return SIFT_COMPARE (a->side, b->side);
  if (a->event != b->event)
    return SIFT_COMPARE (a->event, b->event);
  if (self->ranks_inclusive && a->row.inclusive != b->row.inclusive)
    return SIFT_COMPARE (b->row.inclusive, a->row.inclusive);
  if (a->row.period != b->row.period)
    return SIFT_COMPARE (b->row.period, a->row.period);
  for (guint i = a->row.first_key; i < a->row.end_key; i++)
    if (a->row.values[i] != b->row.values[i])
      return sift_key_value_compare (a->row.values[i], b->row.values[i]);
  return 0;
}

GArray *
sift_report_tree_finish (SiftReportTree *self)
{
  GArray *events = sift_array_new (SiftReportEvent);

  for (guint32 id = 0; id < self->nodes->len; id++)
    g_ptr_array_add (self->order, get_node (self, id));
  g_ptr_array_sort_with_data (self->order, compare_nodes, self);

  for (guint i = 0; i < self->order->len; i++)
    {
      const Node *node = self->order->pdata[i];

      if (node->parent == SIFT_NONE)
        sift_array_add (events, &(SiftReportEvent){ node->event, &node->row, node->row.period, node->side });
      else if (get_node (self, node->parent)->row.n_children++ == 0)
        get_node (self, node->parent)->row.children = (gconstpointer) &self->order->pdata[i];
    }
  return events;
}
