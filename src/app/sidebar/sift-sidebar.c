#include "config.h"

#include "app/sidebar/sift-sidebar.h"

#include <glib/gi18n-lib.h>

#include "app/sidebar/sift-facet-list.h"
#include "app/sidebar/sift-section.h"
#include "app/sidebar/sift-task-list.h"
#include "app/sidebar/sift-time-form.h"
#include "app/widgets/sift-compat.h"
#include "app/widgets/sift-widgets.h"
#include "util/sift-text.h"

typedef struct
{
  SiftSidebar *sidebar;
  SiftFacetKind kind;
  SiftFacetList *list; /* these two are NULL if the recording does not support it */
  SiftSection *section;
} Part;

struct _SiftSidebar
{
  GtkBox parent_instance;
  SiftSession *session;
  SiftGrouping grouping;
  char *searched;
  SiftTaskList *tasks;
  SiftSection *task_section;
  Part parts[SIFT_N_FACETS];

  GtkEditable *search;
  GtkWidget *grouping_button;
  GtkWidget *matches_button;
  GtkLabel *matches_label;
};

enum
{
  PROP_GROUPING = 1
};

static const char *const grouping_names[] = {
  [SIFT_GROUPING_NAME] = "name",
  [SIFT_GROUPING_PARENT] = "parent",
  [SIFT_GROUPING_NONE] = "none",
};

G_DEFINE_FINAL_TYPE (SiftSidebar, sift_sidebar, GTK_TYPE_BOX)

static void
show_matches (SiftSidebar *self)
{
  guint32 n_processes = sift_task_list_count_processes (self->tasks);
  gboolean is_searching = sift_session_get_matches (self->session) != NULL;
  g_autofree char *count = sift_format_count (n_processes);
  g_autofree char *label = g_strdup_printf (
      ngettext ("Keep Matches in %s Process", "Keep Matches in %s Processes", n_processes), count);

  gtk_label_set_label (self->matches_label, label);
  sift_set_accessible_name (self->matches_button, label);
  gtk_widget_set_visible (self->matches_button, is_searching && n_processes > 0);
  if (n_processes > 0)
    sift_section_set_excuse (self->task_section, NULL);
  else
    sift_section_set_excuse (self->task_section,
                             is_searching
                                 ? _ ("No matches. Try part of a name, a pattern like worker-*, or an id")
                                 : _ ("No process has a sample"));
}

static void
on_search_changed (SiftSidebar *self)
{
  if (g_strcmp0 (self->searched, gtk_editable_get_text (self->search)) == 0)
    return;
  g_free (self->searched);
  self->searched = g_strdup (gtk_editable_get_text (self->search));
  sift_session_search (self->session, self->searched);
  sift_section_set_expanded (self->task_section, TRUE);
  sift_checklist_view_scroll_to_top (sift_section_get_view (self->task_section));
  show_matches (self);
}

static void
on_search_activated (SiftSidebar *self)
{
  on_search_changed (self);
  sift_task_list_keep_matches (self->tasks, self->searched);
}

/* Escape empties an entry first, and then means what it does anywhere else. */
static void
on_search_stopped (GtkEditable *search)
{
  if (*gtk_editable_get_text (search) != '\0')
    gtk_editable_set_text (search, "");
  else
    gtk_widget_activate_action (GTK_WIDGET (search), "win.cancel", NULL);
}

static void
on_all_tasks (SiftSidebar *self)
{
  sift_task_list_tick_all (self->tasks, self->searched);
}

static void
show_filter (SiftSidebar *self)
{
  SiftFilter *filter = sift_session_get_filter (self->session);
  guint n_task_terms = 0;
  guint n_terms[SIFT_N_FACETS] = { 0 };

  for (guint i = 0; i < sift_filter_get_n_terms (filter); i++)
    {
      n_task_terms += (guint) sift_term_is_about_tasks (sift_filter_get_term (filter, i));
      for (SiftFacetKind kind = 0; kind < SIFT_N_FACETS; kind++)
        n_terms[kind] += (guint) sift_facet_owns_key (kind, sift_filter_get_term (filter, i)->key);
    }
  sift_section_set_n_terms (self->task_section, n_task_terms);
  for (SiftFacetKind kind = 0; kind < SIFT_N_FACETS; kind++)
    if (self->parts[kind].section != NULL)
      sift_section_set_n_terms (self->parts[kind].section, n_terms[kind]);
}

