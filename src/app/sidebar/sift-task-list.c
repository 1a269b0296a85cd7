#include "config.h"

#include "app/sidebar/sift-task-list.h"

#include <glib/gi18n-lib.h>

#include "app/session/sift-work.h"
#include "model/sift-pattern.h"
#include "util/sift-text.h"

/* With no more threads than this in the file, all of them are listed from the start. */
#define FEW_THREADS 16
#define LONGEST_NAMES 80

typedef enum
{
  FOLD_AUTOMATIC,
  FOLD_EXPANDED,
  FOLD_COLLAPSED,
} Fold;

typedef struct
{
  guint32 node;
  guint32 parent; /* a line, or SIFT_NONE */
} Line;

/* What an outline is made from. */
typedef struct
{
  SiftOverview *overview;
  SiftGrouping grouping;
  SiftCost *costs;
  guint8 *matches;
} Ranking;

/* What its figures are shares of. */
typedef struct
{
  SiftCost total;
  guint32 event;
} Scale;

struct _SiftTaskList
{
  SiftChecklist parent_instance;
  SiftSession *session;
  SiftOverview *overview;
  SiftGrouping grouping;
  guint8 *folds; /* a Fold for each key */
  GArray *nodes;
  Scale scale;
  GArray *lines;

  GCancellable *ranking;
  Scale next_scale;
  gboolean is_outdated; /* a slice has come while it was ranking */
};

G_DEFINE_FINAL_TYPE (SiftTaskList, sift_task_list, SIFT_TYPE_CHECKLIST)

static const SiftNode *
get_node (SiftTaskList *self, guint position)
{
  return sift_array_at (self->nodes, SiftNode, g_array_index (self->lines, Line, position).node);
}

static SiftTask
get_task (const SiftNode *node)
{
  return node->kind == SIFT_NODE_THREAD ? sift_task_for_thread (node->id) : sift_task_for_process (node->id);
}

/* Whether other processes are listed under it. */
static gboolean
is_family (const SiftNode *node)
{
  for (guint32 i = 1; node->kind == SIFT_NODE_PROCESS && i < node->size; i++)
    if (node[i].kind == SIFT_NODE_PROCESS)
      return TRUE;
  return FALSE;
}

/* A process's only thread is not shown. */
static gboolean
can_expand (SiftTaskList *self, const SiftNode *node)
{
  return node->size > 2 || (node->size == 2 && self->overview->n_active_threads[node->id] > 1);
}

static gboolean
is_expanded (SiftTaskList *self, const SiftNode *node)
{
  if (!can_expand (self, node))
    return FALSE;
  if (self->folds[node->key] != FOLD_AUTOMATIC)
    return self->folds[node->key] == FOLD_EXPANDED;
  if (is_family (node) && (sift_session_get_matches (self->session) != NULL ||
                           node->n_whole_samples > self->overview->costs->total.n_samples / 2))
    return TRUE;
  return node->has_lone_match ||
         (node->kind != SIFT_NODE_GROUP && self->overview->costs->n_active_threads <= FEW_THREADS);
}

static void
unfold (SiftTaskList *self)
{
  g_autoptr (GArray) ancestors = sift_array_new (guint32);

  g_array_set_size (self->lines, 0);
  for (guint32 i = 0; i < self->nodes->len;)
    {
      const SiftNode *node = sift_array_at (self->nodes, SiftNode, i);
      Line line = { i, node->depth > 0 ? g_array_index (ancestors, guint32, node->depth - 1) : SIFT_NONE };

      g_array_set_size (ancestors, node->depth + 1);
      g_array_index (ancestors, guint32, node->depth) = sift_array_add (self->lines, &line);
      i += is_expanded (self, node) ? 1 : node->size;
    }
  sift_checklist_announce (self);
}

