#include "config.h"

#include "app/ledger/sift-tree-view.h"

#include <glib/gi18n-lib.h>

#include "analysis/sift-call-book.h"
#include "app/results/sift-group-button.h"

typedef struct
{
  SiftCallTreeOptions options;
  SiftCallOrder order;
  char *search;
} Question;

typedef SiftBookView SiftTopDownView, SiftBottomUpView;
typedef SiftBookViewClass SiftTopDownViewClass, SiftBottomUpViewClass;

G_DEFINE_TYPE (SiftTopDownView, sift_top_down_view, SIFT_TYPE_BOOK_VIEW)
G_DEFINE_FINAL_TYPE (SiftBottomUpView, sift_bottom_up_view, sift_top_down_view_get_type ())

static gboolean
is_bottom_up (SiftResultView *self)
{
  return G_OBJECT_TYPE (self) == sift_bottom_up_view_get_type ();
}

static gpointer
ask (SiftResultView *self)
{
  Question *question = g_new0 (Question, 1);

  sift_spotlight_group (sift_result_view_get_spotlight (self), &question->options);
  question->order = is_bottom_up (self) ? SIFT_CALLS_BOTTOM_UP : SIFT_CALLS_TOP_DOWN;
  question->search = g_strdup (sift_book_view_get_search (SIFT_BOOK_VIEW (self)));
  return question;
}

static void
free_question (gpointer question)
{
  g_free (((Question *) question)->search);
  g_free (question);
}

static gpointer
make_book (SiftAnalysisInput *input, gpointer data, GCancellable *cancellable)
{
  Question *question = data;
  g_autoptr (SiftCallForest) forest = NULL;

  question->options.event = input->event;
  forest = sift_call_forest_new (input->selection, input->stacks, &question->options, cancellable);
  return forest != NULL ? sift_call_book_new (forest, question->order, question->search) : NULL;
}

static gpointer
compare (const SiftSides *sides, gpointer data, GCancellable *cancellable)
{
  const Question *question = data;
  g_autoptr (SiftCallForest) forest =
      sift_call_forest_new_of_both (&sides->comparison, &sides->scale, &question->options, cancellable);

  return forest != NULL ? sift_call_book_new (forest, question->order, question->search) : NULL;
}

static void
attach (SiftResultView *view)
{
  SiftBookView *self = SIFT_BOOK_VIEW (view);
  SiftSession *session = sift_result_view_get_session (view);
  GtkWidget *grouping = gtk_menu_button_new ();

  sift_book_view_add_tool (self, grouping);
  sift_group_button_attach (GTK_MENU_BUTTON (grouping), session);
  sift_book_view_offer_hottest (self);
  sift_ledger_table_attach (
      sift_book_view_get_table (self), session,
      is_bottom_up (view) ? _ ("Functions and Their Callers") : _ ("Functions and Their Callees"),
      _ ("Function"), SIFT_LEDGER_HAS_BINARIES | (is_bottom_up (view) ? SIFT_LEDGER_STARTS_BY_SELF : 0));
  g_signal_connect_object (sift_session_get_spotlight (session), "notify::grouping",
                           G_CALLBACK (sift_result_view_invalidate), self, G_CONNECT_SWAPPED);
}

static void
sift_top_down_view_class_init (SiftTopDownViewClass *klass)
{
  SiftResultViewClass *view_class = SIFT_RESULT_VIEW_CLASS (klass);

  view_class->analyzer = (SiftAnalyzer){ make_book, free_question, (GDestroyNotify) sift_book_unref };
  view_class->compare = compare;
  view_class->needs_event = TRUE;
  view_class->wants_callers = TRUE;
  view_class->attach = attach;
  view_class->ask = ask;
}

static void
sift_top_down_view_init (SiftTopDownView *self)
{
}

static void
sift_bottom_up_view_class_init (SiftBottomUpViewClass *klass)
{
}

static void
sift_bottom_up_view_init (SiftBottomUpView *self)
{
}
