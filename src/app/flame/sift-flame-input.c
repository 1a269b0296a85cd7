/* What keys and the pointer do in the flame graph. */

#include "analysis/sift-flame-text.h"
#include "app/flame/sift-flame-view-private.h"
#include "app/results/sift-result-menus.h"

static GMenu *
dup_menu (const SiftFlameGraph *graph, guint32 node)
{
  const SiftCallLabel *label = sift_flame_graph_get_label (graph, node);
  SiftKey key = graph->tree->options.group_key;
  const char *name = key == SIFT_KEY_TID ? NULL : label->name;
  SiftFunctionKey function;

  if (sift_flame_graph_get_function (graph, node, &function))
    return sift_result_menu_new_for_function (&function);
  if (label->role != SIFT_CALL_GROUP)
    return g_menu_new ();
  return sift_result_menu_new_for_value (
      key, &(SiftKeyValue){ name == NULL || *name != '\0', name, label->number });
}

static void
show_menu (SiftFlameView *self, guint32 node, double x, double y)
{
  g_autoptr (GMenu) menu = dup_menu (self->tour.graph, node);

  if (g_menu_model_get_n_items (G_MENU_MODEL (menu)) > 0)
    sift_result_view_show_menu (GTK_WIDGET (self->canvas), G_MENU_MODEL (menu), x, y);
}

static void
on_menu_asked (SiftFlameView *self, double x, double y)
{
  guint32 node = sift_flame_canvas_pick (self->canvas, x, y);

  if (node == SIFT_NONE)
    return;
  sift_flame_view_choose (self, node);
  show_menu (self, node, x, y);
}

static void
on_pressed (SiftFlameView *self, int n_presses, double x, double y, GtkGestureSingle *gesture)
{
  gtk_widget_grab_focus (GTK_WIDGET (self->canvas));
  if (gtk_gesture_single_get_current_button (gesture) == GDK_BUTTON_SECONDARY)
    on_menu_asked (self, x, y);
}

/* The second half of a double click would land on whatever the first has moved there. */
static void
on_released (SiftFlameView *self, int n_presses, double x, double y, GtkGestureSingle *gesture)
{
  guint32 node = sift_flame_canvas_pick (self->canvas, x, y);
  GdkModifierType state = gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (gesture));

  if (gtk_gesture_single_get_current_button (gesture) != GDK_BUTTON_PRIMARY || n_presses != 1)
    return;
  if (node != SIFT_NONE && !(state & GDK_CONTROL_MASK))
    sift_flame_view_widen (self, node);
  sift_flame_view_choose (self, node);
}

static void
on_long_pressed (SiftFlameView *self, double x, double y, GtkGesture *gesture)
{
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  on_menu_asked (self, x, y);
}

static gboolean
on_query_tooltip (SiftFlameView *self, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  guint32 node = by_keyboard ? SIFT_NONE : sift_flame_canvas_pick (self->canvas, x, y);
  g_autofree char *text =
      node != SIFT_NONE ? sift_flame_describe (self->tour.graph, node, self->tour.widened) : NULL;

  gtk_tooltip_set_text (tooltip, text);
  return text != NULL;
}

void
sift_flame_view_step_to_match (SiftFlameView *self, int direction)
{
  guint32 node = sift_flame_graph_step_to_find (self->tour.graph, self->tour.chosen, direction);

  if (node != SIFT_NONE)
    sift_flame_view_choose (self, node);
  else
    gtk_widget_error_bell (GTK_WIDGET (self));
}

