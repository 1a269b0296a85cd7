#include "config.h"

#include "app/results/sift-result-view.h"

#include <glib/gi18n-lib.h>

#include "analysis/sift-missing-stacks.h"
#include "app/session/sift-work.h"
#include "app/widgets/sift-compat.h"
#include "app/widgets/sift-widgets.h"
#include "util/sift-text.h"

typedef struct
{
  const SiftResultViewClass *klass;
  gpointer question;
} Question;

typedef struct
{
  const SiftResultViewClass *klass;
  SiftAnalysisInput *input;
  gpointer result; /* NULL if the sides cannot be compared; the note then says why */
  char *note;
} Answer;

typedef struct
{
  SiftSession *session;
  GCancellable *computing;
  gboolean is_stale;
  Answer *answer;

  AdwBin *toolbar;
  GtkLabel *note;
  GtkStack *pages;
  AdwBin *content;
  AdwStatusPage *excuse;
  GtkWidget *menu;
  GtkWidget *focus_before_menu; /* weak */
} SiftResultViewPrivate;

enum
{
  PROP_TOOLBAR = 1,
  PROP_CONTENT,
};

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (SiftResultView, sift_result_view, GTK_TYPE_WIDGET)

static SiftResultViewPrivate *
get_private (gpointer self)
{
  return sift_result_view_get_instance_private (self);
}

static void
free_question (gpointer data)
{
  Question *self = data;

  if (self->question != NULL)
    self->klass->analyzer.free_question (self->question);
  g_free (self);
}

static void
free_answer (gpointer data)
{
  Answer *self = data;

  g_clear_pointer (&self->result, self->klass->analyzer.free_result);
  sift_analysis_input_unref (self->input);
  g_free (self->note);
  g_free (self);
}

/* These two fill in @answer, and return FALSE if they are cancelled. */
static gboolean
answer_for_both (Answer *answer, gpointer question, GCancellable *cancellable)
{
  g_auto (SiftSides) sides = { 0 };
  g_autoptr (GError) error = NULL;

  if (!sift_sides_init (&sides, answer->input, &error))
    {
      answer->note = sift_dup_printable (error->message);
      return TRUE;
    }
  if (answer->klass->wants_callers)
    answer->note = sift_comparison_explain_missing_stacks (&sides.comparison, &sides.scale);
  return (answer->result = answer->klass->compare (&sides, question, cancellable)) != NULL;
}

static gboolean
answer_for_one (Answer *answer, gpointer question, GCancellable *cancellable)
{
  SiftAnalysisInput *input = answer->input;

  if (answer->klass->wants_callers)
    answer->note = sift_missing_stacks_explain (input->selection, input->stacks, input->event);
  return (answer->result = answer->klass->analyzer.run (input, question, cancellable)) != NULL;
}

static gpointer
answer_question (SiftAnalysisInput *input, gpointer data, GCancellable *cancellable)
{
  const Question *question = data;
  gboolean compares = input->basis != NULL && question->klass->compare != NULL;
  Answer *answer = g_new (Answer, 1);

  *answer = (Answer){ question->klass, sift_analysis_input_ref (input) };
  if (!(compares ? answer_for_both : answer_for_one) (answer, question->question, cancellable))
    g_clear_pointer (&answer, free_answer);
  return answer;
}

static void
on_answered (GObject *source, GAsyncResult *result, gpointer self)
{
  Answer *answer = sift_analyze_finish (result);
  SiftResultViewPrivate *priv;
  Answer *earlier;

  if (answer == NULL)
    return;
  priv = get_private (self);
  g_clear_object (&priv->computing);
  if (answer->result == NULL)
    {
      sift_result_view_set_note (self, NULL);
      sift_result_view_excuse (self, _ ("Cannot Compare"), answer->note);
      free_answer (answer);
      return;
    }
  earlier = priv->answer;
  priv->answer = answer;
  sift_result_view_set_note (self, answer->note);
  gtk_stack_set_visible_child (priv->pages, GTK_WIDGET (priv->content));
  SIFT_RESULT_VIEW_GET_CLASS (self)->show (self);
  if (earlier != NULL)
    sift_work_discard (earlier, free_answer);
  else /* GTK keeps the answer, so the first styles and texts do not lengthen the next frame. */
    gtk_widget_measure (self, GTK_ORIENTATION_VERTICAL, -1, NULL, NULL, NULL, NULL);
  if (gtk_widget_is_focus (self))
    gtk_widget_grab_focus (self);
}