static Ranking *
prepare_ranking (SiftTaskList *self)
{
  const SiftSlice *slice = sift_session_get_slice (self->session);
  const SiftTaskCosts *costs = slice != NULL ? slice->offered_costs : self->overview->costs;
  const guint8 *matches = sift_session_get_matches (self->session);
  gsize n_threads = self->overview->index->threads->len;
  Ranking *ranking = g_new (Ranking, 1);

  *ranking = (Ranking){ sift_overview_ref (self->overview), self->grouping,
                        g_memdup2 (costs->of_thread, n_threads * sizeof (SiftCost)),
                        matches != NULL ? g_memdup2 (matches, n_threads) : NULL };
  self->next_scale = (Scale){ costs->total, slice != NULL ? slice->event : self->overview->whole->event };
  self->is_outdated = FALSE;
  return ranking;
}

static gpointer
rank (gpointer input, GError **error)
{
  const Ranking *ranking = input;

  return sift_outline_new (ranking->overview, ranking->grouping, ranking->costs, ranking->matches);
}

static void
free_ranking (gpointer input)
{
  Ranking *ranking = input;

  sift_overview_unref (ranking->overview);
  g_free (ranking->costs);
  g_free (ranking->matches);
  g_free (ranking);
}

static void
take_nodes (SiftTaskList *self, GArray *nodes)
{
  sift_work_stop (&self->ranking);
  g_clear_pointer (&self->nodes, g_array_unref);
  self->nodes = nodes;
  self->scale = self->next_scale;
  unfold (self);
}

static void on_slice_changed (SiftTaskList *self);

static void
on_ranked (GObject *source, GAsyncResult *result, gpointer user_data)
{
  GArray *nodes = sift_work_finish (result, NULL);
  SiftTaskList *self = user_data;

  if (nodes == NULL)
    return;
  take_nodes (self, nodes);
  if (self->is_outdated)
    on_slice_changed (self);
}

static void
on_slice_changed (SiftTaskList *self)
{
  static const SiftWork work = { rank, free_ranking, (GDestroyNotify) g_array_unref };

  self->is_outdated = TRUE;
  if (self->ranking == NULL)
    sift_work_async (&work, prepare_ranking (self), sift_work_renew (&self->ranking), on_ranked, self);
}

/* Not on a worker, because the next key that is pressed must find the new lines. */
static void
rebuild (SiftTaskList *self)
{
  Ranking *ranking = prepare_ranking (self);

  take_nodes (self, rank (ranking, NULL));
  free_ranking (ranking);
}

static void
on_search_changed (SiftTaskList *self)
{
  /* What was collapsed must not hide what is being looked for. */
  for (guint32 key = 0; key < sift_outline_count_keys (self->overview->index); key++)
    if (self->folds[key] == FOLD_COLLAPSED)
      self->folds[key] = FOLD_AUTOMATIC;
  rebuild (self);
}

static SiftTick
get_tick (SiftTaskList *self, const SiftNode *node)
{
  const SiftTicks *ticks = sift_session_get_ticks (self->session);
  /* The last node of a subtree is a thread. */
  SiftTick tick = sift_ticks_get (ticks, get_task (&node[node->size - 1]));

  for (guint32 i = 0; i < node->size && tick != SIFT_TICK_MIXED; i++)
    if (node[i].kind == SIFT_NODE_THREAD && sift_ticks_get (ticks, get_task (&node[i])) != tick)
      tick = SIFT_TICK_MIXED;
  return tick;
}

static void
name_group (SiftTaskList *self, const SiftNode *node, SiftLine *line)
{
  g_autofree char *count = sift_format_count (node->n_processes);

  line->name = sift_dup_printable (node->id != 0 ? sift_index_get_text (self->overview->index, node->id)
                                                 : _ ("[unknown]"));
  line->detail = g_strconcat ("×", count, NULL);
  line->title = g_strconcat (line->name, " ", line->detail, NULL);
  line->color = self->overview->colors[node[1].id];
}

/* Those worth the room in a line, the latest first. Every thread starts with its creator's name, and every
 * process with its parent's, which says something only if it was sampled then. The tooltip has them all. */
