#include "config.h"

#include "app/samples/sift-samples-view.h"

#include <glib/gi18n-lib.h>

#include "app/samples/sift-sample-pane.h"
#include "app/samples/sift-sample-text.h"
#include "app/sidebar/sift-typed-time.h"
#include "app/table/sift-table-view.h"
#include "app/widgets/sift-widgets.h"
#include "util/sift-text.h"

struct _SiftSamplesView
{
  SiftResultView parent_instance;
  SiftSampleColumn columns[SIFT_N_SAMPLE_COLUMNS];
  /* What the user last chose. While the filter leaves it out, the next in time stands in for it. */
  SiftListed wanted;
  gboolean has_wanted;

  GtkLabel *count;
  GtkToggleButton *only_event;
  GtkWidget *time_entry;
  GtkEditable *search;
  SiftTableView *table;
  SiftSamplePane *pane;
};

G_DEFINE_FINAL_TYPE (SiftSamplesView, sift_samples_view, SIFT_TYPE_RESULT_VIEW)

static SiftListed
get_listed (gpointer self, guint32 row)
{
  return sift_sample_list_get (sift_result_view_get_result (self), row);
}

static SiftTableCell
dup_cell (gpointer self, guint32 row, guint column)
{
  const SiftAnalysisInput *input = sift_result_view_get_input (self);
  SiftListed listed = get_listed (self, row);

  return sift_listed_dup_cell (&listed, SIFT_SAMPLES_VIEW (self)->columns[column], input->index,
                               input->stacks);
}

static char *
dup_tooltip (gpointer self, guint32 row)
{
  const SiftAnalysisInput *input = sift_result_view_get_input (self);
  SiftListed listed = get_listed (self, row);
  g_auto (SiftTableCell) leaf =
      sift_listed_dup_cell (&listed, SIFT_SAMPLE_FUNCTION, input->index, input->stacks);
  g_autofree char *description = sift_listed_describe (&listed, input->index);

  return g_strjoin ("\n", description, leaf.text, NULL);
}

static char *
dup_copy (gpointer self, guint32 row)
{
  return sift_sample_pane_dup_text (SIFT_SAMPLES_VIEW (self)->pane);
}

static void
add_filters (GMenu *menu, guint32 id, const char *kind, const char *keep, const char *drop)
{
  g_autoptr (GMenu) section = g_menu_new ();
  g_autofree char *only = g_strdup_printf ("session.only-%s(uint32 %u)", kind, id);
  g_autofree char *exclude = g_strdup_printf ("session.exclude-%s(uint32 %u)", kind, id);

  g_menu_append (section, keep, only);
  g_menu_append (section, drop, exclude);
  g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
}

static GMenu *
dup_menu (gpointer self, guint32 row)
{
  const SiftIndex *index = sift_result_view_get_input (self)->index;
  SiftListed listed = get_listed (self, row);
  guint32 thread = sift_index_get_state (index, listed.state)->thread;
  GMenu *menu = g_menu_new ();

  add_filters (menu, thread, "thread", _ ("Filter In By Thread"), _ ("Filter Out By Thread"));
  add_filters (menu, sift_index_get_thread (index, thread)->process, "process", _ ("Filter In By Process"),
               _ ("Filter Out By Process"));
  if (listed.cpu != SIFT_CPU_UNKNOWN)
    add_filters (menu, listed.cpu, "cpu", _ ("Filter In By CPU"), _ ("Filter Out By CPU"));
  g_menu_append (menu, _ ("Copy with Stack"), "samples.copy");
  return menu;
}

static void
choose (gpointer owner, guint32 row)
{
  SiftSamplesView *self = owner;

  self->wanted = get_listed (self, row);
  self->has_wanted = TRUE;
  sift_sample_pane_show (self->pane, sift_result_view_get_input (owner), &self->wanted);
}

static void
activate (gpointer self, guint32 row)
{
  sift_sample_pane_focus_stack (SIFT_SAMPLES_VIEW (self)->pane);
}

static gpointer
ask (SiftResultView *view)
{
  SiftSamplesView *self = SIFT_SAMPLES_VIEW (view);
  SiftSampleListOptions *options = g_new0 (SiftSampleListOptions, 1);

  options->has_only_event = gtk_toggle_button_get_active (self->only_event);
  options->search = g_strdup (gtk_editable_get_text (self->search));
  return options;
}

static void
free_options (gpointer data)
{
  SiftSampleListOptions *options = data;

  g_free ((char *) options->search);
  g_free (options);
}

static gpointer
list_samples (SiftAnalysisInput *input, gpointer question, GCancellable *cancellable)
{
  SiftSampleListOptions *options = question;

  options->event = input->event;
  return sift_sample_list_new (input->selection, input->stacks, options);
}

static void
show_count (SiftSamplesView *self, guint32 count)
{
  const SiftSlice *slice = sift_session_get_slice (sift_result_view_get_session (SIFT_RESULT_VIEW (self)));
  const char *search = gtk_editable_get_text (self->search);
  g_autofree char *no_match = g_strdup_printf (_ ("Nothing matches “%s”"), search);
  g_autofree char *number = sift_format_count (count);
  /* Translators: a number of samples */
  g_autofree char *text =
      g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s listed", "%s listed", count), number);

  gtk_label_set_label (self->count, text);
  sift_table_view_set_placeholder (
      self->table, *search == '\0' && slice->why_no_costs != NULL ? slice->why_no_costs : no_match);
}

