#include "config.h"

#include "app/ledger/sift-callers-view.h"

#include <glib/gi18n-lib.h>

#include "analysis/sift-call-book.h"
#include "analysis/sift-line-book.h"
#include "analysis/sift-shorten.h"
#include "app/results/sift-trail-buttons.h"
#include "app/session/sift-work.h"

#define TITLE_CHARS 60

typedef enum
{
  CALLERS,
  CALLEES,
  LINES,
  N_DETAILS
} Detail;

typedef struct
{
  SiftCallForest *forest;
  SiftBook *functions;
} Result;

typedef struct
{
  SiftAnalysisInput *input;
  SiftCallForest *forest;
  SiftFunctionKey *function;
  SiftBook *books[N_DETAILS];
} Details;

struct _SiftCallersView
{
  SiftBookView parent_instance;
  SiftTrail *trail; /* of SiftFunctionKeys */
  GCancellable *detailing;

  GtkWidget *trail_buttons;
  GtkLabel *title;
  SiftLedgerTable *tables[N_DETAILS];
};

G_DEFINE_FINAL_TYPE (SiftCallersView, sift_callers_view, SIFT_TYPE_BOOK_VIEW)

static SiftSpotlight *
get_spotlight (SiftCallersView *self)
{
  return sift_result_view_get_spotlight (SIFT_RESULT_VIEW (self));
}

static void
clear_details (gpointer data)
{
  Details *details = data;

  for (Detail i = 0; i < N_DETAILS; i++)
    g_clear_pointer (&details->books[i], sift_book_unref);
  g_free (details->function);
  sift_call_forest_unref (details->forest);
  sift_analysis_input_unref (details->input);
}

static void
unref_details (gpointer details)
{
  g_atomic_rc_box_release_full (details, clear_details);
}

static gpointer
find_details (gpointer data, GError **error)
{
  Details *details = data;
  const SiftAnalysisInput *input = details->input;

  details->books[CALLERS] =
      sift_call_book_new_around (details->forest, SIFT_CALLS_BOTTOM_UP, details->function);
  details->books[CALLEES] =
      sift_call_book_new_around (details->forest, SIFT_CALLS_TOP_DOWN, details->function);
  details->books[LINES] =
      sift_line_book_new (input->selection, input->stacks, details->function, input->event);
  return g_atomic_rc_box_acquire (details);
}

static void
on_detailed (GObject *source, GAsyncResult *result, gpointer self)
{
  static const char *const excuses[N_DETAILS] = { N_ ("Nothing calls it in this selection"),
                                                  N_ ("It calls nothing in this selection"),
                                                  N_ ("It is in no selected stack") };
  Details *details = sift_work_finish (result, NULL);

  if (details == NULL)
    return;
  for (Detail i = 0; i < N_DETAILS; i++)
    sift_ledger_table_show (SIFT_CALLERS_VIEW (self)->tables[i], details->books[i], details->input,
                            _ (excuses[i]));
  unref_details (details);
}

static void
show_details (SiftCallersView *self)
{
  static const SiftWork work = { find_details, unref_details, unref_details };
  const SiftFunctionKey *function = sift_spotlight_get_function (get_spotlight (self));
  const Result *result = sift_result_view_get_result (SIFT_RESULT_VIEW (self));
  Details *details;

  sift_work_stop (&self->detailing);
  for (Detail i = 0; function == NULL && i < N_DETAILS; i++)
    sift_ledger_table_show (self->tables[i], NULL, NULL, i == CALLEES ? _ ("Choose a function") : "");
  if (function == NULL || result == NULL || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;
  details = g_atomic_rc_box_new (Details);
  *details = (Details){ sift_analysis_input_ref (sift_result_view_get_input (SIFT_RESULT_VIEW (self))),
                        sift_call_forest_ref (result->forest), sift_function_key_dup (function) };
  sift_work_async (&work, details, sift_work_renew (&self->detailing), on_detailed, self);
}

static void
on_function_changed (SiftCallersView *self)
{
  const SiftFunctionKey *function = sift_spotlight_get_function (get_spotlight (self));
  const SiftFunctionKey *last = sift_trail_get (self->trail);
  g_autofree char *title = function != NULL ? sift_function_key_dup_title (function) : g_strdup ("");
  g_autofree char *shorter = sift_fold_function (title, TITLE_CHARS);

  if (!gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;
  if (function != NULL && (last == NULL || !sift_function_key_matches (last, function)))
    sift_trail_push (self->trail, sift_function_key_dup (function));
  sift_trail_buttons_update (self->trail_buttons, self->trail);
  gtk_label_set_label (self->title, shorter);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->title), title);
  for (Detail i = 0; i < N_DETAILS; i++)
    sift_ledger_table_start_over (self->tables[i]);
  show_details (self);
}

static void
step (gpointer owner, int direction)
{
  SiftCallersView *self = owner;

  sift_trail_step (self->trail, direction);
  sift_spotlight_set_function (get_spotlight (self), sift_trail_get (self->trail));
  sift_trail_buttons_update (self->trail_buttons, self->trail);
}

static void
on_activated (SiftCallersView *self, const SiftEntry *entry)
{
  SiftFunctionKey function;

  if (sift_entry_get_function (entry, &function))
    sift_spotlight_set_function (get_spotlight (self), &function);
  else
    {
      sift_spotlight_set_line (get_spotlight (self), (guint32) entry->value.number);
      gtk_widget_activate_action (GTK_WIDGET (self), "win.view", "s", "source");
    }
}

static gpointer
ask (SiftResultView *self)
{
  return g_strdup (sift_book_view_get_search (SIFT_BOOK_VIEW (self)));
}