static char *
dup_earlier_names (const SiftOverview *overview, SiftTask task)
{
  const SiftIndex *index = overview->index;
  guint32 thread = sift_task_get_thread (task, index);
  const SiftThreadInfo *info = sift_index_get_thread (index, thread);
  const SiftNaming *namings = sift_index_get_names_of (index, thread);
  g_autoptr (GString) names = g_string_new (NULL);
  guint32 later_name = info->name;

  for (guint32 i = info->n_names; i-- > 0 && names->len < LONGEST_NAMES;)
    {
      const SiftTaskState *state = sift_index_get_state (index, namings[i].state);
      gboolean is_sampled = overview->state_is_sampled[namings[i].state];

      if (sift_task_is_process (task) && is_sampled && state->name == info->name)
        break;
      if (state->name == later_name || state->name == 0 ||
          (!is_sampled && state->name == state->process_name))
        continue;
      g_string_append_printf (names, names->len > 0 ? ", %s" : "%s",
                              sift_index_get_text (index, state->name));
      later_name = state->name;
    }
  return sift_dup_printable (names->str);
}

static void
name_task (SiftTaskList *self, const SiftNode *node, SiftLine *line)
{
  const SiftIndex *index = self->overview->index;
  SiftTask task = get_task (node);
  g_autofree char *id = sift_task_dup_id (task, index);
  g_autofree char *earlier = dup_earlier_names (self->overview, task);

  line->name = sift_task_dup_name (task, index);
  line->title = sift_task_dup_title (task, index);
  if (*earlier != '\0')
    /* Translators: the id of a thread or process, and its earlier names */
    line->detail = g_strdup_printf (_ ("%s · was %s"), id, earlier);
  else
    line->detail = g_steal_pointer (&id);
  line->color = self->overview->colors[sift_task_get_process (task, index)];
}

static void
sift_task_list_describe (SiftChecklist *list, guint position, SiftLine *line)
{
  SiftTaskList *self = SIFT_TASK_LIST (list);
  const SiftNode *node = get_node (self, position);
  guint64 total = self->scale.total.cost;

  if (node->kind == SIFT_NODE_GROUP)
    name_group (self, node, line);
  else
    name_task (self, node, line);
  line->share = total > 0 ? (double) node->cost.cost / (double) total : 0;
  line->figure = sift_format_share (line->share);
  line->depth = node->depth;
  line->parent = g_array_index (self->lines, Line, position).parent;
  line->tick = get_tick (self, node);
  line->choices = SIFT_USUAL_CHOICES | (node->kind != SIFT_NODE_THREAD ? 1U << SIFT_CHOICE_WITH_CHILDREN : 0);
  if (node->kind == SIFT_NODE_PROCESS && self->overview->n_active_threads[node->id] == 0)
    line->choices &= ~(1U << SIFT_CHOICE_ONLY);
  line->can_expand = can_expand (self, node);
  line->is_expanded = is_expanded (self, node);
}

static char *
sift_task_list_dup_tooltip (SiftChecklist *list, guint position)
{
  static const char *const wait_formats[SIFT_N_WAIT_KINDS] = {
    [SIFT_WAIT_BLOCKED] = N_ ("%s blocked"),
    [SIFT_WAIT_PREEMPTED] = N_ ("%s preempted"),
    [SIFT_WAIT_UNTOLD] = N_ ("%s off the CPU"),
  };
  SiftTaskList *self = SIFT_TASK_LIST (list);
  const SiftIndex *index = self->overview->index;
  const SiftNode *node = get_node (self, position);
  g_auto (SiftLine) line = sift_checklist_describe (list, position);
  g_autofree char *earlier =
      node->kind != SIFT_NODE_GROUP ? sift_task_dup_earlier_names (get_task (node), index) : g_strdup ("");
  g_autofree char *n_samples = sift_format_samples (node->cost.n_samples);
  g_autofree char *amount = sift_index_format_cost (index, self->scale.event, node->cost.cost);
  GString *text = g_string_new (NULL);

  g_string_append_printf (text,
                          node->kind == SIFT_NODE_THREAD  ? _ ("Thread %s")
                          : node->kind == SIFT_NODE_GROUP ? _ ("Processes %s")
                          : is_family (node)              ? _ ("Process %s, with its descendants")
                                                          : _ ("Process %s"),
                          line.title);
  g_string_append_c (text, '\n');
  if (*earlier != '\0')
    {
      g_string_append_printf (text, _ ("Earlier names: %s"), earlier);
      g_string_append_c (text, '\n');
    }
  if (self->scale.event >= index->events->len)
    g_string_append_printf (text, _ (wait_formats[self->scale.event - index->events->len]), amount);
  else
    /* Translators: a cost such as "4.23 s", and a count such as "12 samples" */
    g_string_append_printf (text, C_ ("cost in samples", "%s in %s"), amount, n_samples);
  return g_string_free (text, FALSE);
}

