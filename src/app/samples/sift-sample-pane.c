#include "config.h"

#include "app/samples/sift-sample-pane.h"

#include <glib/gi18n-lib.h>
#include <linux/perf_event.h>

#include "app/results/sift-result-menus.h"
#include "app/results/sift-result-view.h"
#include "app/samples/sift-sample-text.h"
#include "app/session/sift-work.h"
#include "app/table/sift-table-view.h"
#include "app/widgets/sift-widgets.h"

typedef struct
{
  SiftImport *import;
  SiftProgress *progress;
  guint32 row;
} Reading;

struct _SiftSamplePane
{
  GtkBox parent_instance;
  SiftAnalysisInput *input; /* NULL while it shows nothing */
  SiftListed listed;
  GArray *lines;     /* SiftStackLine */
  GPtrArray *fields; /* names and values in turn */
  GCancellable *reading;

  GtkLabel *title;
  GtkLabel *note;
  SiftTableView *stack_table;
  SiftTableView *field_table;
};

G_DEFINE_FINAL_TYPE (SiftSamplePane, sift_sample_pane, GTK_TYPE_BOX)

static SiftStackLine
get_line (SiftSamplePane *self, guint32 row)
{
  return g_array_index (self->lines, SiftStackLine, row);
}

static SiftFunctionKey
get_function (SiftSamplePane *self, guint32 row)
{
  return sift_stack_line_get_function (get_line (self, row), self->input->index, self->input->stacks);
}

static SiftTableCell
dup_frame_cell (gpointer owner, guint32 row, guint column)
{
  SiftSamplePane *self = owner;

  return sift_stack_line_dup_cell (get_line (self, row), column, self->input->index, self->input->stacks);
}

static SiftRowShape
get_frame_shape (gpointer self, guint32 row)
{
  return (SiftRowShape){ .is_marked = strcmp (get_function (self, row).name, SIFT_TRUNCATED) == 0 };
}

static char *
dup_frame_tooltip (gpointer owner, guint32 row)
{
  SiftSamplePane *self = owner;

  return sift_stack_line_describe (get_line (self, row), self->input->index, self->input->stacks);
}

static char *
dup_frame_copy (gpointer owner, guint32 row)
{
  SiftSamplePane *self = owner;

  return sift_stack_line_to_text (get_line (self, row), self->input->index, self->input->stacks);
}

static GMenu *
dup_frame_menu (gpointer self, guint32 row)
{
  SiftFunctionKey function = get_function (self, row);

  return sift_result_menu_new_for_function (&function);
}

static void
choose_frame (gpointer owner, guint32 row)
{
  SiftSamplePane *self = owner;
  SiftSpotlight *spotlight = sift_result_view_get_spotlight (
      SIFT_RESULT_VIEW (gtk_widget_get_ancestor (owner, SIFT_TYPE_RESULT_VIEW)));
  SiftFunctionKey function = get_function (self, row);

  sift_spotlight_set_function (spotlight, &function);
  sift_spotlight_set_line (spotlight,
                           sift_stack_set_get_site (self->input->stacks, get_line (self, row).site)->line);
}

static void
activate_frame (gpointer self, guint32 row)
{
  SiftFunctionKey function = get_function (self, row);
  gboolean has_code = *function.name != '\0' && !get_frame_shape (self, row).is_marked;

  choose_frame (self, row);
  gtk_widget_activate_action (self, "win.view", "s", has_code ? "source" : "callers");
}

static SiftTableCell
dup_field_cell (gpointer self, guint32 row, guint column)
{
  return (SiftTableCell){ g_strdup (SIFT_SAMPLE_PANE (self)->fields->pdata[2 * row + column]) };
}

static char *
dup_field_copy (gpointer self, guint32 row)
{
  return dup_field_cell (self, row, 1).text;
}