static void
refresh (SiftResultView *self)
{
  static const SiftAnalyzer analyzer = { answer_question, free_question, free_answer };
  SiftResultViewPrivate *priv = get_private (self);
  const SiftResultViewClass *klass = SIFT_RESULT_VIEW_GET_CLASS (self);
  const SiftSlice *slice;
  Question *question;

  if (!priv->is_stale || !gtk_widget_get_mapped (GTK_WIDGET (self)) ||
      sift_session_get_stacks (priv->session) == NULL)
    return;
  slice = sift_session_get_slice (priv->session);
  priv->is_stale = FALSE;
  if (klass->needs_event && slice->why_no_costs != NULL)
    {
      sift_result_view_set_note (self, NULL);
      sift_result_view_excuse (self, _ ("No Samples"), slice->why_no_costs);
      return;
    }
  question = g_new (Question, 1);
  *question = (Question){ klass, klass->ask != NULL ? klass->ask (self) : NULL };
  sift_analyze_async (priv->session, &analyzer, question, sift_work_renew (&priv->computing), on_answered,
                      self);
}

static void
sift_result_view_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (sift_result_view_parent_class)->map (widget);
  /* What it showed when it was last seen would pass for the current selection's. */
  if (get_private (widget)->is_stale)
    gtk_stack_set_visible_child_name (get_private (widget)->pages, "blank");
  refresh (SIFT_RESULT_VIEW (widget));
}

static void
sift_result_view_unmap (GtkWidget *widget)
{
  SiftResultViewPrivate *priv = get_private (widget);

  priv->is_stale |= priv->computing != NULL;
  sift_work_stop (&priv->computing);
  GTK_WIDGET_CLASS (sift_result_view_parent_class)->unmap (widget);
}

/* The view itself keeps the focus only until there is content to pass it to. */
static gboolean
sift_result_view_grab_focus (GtkWidget *widget)
{
  GtkWidget *content = GTK_WIDGET (get_private (widget)->content);
  gboolean has_it;

  if (gtk_widget_get_mapped (content) &&
      ((gtk_widget_get_focus_child (content) != NULL && gtk_widget_get_focus_child (widget) != NULL) ||
       gtk_widget_child_focus (content, GTK_DIR_TAB_FORWARD)))
    has_it = TRUE;
  else
    {
      gtk_widget_set_focusable (widget, TRUE);
      has_it = GTK_WIDGET_CLASS (sift_result_view_parent_class)->grab_focus (widget);
    }
  gtk_widget_set_focusable (widget, gtk_widget_is_focus (widget));
  return has_it;
}

static AdwBin *
get_bin (GObject *object, guint id)
{
  return id == PROP_TOOLBAR ? get_private (object)->toolbar : get_private (object)->content;
}

static void
sift_result_view_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  adw_bin_set_child (get_bin (object, id), g_value_get_object (value));
  gtk_widget_set_visible (GTK_WIDGET (get_bin (object, id)), TRUE);
}

static void
sift_result_view_dispose (GObject *object)
{
  SiftResultViewPrivate *priv = get_private (object);
  GtkWidget *child;

  sift_work_stop (&priv->computing);
  g_clear_weak_pointer (&priv->focus_before_menu);
  while ((child = gtk_widget_get_first_child (GTK_WIDGET (object))) != NULL)
    gtk_widget_unparent (child);
  G_OBJECT_CLASS (sift_result_view_parent_class)->dispose (object);
}

static void
sift_result_view_finalize (GObject *object)
{
  SiftResultViewPrivate *priv = get_private (object);

  g_clear_pointer (&priv->answer, free_answer);
  g_clear_object (&priv->session);
  G_OBJECT_CLASS (sift_result_view_parent_class)->finalize (object);
}

static void
sift_result_view_class_init (SiftResultViewClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  GParamFlags flags = G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS;

  object_class->set_property = sift_result_view_set_property;
  object_class->dispose = sift_result_view_dispose;
  object_class->finalize = sift_result_view_finalize;
  g_object_class_install_property (object_class, PROP_TOOLBAR,
                                   g_param_spec_object ("toolbar", NULL, NULL, GTK_TYPE_WIDGET, flags));
  g_object_class_install_property (object_class, PROP_CONTENT,
                                   g_param_spec_object ("content", NULL, NULL, GTK_TYPE_WIDGET, flags));
  widget_class->grab_focus = sift_result_view_grab_focus;
  widget_class->map = sift_result_view_map;
  widget_class->unmap = sift_result_view_unmap;
  gtk_widget_class_set_css_name (widget_class, "resultview");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_TAB_PANEL);
}

static gpointer
add_part (SiftResultView *self, GtkWidget *part, const char *css_class)
{
  gtk_widget_add_css_class (part, css_class);
  gtk_widget_set_parent (part, GTK_WIDGET (self));
  return part;
}