/* With more than one open beside the processes, none would have room in a small window. */
static void
on_part_toggled (Part *part)
{
  gboolean is_expanded = sift_section_is_expanded (part->section);

  sift_facet_list_set_shown (part->list, is_expanded);
  for (Part *other = part->sidebar->parts; is_expanded && other < part->sidebar->parts + SIFT_N_FACETS;
       other++)
    if (other != part && other->section != NULL)
      sift_section_set_expanded (other->section, FALSE);
}

static void
on_part_cleared (Part *part)
{
  sift_checklist_apply (
      part->list, sift_facet_copy_other_terms (part->kind, sift_session_get_filter (part->sidebar->session)));
}

static void
show_excuse (SiftSection *section, SiftFacetList *list)
{
  sift_section_set_excuse (section, sift_facet_list_get_excuse (list));
}

static void
on_part_searched (Part *part, GtkEditable *search)
{
  sift_facet_list_search (part->list, gtk_editable_get_text (search));
  if (gtk_widget_get_focus_child (GTK_WIDGET (sift_section_get_view (part->section))) == NULL)
    sift_checklist_view_scroll_to_top (sift_section_get_view (part->section));
}

static void
on_part_search_activated (Part *part, GtkEditable *search)
{
  on_part_searched (part, search);
  sift_facet_list_keep_matches (part->list);
}

static GtkWidget *
new_part_search (Part *part)
{
  const char *name = part->kind == SIFT_FACET_BINARIES ? _ ("Search binaries") : _ ("Search symbols");
  GtkWidget *search =
      g_object_new (GTK_TYPE_SEARCH_ENTRY, "placeholder-text", name, "tooltip-text",
                    _ ("A part of a name, or a pattern. Enter makes the matches the filter"), NULL);

  sift_set_accessible_name (search, name);
  g_signal_connect_swapped (search, "search-changed", G_CALLBACK (on_part_searched), part);
  g_signal_connect_swapped (search, "activate", G_CALLBACK (on_part_search_activated), part);
  g_signal_connect (search, "stop-search", G_CALLBACK (on_search_stopped), NULL);
  return search;
}

static const char *
get_title (SiftFacetKind kind, const SiftIndex *index)
{
  static const char *const titles[SIFT_N_FACETS] = {
    [SIFT_FACET_TIME] = N_ ("Time"),
    [SIFT_FACET_EVENTS] = N_ ("Events"),
    [SIFT_FACET_CPUS] = N_ ("CPUs and Sockets"),
    [SIFT_FACET_BINARIES] = N_ ("Binaries"),
    [SIFT_FACET_SYMBOLS] = N_ ("Symbols"),
  };

  return kind == SIFT_FACET_CPUS && index->sockets->len == 0 ? _ ("CPUs") : _ (titles[kind]);
}

static void
add_part (SiftSidebar *self, SiftFacetKind kind)
{
  Part *part = &self->parts[kind];
  GtkWidget *form = NULL;

  *part = (Part){ self, kind, sift_facet_list_new (self->session, kind) };
  if (kind == SIFT_FACET_TIME)
    form = sift_time_form_new (self->session);
  else if (kind >= SIFT_FACET_BINARIES)
    form = new_part_search (part);
  part->section = sift_section_new (get_title (kind, sift_session_get_overview (self->session)->index),
                                    SIFT_CHECKLIST (part->list), form, FALSE);
  if (kind >= SIFT_FACET_BINARIES)
    sift_checklist_view_follow (sift_section_get_view (part->section), form);
  g_signal_connect_swapped (part->section, "toggled", G_CALLBACK (on_part_toggled), part);
  g_signal_connect_swapped (part->section, "none", G_CALLBACK (on_part_cleared), part);
  g_signal_connect_object (part->list, "changed", G_CALLBACK (show_excuse), part->section, G_CONNECT_SWAPPED);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (part->section));
}

/* The room goes to the processes, or while they are folded to the open section. */
static void
on_tasks_toggled (SiftSidebar *self)
{
  gboolean is_expanded = sift_section_is_expanded (self->task_section);

  gtk_widget_set_vexpand (GTK_WIDGET (self->task_section), is_expanded);
  for (SiftFacetKind kind = SIFT_FACET_CPUS; kind < SIFT_N_FACETS; kind++)
    if (self->parts[kind].section != NULL)
      sift_section_set_greedy (self->parts[kind].section, !is_expanded);
}