static GMenu *
dup_field_menu (gpointer self, guint32 row)
{
  g_autofree char *value = dup_field_copy (self, row);
  g_autoptr (GMenuItem) item = g_menu_item_new (_ ("Copy"), NULL);
  GMenu *menu = g_menu_new ();

  g_menu_item_set_action_and_target (item, "results.copy", "s", value);
  g_menu_append_item (menu, item);
  return menu;
}

/* Takes @fields. */
static void
show_fields (SiftSamplePane *self, GPtrArray *fields, const char *placeholder)
{
  g_clear_pointer (&self->fields, g_ptr_array_unref);
  self->fields = fields;
  sift_table_view_set_placeholder (self->field_table, placeholder != NULL ? placeholder : "");
  sift_table_view_refill (self->field_table, fields->len / 2, SIFT_NONE);
  gtk_widget_set_visible (GTK_WIDGET (self->field_table), fields->len > 0 || placeholder != NULL);
}

static gpointer
read_fields (gpointer data, GError **error)
{
  Reading *reading = data;

  return sift_import_read_fields (reading->import, &reading->row, 1, reading->progress, error);
}

static void
free_reading (gpointer data)
{
  Reading *reading = data;

  sift_import_unref (reading->import);
  sift_progress_unref (reading->progress);
  g_free (reading);
}

static void
on_fields_read (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) fields = sift_work_finish (result, &error);
  SiftSamplePane *self = user_data;

  if (!sift_work_was_cancelled (error))
    show_fields (
        self,
        sift_listed_dup_fields (&self->listed, fields != NULL ? fields->pdata[0] : NULL, self->input->index),
        error != NULL ? error->message : _ ("The recording has no fields for this sample"));
}

/* In a compressed file, this unpacks all that comes before the sample. */
static void
find_fields (SiftSamplePane *self)
{
  static const SiftWork work = { read_fields, free_reading, (GDestroyNotify) g_ptr_array_unref };
  const SiftIndex *index = self->input->index;
  gboolean is_tracepoint = self->listed.wait == SIFT_NONE &&
                           sift_index_get_event (index, self->listed.event)->type == PERF_TYPE_TRACEPOINT;
  GCancellable *cancellable = sift_work_renew (&self->reading);
  Reading *reading;

  show_fields (self, sift_listed_dup_fields (&self->listed, NULL, index), is_tracepoint ? "" : NULL);
  if (!is_tracepoint)
    return;
  reading = g_new (Reading, 1);
  *reading = (Reading){ sift_import_ref (self->input->overview->import), sift_progress_new (cancellable),
                        self->listed.row };
  sift_work_async (&work, reading, cancellable, on_fields_read, self);
}

static void
sift_sample_pane_dispose (GObject *object)
{
  sift_work_stop (&SIFT_SAMPLE_PANE (object)->reading);
  gtk_widget_dispose_template (GTK_WIDGET (object), SIFT_TYPE_SAMPLE_PANE);
  G_OBJECT_CLASS (sift_sample_pane_parent_class)->dispose (object);
}

static void
sift_sample_pane_finalize (GObject *object)
{
  SiftSamplePane *self = SIFT_SAMPLE_PANE (object);

  g_clear_pointer (&self->lines, g_array_unref);
  g_clear_pointer (&self->fields, g_ptr_array_unref);
  g_clear_pointer (&self->input, sift_analysis_input_unref);
  G_OBJECT_CLASS (sift_sample_pane_parent_class)->finalize (object);
}

static void
sift_sample_pane_class_init (SiftSamplePaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sift_sample_pane_dispose;
  G_OBJECT_CLASS (klass)->finalize = sift_sample_pane_finalize;
  g_type_ensure (SIFT_TYPE_TABLE_VIEW);
  gtk_widget_class_set_css_name (widget_class, "samplepane");
  gtk_widget_class_set_template_from_resource (widget_class, SIFT_RESOURCE ("samples/sift-sample-pane.ui"));
  gtk_widget_class_bind_template_child (widget_class, SiftSamplePane, title);
  gtk_widget_class_bind_template_child (widget_class, SiftSamplePane, note);
  gtk_widget_class_bind_template_child (widget_class, SiftSamplePane, stack_table);
  gtk_widget_class_bind_template_child (widget_class, SiftSamplePane, field_table);
}

