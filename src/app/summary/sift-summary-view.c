#include "config.h"

#include "app/summary/sift-summary-view.h"

#include <glib/gi18n-lib.h>

#include "analysis/sift-header-text.h"
#include "app/summary/sift-figure-tile.h"
#include "app/summary/sift-pairs.h"
#include "app/summary/sift-top-row.h"
#include "app/widgets/sift-widgets.h"
#include "util/sift-text.h"

#define N_ROWS 6
/* As in "98.2 ms". */
#define LEAST_AMOUNT_CHARS 7

typedef struct
{
  SiftSummary summary;
  SiftSummary whole;
  SiftTopLists *lists;
} Result;

/* Its rows are kept from one result to the next, so that the focus stays where it is. */
typedef struct
{
  GtkWidget *box;
  GtkLabel *event;
  GtkLabel *excuse;
  SiftTopRow *rows[N_ROWS];
} List;

struct _SiftSummaryView
{
  SiftResultView parent_instance;
  SiftFigureTile *tiles[SIFT_N_FIGURES];
  List lists[SIFT_N_TOP_KINDS];

  GtkWidget *command_line;
  GtkLabel *command;
  GtkBox *counts;
  GtkBox *times;
  GtkWidget *list_box;
  GtkLabel *machine;
  GtkLabel *header;
};

G_DEFINE_FINAL_TYPE (SiftSummaryView, sift_summary_view, SIFT_TYPE_RESULT_VIEW)

/* What is known of the whole recording is passed on from one result to the next. */
static gpointer
ask (SiftResultView *self)
{
  const Result *result = sift_result_view_get_result (self);

  return result != NULL ? g_memdup2 (&result->whole, sizeof result->whole) : NULL;
}

static gpointer
summarize (SiftAnalysisInput *input, gpointer whole, GCancellable *cancellable)
{
  Result *result = g_new (Result, 1);

  result->summary = sift_summary_of (input->selection, input->event);
  result->whole =
      whole != NULL ? *(SiftSummary *) whole : sift_summary_of (input->overview->everything, input->event);
  result->lists = sift_top_lists_new (input->selection, input->stacks, input->event);
  return result;
}

static void
free_result (gpointer data)
{
  Result *result = data;

  sift_top_lists_free (result->lists);
  g_free (result);
}

static void
show_list (const List *list, SiftTopKind kind, const SiftTopLists *lists, const SiftAnalysisInput *input)
{
  const GArray *entries = lists->entries[kind];
  const char *excuse = sift_top_list_excuse (lists, kind, input->index, input->event);
  g_autofree char *event = sift_index_dup_event_title (input->index, input->event);
  g_autofree char *total = sift_index_format_cost (input->index, input->event, lists->total);

  gtk_widget_set_visible (list->box, sift_top_list_is_shown (lists, kind));
  gtk_label_set_label (list->event, event);
  sift_label_show_or_hide (list->excuse, excuse);
  for (guint i = 0; i < N_ROWS; i++)
    {
      guint32 process;

      gtk_widget_set_visible (GTK_WIDGET (list->rows[i]), excuse == NULL && i < entries->len);
      if (i >= entries->len)
        continue;
      process = g_array_index (entries, SiftTopEntry, i).process;
      sift_top_row_show (list->rows[i],
                         sift_top_line_of (lists, kind, i, input->index, input->stacks, input->event),
                         process != SIFT_NONE ? input->overview->colors[process] : SIFT_NONE,
                         (int) MAX (sift_count_cells (total), LEAST_AMOUNT_CHARS));
    }
}

static void
show (SiftResultView *view)
{
  SiftSummaryView *self = SIFT_SUMMARY_VIEW (view);
  const SiftAnalysisInput *input = sift_result_view_get_input (view);
  const Result *result = sift_result_view_get_result (view);

  for (SiftFigureKind kind = 0; kind < SIFT_N_FIGURES; kind++)
    {
      g_auto (SiftFigure) figure = sift_figure_of (kind, &result->summary, &result->whole, input->index);

      sift_figure_tile_show (self->tiles[kind], &figure);
    }
  for (SiftTopKind kind = 0; kind < SIFT_N_TOP_KINDS; kind++)
    show_list (&self->lists[kind], kind, result->lists, input);
}

static const SiftIndex *
get_index (gpointer self)
{
  return sift_session_get_overview (sift_result_view_get_session (self))->index;
}

static void
attach (SiftResultView *view)
{
  SiftSummaryView *self = SIFT_SUMMARY_VIEW (view);
  g_autofree char *command = sift_summary_dup_command (get_index (self));
  g_autofree char *machine = sift_summary_dup_machine (get_index (self));

  gtk_label_set_label (self->command, command);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->command), command);
  gtk_widget_set_visible (self->command_line, *command != '\0');
  gtk_label_set_label (self->machine, machine);
}

