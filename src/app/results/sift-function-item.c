#include "config.h"

#include "app/results/sift-function-item.h"

#include <glib/gi18n-lib.h>

#include "analysis/sift-top-functions.h"
#include "util/sift-text.h"

G_DEFINE_FINAL_TYPE (SiftFunctionItem, sift_function_item, G_TYPE_OBJECT)

static void
sift_function_item_finalize (GObject *object)
{
  SiftFunctionItem *self = SIFT_FUNCTION_ITEM (object);

  g_free (self->name);
  g_free (self->binary_path);
  G_OBJECT_CLASS (sift_function_item_parent_class)->finalize (object);
}

static void
sift_function_item_class_init (SiftFunctionItemClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sift_function_item_finalize;
}

static void
sift_function_item_init (SiftFunctionItem *self)
{
}

static char *
dup_or_unknown (const char *text)
{
  return sift_dup_printable (*text != '\0' ? text : _ ("[unknown]"));
}

static SiftFunctionItem *
new_item (const SiftIndex *index, const SiftFunctionCost *function, guint32 event, guint64 total_cost)
{
  SiftFunctionItem *self = g_object_new (SIFT_TYPE_FUNCTION_ITEM, NULL);

  self->name = dup_or_unknown (function->name);
  self->binary_path =
      dup_or_unknown (sift_index_get_text (index, sift_index_get_binary (index, function->binary)->path));
  self->binary_name = sift_path_get_name (self->binary_path);
  self->event = event;
  self->self_cost = function->self_cost;
  self->inclusive_cost = function->inclusive_cost;
  self->total_cost = total_cost;
  return self;
}

gpointer
sift_function_items_list (const SiftAnalysisInput *input)
{
  const SiftSelection *selection = input->selection;
  const SiftRows *rows = &selection->index->rows;
  g_autoptr (GArray) functions = sift_top_functions_collect (selection, input->stacks, input->event);
  GListStore *items = g_list_store_new (SIFT_TYPE_FUNCTION_ITEM);
  guint64 total_cost = 0;

  for (guint32 i = 0; i < selection->n_rows; i++)
    if (rows->event[selection->rows[i]] == input->event)
      total_cost += rows->cost[selection->rows[i]];
  for (guint i = 0; i < functions->len; i++)
    {
      g_autoptr (SiftFunctionItem) item = new_item (
          selection->index, sift_array_at (functions, SiftFunctionCost, i), input->event, total_cost);

      g_list_store_append (items, item);
    }
  return items;
}
