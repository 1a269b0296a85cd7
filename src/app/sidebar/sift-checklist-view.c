#include "config.h"

#include "app/sidebar/sift-checklist-view.h"

#include <glib/gi18n-lib.h>

#include "app/sidebar/sift-checklist-row.h"
#include "app/widgets/sift-widgets.h"

#define ROW_PADDING 10
#define MOST_NATURAL_ROWS 14

struct _SiftChecklistView
{
  GtkWidget parent_instance;
  SiftChecklist *list;
  GPtrArray *rows; /* position p is shown by row p modulo their number, so that scrolling rebinds few */
  guint n_natural_rows;
  guint cursor; /* the position that last had the focus */
  GtkAdjustment *hadjustment;
  GtkAdjustment *vadjustment;

  GtkWidget *menu;  /* NULL until it is first shown */
  char *menu_title; /* of the line that it is for, which is the cursor's */
};

enum
{
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY,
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

G_DEFINE_FINAL_TYPE_WITH_CODE (SiftChecklistView,
                               sift_checklist_view,
                               GTK_TYPE_WIDGET,
                               G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE, NULL))

static int
get_row_height (SiftChecklistView *self)
{
  PangoFontMetrics *metrics =
      pango_context_get_metrics (gtk_widget_get_pango_context (GTK_WIDGET (self)), NULL, NULL);
  int text_height = PANGO_PIXELS_CEIL (pango_font_metrics_get_height (metrics));

  pango_font_metrics_unref (metrics);
  return MAX (text_height, 16) + ROW_PADDING;
}

static SiftChecklistRow *
get_row (SiftChecklistView *self, guint position)
{
  return g_ptr_array_index (self->rows, position % self->rows->len);
}

static SiftChecklistRow *
get_focused_row (SiftChecklistView *self)
{
  GtkWidget *child = gtk_widget_get_focus_child (GTK_WIDGET (self));

  return SIFT_IS_CHECKLIST_ROW (child) ? SIFT_CHECKLIST_ROW (child) : NULL;
}

/* The focus must not be lost with a row that is about to hide. */
static void
rescue_focus (SiftChecklistView *self, guint first, guint end)
{
  SiftChecklistRow *focused = get_focused_row (self);

  if (focused == NULL || end <= first)
    return;
  self->cursor = CLAMP (sift_checklist_row_get_position (focused), first, end - 1);
  if (get_row (self, self->cursor) == focused)
    return;
  sift_checklist_row_show (get_row (self, self->cursor), self->cursor,
                           sift_checklist_describe (self->list, self->cursor));
  gtk_widget_grab_focus (GTK_WIDGET (get_row (self, self->cursor)));
}

static void
lay_out_rows (SiftChecklistView *self)
{
  int width = gtk_widget_get_width (GTK_WIDGET (self));
  int row_height = get_row_height (self);
  int height = MAX (gtk_widget_get_height (GTK_WIDGET (self)), row_height);
  guint length = sift_checklist_get_length (self->list);
  guint first, end;
  int offset;

  g_signal_handlers_block_by_func (self->vadjustment, gtk_widget_queue_allocate, self);
  gtk_adjustment_configure (self->vadjustment, gtk_adjustment_get_value (self->vadjustment), 0,
                            MAX ((double) length * row_height, height), row_height, height * 0.9, height);
  g_signal_handlers_unblock_by_func (self->vadjustment, gtk_widget_queue_allocate, self);
  offset = (int) gtk_adjustment_get_value (self->vadjustment);
  first = (guint) (offset / row_height);
  end = MIN ((guint) ((offset + height - 1) / row_height) + 1, length);

  while (self->rows->len < MIN ((guint) (height / row_height) + 2, length))
    {
      GtkWidget *row = sift_checklist_row_new (SIFT_CHECKLIST_GET_CLASS (self->list)->set_expanded != NULL);

      gtk_widget_set_parent (row, GTK_WIDGET (self));
      gtk_widget_set_child_visible (row, FALSE);
      g_ptr_array_add (self->rows, row);
    }
  rescue_focus (self, first, end);
  for (guint position = first; position < first + self->rows->len; position++)
    {
      GtkWidget *row = GTK_WIDGET (get_row (self, position));

      sift_checklist_row_show (get_row (self, position), position,
                               sift_checklist_describe (self->list, position < end ? position : SIFT_NONE));
      if (position >= end)
        continue;
      gtk_widget_measure (row, GTK_ORIENTATION_HORIZONTAL, -1, NULL, NULL, NULL, NULL);
      gtk_widget_size_allocate (
          row, &(GtkAllocation){ 0, (int) position * row_height - offset, width, row_height }, -1);
    }
}