static void
sift_sidebar_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  SiftSidebar *self = SIFT_SIDEBAR (object);

  for (SiftGrouping grouping = 0; grouping < G_N_ELEMENTS (grouping_names); grouping++)
    if (g_strcmp0 (g_value_get_string (value), grouping_names[grouping]) == 0)
      self->grouping = grouping;
  if (self->tasks == NULL)
    return;
  sift_task_list_set_grouping (self->tasks, self->grouping);
  sift_checklist_view_scroll_to_top (sift_section_get_view (self->task_section));
}

static void
sift_sidebar_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_set_string (value, grouping_names[SIFT_SIDEBAR (object)->grouping]);
}

static void
sift_sidebar_dispose (GObject *object)
{
  SiftSidebar *self = SIFT_SIDEBAR (object);

  gtk_widget_dispose_template (GTK_WIDGET (self), SIFT_TYPE_SIDEBAR);
  G_OBJECT_CLASS (sift_sidebar_parent_class)->dispose (object);
  for (SiftFacetKind kind = 0; kind < SIFT_N_FACETS; kind++)
    g_clear_object (&self->parts[kind].list);
  g_clear_object (&self->tasks);
  g_clear_object (&self->session);
  g_clear_pointer (&self->searched, g_free);
}

static void
sift_sidebar_class_init (SiftSidebarClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->set_property = sift_sidebar_set_property;
  object_class->get_property = sift_sidebar_get_property;
  object_class->dispose = sift_sidebar_dispose;
  g_object_class_install_property (
      object_class, PROP_GROUPING,
      g_param_spec_string ("grouping", NULL, NULL, "name", G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));

  gtk_widget_class_set_css_name (widget_class, "tasksidebar");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  gtk_widget_class_set_template_from_resource (widget_class, SIFT_RESOURCE ("sidebar/sift-sidebar.ui"));
  gtk_widget_class_bind_template_child (widget_class, SiftSidebar, search);
  gtk_widget_class_bind_template_child (widget_class, SiftSidebar, grouping_button);
  gtk_widget_class_bind_template_child (widget_class, SiftSidebar, matches_button);
  gtk_widget_class_bind_template_child (widget_class, SiftSidebar, matches_label);
  gtk_widget_class_bind_template_callback (widget_class, on_search_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_search_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_search_stopped);
  gtk_widget_class_install_property_action (widget_class, "sidebar.grouping", "grouping");
}

static void
sift_sidebar_init (SiftSidebar *self)
{
  self->searched = g_strdup ("");
  gtk_widget_init_template (GTK_WIDGET (self));
  sift_compat_name_menu_button (self->grouping_button, _ ("Arrange Processes"));
  sift_compat_mend_menu (GTK_WIDGET (gtk_menu_button_get_popover (GTK_MENU_BUTTON (self->grouping_button))));
}

void
sift_sidebar_attach (SiftSidebar *self, SiftSession *session)
{
  self->session = g_object_ref (session);
  self->tasks = sift_task_list_new (session);
  sift_task_list_set_grouping (self->tasks, self->grouping);
  self->task_section = sift_section_new (_ ("Processes"), SIFT_CHECKLIST (self->tasks), NULL, TRUE);
  sift_section_set_greedy (self->task_section, TRUE);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->task_section));
  for (SiftFacetKind kind = 0; kind < SIFT_N_FACETS; kind++)
    if (sift_facet_is_supported (kind, sift_session_get_overview (session)->index))
      add_part (self, kind);

  sift_checklist_view_follow (sift_section_get_view (self->task_section), GTK_WIDGET (self->search));
  g_signal_connect_swapped (self->task_section, "toggled", G_CALLBACK (on_tasks_toggled), self);
  g_signal_connect_swapped (self->task_section, "all", G_CALLBACK (on_all_tasks), self);
  g_signal_connect_swapped (self->task_section, "none", G_CALLBACK (sift_task_list_tick_none), self->tasks);
  g_signal_connect_object (session, "filter-changed", G_CALLBACK (show_filter), self, G_CONNECT_SWAPPED);
  sift_section_set_expanded (self->task_section, TRUE);
  show_filter (self);
  show_matches (self);
}

void
sift_sidebar_focus_search (SiftSidebar *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self->search));
  gtk_editable_select_region (self->search, 0, -1);
}
