#include "config.h"

#include "app/sidebar/sift-checklist-view.h"

#include <glib/gi18n-lib.h>

#include "app/sidebar/sift-checklist-row.h"
#include "app/widgets/sift-compat.h"
#include "app/widgets/sift-row-pool.h"
#include "app/widgets/sift-widgets.h"

#define MOST_NATURAL_ROWS 14

struct _SiftChecklistView
{
  GtkWidget parent_instance;
  SiftChecklist *list;
  GtkWidget *scroller;
  SiftRowPool *pool;
  guint n_natural_rows;
  guint cursor; /* the position that last had the focus */

  GtkWidget *menu;  /* NULL until it is first shown */
  char *menu_title; /* of the line that it is for, which is the cursor's */
};

static const struct
{
  const char *label; /* NULL if it is not in the menu */
  const char *key;
} choices[SIFT_N_CHOICES] = {
  [SIFT_CHOICE_ONLY] = { N_ ("_Only This"), "Return" },
  [SIFT_CHOICE_WITH_CHILDREN] = { N_ ("With _Children"), "<Shift>Return" },
  [SIFT_CHOICE_EXCLUDE] = { N_ ("_Exclude"), "Delete" },
  [SIFT_CHOICE_REMOVE] = { N_ ("_Remove"), "BackSpace" },
  [SIFT_CHOICE_IN_STACK] = { N_ ("Only _Stacks With This") },
  [SIFT_CHOICE_NOT_IN_STACK] = { N_ ("Exclude S_tacks With This") },
};

G_DEFINE_FINAL_TYPE (SiftChecklistView, sift_checklist_view, GTK_TYPE_WIDGET)

static SiftChecklistRow *
get_focused_row (SiftChecklistView *self)
{
  return SIFT_CHECKLIST_ROW (gtk_widget_get_focus_child (GTK_WIDGET (self->pool)));
}

static int
get_row_height (SiftChecklistView *self)
{
  int height;

  gtk_widget_measure (GTK_WIDGET (self->pool), GTK_ORIENTATION_VERTICAL, -1, &height, NULL, NULL, NULL);
  return height;
}

static GtkWidget *
new_row (gpointer self)
{
  return sift_checklist_row_new (SIFT_CHECKLIST_GET_CLASS (SIFT_CHECKLIST_VIEW (self)->list)->set_expanded !=
                                 NULL);
}

static void
bind_row (gpointer self, GtkWidget *row, guint32 position)
{
  sift_checklist_row_show (SIFT_CHECKLIST_ROW (row), position,
                           sift_checklist_describe (SIFT_CHECKLIST_VIEW (self)->list, position));
}

static void
sift_checklist_view_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  SiftChecklistView *self = SIFT_CHECKLIST_VIEW (widget);

  gtk_widget_allocate (self->scroller, width, height, -1, NULL);
  if (self->menu != NULL)
    gtk_popover_present (GTK_POPOVER (self->menu));
}

static void
sift_checklist_view_measure (GtkWidget *widget,
                             GtkOrientation orientation,
                             int for_size,
                             int *minimum,
                             int *natural,
                             int *minimum_baseline,
                             int *natural_baseline)
{
  SiftChecklistView *self = SIFT_CHECKLIST_VIEW (widget);

  gtk_widget_measure (self->scroller, orientation, for_size, minimum, natural, NULL, NULL);
  if (orientation == GTK_ORIENTATION_VERTICAL)
    *natural = MAX (*minimum, (int) self->n_natural_rows * get_row_height (self));
}

static gboolean
has_stale_menu (SiftChecklistView *self)
{
  g_auto (SiftLine) line = sift_checklist_describe (self->list, self->cursor);

  return g_strcmp0 (sift_line_get_title (&line), self->menu_title) != 0;
}

static void
on_list_changed (SiftChecklistView *self)
{
  guint length = sift_checklist_get_length (self->list);

  if (MIN (length, MOST_NATURAL_ROWS) != self->n_natural_rows)
    gtk_widget_queue_resize (GTK_WIDGET (self));
  self->n_natural_rows = MIN (length, MOST_NATURAL_ROWS);
  /* A scroll bar is taller than two rows, even while it is hidden. */
  gtk_scrolled_window_set_policy (GTK_SCROLLED_WINDOW (self->scroller), GTK_POLICY_NEVER,
                                  length > 2 ? GTK_POLICY_AUTOMATIC : GTK_POLICY_EXTERNAL);
  sift_row_pool_refill (self->pool, length);
  if (get_focused_row (self) != NULL && sift_checklist_row_get_position (get_focused_row (self)) >= length)
    sift_checklist_view_focus_line (self, length);
  if (self->menu != NULL && gtk_widget_get_visible (self->menu) && has_stale_menu (self))
    gtk_popover_popdown (GTK_POPOVER (self->menu));
}

