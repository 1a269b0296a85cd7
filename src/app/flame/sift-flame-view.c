#include "config.h"

#include <glib/gi18n-lib.h>

#include "analysis/sift-flame-text.h"
#include "app/export/sift-export-plan.h"
#include "app/flame/sift-flame-legend.h"
#include "app/flame/sift-flame-saving.h"
#include "app/flame/sift-flame-view-private.h"
#include "app/results/sift-group-button.h"
#include "app/results/sift-trail-buttons.h"
#include "app/widgets/sift-compat.h"
#include "app/widgets/sift-event-button.h"
#include "app/widgets/sift-widgets.h"

#define STATUS_CELLS 100

typedef struct
{
  SiftCallTreeOptions options;
  char *search;
} Question;

enum
{
  PROP_DIRECTION = 1,
  PROP_COLLAPSES_RECURSION,
};

G_DEFINE_FINAL_TYPE (SiftFlameView, sift_flame_view, SIFT_TYPE_RESULT_VIEW)

static SiftSpotlight *
get_spotlight (SiftFlameView *self)
{
  return sift_result_view_get_spotlight (SIFT_RESULT_VIEW (self));
}

static gpointer
ask (SiftResultView *view)
{
  SiftFlameView *self = SIFT_FLAME_VIEW (view);
  Question *question = g_new (Question, 1);

  *question = (Question){
    { .is_bottom_up = self->is_bottom_up,
      .collapses_recursion = self->collapses_recursion,
      .names_no_stack = TRUE },
    g_strdup (gtk_editable_get_text (self->search)),
  };
  sift_spotlight_group (get_spotlight (self), &question->options);
  return question;
}

static void
free_question (gpointer question)
{
  g_free (((Question *) question)->search);
  g_free (question);
}

static gpointer
make_graph (SiftAnalysisInput *input, gpointer data, GCancellable *cancellable)
{
  Question *question = data;

  question->options.event = input->event;
  return sift_flame_graph_new (input->selection, input->stacks, &question->options, question->search,
                               cancellable);
}

static gpointer
compare (const SiftSides *sides, gpointer data, GCancellable *cancellable)
{
  const Question *question = data;

  return sift_flame_graph_new_of_both (&sides->comparison, &sides->scale, &question->options,
                                       question->search, cancellable);
}

/* Of the frame under the pointer, or the chosen one, or the widened one. */
static void
update_status (SiftFlameView *self)
{
  const SiftFlameGraph *graph = self->tour.graph;
  guint32 node = sift_flame_canvas_get_hovered (self->canvas);
  g_autofree char *name = NULL;
  g_autofree char *text = NULL;

  if (node == SIFT_NONE)
    node = self->tour.chosen != SIFT_NONE ? self->tour.chosen : self->tour.widened;
  name = node != 0 ? sift_flame_dup_caption (graph, node, STATUS_CELLS) : NULL;
  text = node != 0 ? sift_flame_format_costs (graph, node) : sift_flame_summarize (graph);
  sift_label_show_or_hide (self->status_name, name);
  gtk_label_set_label (self->status, text);
}

static void
show_chosen (SiftFlameView *self)
{
  const SiftFlameTour *tour = &self->tour;
  g_autofree char *description = sift_flame_describe (
      tour->graph, tour->chosen != SIFT_NONE ? tour->chosen : tour->widened, tour->widened);

  sift_flame_canvas_set_cursor (self->canvas, tour->chosen);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->canvas), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  description, -1);
  update_status (self);
}

static void
show_tour (SiftFlameView *self, gboolean has_moved)
{
  const SiftFlameTour *tour = &self->tour;
  g_autofree char *matches = sift_flame_describe_matches (tour->graph, tour->widened);

  sift_flame_canvas_show (self->canvas, tour->graph, tour->widened);
  if (has_moved)
    sift_flame_canvas_scroll_home (self->canvas);
  sift_trail_buttons_update (self->trail_buttons, tour->trail);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "flame.reset", tour->widened != 0);
  sift_label_show_or_hide (self->matches, matches);
  show_chosen (self);
}

