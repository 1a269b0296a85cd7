#include "config.h"

#include "app/ledger/sift-hierarchy-view.h"

#include <glib/gi18n-lib.h>

#include "analysis/sift-report-book.h"
#include "app/ledger/sift-key-picker.h"
#include "app/preferences/sift-settings.h"

typedef struct
{
  GArray *keys;
  char *search;
} Question;

struct _SiftHierarchyView
{
  SiftBookView parent_instance;
  SiftKeyPicker *picker;
};

G_DEFINE_FINAL_TYPE (SiftHierarchyView, sift_hierarchy_view, SIFT_TYPE_BOOK_VIEW)

static gpointer
ask (SiftResultView *self)
{
  Question question = { sift_key_picker_dup_keys (SIFT_HIERARCHY_VIEW (self)->picker),
                        g_strdup (sift_book_view_get_search (SIFT_BOOK_VIEW (self))) };

  return g_memdup2 (&question, sizeof question);
}

static void
free_question (gpointer data)
{
  Question *question = data;

  g_array_unref (question->keys);
  g_free (question->search);
  g_free (question);
}

static gpointer
make_book (SiftAnalysisInput *input, gpointer data, GCancellable *cancellable)
{
  const Question *question = data;

  return sift_report_book_new (input->selection, input->stacks, question->keys, input->event,
                               question->search, cancellable);
}

static gpointer
compare (const SiftSides *sides, gpointer data, GCancellable *cancellable)
{
  const Question *question = data;

  return sift_report_book_new_of_both (&sides->comparison, &sides->scale, question->keys, question->search,
                                       cancellable);
}

static void
attach (SiftResultView *view)
{
  SiftHierarchyView *self = SIFT_HIERARCHY_VIEW (view);
  SiftSession *session = sift_result_view_get_session (view);

  self->picker = sift_key_picker_new (sift_session_get_overview (session)->index);
  sift_settings_remember (sift_settings_get_shared (), "hierarchy-keys", self->picker, "keys");
  g_signal_connect_object (self->picker, "notify::keys", G_CALLBACK (sift_result_view_invalidate), self,
                           G_CONNECT_SWAPPED);
  sift_book_view_add_tool (SIFT_BOOK_VIEW (self), GTK_WIDGET (self->picker));
  sift_ledger_table_attach (sift_book_view_get_table (SIFT_BOOK_VIEW (self)), session, _ ("Levels"),
                            _ ("Name"), SIFT_LEDGER_STARTS_BY_SELF);
}

static void
sift_hierarchy_view_class_init (SiftHierarchyViewClass *klass)
{
  SiftResultViewClass *view_class = SIFT_RESULT_VIEW_CLASS (klass);

  view_class->analyzer = (SiftAnalyzer){ make_book, free_question, (GDestroyNotify) sift_book_unref };
  view_class->compare = compare;
  view_class->needs_event = TRUE;
  view_class->attach = attach;
  view_class->ask = ask;
}

static void
sift_hierarchy_view_init (SiftHierarchyView *self)
{
}
