#include "app/export/sift-choice-row.h"

typedef struct
{
  SiftChoiceFunc get_choice;
  const SiftOverview *overview;
} Offer;

static void
bind_item (GtkListItemFactory *factory, GtkListItem *item, const Offer *offer)
{
  SiftChoice choice = offer->get_choice (offer->overview, gtk_list_item_get_position (item));
  GtkWidget *box = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "sensitive",
                                 choice.is_possible, NULL);
  GtkWidget *hint = g_object_new (GTK_TYPE_LABEL, "label", choice.hint, "xalign", 0.0, NULL);

  gtk_widget_add_css_class (box, "choice");
  gtk_widget_add_css_class (hint, "caption");
  if (choice.is_possible)
    gtk_widget_add_css_class (hint, "dim-label");
  gtk_box_append (GTK_BOX (box), g_object_new (GTK_TYPE_LABEL, "label", choice.title, "xalign", 0.0, NULL));
  gtk_box_append (GTK_BOX (box), hint);
  gtk_list_item_set_child (item, box);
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
  g_signal_connect (factory, "bind", G_CALLBACK (bind_item), offer);
  adw_combo_row_set_list_factory (row, factory);
  adw_combo_row_set_model (row, G_LIST_MODEL (titles));
}