/* Where the key leads from @node, or SIFT_NONE if it is not one that moves. */
static guint32
follow_key (SiftFlameView *self, guint32 node, guint keyval)
{
  const SiftFlameRows *rows = sift_flame_canvas_get_scene (self->canvas)->rows;
  guint32 page = MAX (sift_flame_canvas_count_fitting_rows (self->canvas), 3) - 2;
  const struct
  {
    guint keyvals[2];
    SiftFlameWay way;
    guint32 n_steps;
  } moves[] = {
    { { GDK_KEY_Left, GDK_KEY_KP_Left }, SIFT_FLAME_LEFT, 1 },
    { { GDK_KEY_Right, GDK_KEY_KP_Right }, SIFT_FLAME_RIGHT, 1 },
    { { GDK_KEY_Up, GDK_KEY_KP_Up }, SIFT_FLAME_UP, 1 },
    { { GDK_KEY_Down, GDK_KEY_KP_Down }, SIFT_FLAME_DOWN, 1 },
    { { GDK_KEY_Home, GDK_KEY_KP_Home }, SIFT_FLAME_LEFT, G_MAXUINT32 },
    { { GDK_KEY_End, GDK_KEY_KP_End }, SIFT_FLAME_RIGHT, G_MAXUINT32 },
    { { GDK_KEY_Page_Up, GDK_KEY_KP_Page_Up }, SIFT_FLAME_UP, page },
    { { GDK_KEY_Page_Down, GDK_KEY_KP_Page_Down }, SIFT_FLAME_DOWN, page },
    { { GDK_KEY_h, GDK_KEY_asterisk }, SIFT_FLAME_HOT, G_MAXUINT32 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (moves); i++)
    if (keyval == moves[i].keyvals[0] || keyval == moves[i].keyvals[1])
      return sift_flame_rows_step (rows, node, moves[i].way, moves[i].n_steps);
  return SIFT_NONE;
}

static void
copy_name (SiftFlameView *self, guint32 node)
{
  g_autofree char *text = sift_call_label_dup_text (sift_flame_graph_get_label (self->tour.graph, node));

  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), text);
}

/* Escape takes one thing back at a time, and then means what it does anywhere else. */
static gboolean
escape (SiftFlameView *self)
{
  SiftSpotlight *spotlight = sift_result_view_get_spotlight (SIFT_RESULT_VIEW (self));

  if (self->tour.widened != 0 || self->tour.chosen != SIFT_NONE ||
      sift_spotlight_get_function (spotlight) != NULL)
    gtk_widget_activate_action (GTK_WIDGET (self), "flame.reset", NULL);
  else if (*gtk_editable_get_text (self->search) != '\0')
    gtk_editable_set_text (self->search, "");
  else
    return FALSE;
  return TRUE;
}

static gboolean
act_on (SiftFlameView *self, guint32 node, guint keyval)
{
  const SiftCallNode *nodes = self->tour.graph->tree->nodes;
  guint32 next = follow_key (self, node, keyval);

  if (next != SIFT_NONE)
    sift_flame_view_choose (self, next);
  else if (keyval == GDK_KEY_Return || keyval == GDK_KEY_KP_Enter || keyval == GDK_KEY_space)
    sift_flame_view_widen (self, node);
  else if (keyval == GDK_KEY_BackSpace)
    sift_flame_view_widen (self, sift_flame_find_wider (nodes, self->tour.widened));
  else
    return keyval == GDK_KEY_Escape && escape (self);
  return TRUE;
}

static gboolean
on_key (SiftFlameView *self, guint keyval, guint keycode, GdkModifierType state)
{
  GdkModifierType modifiers = state & gtk_accelerator_get_default_mod_mask ();
  const SiftFlameRows *rows = sift_flame_canvas_get_scene (self->canvas)->rows;
  guint32 node;

  if (rows == NULL)
    return GDK_EVENT_PROPAGATE;
  node = sift_flame_rows_find (rows, self->tour.chosen) != NULL ? self->tour.chosen : self->tour.widened;
  keyval = gdk_keyval_to_lower (keyval);
  if (keyval == GDK_KEY_Menu || (keyval == GDK_KEY_F10 && modifiers == GDK_SHIFT_MASK))
    {
      graphene_rect_t place = sift_flame_canvas_reveal (self->canvas, node);

      show_menu (self, node, place.origin.x + MIN (place.size.width / 2, 40),
                 place.origin.y + place.size.height);
    }
  else if (keyval == GDK_KEY_c && modifiers == GDK_CONTROL_MASK)
    copy_name (self, node);
  else if (modifiers & ~GDK_SHIFT_MASK)
    return GDK_EVENT_PROPAGATE;
  else if (keyval == GDK_KEY_n || keyval == GDK_KEY_F3)
    sift_flame_view_step_to_match (self, modifiers != 0 ? -1 : 1);
  else
    return act_on (self, node, keyval);
  return GDK_EVENT_STOP;
}

void
sift_flame_view_bind_input (GtkWidgetClass *klass)
{
  gtk_widget_class_bind_template_callback (klass, on_pressed);
  gtk_widget_class_bind_template_callback (klass, on_released);
  gtk_widget_class_bind_template_callback (klass, on_long_pressed);
  gtk_widget_class_bind_template_callback (klass, on_query_tooltip);
  gtk_widget_class_bind_template_callback (klass, on_key);
}