void
sift_flame_view_widen (SiftFlameView *self, guint32 node)
{
  sift_flame_tour_widen (&self->tour, node);
  show_tour (self, TRUE);
}

void
sift_flame_view_choose (SiftFlameView *self, guint32 node)
{
  const SiftFlameGraph *graph = self->tour.graph;
  SiftFunctionKey function;

  sift_flame_tour_choose (&self->tour, node);
  if (node != SIFT_NONE &&
      sift_flame_rows_find (sift_flame_canvas_get_scene (self->canvas)->rows, node) == NULL)
    sift_flame_view_widen (self, sift_flame_find_frame_for (graph->tree, node));
  if (node != SIFT_NONE)
    sift_flame_canvas_reveal (self->canvas, node);
  show_chosen (self);
  sift_spotlight_set_function (
      get_spotlight (self),
      node != SIFT_NONE && sift_flame_graph_get_function (graph, node, &function) ? &function : NULL);
}

static void
on_step (gpointer data, int direction)
{
  SiftFlameView *self = data;

  sift_flame_tour_step (&self->tour, direction);
  show_tour (self, TRUE);
  sift_flame_view_choose (self, self->tour.widened);
}

static void
on_reset (GtkWidget *widget, const char *action, GVariant *parameter)
{
  SiftFlameView *self = SIFT_FLAME_VIEW (widget);

  gtk_widget_grab_focus (GTK_WIDGET (self->canvas));
  sift_flame_view_widen (self, 0);
  sift_flame_view_choose (self, SIFT_NONE);
}

static void
show (SiftResultView *view)
{
  SiftFlameView *self = SIFT_FLAME_VIEW (view);
  guint32 earlier_depth =
      self->tour.graph != NULL ? self->tour.graph->tree->nodes[self->tour.widened].depth : 0;
  SiftFlameGraph *graph = sift_result_view_get_result (view);
  gboolean starts_over;

  if (self->tour.graph == NULL || (self->tour.graph->pair != NULL) != (graph->pair != NULL))
    sift_flame_legend_fill (self->legend, sift_flame_graph_get_first_kind (graph));
  starts_over = sift_flame_tour_set_graph (&self->tour, graph);
  show_tour (self, starts_over || self->tour.graph->tree->nodes[self->tour.widened].depth != earlier_depth);
  if (self->awaits_find)
    sift_flame_view_step_to_match (self, 1);
  self->awaits_find = FALSE;
}

/* Another view's choice takes the place of the one that was made here. */
static void
on_function_changed (SiftFlameView *self)
{
  const SiftFunctionKey *function = sift_spotlight_get_function (get_spotlight (self));
  SiftFunctionKey own;
  gboolean has_own;

  sift_flame_canvas_outline (self->canvas, function);
  if (self->tour.graph == NULL)
    return;
  has_own = self->tour.chosen != SIFT_NONE &&
            sift_flame_graph_get_function (self->tour.graph, self->tour.chosen, &own);
  if (function != NULL ? has_own && sift_function_key_matches (function, &own) : !has_own)
    return;
  sift_flame_tour_choose (&self->tour, SIFT_NONE);
  show_chosen (self);
}

static void
on_pointed (SiftFlameView *self)
{
  sift_flame_canvas_light_up (self->canvas, sift_spotlight_get_pointed (get_spotlight (self)));
}

static void
on_search_done (SiftFlameView *self)
{
  self->awaits_find = *gtk_editable_get_text (self->search) != '\0';
  gtk_widget_grab_focus (GTK_WIDGET (self->canvas));
  sift_result_view_invalidate (SIFT_RESULT_VIEW (self));
}

static void
on_search_stopped (SiftFlameView *self)
{
  gtk_editable_set_text (self->search, "");
  gtk_widget_grab_focus (GTK_WIDGET (self->canvas));
}

