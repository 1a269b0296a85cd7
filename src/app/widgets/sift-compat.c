#include "config.h"

#include "app/widgets/sift-compat.h"

#include <glib/gi18n-lib.h>

#define CHOOSER_KEY "sift-chooser"
#define LEAST_HEADING_WIDTH 80

GdkRGBA
sift_compat_get_text_color (GtkWidget *widget)
{
  GdkRGBA color;

  gtk_style_context_get_color (gtk_widget_get_style_context (widget), &color);
  return color;
}

GdkRGBA
sift_compat_get_named_color (GtkWidget *widget, const char *name)
{
  GdkRGBA color;

  if (!gtk_style_context_lookup_color (gtk_widget_get_style_context (widget), name, &color))
    return sift_compat_get_text_color (widget);
  return color;
}

static void
on_chooser_response (GtkNativeDialog *chooser, int response, gpointer on_chosen)
{
  GtkWindow *parent = gtk_native_dialog_get_transient_for (chooser);
  g_autoptr (GListModel) files = NULL;

  if (parent == NULL)
    return;
  if (response == GTK_RESPONSE_ACCEPT)
    files = gtk_file_chooser_get_files (GTK_FILE_CHOOSER (chooser));
  /* GTK 4.8 can hand a hidden window to a screen reader, and then fails an assertion. */
  g_object_set_data (G_OBJECT (parent), CHOOSER_KEY, NULL);
  if (files != NULL && g_list_model_get_n_items (files) > 0)
    ((SiftFilesFunc) on_chosen) (parent, files);
}

static void
destroy_chooser (gpointer chooser)
{
  gtk_native_dialog_destroy (chooser);
  g_object_unref (chooser);
}

/* GTK keeps no reference to a native dialog, so its parent does, until it is answered. */
static void
show_chooser (GtkFileChooserNative *chooser, GtkWindow *parent, SiftFilesFunc on_chosen)
{
  g_object_set_data_full (G_OBJECT (parent), CHOOSER_KEY, chooser, destroy_chooser);
  g_signal_connect (chooser, "response", G_CALLBACK (on_chooser_response), on_chosen);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (chooser), TRUE);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

static void
add_filter (GtkFileChooserNative *chooser, const char *name, const char *const *patterns)
{
  g_autoptr (GtkFileFilter) filter = gtk_file_filter_new ();

  gtk_file_filter_set_name (filter, name);
  for (; *patterns != NULL; patterns++)
    gtk_file_filter_add_pattern (filter, *patterns);
  gtk_file_chooser_add_filter (GTK_FILE_CHOOSER (chooser), filter);
}

void
sift_compat_choose_recordings (GtkWindow *parent, SiftFilesFunc on_chosen)
{
  GtkFileChooserNative *chooser =
      gtk_file_chooser_native_new (_ ("Open Recording"), parent, GTK_FILE_CHOOSER_ACTION_OPEN, NULL, NULL);

  gtk_file_chooser_set_select_multiple (GTK_FILE_CHOOSER (chooser), TRUE);
  add_filter (chooser, _ ("Recordings"),
              (const char *[]){ "*.data", "*.data.*", "*.perfparser", "*.perfparser.*", "*.tar", "*.tar.*",
                                "*.tgz", "*.zip", "*.7z", NULL });
  add_filter (chooser, _ ("All Files"), (const char *[]){ "*", NULL });
  show_chooser (chooser, parent, on_chosen);
}

void
sift_compat_choose_target (GtkWindow *parent, const char *folder, const char *name, SiftFilesFunc on_chosen)
{
  GtkFileChooserNative *chooser = gtk_file_chooser_native_new (
      _ ("Export To"), parent, GTK_FILE_CHOOSER_ACTION_SAVE, _ ("_Export"), NULL);
  g_autoptr (GFile) start = folder != NULL ? g_file_new_for_path (folder) : NULL;

  if (start != NULL)
    gtk_file_chooser_set_current_folder (GTK_FILE_CHOOSER (chooser), start, NULL);
  gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (chooser), name);
  show_chooser (chooser, parent, on_chosen);
}

void
sift_compat_choose_file (GtkWindow *parent, const char *title, SiftFilesFunc on_chosen)
{
  show_chooser (
      gtk_file_chooser_native_new (title, parent, GTK_FILE_CHOOSER_ACTION_OPEN, _ ("_Select"), NULL), parent,
      on_chosen);
}

void
sift_compat_choose_folder (GtkWindow *parent, const char *title, SiftFilesFunc on_chosen)
{
  show_chooser (
      gtk_file_chooser_native_new (title, parent, GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, _ ("_Select"), NULL),
      parent, on_chosen);
}

