#include "config.h"

#include "app/sift-results.h"

#include <glib/gi18n-lib.h>

#include "app/compare/sift-compare-bar.h"
#include "app/flame/sift-flame-view.h"
#include "app/ledger/sift-callers-view.h"
#include "app/ledger/sift-hierarchy-view.h"
#include "app/ledger/sift-tree-view.h"
#include "app/results/sift-result-menus.h"
#include "app/samples/sift-samples-view.h"
#include "app/source/sift-editor.h"
#include "app/source/sift-source-view.h"
#include "app/summary/sift-summary-view.h"
#include "app/widgets/sift-compat.h"
#include "app/widgets/sift-progress-view.h"
#include "app/widgets/sift-widgets.h"

typedef struct
{
  const char *name;
  const char *title;
  const char *key; /* with Ctrl */
  GType (*get_type) (void);
} Tab;

static const Tab tabs[] = {
  { "summary", N_ ("Summary"), "Y", sift_summary_view_get_type },
  { "flame-graph", N_ ("Flame Graph"), "G", sift_flame_view_get_type },
  { "top-down", N_ ("Top Down"), "D", sift_top_down_view_get_type },
  { "bottom-up", N_ ("Bottom Up"), "U", sift_bottom_up_view_get_type },
  { "callers", N_ ("Callers"), "L", sift_callers_view_get_type },
  { "hierarchy", N_ ("Hierarchy"), "B", sift_hierarchy_view_get_type },
  { "samples", N_ ("Samples"), "P", sift_samples_view_get_type },
  { "source", N_ ("Source"), "I", sift_source_view_get_type },
};

enum
{
  PROP_VIEW = 1,
};

struct _SiftResults
{
  GtkBox parent_instance;
  SiftSession *session;
  const Tab *tab;
  gboolean is_comparing;

  GtkBox *tab_bar;
  GtkMenuButton *compare_button;
  GtkWidget *compare_bar; /* NULL until it is first needed */
  GtkWidget *one_side_note;
  GtkStack *pages;
  SiftProgressView *progress;
  AdwStatusPage *nothing_page;
  AdwStatusPage *trouble_page;
  GtkWidget *offline_button;
};

G_DEFINE_FINAL_TYPE (SiftResults, sift_results, GTK_TYPE_BOX)

static gboolean
shows_one_side_of_two (SiftResults *self)
{
  g_autoptr (GTypeClass) klass = NULL;

  if (sift_baseline_get_basis (sift_session_get_baseline (self->session)) == NULL)
    return FALSE;
  klass = g_type_class_ref (self->tab->get_type ());
  return SIFT_RESULT_VIEW_CLASS (klass)->compare == NULL;
}

static GtkWidget *
make_view (SiftResults *self)
{
  GtkWidget *view = gtk_stack_get_child_by_name (self->pages, self->tab->name);

  if (view != NULL)
    return view;
  view = g_object_new (self->tab->get_type (), NULL);
  sift_set_accessible_name (view, _ (self->tab->title));
  gtk_stack_add_named (self->pages, view, self->tab->name);
  sift_result_view_attach (SIFT_RESULT_VIEW (view), self->session);
  return view;
}

static void
choose_page (SiftResults *self)
{
  const SiftSlice *slice = sift_session_get_slice (self->session);
  const char *trouble = sift_session_get_unwinding_trouble (self->session);
  gpointer page = self->progress;

  if (slice != NULL && slice->why_empty != NULL)
    {
      sift_status_page_set_text (self->nothing_page, slice->why_empty);
      page = self->nothing_page;
    }
  else if (trouble != NULL)
    {
      sift_status_page_set_text (self->trouble_page, trouble);
      gtk_widget_set_visible (self->offline_button, sift_session_may_download (self->session));
      page = self->trouble_page;
    }
  else if (sift_session_get_stacks (self->session) != NULL)
    page = make_view (self);

  gtk_widget_set_visible (self->one_side_note, shows_one_side_of_two (self));
  sift_progress_view_watch (self->progress, sift_session_get_unwinding_progress (self->session));
  gtk_stack_set_visible_child (self->pages, page);
}

