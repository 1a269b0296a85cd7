#include "config.h"

#include "app/widgets/sift-event-button.h"

#include <glib/gi18n-lib.h>

#include "app/widgets/sift-compat.h"

#define FORMAT_KEY "sift-name-format"
#define MAX_LABEL_CHARS 20

static void
show_event (SiftSession *session, GtkMenuButton *button)
{
  GtkLabel *label = GTK_LABEL (gtk_widget_get_first_child (gtk_menu_button_get_child (button)));
  g_autofree char *title = sift_index_dup_event_title (sift_session_get_overview (session)->index,
                                                       sift_session_get_event (session));
  g_autofree char *name = NULL;

  if (g_str_equal (title, gtk_label_get_label (label)) && *title != '\0')
    return;
  name = g_strdup_printf (g_object_get_data (G_OBJECT (button), FORMAT_KEY), title);
  gtk_label_set_label (label, title);
  gtk_widget_set_tooltip_text (GTK_WIDGET (button), name);
  sift_compat_name_menu_button (GTK_WIDGET (button), name);
}

static void
add_section (GMenu *menu, const char *heading, const SiftOverview *overview, guint32 first, guint32 end)
{
  g_autoptr (GMenu) section = g_menu_new ();

  for (guint32 event = first; event < end; event++)
    if (sift_overview_has_event (overview, event))
      {
        g_autofree char *title = sift_index_dup_event_title (overview->index, event);
        g_autoptr (GString) label = g_string_new (title);
        g_autoptr (GMenuItem) item = NULL;

        g_string_replace (label, "_", "__", 0);
        item = g_menu_item_new (label->str, NULL);
        g_menu_item_set_action_and_target (item, "session.event", "u", event);
        g_menu_append_item (section, item);
      }
  if (g_menu_model_get_n_items (G_MENU_MODEL (section)) > 0)
    g_menu_append_section (menu, heading, G_MENU_MODEL (section));
}

static GtkWidget *
new_child (gboolean expands)
{
  GtkBox *box = g_object_new (GTK_TYPE_BOX, "spacing", 4, NULL);

  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "hexpand", expands, "xalign", 0.0, "ellipsize",
                                     PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", expands ? 1 : MAX_LABEL_CHARS,
                                     NULL));
  gtk_box_append (box, g_object_new (GTK_TYPE_IMAGE, "icon-name", "pan-down-symbolic", "accessible-role",
                                     GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
  return GTK_WIDGET (box);
}

void
sift_event_button_attach (GtkMenuButton *button,
                          SiftSession *session,
                          GMenuModel *more,
                          const char *name_format)
{
  const SiftOverview *overview = sift_session_get_overview (session);
  guint32 n_events = overview->index->events->len;
  g_autoptr (GMenu) menu = g_menu_new ();

  add_section (menu, _ ("Event Source"), overview, 0, n_events);
  add_section (menu, _ ("Time off the CPU"), overview, n_events, n_events + SIFT_N_WAIT_KINDS);
  for (int i = 0; more != NULL && i < g_menu_model_get_n_items (more); i++)
    {
      g_autoptr (GMenuItem) section = g_menu_item_new_from_model (more, i);

      g_menu_append_item (menu, section);
    }
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
  gtk_menu_button_set_has_frame (button, FALSE);
  gtk_menu_button_set_child (button, new_child (gtk_widget_get_hexpand (GTK_WIDGET (button))));
  sift_compat_fill_menu_button (GTK_WIDGET (button));
  sift_compat_mend_menu (GTK_WIDGET (gtk_menu_button_get_popover (button)));

  g_object_set_data_full (G_OBJECT (button), FORMAT_KEY,
                          g_strdup (name_format != NULL ? name_format : _ ("Event: %s")), g_free);
  g_signal_connect_object (session, "filter-changed", G_CALLBACK (show_event), button, 0);
  show_event (session, button);
}
