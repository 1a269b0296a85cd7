/* One line for each distinct stack: "comm;root;…;leaf count". */

#include "analysis/sift-call-tree.h"
#include "export/sift-writer.h"

static gboolean
write_lines (SiftWriting *writing, const SiftCallTree *tree, GError **error)
{
  GString *out = sift_output_get_buffer (writing->output);
  g_autoptr (GPtrArray) names = sift_call_tree_list_texts (tree);
  g_autoptr (GString) path = g_string_new (NULL);
  g_autofree gsize *length_at_depth = g_new0 (gsize, tree->n_levels);

  /* The format has no way to escape its separator. */
  for (guint i = 0; i < names->len; i++)
    g_strdelimit (names->pdata[i], ";", ':');

  for (guint32 i = 1; i < tree->n_nodes; i++)
    {
      const SiftCallNode *node = &tree->nodes[i];

      g_string_truncate (path, length_at_depth[node->depth - 1]);
      if (node->depth > 1)
        g_string_append_c (path, ';');
      length_at_depth[node->depth] = g_string_append (path, names->pdata[node->label])->len;
      if (node->own_cost == 0)
        continue;
      g_string_append_len (out, path->str, (gssize) path->len);
      g_string_append_printf (out, " %" G_GUINT64_FORMAT "\n", node->own_cost);
      if (!sift_writing_advance (writing, 0, error))
        return FALSE;
    }
  return sift_writing_advance (writing, tree->nodes[0].n_samples, error);
}

static gboolean
write_file (SiftWriting *writing, GError **error)
{
  SiftCallTreeOptions options = sift_call_tree_options_for_export (writing->selection);
  g_autoptr (SiftCallTree) tree = NULL;

  options.counts_samples = writing->selection->n_rows > 0;
  options.ignores_binaries = TRUE;
  tree = sift_call_tree_new (writing->selection, writing->stacks, &options,
                             sift_progress_get_cancellable (writing->progress), error);
  return tree != NULL && write_lines (writing, tree, error);
}

const SiftWriter sift_folded_writer = { write_file };
