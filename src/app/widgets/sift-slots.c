#include "app/widgets/sift-slots.h"

struct _SiftSlots
{
  GObject parent_instance;
  guint length;
};

static guint changed_signal;

static GType
get_item_type (GListModel *model)
{
  return G_TYPE_OBJECT;
}

static guint
get_n_items (GListModel *model)
{
  return SIFT_SLOTS (model)->length;
}

static gpointer
get_item (GListModel *model, guint position)
{
  return position < get_n_items (model) ? g_object_new (G_TYPE_OBJECT, NULL) : NULL;
}

static void
list_model_init (GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (SiftSlots,
                               sift_slots,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init))

static void
sift_slots_class_init (SiftSlotsClass *klass)
{
  changed_signal =
      g_signal_new ("changed", SIFT_TYPE_SLOTS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
sift_slots_init (SiftSlots *self)
{
}

void
sift_slots_refill (SiftSlots *self, guint length)
{
  guint old_length = self->length;
  guint n_kept = MIN (old_length, length);

  self->length = length;
  if (length != old_length)
    g_list_model_items_changed (G_LIST_MODEL (self), n_kept, old_length - n_kept, length - n_kept);
  g_signal_emit (self, changed_signal, 0);
}