void
sift_compat_open_folder (GFile *folder)
{
  g_autofree char *uri = g_file_get_uri (folder);

  gtk_show_uri (gtk_application_get_active_window (GTK_APPLICATION (g_application_get_default ())), uri,
                GDK_CURRENT_TIME);
}

/* libadwaita 1.7 has the heading in two sizes and measures both for the least width of the smaller, which GTK
 * warns of. This gives them the same. */
static void
level_headings (GtkWidget *widget, const char *heading)
{
  if (GTK_IS_LABEL (widget) && g_str_equal (gtk_label_get_label (GTK_LABEL (widget)), heading))
    g_object_set (widget, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "width-request",
                  LEAST_HEADING_WIDTH, NULL);
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    level_headings (child, heading);
}

static AdwMessageDialog *
new_message (GtkWindow *parent, const char *heading, const char *body, const char *close_label)
{
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (adw_message_dialog_new (parent, heading, body));

  level_headings (GTK_WIDGET (dialog), heading);
  adw_message_dialog_add_response (dialog, "close", close_label);
  adw_message_dialog_set_default_response (dialog, "close");
  return dialog;
}

void
sift_compat_alert (GtkWindow *parent, const char *heading, const char *body)
{
  gtk_window_present (GTK_WINDOW (new_message (parent, heading, body, _ ("_OK"))));
}

typedef struct
{
  GtkWindow *parent;
  SiftAgreeFunc on_agreed;
} Agreement;

static void
carry_out (gpointer user_data)
{
  g_autofree Agreement *agreement = user_data;

  if (gtk_widget_get_realized (GTK_WIDGET (agreement->parent)))
    agreement->on_agreed (agreement->parent);
  g_object_unref (agreement->parent);
}

/* Not at once: libadwaita 1.2 still uses the parent after this, and agreeing may close that. */
static void
on_agree_response (GtkWindow *dialog, const char *response, gpointer on_agreed)
{
  Agreement agreement = { g_object_ref (g_object_get_data (G_OBJECT (dialog), "sift-parent")), on_agreed };

  g_idle_add_once (carry_out, g_memdup2 (&agreement, sizeof agreement));
}

void
sift_compat_ask (GtkWindow *parent,
                 const char *heading,
                 const char *body,
                 const char *safe_label,
                 const char *destructive_label,
                 SiftAgreeFunc on_agreed)
{
  AdwMessageDialog *dialog = new_message (parent, heading, body, safe_label);

  adw_message_dialog_add_response (dialog, "agree", destructive_label);
  adw_message_dialog_set_response_appearance (dialog, "agree", ADW_RESPONSE_DESTRUCTIVE);
  /* The dialog goes when its parent does, but forgets that parent before it responds. */
  g_object_set_data (G_OBJECT (dialog), "sift-parent", parent);
  g_signal_connect (dialog, "response::agree", G_CALLBACK (on_agree_response), on_agreed);
  gtk_window_present (GTK_WINDOW (dialog));
}

void
sift_compat_show_about (GtkWindow *parent)
{
  AdwAboutWindow *about = ADW_ABOUT_WINDOW (adw_about_window_new ());

  adw_about_window_set_application_name (about, g_get_application_name ());
  adw_about_window_set_application_icon (about, SIFT_APP_ID);
  adw_about_window_set_version (about, SIFT_VERSION);
  adw_about_window_set_developer_name (about, _ ("The Perfsift Developers"));
  adw_about_window_set_comments (about, _ ("Cut a perf recording down to the part that matters"));
  adw_about_window_set_license_type (about, GTK_LICENSE_GPL_3_0);
  adw_about_window_set_translator_credits (about, _ ("translator-credits"));
  gtk_window_set_transient_for (GTK_WINDOW (about), parent);
  gtk_window_set_destroy_with_parent (GTK_WINDOW (about), TRUE);
  gtk_window_present (GTK_WINDOW (about));
}

void
sift_compat_show_page (GtkWindow *parent, const char *title, GtkWidget *page, int width)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkWindow *window =
      g_object_new (ADW_TYPE_WINDOW, "title", title, "content", box, "transient-for", parent, "modal", TRUE,
                    "destroy-with-parent", TRUE, "default-width", width, "default-height", 600, NULL);
  GtkEventController *keys = gtk_shortcut_controller_new ();

  gtk_widget_set_vexpand (page, TRUE);
  gtk_box_append (GTK_BOX (box), adw_header_bar_new ());
  gtk_box_append (GTK_BOX (box), page);
  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (keys),
      gtk_shortcut_new (gtk_shortcut_trigger_parse_string ("Escape|<Control>w"),
                        gtk_named_action_new ("window.close")));
  gtk_widget_add_controller (GTK_WIDGET (window), keys);
  gtk_window_present (window);
}