static void
search (SiftResultView *view)
{
  gtk_widget_grab_focus (GTK_WIDGET (SIFT_FLAME_VIEW (view)->search));
}

static void
on_save (GtkWidget *widget, const char *action, GVariant *suffix)
{
  SiftResultView *view = SIFT_RESULT_VIEW (widget);
  SiftSession *session = sift_result_view_get_session (view);
  g_autofree char *stem =
      sift_export_suggest_name (sift_session_get_overview (session), sift_session_get_slice (session));
  g_autofree char *name = NULL;

  *strrchr (stem, '.') = '\0';
  name = g_strconcat (stem, g_variant_get_string (suffix, NULL), NULL);
  sift_flame_save (SIFT_FLAME_VIEW (widget)->canvas, sift_result_view_get_input (view), name);
}

/* The canvas is out of sight while the view is blank or says why it is empty. */
static void
on_canvas_mapping (SiftFlameView *self)
{
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "flame.save",
                                 gtk_widget_get_mapped (GTK_WIDGET (self->canvas)));
}

static void
attach (SiftResultView *view)
{
  SiftFlameView *self = SIFT_FLAME_VIEW (view);
  SiftSession *session = sift_result_view_get_session (view);
  SiftSpotlight *spotlight = get_spotlight (self);

  sift_event_button_attach (self->event_button, session, NULL, NULL);
  sift_group_button_attach (self->group_button, session);
  g_signal_connect_object (spotlight, "notify::grouping", G_CALLBACK (sift_result_view_invalidate), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (spotlight, "function-changed", G_CALLBACK (on_function_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (spotlight, "pointed", G_CALLBACK (on_pointed), self, G_CONNECT_SWAPPED);
  on_function_changed (self);
}

static void
show_shape (SiftFlameView *self)
{
  const char *labels[2][2] = { { _ ("Top Down"), _ ("Top Down, Collapsed") },
                               { _ ("Bottom Up"), _ ("Bottom Up, Collapsed") } };
  const char *label = labels[self->is_bottom_up][self->collapses_recursion];
  g_autofree char *name = g_strdup_printf (_ ("Shape: %s"), label);

  gtk_label_set_label (GTK_LABEL (gtk_menu_button_get_child (self->shape_button)), label);
  sift_compat_name_menu_button (GTK_WIDGET (self->shape_button), name);
}

static void
sift_flame_view_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  SiftFlameView *self = SIFT_FLAME_VIEW (object);

  if (id == PROP_DIRECTION)
    g_value_set_string (value, self->is_bottom_up ? "bottom-up" : "top-down");
  else
    g_value_set_boolean (value, self->collapses_recursion);
}

static void
sift_flame_view_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  SiftFlameView *self = SIFT_FLAME_VIEW (object);

  if (id == PROP_DIRECTION)
    self->is_bottom_up = g_strcmp0 (g_value_get_string (value), "bottom-up") == 0;
  else
    self->collapses_recursion = g_value_get_boolean (value);
  show_shape (self);
  sift_result_view_invalidate (SIFT_RESULT_VIEW (self));
}

static void
sift_flame_view_dispose (GObject *object)
{
  SiftFlameView *self = SIFT_FLAME_VIEW (object);

  if (self->canvas != NULL)
    {
      g_signal_handlers_disconnect_by_data (get_spotlight (self), self);
      g_signal_handlers_disconnect_by_data (self->canvas, self);
    }
  gtk_widget_dispose_template (GTK_WIDGET (self), SIFT_TYPE_FLAME_VIEW);
  G_OBJECT_CLASS (sift_flame_view_parent_class)->dispose (object);
}

static void
sift_flame_view_finalize (GObject *object)
{
  sift_flame_tour_clear (&SIFT_FLAME_VIEW (object)->tour);
  G_OBJECT_CLASS (sift_flame_view_parent_class)->finalize (object);
}

static void
bind_template (GtkWidgetClass *klass)
{
  g_type_ensure (SIFT_TYPE_FLAME_CANVAS);
  gtk_widget_class_set_template_from_resource (klass, SIFT_RESOURCE ("flame/sift-flame-view.ui"));
  gtk_widget_class_bind_template_child (klass, SiftFlameView, toolbar);
  gtk_widget_class_bind_template_child (klass, SiftFlameView, event_button);
  gtk_widget_class_bind_template_child (klass, SiftFlameView, group_button);
  gtk_widget_class_bind_template_child (klass, SiftFlameView, shape_button);
  gtk_widget_class_bind_template_child (klass, SiftFlameView, save_button);
  gtk_widget_class_bind_template_child (klass, SiftFlameView, matches);
  gtk_widget_class_bind_template_child (klass, SiftFlameView, search);
  gtk_widget_class_bind_template_child (klass, SiftFlameView, canvas);
  gtk_widget_class_bind_template_child (klass, SiftFlameView, status_name);
  gtk_widget_class_bind_template_child (klass, SiftFlameView, status);
  gtk_widget_class_bind_template_child (klass, SiftFlameView, legend);
  gtk_widget_class_bind_template_callback (klass, sift_result_view_invalidate);
  gtk_widget_class_bind_template_callback (klass, update_status);
  gtk_widget_class_bind_template_callback (klass, on_canvas_mapping);
  gtk_widget_class_bind_template_callback (klass, on_search_done);
  gtk_widget_class_bind_template_callback (klass, on_search_stopped);
  sift_flame_view_bind_input (klass);
}

static void
sift_flame_view_class_init (SiftFlameViewClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  SiftResultViewClass *view_class = SIFT_RESULT_VIEW_CLASS (klass);
  GParamFlags flags = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS;

  object_class->get_property = sift_flame_view_get_property;
  object_class->set_property = sift_flame_view_set_property;
  object_class->dispose = sift_flame_view_dispose;
  object_class->finalize = sift_flame_view_finalize;
  g_object_class_install_property (object_class, PROP_DIRECTION,
                                   g_param_spec_string ("direction", NULL, NULL, "top-down", flags));
  g_object_class_install_property (object_class, PROP_COLLAPSES_RECURSION,
                                   g_param_spec_boolean ("collapses-recursion", NULL, NULL, FALSE, flags));
  gtk_widget_class_install_property_action (widget_class, "flame.direction", "direction");
  gtk_widget_class_install_property_action (widget_class, "flame.collapse", "collapses-recursion");
  gtk_widget_class_install_action (widget_class, "flame.reset", NULL, on_reset);
  gtk_widget_class_install_action (widget_class, "flame.save", "s", on_save);
  bind_template (widget_class);

  view_class->analyzer = (SiftAnalyzer){ make_graph, free_question, (GDestroyNotify) sift_flame_graph_unref };
  view_class->compare = compare;
  view_class->needs_event = TRUE;
  view_class->wants_callers = TRUE;
  view_class->attach = attach;
  view_class->ask = ask;
  view_class->show = show;
  view_class->search = search;
}

static void
sift_flame_view_init (SiftFlameView *self)
{
  GtkWidget *widget = GTK_WIDGET (self);

  sift_flame_tour_init (&self->tour);
  gtk_widget_init_template (widget);
  self->trail_buttons = sift_trail_buttons_new (widget, on_step);
  gtk_box_prepend (self->toolbar, self->trail_buttons);
  sift_compat_mend_menu (GTK_WIDGET (gtk_menu_button_get_popover (self->shape_button)));
  sift_compat_mend_menu (GTK_WIDGET (gtk_menu_button_get_popover (self->save_button)));
  sift_compat_name_menu_button (GTK_WIDGET (self->save_button), _ ("Save the Flame Graph"));
  gtk_widget_action_set_enabled (widget, "flame.reset", FALSE);
  on_canvas_mapping (self);
  show_shape (self);
}