static void
sift_checklist_view_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  SiftChecklistView *self = SIFT_CHECKLIST_VIEW (widget);

  lay_out_rows (self);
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

  *minimum = 0;
  *natural = orientation == GTK_ORIENTATION_VERTICAL ? (int) self->n_natural_rows * get_row_height (self) : 0;
}

static void
on_list_changed (SiftChecklistView *self)
{
  guint n_natural_rows = MIN (sift_checklist_get_length (self->list), MOST_NATURAL_ROWS);

  if (n_natural_rows != self->n_natural_rows)
    gtk_widget_queue_resize (GTK_WIDGET (self));
  self->n_natural_rows = n_natural_rows;
  gtk_widget_queue_allocate (GTK_WIDGET (self));
  if (self->menu != NULL && gtk_widget_get_visible (self->menu))
    {
      g_auto (SiftLine) line = sift_checklist_describe (self->list, self->cursor);

      if (g_strcmp0 (sift_line_get_title (&line), self->menu_title) != 0)
        gtk_popover_popdown (GTK_POPOVER (self->menu));
    }
}

gboolean
sift_checklist_view_focus_line (SiftChecklistView *self, guint position)
{
  guint length = sift_checklist_get_length (self->list);
  double row_height = get_row_height (self);

  if (length == 0)
    return FALSE;
  position = MIN (position, length - 1);
  lay_out_rows (self);
  gtk_adjustment_clamp_page (self->vadjustment, position * row_height, (position + 1) * row_height);
  lay_out_rows (self);
  self->cursor = position;
  return gtk_widget_grab_focus (GTK_WIDGET (get_row (self, position)));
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
  for (guint i = 0; i < self->rows->len; i++)
    gtk_widget_remove_css_class (self->rows->pdata[i], "has-menu");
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
      g_signal_connect_object (self->menu, "closed", G_CALLBACK (on_menu_closed), self, G_CONNECT_SWAPPED);
    }
  g_free (self->menu_title);
  self->menu_title = g_strdup (sift_line_get_title (&line));
  gtk_widget_add_css_class (GTK_WIDGET (get_row (self, self->cursor)), "has-menu");
  gtk_popover_menu_set_menu_model (GTK_POPOVER_MENU (self->menu), model);
  gtk_popover_set_pointing_to (GTK_POPOVER (self->menu), &place);
  gtk_popover_popup (GTK_POPOVER (self->menu));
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
  int row_height = get_row_height (self);
  guint page = (guint) MAX (gtk_widget_get_height (GTK_WIDGET (self)) / row_height - 1, 1);
  guint step = keyval == GDK_KEY_Page_Up || keyval == GDK_KEY_Page_Down ? page : 1;

  if (get_focused_row (self) == NULL || modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK))
    return GDK_EVENT_PROPAGATE;
  self->cursor = sift_checklist_row_get_position (get_focused_row (self));
  if (keyval == GDK_KEY_Up && self->cursor == 0)
    g_signal_emit_by_name (gtk_widget_get_root (GTK_WIDGET (self)), "move-focus", GTK_DIR_UP);
  else if (keyval == GDK_KEY_Up || keyval == GDK_KEY_Page_Up)
    sift_checklist_view_focus_line (self, self->cursor - MIN (step, self->cursor));
  else if (keyval == GDK_KEY_Down || keyval == GDK_KEY_Page_Down)
    sift_checklist_view_focus_line (self, self->cursor + step);
  else if (keyval == GDK_KEY_Home || keyval == GDK_KEY_End)
    sift_checklist_view_focus_line (self, keyval == GDK_KEY_Home ? 0 : G_MAXUINT);
  else if (keyval == GDK_KEY_Left || keyval == GDK_KEY_Right)
    step_sideways (self, (keyval == GDK_KEY_Left) ==
                             (gtk_widget_get_direction (GTK_WIDGET (self)) == GTK_TEXT_DIR_RTL));
  else if (keyval == GDK_KEY_Menu || (keyval == GDK_KEY_F10 && modifiers & GDK_SHIFT_MASK))
    show_menu (self, (GdkRectangle){ gtk_widget_get_width (GTK_WIDGET (self)) / 4,
                                     (int) self->cursor * row_height -
                                         (int) gtk_adjustment_get_value (self->vadjustment),
                                     1, row_height });
  else
    return choose_by_key (self, keyval, modifiers);
  return GDK_EVENT_STOP;
}

static SiftChecklistRow *
pick (SiftChecklistView *self, double x, double y)
{
  GtkWidget *picked = gtk_widget_pick (GTK_WIDGET (self), x, y, GTK_PICK_DEFAULT);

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
  if (focus_at (self, x, y, gesture) != NULL)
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
sift_checklist_view_query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  SiftChecklistView *self = SIFT_CHECKLIST_VIEW (widget);
  SiftChecklistRow *row = by_keyboard ? get_focused_row (self) : pick (self, x, y);
  g_autofree char *text =
      row != NULL ? sift_checklist_dup_tooltip (self->list, sift_checklist_row_get_position (row)) : NULL;

  gtk_tooltip_set_text (tooltip, text);
  return text != NULL;
}

