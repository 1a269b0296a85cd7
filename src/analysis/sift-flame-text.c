#include "config.h"

#include "analysis/sift-flame-text.h"

#include <glib/gi18n-lib.h>

#include "analysis/sift-shorten.h"
#include "util/sift-text.h"

const char *
sift_flame_get_unit (const SiftCallTree *tree)
{
  if (tree->options.counts_samples)
    return _ ("samples");
  return sift_index_event_is_time (tree->index, tree->options.event)
             ? NULL
             : sift_index_get_event_name (tree->index, tree->options.event);
}

const char *
sift_flame_get_count_format (const SiftCallTree *tree, guint32 count)
{
  return sift_call_tree_is_of_waits (tree) ? g_dngettext (GETTEXT_PACKAGE, "%s wait", "%s waits", count)
                                           : g_dngettext (GETTEXT_PACKAGE, "%s sample", "%s samples", count);
}

static char *
format_cost (const SiftCallTree *tree, guint64 cost)
{
  const char *unit = sift_flame_get_unit (tree);
  g_autofree char *count = sift_format_count (cost);
  g_autofree char *text = unit != NULL ? g_strjoin (" ", count, unit, NULL) : sift_format_duration (cost);

  return sift_dup_printable (text);
}

static char *
format_count (const SiftCallTree *tree, guint32 count)
{
  g_autofree char *number = sift_format_count (count);

  return g_strdup_printf (sift_flame_get_count_format (tree, count), number);
}

static char *
format_share (const SiftCallTree *tree, guint64 cost, guint32 whole)
{
  return sift_format_share ((double) cost / (double) MAX (tree->nodes[whole].cost, 1));
}

static char *
format_cost_and_share (const SiftCallTree *tree, guint64 cost)
{
  g_autofree char *amount = format_cost (tree, cost);
  g_autofree char *share = format_share (tree, cost, 0);

  return g_strjoin (" · ", amount, share, NULL);
}

char *
sift_flame_format_costs (const SiftFlameGraph *graph, guint32 node)
{
  g_autofree char *cost = NULL;
  g_autofree char *count = NULL;

  if (graph->pair != NULL)
    {
      SiftChange change = sift_tree_pair_get_change (graph->pair, node);

      return sift_change_format (&change, &graph->pair->scale);
    }
  cost = format_cost_and_share (graph->tree, graph->tree->nodes[node].cost);
  count = format_count (graph->tree, graph->tree->nodes[node].n_samples);
  return g_strjoin (" · ", cost, count, NULL);
}

static GString *
summarize_costs (const SiftCallTree *tree, const char *event)
{
  g_autofree char *cost = format_cost (tree, tree->nodes[0].cost);
  g_autofree char *count = format_count (tree, tree->nodes[0].n_samples);
  GString *text = g_string_new (NULL);

  if (sift_flame_get_unit (tree) == NULL || tree->options.counts_samples)
    g_string_append_printf (text, "%s · ", event);
  if (!tree->options.counts_samples)
    g_string_append_printf (text, "%s · ", cost);
  return g_string_append (text, count);
}

static GString *
summarize_change (const SiftScale *scale, const char *event)
{
  g_autofree char *totals = sift_scale_format_totals (scale);
  GString *text = g_string_new (NULL);

  g_string_printf (text, "%s · %s · %s", event, totals,
                   scale->is_absolute ? _ ("by costs") : _ ("by shares"));
  return text;
}

char *
sift_flame_summarize (const SiftFlameGraph *graph)
{
  const SiftCallTree *tree = graph->tree;
  g_autofree char *event = sift_dup_printable (sift_index_get_event_name (tree->index, tree->options.event));
  GString *text =
      graph->pair != NULL ? summarize_change (&graph->pair->scale, event) : summarize_costs (tree, event);

  if (tree->options.is_bottom_up)
    g_string_append_printf (text, " · %s", _ ("bottom up"));
  if (tree->options.collapses_recursion)
    g_string_append_printf (text, " · %s", _ ("recursion collapsed"));
  return g_string_free (text, FALSE);
}

static void
add_share_of_widened (GString *text,
                      const char *separator,
                      const SiftCallTree *tree,
                      guint64 cost,
                      guint32 widened)
{
  g_autofree char *share = format_share (tree, cost, widened);

  if (tree->nodes[widened].cost < tree->nodes[0].cost)
    g_string_append_printf (g_string_append (text, separator), _ ("%s of the widened box"), share);
}