GtkWidget *
sift_compat_keys_new (const char *accelerators)
{
  return g_object_new (GTK_TYPE_SHORTCUT_LABEL, "accelerator", accelerators, "valign", GTK_ALIGN_CENTER,
                       NULL);
}

void
sift_compat_name_split_button (AdwSplitButton *button)
{
  sift_compat_name_menu_button (gtk_widget_get_last_child (GTK_WIDGET (button)),
                                adw_split_button_get_dropdown_tooltip (button));
  sift_compat_mend_menu (GTK_WIDGET (adw_split_button_get_popover (button)));
}

void
sift_compat_fill_menu_button (GtkWidget *button)
{
  gtk_widget_set_halign (gtk_widget_get_parent (gtk_menu_button_get_child (GTK_MENU_BUTTON (button))),
                         GTK_ALIGN_FILL);
}

static void
name_items (GtkWidget *widget)
{
  g_autofree char *name = NULL;

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    name_items (child);
  if (strcmp (G_OBJECT_TYPE_NAME (widget), "GtkModelButton") != 0)
    return;
  g_object_get (widget, "text", &name, NULL);
  gtk_accessible_reset_relation (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_RELATION_LABELLED_BY);
  gtk_accessible_update_property (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

static gboolean
drop_surface (gpointer popover)
{
  if (!gtk_widget_get_visible (popover))
    gtk_widget_unrealize (popover);
  return G_SOURCE_REMOVE;
}

/* GTK 4.8 goes on making up motion for a closed popover's surface, which then gets the next click. */
static void
on_popover_closed (GtkWidget *popover)
{
  g_idle_add_full (G_PRIORITY_HIGH, drop_surface, g_object_ref (popover), g_object_unref);
}

/* GTK 4.8 fails an assertion on Return if a dialog has taken the focus from the popover. */
static void
on_popover_default (GtkWidget *popover)
{
  if (gtk_root_get_focus (gtk_widget_get_root (popover)) == NULL)
    g_signal_stop_emission_by_name (popover, "activate-default");
}

void
sift_compat_mend_popover (GtkPopover *popover)
{
  g_signal_connect (popover, "closed", G_CALLBACK (on_popover_closed), NULL);
  g_signal_connect (popover, "activate-default", G_CALLBACK (on_popover_default), NULL);
}

void
sift_compat_mend_menu (GtkWidget *menu)
{
  sift_compat_mend_popover (GTK_POPOVER (menu));
  g_signal_connect (menu, "map", G_CALLBACK (name_items), NULL);
}

void
sift_compat_show_menu (GtkWidget *menu, GMenuModel *model, GdkRectangle place)
{
  gtk_popover_menu_set_menu_model (GTK_POPOVER_MENU (menu), model);
  gtk_popover_set_pointing_to (GTK_POPOVER (menu), &place);
  gtk_popover_popup (GTK_POPOVER (menu));
}

void
sift_compat_name_menu_button (GtkWidget *button, const char *name)
{
  GtkAccessible *inner = GTK_ACCESSIBLE (gtk_widget_get_first_child (button));

  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
  gtk_accessible_reset_relation (inner, GTK_ACCESSIBLE_RELATION_LABELLED_BY);
  gtk_accessible_update_property (inner, GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

static gboolean
on_any_realized (GSignalInvocationHint *hint, guint n_values, const GValue *values, gpointer user_data)
{
  GtkWidget *widget = g_value_get_object (&values[0]);

  if (GTK_IS_NATIVE (widget) && strcmp (gtk_widget_get_css_name (widget), "tooltip") == 0)
    {
      cairo_region_t *nowhere = cairo_region_create ();

      gdk_surface_set_input_region (gtk_native_get_surface (GTK_NATIVE (widget)), nowhere);
      cairo_region_destroy (nowhere);
    }
  return TRUE;
}

void
sift_compat_mend_tooltips (void)
{
  g_autoptr (GTypeClass) widgets = g_type_class_ref (GTK_TYPE_WIDGET);

  g_signal_add_emission_hook (g_signal_lookup ("realize", G_TYPE_FROM_CLASS (widgets)), 0, on_any_realized,
                              NULL, NULL);
}

static void
mark_idle_pages (GtkStack *stack)
{
  for (GtkWidget *page = gtk_widget_get_first_child (GTK_WIDGET (stack)); page != NULL;
       page = gtk_widget_get_next_sibling (page))
    gtk_accessible_update_state (GTK_ACCESSIBLE (page), GTK_ACCESSIBLE_STATE_HIDDEN,
                                 page != gtk_stack_get_visible_child (stack), -1);
}

void
sift_compat_hide_idle_pages (GtkStack *stack)
{
  g_signal_connect (stack, "notify::visible-child", G_CALLBACK (mark_idle_pages), NULL);
  mark_idle_pages (stack);
}
