#include "analysis/sift-preorder.h"

/* A counting sort. The root stays first, since its label is. */
static guint32 *
sort_by_label (const SiftIdTable *drafts, const guint32 *place_of_label, guint n_labels)
{
  g_autofree guint32 *starts = g_new0 (guint32, (gsize) n_labels + 1);
  guint32 *order = g_new0 (guint32, drafts->count);

  for (guint32 draft = 0; draft < drafts->count; draft++)
    starts[place_of_label[sift_draft_get_label (drafts, draft)] + 1]++;
  for (guint label = 1; label < n_labels; label++)
    starts[label] += starts[label - 1];
  for (guint32 draft = 0; draft < drafts->count; draft++)
    order[starts[place_of_label[sift_draft_get_label (drafts, draft)]]++] = draft;
  return order;
}

guint32 *
sift_preorder_find_places (const SiftIdTable *drafts, const guint32 *place_of_label, guint n_labels)
{
  g_autofree guint32 *order = sort_by_label (drafts, place_of_label, n_labels);
  g_autofree guint32 *n_descendants = g_new0 (guint32, drafts->count);
  g_autofree guint32 *n_placed = g_new0 (guint32, drafts->count);
  guint32 *places = g_new0 (guint32, drafts->count);

  for (guint32 draft = drafts->count - 1; draft > 0; draft--)
    n_descendants[sift_draft_get_parent (drafts, draft)] += 1 + n_descendants[draft];
  for (guint32 i = 1; i < drafts->count; i++)
    {
      guint32 parent = sift_draft_get_parent (drafts, order[i]);

      places[order[i]] = 1 + n_placed[parent];
      n_placed[parent] += 1 + n_descendants[order[i]];
    }
  for (guint32 draft = 1; draft < drafts->count; draft++)
    places[draft] += places[sift_draft_get_parent (drafts, draft)];
  return places;
}