static void
set_vadjustment (SiftChecklistView *self, GtkAdjustment *adjustment)
{
  if (self->vadjustment != NULL)
    g_signal_handlers_disconnect_by_data (self->vadjustment, self);
  if (adjustment == NULL)
    adjustment = gtk_adjustment_new (0, 0, 0, 0, 0, 0);
  g_object_ref_sink (adjustment);
  g_clear_object (&self->vadjustment);
  self->vadjustment = adjustment;
  g_signal_connect_object (adjustment, "value-changed", G_CALLBACK (gtk_widget_queue_allocate), self,
                           G_CONNECT_SWAPPED);
}

static void
sift_checklist_view_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  SiftChecklistView *self = SIFT_CHECKLIST_VIEW (object);

  if (id == PROP_HADJUSTMENT)
    g_set_object (&self->hadjustment, g_value_get_object (value));
  else if (id == PROP_VADJUSTMENT)
    set_vadjustment (self, g_value_get_object (value));
}

static void
sift_checklist_view_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  SiftChecklistView *self = SIFT_CHECKLIST_VIEW (object);

  if (id == PROP_HADJUSTMENT || id == PROP_VADJUSTMENT)
    g_value_set_object (value, id == PROP_HADJUSTMENT ? self->hadjustment : self->vadjustment);
  else
    g_value_set_enum (value, GTK_SCROLL_MINIMUM);
}

static void
sift_checklist_view_dispose (GObject *object)
{
  SiftChecklistView *self = SIFT_CHECKLIST_VIEW (object);

  if (self->menu != NULL)
    g_signal_handlers_disconnect_by_data (self->menu, self);
  g_clear_pointer (&self->menu, gtk_widget_unparent);
  g_ptr_array_set_size (self->rows, 0);
  G_OBJECT_CLASS (sift_checklist_view_parent_class)->dispose (object);
}

static void
sift_checklist_view_finalize (GObject *object)
{
  SiftChecklistView *self = SIFT_CHECKLIST_VIEW (object);

  g_clear_object (&self->hadjustment);
  g_clear_object (&self->vadjustment);
  g_clear_object (&self->list);
  g_ptr_array_unref (self->rows);
  g_free (self->menu_title);
  G_OBJECT_CLASS (sift_checklist_view_parent_class)->finalize (object);
}

static void
sift_checklist_view_class_init (SiftChecklistViewClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->set_property = sift_checklist_view_set_property;
  object_class->get_property = sift_checklist_view_get_property;
  object_class->dispose = sift_checklist_view_dispose;
  object_class->finalize = sift_checklist_view_finalize;
  g_object_class_override_property (object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property (object_class, PROP_VSCROLL_POLICY, "vscroll-policy");

  widget_class->measure = sift_checklist_view_measure;
  widget_class->size_allocate = sift_checklist_view_size_allocate;
  widget_class->focus = sift_checklist_view_focus;
  widget_class->query_tooltip = sift_checklist_view_query_tooltip;
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_LIST);
  gtk_widget_class_set_css_name (widget_class, "checklist");
  gtk_widget_class_install_action (widget_class, "checklist.choose", "u", on_choose);
}

static void
sift_checklist_view_init (SiftChecklistView *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  GtkEventController *keys = gtk_event_controller_key_new ();
  GtkEventController *click = g_object_new (GTK_TYPE_GESTURE_CLICK, "button", 0, NULL);
  GtkEventController *hold = g_object_new (GTK_TYPE_GESTURE_LONG_PRESS, "touch-only", TRUE, NULL);

  self->rows = g_ptr_array_new_with_free_func ((GDestroyNotify) gtk_widget_unparent);
  gtk_widget_set_overflow (widget, GTK_OVERFLOW_HIDDEN);
  gtk_widget_set_has_tooltip (widget, TRUE);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key), self);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (on_pressed), self);
  g_signal_connect_swapped (click, "released", G_CALLBACK (on_released), self);
  g_signal_connect_swapped (hold, "pressed", G_CALLBACK (on_long_pressed), self);
  gtk_widget_add_controller (widget, keys);
  gtk_widget_add_controller (widget, click);
  gtk_widget_add_controller (widget, hold);
}

void
sift_checklist_view_attach (SiftChecklistView *self, SiftChecklist *list)
{
  self->list = g_object_ref (list);
  g_signal_connect_object (list, "changed", G_CALLBACK (on_list_changed), self, G_CONNECT_SWAPPED);
  on_list_changed (self);
}

void
sift_checklist_view_scroll_to_top (SiftChecklistView *self)
{
  self->cursor = 0;
  gtk_adjustment_set_value (self->vadjustment, 0);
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