gboolean
sift_checklist_view_focus_line (SiftChecklistView *self, guint position)
{
  guint length = sift_checklist_get_length (self->list);

  if (length == 0)
    return FALSE;
  self->cursor = MIN (position, length - 1);
  sift_row_pool_focus (self->pool, self->cursor);
  return TRUE;
}

/* The whole list is one stop for Tab. */
static gboolean
sift_checklist_view_focus (GtkWidget *widget, GtkDirectionType direction)
{
  SiftChecklistView *self = SIFT_CHECKLIST_VIEW (widget);
  GtkWidget *child = gtk_widget_get_focus_child (widget);

  if (child == NULL)
    return sift_checklist_view_focus_line (self, self->cursor);
  return child == self->menu && gtk_widget_child_focus (child, direction);
}

static void
on_choose (GtkWidget *widget, const char *action, GVariant *choice)
{
  SiftChecklistView *self = SIFT_CHECKLIST_VIEW (widget);

  if (!sift_checklist_choose (self->list, self->cursor, g_variant_get_uint32 (choice)))
    gtk_widget_error_bell (widget);
}

static GMenuModel *
new_menu_model (guint offered)
{
  GMenu *menu = g_menu_new ();

  for (SiftChoice choice = 0; choice < SIFT_N_CHOICES; choice++)
    if (offered >> choice & 1 && choices[choice].label != NULL)
      {
        g_autoptr (GMenuItem) item = g_menu_item_new (_ (choices[choice].label), NULL);

        g_menu_item_set_action_and_target (item, "checklist.choose", "u", choice);
        if (choices[choice].key != NULL)
          g_menu_item_set_attribute (item, "accel", "s", choices[choice].key);
        g_menu_append_item (menu, item);
      }
  return G_MENU_MODEL (menu);
}

static void
on_menu_closed (SiftChecklistView *self)
{
  for (GtkWidget *row = gtk_widget_get_first_child (GTK_WIDGET (self->pool)); row != NULL;
       row = gtk_widget_get_next_sibling (row))
    gtk_widget_remove_css_class (row, "has-menu");
  sift_checklist_view_focus_line (self, self->cursor);
}

static void
show_menu (SiftChecklistView *self, GdkRectangle place)
{
  g_auto (SiftLine) line = sift_checklist_describe (self->list, self->cursor);
  g_autoptr (GMenuModel) model = new_menu_model (line.choices);

  if (line.choices == 0)
    return;
  if (self->menu == NULL)
    {
      self->menu = g_object_new (GTK_TYPE_POPOVER_MENU, "has-arrow", FALSE, "halign", GTK_ALIGN_START, NULL);
      gtk_widget_set_parent (self->menu, GTK_WIDGET (self));
      sift_compat_mend_menu (self->menu);
      g_signal_connect_object (self->menu, "closed", G_CALLBACK (on_menu_closed), self, G_CONNECT_SWAPPED);
    }
  g_free (self->menu_title);
  self->menu_title = g_strdup (sift_line_get_title (&line));
  gtk_widget_add_css_class (sift_row_pool_focus (self->pool, self->cursor), "has-menu");
  sift_compat_show_menu (self->menu, model, place);
}

static gboolean
choose_by_key (SiftChecklistView *self, guint keyval, GdkModifierType modifiers)
{
  SiftChoice choice;

  if (keyval == GDK_KEY_space || keyval == GDK_KEY_KP_Space)
    choice = SIFT_CHOICE_TOGGLE;
  else if (keyval == GDK_KEY_Return || keyval == GDK_KEY_KP_Enter)
    choice = modifiers & GDK_SHIFT_MASK ? SIFT_CHOICE_WITH_CHILDREN : SIFT_CHOICE_ONLY;
  else if (keyval == GDK_KEY_Delete || keyval == GDK_KEY_KP_Delete)
    choice = SIFT_CHOICE_EXCLUDE;
  else if (keyval == GDK_KEY_BackSpace)
    choice = SIFT_CHOICE_REMOVE;
  else
    return FALSE;
  if (!sift_checklist_choose (self->list, self->cursor, choice) &&
      !(choice == SIFT_CHOICE_EXCLUDE &&
        sift_checklist_choose (self->list, self->cursor, SIFT_CHOICE_REMOVE)))
    gtk_widget_error_bell (GTK_WIDGET (self));
  return TRUE;
}