/* Takes @forest, which may be NULL. */
static Result *
new_result (SiftCallForest *forest, const char *search)
{
  if (forest == NULL)
    return NULL;
  return g_memdup2 (&(Result){ forest, sift_call_book_new (forest, SIFT_CALLS_FLAT, search) },
                    sizeof (Result));
}

static gpointer
list_functions (SiftAnalysisInput *input, gpointer search, GCancellable *cancellable)
{
  return new_result (sift_call_forest_new (input->selection, input->stacks,
                                           &(SiftCallTreeOptions){ input->event }, cancellable),
                     search);
}

static gpointer
compare (const SiftSides *sides, gpointer search, GCancellable *cancellable)
{
  return new_result (sift_call_forest_new_of_both (&sides->comparison, &sides->scale,
                                                   &(SiftCallTreeOptions){ 0 }, cancellable),
                     search);
}

static void
free_result (gpointer data)
{
  Result *result = data;

  sift_book_unref (result->functions);
  sift_call_forest_unref (result->forest);
  g_free (result);
}

static void
show (SiftResultView *self)
{
  sift_book_view_show_book (SIFT_BOOK_VIEW (self),
                            ((Result *) sift_result_view_get_result (self))->functions);
  show_details (SIFT_CALLERS_VIEW (self));
}

static void
attach (SiftResultView *view)
{
  SiftCallersView *self = SIFT_CALLERS_VIEW (view);
  SiftSession *session = sift_result_view_get_session (view);

  sift_ledger_table_attach (sift_book_view_get_table (SIFT_BOOK_VIEW (self)), session, _ ("All Functions"),
                            _ ("Function"),
                            SIFT_LEDGER_HAS_BINARIES | SIFT_LEDGER_STARTS_BY_SELF | SIFT_LEDGER_IS_FLAT |
                                SIFT_LEDGER_FOLLOWS_SPOTLIGHT);
  sift_ledger_table_attach (self->tables[CALLERS], session, _ ("Its Callers"), _ ("Called By"),
                            SIFT_LEDGER_IS_DETAIL);
  sift_ledger_table_attach (self->tables[CALLEES], session, _ ("Its Callees"), _ ("Calls"),
                            SIFT_LEDGER_IS_DETAIL);
  sift_ledger_table_attach (self->tables[LINES], session, _ ("Its Lines"), _ ("Line"),
                            SIFT_LEDGER_IS_DETAIL | SIFT_LEDGER_IS_FLAT);
  g_signal_connect_object (get_spotlight (self), "function-changed", G_CALLBACK (on_function_changed), self,
                           G_CONNECT_SWAPPED);
}

static void
sift_callers_view_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (sift_callers_view_parent_class)->map (widget);
  on_function_changed (SIFT_CALLERS_VIEW (widget));
}

static void
sift_callers_view_dispose (GObject *object)
{
  sift_work_stop (&SIFT_CALLERS_VIEW (object)->detailing);
  G_OBJECT_CLASS (sift_callers_view_parent_class)->dispose (object);
}

static void
sift_callers_view_finalize (GObject *object)
{
  sift_trail_free (SIFT_CALLERS_VIEW (object)->trail);
  G_OBJECT_CLASS (sift_callers_view_parent_class)->finalize (object);
}

static void
sift_callers_view_class_init (SiftCallersViewClass *klass)
{
  SiftResultViewClass *view_class = SIFT_RESULT_VIEW_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sift_callers_view_dispose;
  G_OBJECT_CLASS (klass)->finalize = sift_callers_view_finalize;
  GTK_WIDGET_CLASS (klass)->map = sift_callers_view_map;
  view_class->analyzer = (SiftAnalyzer){ list_functions, g_free, free_result };
  view_class->compare = compare;
  view_class->needs_event = TRUE;
  view_class->wants_callers = TRUE;
  view_class->attach = attach;
  view_class->ask = ask;
  view_class->show = show;
}

static GtkWidget *
new_details (SiftCallersView *self)
{
  GtkWidget *box =
      g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "homogeneous", TRUE, NULL);

  gtk_widget_add_css_class (box, "details");
  for (Detail i = 0; i < N_DETAILS; i++)
    {
      self->tables[i] = g_object_new (SIFT_TYPE_LEDGER_TABLE, NULL);
      g_signal_connect_object (self->tables[i], "activated", G_CALLBACK (on_activated), self,
                               G_CONNECT_SWAPPED);
      gtk_box_append (GTK_BOX (box), GTK_WIDGET (self->tables[i]));
    }
  return box;
}

static void
sift_callers_view_init (SiftCallersView *self)
{
  g_autoptr (SiftLedgerTable) functions = g_object_ref (sift_book_view_get_table (SIFT_BOOK_VIEW (self)));
  GtkWidget *paned = g_object_new (GTK_TYPE_PANED, "wide-handle", TRUE, "shrink-start-child", FALSE,
                                   "shrink-end-child", FALSE, "end-child", new_details (self), NULL);

  self->trail = sift_trail_new (g_free);
  self->trail_buttons = sift_trail_buttons_new (GTK_WIDGET (self), step);
  self->title = g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, "margin-start", 6, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->title), "heading");
  sift_book_view_add_tool (SIFT_BOOK_VIEW (self), self->trail_buttons);
  sift_book_view_add_tool (SIFT_BOOK_VIEW (self), GTK_WIDGET (self->title));

  g_object_set (self, "content", paned, NULL);
  /* Without a position, a GtkPaned shares its width as its children ask. */
  gtk_widget_set_size_request (GTK_WIDGET (functions), 310, -1);
  gtk_widget_set_size_request (gtk_paned_get_end_child (GTK_PANED (paned)), 260, -1);
  gtk_paned_set_start_child (GTK_PANED (paned), GTK_WIDGET (functions));
}