char *
sift_flame_describe_matches (const SiftFlameGraph *graph, guint32 widened)
{
  g_autofree char *amount = NULL;
  GString *text;

  if (graph->search == NULL)
    return NULL;
  if (graph->finds->len == 0)
    return g_strdup (_ ("No match"));
  if (graph->pair != NULL)
    {
      SiftChange change = sift_flame_graph_compare_matches (graph);

      amount = sift_change_format (&change, &graph->pair->scale);
      return g_strdup_printf (_ ("Matched: %s"), amount);
    }
  amount = format_cost_and_share (graph->tree, sift_flame_graph_sum_matches (graph, 0));
  text = g_string_new (NULL);
  g_string_printf (text, _ ("Matched: %s"), amount);
  add_share_of_widened (text, " · ", graph->tree, sift_flame_graph_sum_matches (graph, widened), widened);
  return g_string_free (text, FALSE);
}

static char *
describe_name (const SiftFlameGraph *graph, guint32 node)
{
  const SiftCallLabel *label = sift_flame_graph_get_label (graph, node);
  g_autofree char *title = sift_flame_dup_caption (graph, node, G_MAXINT);
  SiftFunctionKey function;

  if (sift_flame_graph_get_function (graph, node, &function))
    return sift_function_key_describe (&function, label->index,
                                       label->index == graph->tree->index ? graph->stacks
                                                                          : graph->pair->stacks[SIFT_BEFORE]);
  if (label->role != SIFT_CALL_NO_STACK)
    return g_steal_pointer (&title);
  return g_strjoin ("\n", title,
                    sift_call_tree_is_of_waits (graph->tree)
                        ? _ ("No sample of sched:sched_switch tells where these waits began")
                        : _ ("These samples have no address"),
                    NULL);
}

static char *
format_own_cost (const SiftFlameGraph *graph, guint32 node)
{
  const SiftTreePair *pair = graph->pair;
  SiftChange change;

  if (pair == NULL)
    return format_cost_and_share (graph->tree, graph->tree->nodes[node].own_cost);
  change = sift_change_measure (&pair->scale, pair->sides[SIFT_BEFORE]->nodes[node].own_cost,
                                pair->sides[SIFT_AFTER]->nodes[node].own_cost);
  return sift_change_format (&change, &pair->scale);
}

char *
sift_flame_describe_costs (const SiftFlameGraph *graph, guint32 node)
{
  SiftChange change;

  if (graph->pair == NULL)
    return sift_flame_format_costs (graph, node);
  change = sift_tree_pair_get_change (graph->pair, node);
  return sift_change_describe (&change, &graph->pair->scale);
}

char *
sift_flame_describe (const SiftFlameGraph *graph, guint32 node, guint32 widened)
{
  const SiftCallTree *tree = graph->tree;
  g_autofree char *name = describe_name (graph, node);
  g_autofree char *costs = sift_flame_describe_costs (graph, node);
  g_autofree char *own = format_own_cost (graph, node);
  GString *text = g_string_new (name);

  if (tree->nodes[node].is_inlined)
    g_string_append_printf (text, "\n%s", _ ("Inlined"));
  g_string_append_printf (text, "\n%s", costs);
  /* From the bottom up, the stacks that end at a node have their root there. */
  if (!tree->options.is_bottom_up && sift_flame_graph_get_label (graph, node)->role == SIFT_CALL_FUNCTION)
    g_string_append_printf (g_string_append_c (text, '\n'), _ ("Self: %s"), own);
  if (graph->pair == NULL && widened < node && node < tree->nodes[widened].end)
    add_share_of_widened (text, "\n", tree, tree->nodes[node].cost, widened);
  return g_string_free (text, FALSE);
}

char *
sift_flame_dup_caption (const SiftFlameGraph *graph, guint32 node, guint width)
{
  const SiftCallLabel *label = sift_flame_graph_get_label (graph, node);
  g_autofree char *text = sift_call_label_dup_text (label);

  if (label->role == SIFT_CALL_FUNCTION && *label->name != '\0')
    return sift_fold_function (text, width);
  if (label->name == NULL && graph->tree->options.group_key == SIFT_KEY_CPU)
    return g_strdup_printf (_ ("CPU %s"), text);
  return g_steal_pointer (&text);
}