static void
on_baseline_loading_changed (SiftResults *self)
{
  SiftBaseline *baseline = sift_session_get_baseline (self->session);

  if (sift_baseline_get_basis (baseline) == NULL && sift_baseline_get_progress (baseline) == NULL)
    return;
  if (self->compare_bar == NULL)
    gtk_box_insert_child_after (GTK_BOX (self),
                                self->compare_bar = GTK_WIDGET (sift_compare_bar_new (self->session)),
                                gtk_widget_get_first_child (GTK_WIDGET (self)));
}

/* Whoever starts to compare wants to see it. */
static void
on_baseline_changed (SiftResults *self)
{
  gboolean was_comparing = self->is_comparing;

  self->is_comparing = sift_baseline_get_basis (sift_session_get_baseline (self->session)) != NULL;
  if (!was_comparing && shows_one_side_of_two (self))
    g_object_set (self, "view", "flame-graph", NULL);
}

static void
on_stop (GtkWidget *widget, const char *action, GVariant *parameter)
{
  sift_session_stop_unwinding (SIFT_RESULTS (widget)->session);
}

static void
on_resume (GtkWidget *widget, const char *action, GVariant *parameter)
{
  sift_session_resume_unwinding (SIFT_RESULTS (widget)->session);
}

static void
on_resume_offline (GtkWidget *widget, const char *action, GVariant *parameter)
{
  sift_session_forbid_downloads (SIFT_RESULTS (widget)->session);
  on_resume (widget, action, parameter);
}

static void
on_filter (GtkWidget *widget, const char *action, GVariant *term)
{
  SiftSession *session = SIFT_RESULTS (widget)->session;
  g_autoptr (SiftFilter) filter = sift_result_menu_apply_term (sift_session_get_filter (session), term);
  const SiftBasis *basis = sift_baseline_get_basis (sift_session_get_baseline (session));
  const SiftIndex *index = sift_session_get_overview (session)->index;
  /* A row that only the baseline has names that one's binary. */
  g_autoptr (SiftFilter) carried =
      sift_filter_carry_binaries (filter, basis != NULL ? basis->overview->index : index, index);

  sift_session_set_filter (session, carried);
}

static void
on_view_function (GtkWidget *widget, const char *action, GVariant *parameter)
{
  SiftResults *self = SIFT_RESULTS (widget);
  SiftFunctionKey function;

  g_variant_get (parameter, "(&sm&s)", &function.name, &function.binary);
  sift_spotlight_set_function (sift_session_get_spotlight (self->session), &function);
  sift_results_go_to (self, action + strlen ("results.view-"));
}

static void
on_open_in_editor (GtkWidget *widget, const char *action, GVariant *target)
{
  sift_editor_open_function (widget, SIFT_RESULTS (widget)->session, target);
}

static void
on_copy (GtkWidget *widget, const char *action, GVariant *text)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), g_variant_get_string (text, NULL));
}

static void
sift_results_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_set_string (value, SIFT_RESULTS (object)->tab->name);
}

static void
sift_results_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  SiftResults *self = SIFT_RESULTS (object);

  for (gsize i = 0; i < G_N_ELEMENTS (tabs); i++)
    if (g_strcmp0 (tabs[i].name, g_value_get_string (value)) == 0)
      self->tab = &tabs[i];
  if (self->session != NULL)
    choose_page (self);
}

static void
sift_results_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), SIFT_TYPE_RESULTS);
  g_clear_object (&SIFT_RESULTS (object)->session);
  G_OBJECT_CLASS (sift_results_parent_class)->dispose (object);
}

