#include "config.h"

#include "app/results/sift-group-button.h"

#include <glib/gi18n-lib.h>

#include "app/results/sift-result-menus.h"
#include "app/widgets/sift-compat.h"

static void
show_grouping (SiftSpotlight *spotlight, GParamSpec *pspec, GtkMenuButton *button)
{
  GMenuModel *menu = gtk_menu_button_get_menu_model (button);
  g_autofree char *grouping = NULL;

  g_object_get (spotlight, "grouping", &grouping, NULL);
  for (int i = 0; i < g_menu_model_get_n_items (menu); i++)
    {
      g_autofree char *target = NULL;
      g_autofree char *label = NULL;

      if (g_menu_model_get_item_attribute (menu, i, G_MENU_ATTRIBUTE_TARGET, "s", &target) &&
          g_menu_model_get_item_attribute (menu, i, G_MENU_ATTRIBUTE_LABEL, "s", &label) &&
          g_str_equal (target, grouping))
        {
          gtk_menu_button_set_label (button, label);
          sift_compat_name_menu_button (GTK_WIDGET (button), label);
        }
    }
}

void
sift_group_button_attach (GtkMenuButton *button, SiftSession *session)
{
  g_autoptr (GMenu) menu = sift_result_menu_new_for_grouping (sift_session_get_overview (session)->index);
  SiftSpotlight *spotlight = sift_session_get_spotlight (session);

  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
  gtk_menu_button_set_has_frame (button, FALSE);
  gtk_widget_set_tooltip_text (GTK_WIDGET (button), _ ("Group the Calls"));
  sift_compat_mend_menu (GTK_WIDGET (gtk_menu_button_get_popover (button)));
  g_signal_connect_object (spotlight, "notify::grouping", G_CALLBACK (show_grouping), button, 0);
  show_grouping (spotlight, NULL, button);
}