static SiftFilter *
change_nodes (SiftTaskList *self,
              const SiftNode *nodes,
              guint32 n_nodes,
              SiftTickChange change,
              GPtrArray *hints)
{
  const SiftIndex *index = self->overview->index;
  g_autofree guint8 *threads = g_new0 (guint8, (gsize) index->threads->len + 1);

  for (guint32 i = 0; i < n_nodes; i++)
    if (nodes[i].kind == SIFT_NODE_THREAD ||
        (nodes[i].kind == SIFT_NODE_PROCESS && self->overview->n_active_threads[nodes[i].id] == 0))
      threads[sift_task_get_thread (get_task (&nodes[i]), index)] = TRUE;
  return sift_ticks_change (sift_session_get_ticks (self->session), threads, change, hints);
}

/* Adds the plainest term for a process or a group. */
static void
add_node (SiftTaskList *self, SiftFilter *filter, const SiftNode *node)
{
  const SiftIndex *index = self->overview->index;
  g_autofree char *name = NULL;

  if (node->kind == SIFT_NODE_GROUP)
    name = sift_pattern_escape (sift_index_get_text (index, node->id));
  if (name != NULL && sift_filter_add (filter, SIFT_KEY_PROCESS, SIFT_KEEP, name, NULL))
    return;
  for (guint32 i = 0; i < (name != NULL ? node->size : 1); i++)
    if (node[i].kind == SIFT_NODE_PROCESS)
      sift_filter_add_task (filter, SIFT_KEY_PID, SIFT_KEEP, index, node[i].id);
}

static SiftFilter *
with_children (SiftTaskList *self, SiftFilter *filter, const SiftNode *node)
{
  add_node (self, filter, node);
  sift_filter_add (filter, SIFT_KEY_WITH_CHILDREN, SIFT_KEEP, "", NULL);
  return filter;
}

static SiftFilter *
sift_task_list_choose (SiftChecklist *list, guint position, SiftChoice choice)
{
  SiftTaskList *self = SIFT_TASK_LIST (list);
  const SiftNode *node = get_node (self, position);
  g_autoptr (GPtrArray) hints = g_ptr_array_new_with_free_func (g_object_unref);
  SiftTickChange change = get_tick (self, node) == SIFT_TICK_ON ? SIFT_CHANGE_UNTICK : SIFT_CHANGE_TICK;

  if (choice == SIFT_CHOICE_WITH_CHILDREN)
    return with_children (self, sift_filter_copy_without_tasks (sift_session_get_filter (self->session)),
                          node);
  if (choice == SIFT_CHOICE_ONLY && node->kind != SIFT_NODE_GROUP)
    return sift_ticks_keep_only (sift_session_get_ticks (self->session), get_task (node));

  if (choice != SIFT_CHOICE_TOGGLE)
    change = choice == SIFT_CHOICE_ONLY ? SIFT_CHANGE_ONLY : SIFT_CHANGE_EXCLUDE;
  if (is_family (node))
    g_ptr_array_add (hints, with_children (self, sift_filter_new (), node));
  else if (node->kind == SIFT_NODE_GROUP)
    {
      g_ptr_array_add (hints, sift_filter_new ());
      add_node (self, hints->pdata[0], node);
    }
  return change_nodes (self, node, node->size, change, hints);
}

