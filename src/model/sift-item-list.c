#include "model/sift-item-list.h"

#include "model/sift-items.h"

struct _SiftItemList
{
  GObject parent_instance;
  GType item_type;
  SiftRecording *recording;
  guint32 *ids;
  guint n_items;
  GHashTable *living; /* id → item, held weakly: a list model must give the same object while it lives */
};

static void sift_item_list_model_init (GListModelInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (SiftItemList,
                               sift_item_list,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, sift_item_list_model_init))

static void
forget_item (gpointer list, GObject *item)
{
  g_hash_table_remove (SIFT_ITEM_LIST (list)->living,
                       GUINT_TO_POINTER (sift_item_get_id ((SiftItem *) item)));
}

static GType
get_item_type (GListModel *model)
{
  return SIFT_ITEM_LIST (model)->item_type;
}

static guint
get_n_items (GListModel *model)
{
  return SIFT_ITEM_LIST (model)->n_items;
}

static gpointer
get_item (GListModel *model, guint position)
{
  SiftItemList *self = SIFT_ITEM_LIST (model);
  SiftItem *item;
  guint32 id;

  if (position >= self->n_items)
    return NULL;
  id = self->ids != NULL ? self->ids[position] : position;
  if ((item = g_hash_table_lookup (self->living, GUINT_TO_POINTER (id))) != NULL)
    return g_object_ref (item);

  item = sift_item_new (self->item_type, self->recording, id);
  g_object_weak_ref (G_OBJECT (item), forget_item, self);
  g_hash_table_insert (self->living, GUINT_TO_POINTER (id), item);
  return item;
}

static void
sift_item_list_model_init (GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

static void
let_go (gpointer id, gpointer item, gpointer list)
{
  g_object_weak_unref (item, forget_item, list);
}

static void
sift_item_list_finalize (GObject *object)
{
  SiftItemList *self = SIFT_ITEM_LIST (object);

  g_hash_table_foreach (self->living, let_go, self);
  g_hash_table_unref (self->living);
  g_free (self->ids);
  g_clear_object (&self->recording);
  G_OBJECT_CLASS (sift_item_list_parent_class)->finalize (object);
}

static void
sift_item_list_class_init (SiftItemListClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sift_item_list_finalize;
}

static void
sift_item_list_init (SiftItemList *self)
{
  self->living = g_hash_table_new (NULL, NULL);
}

GListModel *
sift_item_list_new (GType item_type, SiftRecording *recording, const guint32 *ids, guint n_items)
{
  SiftItemList *self = g_object_new (SIFT_TYPE_ITEM_LIST, NULL);

  self->item_type = item_type;
  self->recording = g_object_ref (recording);
  self->ids = g_memdup2 (ids, n_items * sizeof *ids);
  self->n_items = n_items;
  return G_LIST_MODEL (self);
}
