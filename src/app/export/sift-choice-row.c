#include "app/export/sift-choice-row.h"

#include "app/widgets/sift-widgets.h"

typedef struct
{
  SiftChoiceFunc get_choice;
  const SiftOverview *overview;
} Offer;

/* Once, because an item is bound again when it is chosen, and GTK 4.8 loses track of a child that goes from
 * under the pointer then. */
static void
set_up_item (GtkListItemFactory *factory, GtkListItem *item)
{
  GtkBox *box = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, NULL);

  gtk_widget_add_css_class (GTK_WIDGET (box), "choice");
  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, NULL));
  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "css-classes",
                                     (const char *[]){ "caption", NULL }, NULL));
  gtk_list_item_set_child (item, GTK_WIDGET (box));
}

static void
bind_item (GtkListItemFactory *factory, GtkListItem *item, const Offer *offer)
{
  SiftChoice choice = offer->get_choice (offer->overview, gtk_list_item_get_position (item));
  GtkWidget *box = gtk_list_item_get_child (item);

  gtk_label_set_label (GTK_LABEL (gtk_widget_get_first_child (box)), choice.title);
  gtk_label_set_label (GTK_LABEL (gtk_widget_get_last_child (box)), choice.hint);
  sift_widget_set_css_class (gtk_widget_get_last_child (box), "dim-label", choice.is_possible);
  gtk_widget_set_sensitive (box, choice.is_possible);
  gtk_list_item_set_activatable (item, choice.is_possible);
  gtk_list_item_set_selectable (item, choice.is_possible);
}

void
sift_combo_row_offer (AdwComboRow *row, SiftChoiceFunc get_choice, const SiftOverview *overview)
{
  g_autoptr (GtkListItemFactory) factory = gtk_signal_list_item_factory_new ();
  g_autoptr (GtkStringList) titles = gtk_string_list_new (NULL);
  Offer *offer = g_memdup2 (&(Offer){ get_choice, overview }, sizeof (Offer));

  for (guint value = 0; get_choice (overview, value).title != NULL; value++)
    gtk_string_list_append (titles, get_choice (overview, value).title);
  g_object_set_data_full (G_OBJECT (factory), "sift-offer", offer, g_free);
  g_signal_connect (factory, "setup", G_CALLBACK (set_up_item), NULL);
  g_signal_connect (factory, "bind", G_CALLBACK (bind_item), offer);
  adw_combo_row_set_list_factory (row, factory);
  adw_combo_row_set_model (row, G_LIST_MODEL (titles));
}