static void
show (SiftResultView *view)
{
  SiftSamplesView *self = SIFT_SAMPLES_VIEW (view);
  const SiftSampleList *list = sift_result_view_get_result (view);
  guint32 row =
      self->has_wanted ? sift_sample_list_find (list, &self->wanted) : sift_sample_list_find_time (list, 0);
  SiftListed listed = row != SIFT_NONE ? get_listed (self, row) : (SiftListed){ 0 };

  show_count (self, sift_sample_list_get_count (list));
  sift_table_view_refill (self->table, sift_sample_list_get_count (list), row);
  sift_table_view_reveal (self->table, row);
  sift_sample_pane_show (self->pane, sift_result_view_get_input (view), row != SIFT_NONE ? &listed : NULL);
}

static void
attach (SiftResultView *view)
{
  SiftSamplesView *self = SIFT_SAMPLES_VIEW (view);
  const SiftIndex *index = sift_session_get_overview (sift_result_view_get_session (view))->index;
  SiftTableColumn columns[SIFT_N_SAMPLE_COLUMNS];
  guint n_events = index->waits->len > 0;
  guint count = 0;

  for (guint32 event = 0; event < index->events->len; event++)
    n_events += sift_index_get_event (index, event)->n_samples > 0;
  for (SiftSampleColumn column = 0; column < SIFT_N_SAMPLE_COLUMNS; column++)
    {
      self->columns[count] = column;
      columns[count] = sift_sample_column_describe (column, index);
      count += columns[count].title != NULL && (column != SIFT_SAMPLE_EVENT || n_events > 1);
    }
  sift_table_view_set_columns (self->table, columns, count);
  gtk_widget_set_visible (GTK_WIDGET (self->only_event), n_events > 1);
  gtk_widget_set_visible (self->time_entry, !index->lacks_times);
}

static void
search (SiftResultView *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (SIFT_SAMPLES_VIEW (self)->search));
}

static void
on_search_done (SiftSamplesView *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self->table));
}

static void
on_search_stopped (SiftSamplesView *self)
{
  gtk_editable_set_text (self->search, "");
  on_search_done (self);
}

static void
on_time_changed (SiftSamplesView *self)
{
  gtk_widget_remove_css_class (self->time_entry, "error");
  sift_result_view_set_note (SIFT_RESULT_VIEW (self), NULL);
}

static void
on_time_entered (SiftSamplesView *self)
{
  const SiftSampleList *list = sift_result_view_get_result (SIFT_RESULT_VIEW (self));
  const SiftIndex *index =
      sift_session_get_overview (sift_result_view_get_session (SIFT_RESULT_VIEW (self)))->index;
  g_autoptr (GError) error = NULL;
  guint64 time_ns;
  guint32 row;

  if (!sift_typed_time_parse_instant (gtk_editable_get_text (GTK_EDITABLE (self->time_entry)), index,
                                      &time_ns, &error))
    {
      gtk_widget_add_css_class (self->time_entry, "error");
      sift_result_view_set_note (SIFT_RESULT_VIEW (self), error->message);
    }
  else if (list != NULL && (row = sift_sample_list_find_time (list, time_ns)) != SIFT_NONE)
    {
      choose (self, row);
      show (SIFT_RESULT_VIEW (self));
      on_search_done (self);
    }
}

static void
on_copy (GtkWidget *widget, const char *action, GVariant *parameter)
{
  g_autofree char *text = sift_sample_pane_dup_text (SIFT_SAMPLES_VIEW (widget)->pane);

  sift_copy_with_toast (widget, text, _ ("Copied with its stack"));
}

static void
sift_samples_view_class_init (SiftSamplesViewClass *klass)
{
  SiftResultViewClass *view_class = SIFT_RESULT_VIEW_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  view_class->analyzer = (SiftAnalyzer){ list_samples, free_options, (GDestroyNotify) sift_sample_list_free };
  view_class->attach = attach;
  view_class->ask = ask;
  view_class->show = show;
  view_class->search = search;

  g_type_ensure (SIFT_TYPE_SAMPLE_PANE);
  g_type_ensure (SIFT_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, SIFT_RESOURCE ("samples/sift-samples-view.ui"));
  gtk_widget_class_bind_template_child (widget_class, SiftSamplesView, count);
  gtk_widget_class_bind_template_child (widget_class, SiftSamplesView, only_event);
  gtk_widget_class_bind_template_child (widget_class, SiftSamplesView, time_entry);
  gtk_widget_class_bind_template_child (widget_class, SiftSamplesView, search);
  gtk_widget_class_bind_template_child (widget_class, SiftSamplesView, table);
  gtk_widget_class_bind_template_child (widget_class, SiftSamplesView, pane);
  gtk_widget_class_bind_template_callback (widget_class, sift_result_view_invalidate);
  gtk_widget_class_bind_template_callback (widget_class, on_search_done);
  gtk_widget_class_bind_template_callback (widget_class, on_search_stopped);
  gtk_widget_class_bind_template_callback (widget_class, on_time_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_time_entered);
  gtk_widget_class_install_action (widget_class, "samples.copy", NULL, on_copy);
}

static void
sift_samples_view_init (SiftSamplesView *self)
{
  static const SiftTableFuncs funcs = { dup_cell, NULL, dup_tooltip, dup_copy, dup_menu, choose, activate };

  gtk_widget_init_template (GTK_WIDGET (self));
  sift_table_view_attach (self->table, _ ("Selected Samples"), &funcs, self);
}