static void
sift_sample_pane_init (SiftSamplePane *self)
{
  static const SiftTableFuncs of_frames = { dup_frame_cell, get_frame_shape, dup_frame_tooltip,
                                            dup_frame_copy, dup_frame_menu,  choose_frame,
                                            activate_frame };
  static const SiftTableFuncs of_fields = { dup_field_cell, .dup_copy = dup_field_copy,
                                            .dup_menu = dup_field_menu };
  const SiftTableColumn frame_columns[SIFT_N_FRAME_COLUMNS] = {
    [SIFT_FRAME_FUNCTION] = { _ ("Function"), NULL, SIFT_COLUMN_TEXT, 17, TRUE },
    [SIFT_FRAME_PLACE] = { _ ("Where"), NULL, SIFT_COLUMN_TEXT, 13, TRUE },
  };
  const SiftTableColumn field_columns[] = {
    { _ ("Field"), NULL, SIFT_COLUMN_NOTE, 11, TRUE },
    { _ ("Value"), NULL, SIFT_COLUMN_TEXT, 16, TRUE },
  };

  gtk_widget_init_template (GTK_WIDGET (self));
  sift_table_view_attach (self->stack_table, _ ("Its Stack"), &of_frames, self);
  sift_table_view_set_columns (self->stack_table, frame_columns, G_N_ELEMENTS (frame_columns));
  sift_table_view_attach (self->field_table, _ ("Its Fields"), &of_fields, self);
  sift_table_view_set_columns (self->field_table, field_columns, G_N_ELEMENTS (field_columns));
}

void
sift_sample_pane_show (SiftSamplePane *self, SiftAnalysisInput *input, const SiftListed *listed)
{
  g_autoptr (SiftAnalysisInput) earlier = g_steal_pointer (&self->input);
  g_autofree char *title = listed != NULL ? sift_listed_describe (listed, input->index) : NULL;
  g_autofree char *note = listed != NULL ? sift_listed_explain_stack (listed, input->stacks) : NULL;
  gboolean is_same = earlier != NULL && listed != NULL && earlier->stacks == input->stacks &&
                     self->listed.row == listed->row && self->listed.wait == listed->wait &&
                     self->listed.cost == listed->cost;

  self->input = listed != NULL ? sift_analysis_input_ref (input) : NULL;
  self->listed = listed != NULL ? *listed : (SiftListed){ .row = SIFT_NONE };
  gtk_label_set_label (self->title, title != NULL ? title : "");
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->title), title);
  gtk_widget_set_visible (GTK_WIDGET (self), listed != NULL);
  if (is_same)
    return;

  g_clear_pointer (&self->lines, g_array_unref);
  self->lines = sift_stack_lines_new (input->stacks, self->listed.row);
  sift_table_view_set_placeholder (self->stack_table, note != NULL ? note : "");
  sift_table_view_refill (self->stack_table, self->lines->len, SIFT_NONE);
  sift_table_view_reveal (self->stack_table, 0);
  gtk_label_set_label (self->note, note != NULL ? note : "");
  gtk_widget_set_visible (GTK_WIDGET (self->note), note != NULL && self->lines->len > 0);
  if (listed != NULL)
    find_fields (self);
  else
    sift_work_stop (&self->reading);
}

char *
sift_sample_pane_dup_text (SiftSamplePane *self)
{
  return self->input != NULL
             ? sift_listed_to_text (&self->listed, self->fields, self->input->index, self->input->stacks)
             : g_strdup ("");
}

void
sift_sample_pane_focus_stack (SiftSamplePane *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self->stack_table));
}