static void
step_sideways (SiftChecklistView *self, gboolean is_inward)
{
  g_auto (SiftLine) line = sift_checklist_describe (self->list, self->cursor);

  if (sift_checklist_set_expanded (self->list, self->cursor, is_inward))
    return;
  if (is_inward ? line.is_expanded : line.parent != SIFT_NONE)
    sift_checklist_view_focus_line (self, is_inward ? self->cursor + 1 : line.parent);
}

static gboolean
on_key (SiftChecklistView *self, guint keyval, guint keycode, GdkModifierType modifiers)
{
  guint32 next;

  if (get_focused_row (self) == NULL || modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK))
    return GDK_EVENT_PROPAGATE;
  self->cursor = sift_checklist_row_get_position (get_focused_row (self));
  next = sift_row_pool_follow_key (self->pool, self->cursor, keyval);
  if (keyval == GDK_KEY_Up && self->cursor == 0)
    g_signal_emit_by_name (gtk_widget_get_root (GTK_WIDGET (self)), "move-focus", GTK_DIR_UP);
  else if (next != SIFT_NONE)
    sift_checklist_view_focus_line (self, next);
  else if (keyval == GDK_KEY_Left || keyval == GDK_KEY_Right)
    step_sideways (self, (keyval == GDK_KEY_Left) ==
                             (gtk_widget_get_direction (GTK_WIDGET (self)) == GTK_TEXT_DIR_RTL));
  else if (keyval == GDK_KEY_Menu || (keyval == GDK_KEY_F10 && modifiers & GDK_SHIFT_MASK))
    show_menu (self,
               (GdkRectangle){ gtk_widget_get_width (GTK_WIDGET (self)) / 4,
                               sift_row_pool_reveal (self->pool, self->cursor), 1, get_row_height (self) });
  else
    return choose_by_key (self, keyval, modifiers);
  return GDK_EVENT_STOP;
}

static SiftChecklistRow *
pick (SiftChecklistView *self, double x, double y)
{
  GtkWidget *picked = gtk_widget_pick (GTK_WIDGET (self->pool), x, y, GTK_PICK_DEFAULT);

  return SIFT_IS_CHECKLIST_ROW (picked) ? SIFT_CHECKLIST_ROW (picked) : NULL;
}

static SiftChecklistRow *
focus_at (SiftChecklistView *self, double x, double y, GtkGesture *gesture)
{
  SiftChecklistRow *row = pick (self, x, y);

  if (row == NULL)
    return NULL;
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  self->cursor = sift_checklist_row_get_position (row);
  gtk_widget_grab_focus (GTK_WIDGET (row));
  return row;
}

static void
on_long_pressed (SiftChecklistView *self, double x, double y, GtkGesture *gesture)
{
  if (focus_at (self, x, y, gesture) == NULL)
    return;
  /* The menu may get the release, and the gesture would then wait for it and miss the next click. */
  gtk_event_controller_reset (GTK_EVENT_CONTROLLER (gesture));
  show_menu (self, (GdkRectangle){ (int) x, (int) y, 1, 1 });
}

static void
on_pressed (SiftChecklistView *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  if (gdk_event_triggers_context_menu (
          gtk_event_controller_get_current_event (GTK_EVENT_CONTROLLER (gesture))))
    on_long_pressed (self, x, y, gesture);
}

static void
on_released (SiftChecklistView *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  SiftChecklistRow *row;

  if (gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (gesture)) != GDK_BUTTON_PRIMARY ||
      (row = focus_at (self, x, y, gesture)) == NULL)
    return;
  if (sift_checklist_row_is_arrow_at (row, x))
    sift_checklist_set_expanded (self->list, self->cursor, !sift_checklist_row_get_line (row)->is_expanded);
  else
    sift_checklist_choose (self->list, self->cursor, SIFT_CHOICE_TOGGLE);
}