static void
sift_task_list_set_expanded (SiftChecklist *list, guint position, gboolean expands)
{
  SiftTaskList *self = SIFT_TASK_LIST (list);

  self->folds[get_node (self, position)->key] = expands ? FOLD_EXPANDED : FOLD_COLLAPSED;
  unfold (self);
}

static guint
sift_task_list_get_length (SiftChecklist *list)
{
  return SIFT_TASK_LIST (list)->lines->len;
}

static void
sift_task_list_finalize (GObject *object)
{
  SiftTaskList *self = SIFT_TASK_LIST (object);

  sift_work_stop (&self->ranking);
  g_array_unref (self->lines);
  g_array_unref (self->nodes);
  g_free (self->folds);
  G_OBJECT_CLASS (sift_task_list_parent_class)->finalize (object);
}

static void
sift_task_list_class_init (SiftTaskListClass *klass)
{
  SiftChecklistClass *list_class = SIFT_CHECKLIST_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = sift_task_list_finalize;
  list_class->get_length = sift_task_list_get_length;
  list_class->describe = sift_task_list_describe;
  list_class->dup_tooltip = sift_task_list_dup_tooltip;
  list_class->choose = sift_task_list_choose;
  list_class->set_expanded = sift_task_list_set_expanded;
}

static void
sift_task_list_init (SiftTaskList *self)
{
  self->lines = sift_array_new (Line);
}

SiftTaskList *
sift_task_list_new (SiftSession *session)
{
  SiftTaskList *self = sift_checklist_new (SIFT_TYPE_TASK_LIST, session);

  self->session = session;
  self->overview = sift_session_get_overview (session);
  self->folds = g_new0 (guint8, (gsize) sift_outline_count_keys (self->overview->index) + 1);
  rebuild (self);
  /* Show which threads a filter from the command line has chosen. */
  for (guint i = 0; i < self->nodes->len; i++)
    {
      const SiftNode *node = sift_array_at (self->nodes, SiftNode, i);

      if (node->kind == SIFT_NODE_PROCESS && get_tick (self, node) == SIFT_TICK_MIXED)
        self->folds[node->key] = FOLD_EXPANDED;
    }
  unfold (self);

  g_signal_connect_object (session, "slice-changed", G_CALLBACK (on_slice_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "search-changed", G_CALLBACK (on_search_changed), self,
                           G_CONNECT_SWAPPED);
  return self;
}

void
sift_task_list_set_grouping (SiftTaskList *self, SiftGrouping grouping)
{
  if (grouping == self->grouping)
    return;
  self->grouping = grouping;
  rebuild (self);
}

guint32
sift_task_list_count_processes (SiftTaskList *self)
{
  guint32 count = 0;

  for (guint32 i = 0; i < self->nodes->len; i += g_array_index (self->nodes, SiftNode, i).size)
    count += g_array_index (self->nodes, SiftNode, i).n_processes;
  return count;
}

static void
change_all (SiftTaskList *self, SiftTickChange change, const char *search)
{
  g_autoptr (GPtrArray) hints = sift_search_list_filters (search);

  if (self->nodes->len > 0)
    sift_checklist_apply (
        self, change_nodes (self, (SiftNode *) self->nodes->data, self->nodes->len, change, hints));
}

void
sift_task_list_tick_all (SiftTaskList *self, const char *search)
{
  if (sift_session_get_matches (self->session) != NULL)
    change_all (self, SIFT_CHANGE_TICK, search);
  else
    change_all (self, SIFT_CHANGE_ONLY, "*");
}

void
sift_task_list_tick_none (SiftTaskList *self)
{
  change_all (self, SIFT_CHANGE_UNTICK, "");
}

void
sift_task_list_keep_matches (SiftTaskList *self, const char *search)
{
  if (sift_session_get_matches (self->session) != NULL)
    change_all (self, SIFT_CHANGE_ONLY, search);
}