/* A large machine's header has thousands of lines, so it is laid out only when it is wanted. */
static void
on_header_expanded (SiftSummaryView *self)
{
  g_autofree char *text = sift_header_to_text (get_index (self)->header);

  gtk_label_set_label (self->header, g_strchomp (text));
}

static void
on_copy_header (GtkWidget *widget, const char *action, GVariant *parameter)
{
  g_autofree char *text = sift_header_to_text (get_index (widget)->header);

  sift_copy_with_toast (widget, text, _ ("Header copied"));
}

static void
on_copy_command (GtkWidget *widget, const char *action, GVariant *parameter)
{
  sift_copy_command_line (widget, gtk_label_get_label (SIFT_SUMMARY_VIEW (widget)->command));
}

static void
sift_summary_view_class_init (SiftSummaryViewClass *klass)
{
  SiftResultViewClass *view_class = SIFT_RESULT_VIEW_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  view_class->analyzer = (SiftAnalyzer){ summarize, g_free, free_result };
  view_class->attach = attach;
  view_class->ask = ask;
  view_class->show = show;

  g_type_ensure (SIFT_TYPE_PAIRS);
  gtk_widget_class_set_template_from_resource (widget_class, SIFT_RESOURCE ("summary/sift-summary-view.ui"));
  gtk_widget_class_bind_template_child (widget_class, SiftSummaryView, command_line);
  gtk_widget_class_bind_template_child (widget_class, SiftSummaryView, command);
  gtk_widget_class_bind_template_child (widget_class, SiftSummaryView, counts);
  gtk_widget_class_bind_template_child (widget_class, SiftSummaryView, times);
  gtk_widget_class_bind_template_child (widget_class, SiftSummaryView, list_box);
  gtk_widget_class_bind_template_child (widget_class, SiftSummaryView, machine);
  gtk_widget_class_bind_template_child (widget_class, SiftSummaryView, header);
  gtk_widget_class_bind_template_callback (widget_class, on_header_expanded);
  gtk_widget_class_install_action (widget_class, "summary.copy-header", NULL, on_copy_header);
  gtk_widget_class_install_action (widget_class, "summary.copy-command", NULL, on_copy_command);
}

static gpointer
add_to_box (gpointer box, gpointer child, const char *css_class)
{
  if (css_class != NULL)
    gtk_widget_add_css_class (child, css_class);
  gtk_box_append (box, child);
  return child;
}

static void
add_list (SiftSummaryView *self, List *list, const char *title)
{
  GtkWidget *box = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "accessible-role",
                                 GTK_ACCESSIBLE_ROLE_GROUP, NULL);
  GtkWidget *titles = add_to_box (box, gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12), "titles");

  gtk_widget_add_css_class (box, "top-list");
  sift_set_accessible_name (box, title);
  add_to_box (titles, gtk_label_new (title), "heading");
  list->event = add_to_box (titles,
                            g_object_new (GTK_TYPE_LABEL, "hexpand", TRUE, "xalign", 1.0, "ellipsize",
                                          PANGO_ELLIPSIZE_END, "max-width-chars", 1, NULL),
                            "dim-label");
  list->excuse = add_to_box (
      box, g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "xalign", 0.0, "max-width-chars", 1, NULL), "excuse");
  gtk_widget_add_css_class (GTK_WIDGET (list->excuse), "dim-label");
  for (guint i = 0; i < N_ROWS; i++)
    list->rows[i] = add_to_box (box, g_object_new (SIFT_TYPE_TOP_ROW, NULL), NULL);
  list->box = box;
  gtk_widget_set_parent (box, self->list_box);
}

static void
sift_summary_view_init (SiftSummaryView *self)
{
  static const char *const titles[SIFT_N_TOP_KINDS] = {
    [SIFT_TOP_WAITERS] = N_ ("Where Threads Wait"), [SIFT_TOP_FUNCTIONS] = N_ ("Top Functions"),
    [SIFT_TOP_PROCESSES] = N_ ("Top Processes"),    [SIFT_TOP_BINARIES] = N_ ("Top Binaries"),
    [SIFT_TOP_FILES] = N_ ("Top Source Files"),
  };

  gtk_widget_init_template (GTK_WIDGET (self));
  for (SiftFigureKind kind = 0; kind < SIFT_N_FIGURES; kind++)
    self->tiles[kind] = add_to_box (kind < SIFT_FIGURE_ON_CPU ? self->counts : self->times,
                                    g_object_new (SIFT_TYPE_FIGURE_TILE, NULL), NULL);
  for (SiftTopKind kind = 0; kind < SIFT_N_TOP_KINDS; kind++)
    add_list (self, &self->lists[kind], _ (titles[kind]));
}