static void
sift_result_view_init (SiftResultView *self)
{
  SiftResultViewPrivate *priv = get_private (self);

  gtk_widget_set_layout_manager (GTK_WIDGET (self), gtk_box_layout_new (GTK_ORIENTATION_VERTICAL));
  priv->toolbar = add_part (self, g_object_new (ADW_TYPE_BIN, "visible", FALSE, NULL), "tools");
  priv->note = add_part (
      self, g_object_new (GTK_TYPE_LABEL, "visible", FALSE, "wrap", TRUE, "xalign", 0.0, NULL), "note");
  priv->pages = add_part (
      self,
      g_object_new (GTK_TYPE_STACK, "vexpand", TRUE, "hhomogeneous", FALSE, "vhomogeneous", FALSE, NULL),
      "pages");
  priv->content = ADW_BIN (adw_bin_new ());
  gtk_stack_add_named (priv->pages, adw_bin_new (), "blank");
  gtk_stack_add_child (priv->pages, GTK_WIDGET (priv->content));
  sift_compat_hide_idle_pages (priv->pages);
}

void
sift_result_view_attach (SiftResultView *self, SiftSession *session)
{
  get_private (self)->session = g_object_ref (session);
  g_signal_connect_object (session, "stacks-changed", G_CALLBACK (sift_result_view_invalidate), self,
                           G_CONNECT_SWAPPED);
  if (SIFT_RESULT_VIEW_GET_CLASS (self)->attach != NULL)
    SIFT_RESULT_VIEW_GET_CLASS (self)->attach (self);
  sift_result_view_invalidate (self);
}

SiftSession *
sift_result_view_get_session (SiftResultView *self)
{
  return get_private (self)->session;
}

SiftSpotlight *
sift_result_view_get_spotlight (SiftResultView *self)
{
  return sift_session_get_spotlight (get_private (self)->session);
}

void
sift_result_view_invalidate (SiftResultView *self)
{
  sift_work_stop (&get_private (self)->computing);
  get_private (self)->is_stale = TRUE;
  refresh (self);
}

gboolean
sift_result_view_is_current (SiftResultView *self)
{
  return !get_private (self)->is_stale && get_private (self)->computing == NULL;
}

gpointer
sift_result_view_get_result (SiftResultView *self)
{
  return get_private (self)->answer != NULL ? get_private (self)->answer->result : NULL;
}

SiftAnalysisInput *
sift_result_view_get_input (SiftResultView *self)
{
  return get_private (self)->answer != NULL ? get_private (self)->answer->input : NULL;
}

void
sift_result_view_excuse (SiftResultView *self, const char *title, const char *text)
{
  SiftResultViewPrivate *priv = get_private (self);

  if (priv->excuse == NULL)
    {
      priv->excuse = ADW_STATUS_PAGE (adw_status_page_new ());
      gtk_widget_add_css_class (GTK_WIDGET (priv->excuse), "compact");
      gtk_stack_add_child (priv->pages, GTK_WIDGET (priv->excuse));
    }
  adw_status_page_set_title (priv->excuse, title);
  sift_status_page_set_text (priv->excuse, text);
  gtk_stack_set_visible_child (priv->pages, GTK_WIDGET (priv->excuse));
}

void
sift_result_view_set_note (SiftResultView *self, const char *text)
{
  sift_label_show_or_hide (get_private (self)->note, text);
}

void
sift_result_view_search (SiftResultView *self)
{
  if (SIFT_RESULT_VIEW_GET_CLASS (self)->search != NULL)
    SIFT_RESULT_VIEW_GET_CLASS (self)->search (self);
  else
    gtk_widget_error_bell (GTK_WIDGET (self));
}

static void
on_menu_closed (SiftResultView *self)
{
  GtkWidget *focus = get_private (self)->focus_before_menu;

  gtk_widget_set_can_target (GTK_WIDGET (get_private (self)->pages), TRUE);
  /* GTK would give it to the view's first control. */
  if (focus != NULL && gtk_widget_get_mapped (focus))
    gtk_widget_grab_focus (focus);
}

void
sift_result_view_show_menu (GtkWidget *widget, GMenuModel *menu, double x, double y)
{
  GtkWidget *self = gtk_widget_get_ancestor (widget, SIFT_TYPE_RESULT_VIEW);
  SiftResultViewPrivate *priv = get_private (self);
  graphene_point_t point;

  if (!gtk_widget_compute_point (widget, self, &GRAPHENE_POINT_INIT ((float) x, (float) y), &point))
    return;
  if (priv->menu == NULL)
    {
      priv->menu = g_object_new (GTK_TYPE_POPOVER_MENU, "has-arrow", FALSE, "halign", GTK_ALIGN_START, NULL);
      gtk_widget_set_parent (priv->menu, self);
      sift_compat_mend_menu (priv->menu);
      g_signal_connect_object (priv->menu, "closed", G_CALLBACK (on_menu_closed), self, G_CONNECT_SWAPPED);
    }
  g_set_weak_pointer (&priv->focus_before_menu, gtk_root_get_focus (gtk_widget_get_root (self)));
  /* The tooltip of what was clicked would cover the menu. */
  gtk_widget_set_can_target (GTK_WIDGET (priv->pages), FALSE);
  sift_compat_show_menu (priv->menu, menu, (GdkRectangle){ (int) point.x, (int) point.y, 1, 1 });
}