static void
sift_results_class_init (SiftResultsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->get_property = sift_results_get_property;
  G_OBJECT_CLASS (klass)->set_property = sift_results_set_property;
  G_OBJECT_CLASS (klass)->dispose = sift_results_dispose;
  g_object_class_install_property (
      G_OBJECT_CLASS (klass), PROP_VIEW,
      g_param_spec_string ("view", NULL, NULL, NULL, G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));

  gtk_widget_class_set_css_name (widget_class, "results");
  g_type_ensure (SIFT_TYPE_PROGRESS_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, SIFT_RESOURCE ("sift-results.ui"));
  gtk_widget_class_bind_template_child (widget_class, SiftResults, pages);
  gtk_widget_class_bind_template_child (widget_class, SiftResults, progress);
  gtk_widget_class_bind_template_child (widget_class, SiftResults, nothing_page);
  gtk_widget_class_bind_template_child (widget_class, SiftResults, trouble_page);
  gtk_widget_class_bind_template_child (widget_class, SiftResults, offline_button);
  gtk_widget_class_bind_template_child (widget_class, SiftResults, tab_bar);
  gtk_widget_class_bind_template_child (widget_class, SiftResults, compare_button);
  gtk_widget_class_bind_template_child (widget_class, SiftResults, one_side_note);
  gtk_widget_class_install_property_action (widget_class, "results.view", "view");
  gtk_widget_class_install_action (widget_class, "results.filter", "(uus)", on_filter);
  gtk_widget_class_install_action (widget_class, "results.view-callers", "(sms)", on_view_function);
  gtk_widget_class_install_action (widget_class, "results.view-source", "(sms)", on_view_function);
  gtk_widget_class_install_action (widget_class, "results.open-in-editor", "(smsu)", on_open_in_editor);
  gtk_widget_class_install_action (widget_class, "results.copy", "s", on_copy);
  gtk_widget_class_install_action (widget_class, "results.stop", NULL, on_stop);
  gtk_widget_class_install_action (widget_class, "results.resume", NULL, on_resume);
  gtk_widget_class_install_action (widget_class, "results.resume-offline", NULL, on_resume_offline);
}

static GtkWidget *
new_tab_button (const Tab *tab)
{
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "label", _ (tab->title), "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  GtkWidget *button = g_object_new (GTK_TYPE_TOGGLE_BUTTON, "child", label, "has-frame", FALSE, NULL);
  /* Translators: a view, and the letter that shows it */
  g_autofree char *tooltip = g_strdup_printf (_ ("%s (Ctrl+%s)"), _ (tab->title), tab->key);

  gtk_widget_set_tooltip_text (button, tooltip);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "s", tab->name);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "results.view");
  sift_set_accessible_name (button, _ (tab->title));
  return button;
}

static void
sift_results_init (SiftResults *self)
{
  self->tab = &tabs[0];
  gtk_widget_init_template (GTK_WIDGET (self));
  for (gsize i = 0; i < G_N_ELEMENTS (tabs); i++)
    gtk_box_append (self->tab_bar, new_tab_button (&tabs[i]));
  sift_compat_hide_idle_pages (self->pages);
  sift_compat_mend_menu (GTK_WIDGET (gtk_menu_button_get_popover (self->compare_button)));
  sift_compat_name_menu_button (GTK_WIDGET (self->compare_button), _ ("Compare"));
}

void
sift_results_attach (SiftResults *self, SiftSession *session)
{
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();
  g_autoptr (GPropertyAction) group =
      g_property_action_new ("group", sift_session_get_spotlight (session), "grouping");

  self->session = g_object_ref (session);
  g_action_map_add_action (G_ACTION_MAP (actions), G_ACTION (group));
  gtk_widget_insert_action_group (GTK_WIDGET (self), "results", G_ACTION_GROUP (actions));
  g_signal_connect_object (session, "stacks-changed", G_CALLBACK (choose_page), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (sift_session_get_baseline (session), "loading-changed",
                           G_CALLBACK (on_baseline_loading_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (sift_session_get_baseline (session), "changed", G_CALLBACK (on_baseline_changed),
                           self, G_CONNECT_SWAPPED);
  choose_page (self);
}

SiftResultView *
sift_results_get_view (SiftResults *self)
{
  GtkWidget *page = gtk_stack_get_visible_child (self->pages);

  return SIFT_IS_RESULT_VIEW (page) ? SIFT_RESULT_VIEW (page) : NULL;
}

void
sift_results_go_to (SiftResults *self, const char *name)
{
  g_object_set (self, "view", name, NULL);
  if (sift_results_get_view (self) != NULL)
    gtk_widget_grab_focus (GTK_WIDGET (sift_results_get_view (self)));
}

void
sift_results_search (SiftResults *self)
{
  if (sift_results_get_view (self) != NULL)
    sift_result_view_search (sift_results_get_view (self));
}
