#include "config.h"

#include "app/export/sift-export-toast.h"

#include <glib/gi18n-lib.h>

#include "app/widgets/sift-widgets.h"
#include "util/sift-text.h"

#define TIMEOUT_SECONDS 60

/* A toast has one button of its own, so the other is a part of its title. */
static GtkWidget *
new_hotspot_button (const char *program, const char *path)
{
  /* Translators: keep H as the mnemonic; the list of shortcuts names it. */
  GtkWidget *button = gtk_button_new_with_mnemonic (_ ("Open in _hotspot"));

  gtk_widget_set_valign (button, GTK_ALIGN_CENTER);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "^aay", (const char *[]){ program, path, NULL });
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "win.open-in-hotspot");
  g_signal_connect_after (button, "clicked", G_CALLBACK (sift_show_toast), NULL);
  return button;
}

AdwToast *
sift_export_toast_new (const SiftExportOutcome *outcome, const char *path)
{
  g_autofree char *sentence = sift_export_result_describe (&outcome->result, sift_path_get_name (path));
  GtkBox *title = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12));
  AdwToast *toast = adw_toast_new ("");

  gtk_widget_add_css_class (GTK_WIDGET (title), "export-toast");
  gtk_box_append (title, g_object_new (GTK_TYPE_LABEL, "label", sentence, "xalign", 0.0, "wrap", TRUE,
                                       "natural-wrap-mode", GTK_NATURAL_WRAP_NONE, "wrap-mode",
                                       PANGO_WRAP_WORD_CHAR, NULL));
  if (outcome->hotspot != NULL)
    gtk_box_append (title, new_hotspot_button (outcome->hotspot, path));
  adw_toast_set_custom_title (toast, GTK_WIDGET (title));
  sift_toast_offer_folder (toast, path);
  adw_toast_set_timeout (toast, TIMEOUT_SECONDS);
  return toast;
}
