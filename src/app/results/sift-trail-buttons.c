#include "config.h"

#include "app/results/sift-trail-buttons.h"

#include <glib/gi18n-lib.h>

#include "app/widgets/sift-widgets.h"

#define BACK_BUTTON 8
#define FORWARD_BUTTON 9

typedef struct
{
  GtkWidget *view;
  GtkWidget *button;
  SiftStepFunc step;
  int direction;
} Way;

static void
go (Way *way)
{
  /* A button that is about to be disabled would take the focus with it. */
  if (gtk_widget_is_focus (way->button))
    gtk_widget_grab_focus (way->view);
  if (gtk_widget_get_sensitive (way->button))
    way->step (way->view, way->direction);
}

static gboolean
on_shortcut (GtkWidget *widget, GVariant *arguments, gpointer way)
{
  go (way);
  return TRUE;
}

static GtkWidget *
new_button (GtkWidget *view, SiftStepFunc step, int direction)
{
  gboolean is_back = direction < 0;
  gboolean is_left = is_back != (gtk_widget_get_direction (view) == GTK_TEXT_DIR_RTL);
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "icon-name", is_back ? "go-previous-symbolic" : "go-next-symbolic",
                    "has-frame", FALSE, "focus-on-click", FALSE, "sensitive", FALSE, "tooltip-text",
                    is_back ? _ ("Back") : _ ("Forward"), NULL);
  Way *way = g_memdup2 (&(Way){ view, button, step, direction }, sizeof (Way));
  GtkEventController *keys = gtk_shortcut_controller_new ();
  GtkEventController *mouse =
      g_object_new (GTK_TYPE_GESTURE_CLICK, "button", is_back ? BACK_BUTTON : FORWARD_BUTTON,
                    "propagation-phase", GTK_PHASE_CAPTURE, NULL);

  sift_set_accessible_name (button, gtk_widget_get_tooltip_text (button));
  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (keys),
      gtk_shortcut_new (gtk_keyval_trigger_new (is_left ? GDK_KEY_Left : GDK_KEY_Right, GDK_ALT_MASK),
                        gtk_callback_action_new (on_shortcut, way, g_free)));
  g_signal_connect_swapped (button, "clicked", G_CALLBACK (go), way);
  g_signal_connect_swapped (mouse, "pressed", G_CALLBACK (go), way);
  gtk_widget_add_controller (view, keys);
  gtk_widget_add_controller (view, mouse);
  return button;
}

GtkWidget *
sift_trail_buttons_new (GtkWidget *view, SiftStepFunc step)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);

  gtk_box_append (GTK_BOX (box), new_button (view, step, -1));
  gtk_box_append (GTK_BOX (box), new_button (view, step, 1));
  return box;
}

void
sift_trail_buttons_update (GtkWidget *buttons, const SiftTrail *trail)
{
  gtk_widget_set_sensitive (gtk_widget_get_first_child (buttons), sift_trail_can_step (trail, -1));
  gtk_widget_set_sensitive (gtk_widget_get_last_child (buttons), sift_trail_can_step (trail, 1));
}