static gboolean
on_query_tooltip (SiftChecklistView *self, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  SiftChecklistRow *row = by_keyboard ? get_focused_row (self) : pick (self, x, y);
  g_autofree char *text =
      row != NULL ? sift_checklist_dup_tooltip (self->list, sift_checklist_row_get_position (row)) : NULL;

  gtk_tooltip_set_text (tooltip, text);
  return text != NULL;
}

static void
sift_checklist_view_dispose (GObject *object)
{
  SiftChecklistView *self = SIFT_CHECKLIST_VIEW (object);

  if (self->menu != NULL)
    g_signal_handlers_disconnect_by_data (self->menu, self);
  g_clear_pointer (&self->menu, gtk_widget_unparent);
  if (self->list != NULL)
    g_signal_handlers_disconnect_by_data (self->list, self);
  g_clear_pointer (&self->scroller, gtk_widget_unparent);
  g_clear_object (&self->list);
  g_clear_pointer (&self->menu_title, g_free);
  G_OBJECT_CLASS (sift_checklist_view_parent_class)->dispose (object);
}

static void
sift_checklist_view_class_init (SiftChecklistViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sift_checklist_view_dispose;

  widget_class->measure = sift_checklist_view_measure;
  widget_class->size_allocate = sift_checklist_view_size_allocate;
  widget_class->focus = sift_checklist_view_focus;
  gtk_widget_class_set_css_name (widget_class, "checklist");
  gtk_widget_class_install_action (widget_class, "checklist.choose", "u", on_choose);
}

static void
sift_checklist_view_init (SiftChecklistView *self)
{
  GtkEventController *keys = gtk_event_controller_key_new ();
  GtkEventController *click = g_object_new (GTK_TYPE_GESTURE_CLICK, "button", 0, NULL);
  GtkEventController *hold = g_object_new (GTK_TYPE_GESTURE_LONG_PRESS, "touch-only", TRUE, NULL);

  self->pool = g_object_new (SIFT_TYPE_ROW_POOL, NULL);
  self->scroller = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->pool, NULL);
  gtk_widget_set_parent (self->scroller, GTK_WIDGET (self));
  gtk_widget_set_has_tooltip (GTK_WIDGET (self->pool), TRUE);
  g_signal_connect_swapped (self->pool, "query-tooltip", G_CALLBACK (on_query_tooltip), self);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key), self);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (on_pressed), self);
  g_signal_connect_swapped (click, "released", G_CALLBACK (on_released), self);
  g_signal_connect_swapped (hold, "pressed", G_CALLBACK (on_long_pressed), self);
  gtk_widget_add_controller (GTK_WIDGET (self->pool), keys);
  gtk_widget_add_controller (GTK_WIDGET (self->pool), click);
  gtk_widget_add_controller (GTK_WIDGET (self->pool), hold);
}

void
sift_checklist_view_attach (SiftChecklistView *self, SiftChecklist *list, const char *name)
{
  self->list = g_object_ref (list);
  sift_set_accessible_name (self->pool, name);
  sift_row_pool_attach (self->pool, new_row, bind_row, self);
  g_signal_connect_object (list, "changed", G_CALLBACK (on_list_changed), self, G_CONNECT_SWAPPED);
  on_list_changed (self);
}

void
sift_checklist_view_scroll_to_top (SiftChecklistView *self)
{
  self->cursor = 0;
  sift_row_pool_scroll_to_top (self->pool, 0);
}

static gboolean
on_entry_key (SiftChecklistView *self,
              guint keyval,
              guint keycode,
              GdkModifierType modifiers,
              GtkEventController *keys)
{
  if (keyval != GDK_KEY_Down)
    return GDK_EVENT_PROPAGATE;
  /* It would otherwise tell of what was just typed only after a pause. */
  g_signal_emit_by_name (gtk_event_controller_get_widget (keys), "search-changed");
  sift_checklist_view_focus_line (self, 0);
  return GDK_EVENT_STOP;
}

void
sift_checklist_view_follow (SiftChecklistView *self, GtkWidget *entry)
{
  GtkEventController *keys = gtk_event_controller_key_new ();

  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  g_signal_connect_object (keys, "key-pressed", G_CALLBACK (on_entry_key), self, G_CONNECT_SWAPPED);
  gtk_widget_add_controller (entry, keys);
}
