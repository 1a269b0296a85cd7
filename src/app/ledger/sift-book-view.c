#include "config.h"

#include "app/ledger/sift-book-view.h"

#include <glib/gi18n-lib.h>

#include "app/widgets/sift-widgets.h"

typedef struct
{
  GtkBox *tools;
  GtkEditable *search;
  SiftLedgerTable *table;
  gboolean has_new_search;
  gboolean chooses_match;
} SiftBookViewPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (SiftBookView, sift_book_view, SIFT_TYPE_RESULT_VIEW)

static SiftBookViewPrivate *
get_private (gpointer self)
{
  return sift_book_view_get_instance_private (self);
}

static void
on_search_changed (SiftResultView *self)
{
  get_private (self)->has_new_search = TRUE;
  sift_result_view_invalidate (self);
}

static void
on_search_done (SiftResultView *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (get_private (self)->table));
}

/* The entry may not have told of its last letters yet. */
static void
on_search_activated (SiftResultView *self)
{
  get_private (self)->chooses_match = *sift_book_view_get_search (SIFT_BOOK_VIEW (self)) != '\0';
  sift_result_view_invalidate (self);
  on_search_done (self);
}

static void
on_search_stopped (SiftResultView *self)
{
  gtk_editable_set_text (get_private (self)->search, "");
  on_search_done (self);
}

static void
on_hottest (SiftResultView *self)
{
  sift_ledger_table_unfold_hottest (get_private (self)->table);
  on_search_done (self);
}

static void
sift_book_view_search (SiftResultView *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (get_private (self)->search));
}

static void
sift_book_view_show (SiftResultView *self)
{
  sift_book_view_show_book (SIFT_BOOK_VIEW (self), sift_result_view_get_result (self));
}

static void
sift_book_view_class_init (SiftBookViewClass *klass)
{
  SiftResultViewClass *view_class = SIFT_RESULT_VIEW_CLASS (klass);

  view_class->search = sift_book_view_search;
  view_class->show = sift_book_view_show;
}

static void
sift_book_view_init (SiftBookView *self)
{
  SiftBookViewPrivate *priv = get_private (self);
  GtkWidget *toolbar = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);

  priv->tools = g_object_new (GTK_TYPE_BOX, "hexpand", TRUE, "spacing", 2, NULL);
  priv->search = g_object_new (GTK_TYPE_SEARCH_ENTRY, "placeholder-text", _ ("Search"), "width-chars", 6,
                               "max-width-chars", 22, NULL);
  priv->table = g_object_new (SIFT_TYPE_LEDGER_TABLE, NULL);
  sift_set_accessible_name (priv->search, _ ("Search in the View"));
  g_signal_connect_object (priv->search, "search-changed", G_CALLBACK (on_search_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (priv->search, "activate", G_CALLBACK (on_search_activated), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (priv->search, "stop-search", G_CALLBACK (on_search_stopped), self,
                           G_CONNECT_SWAPPED);
  gtk_box_append (GTK_BOX (toolbar), GTK_WIDGET (priv->tools));
  gtk_box_append (GTK_BOX (toolbar), GTK_WIDGET (priv->search));
  g_object_set (self, "toolbar", toolbar, "content", priv->table, NULL);
}

void
sift_book_view_add_tool (SiftBookView *self, GtkWidget *tool)
{
  gtk_box_append (get_private (self)->tools, tool);
}

void
sift_book_view_offer_hottest (SiftBookView *self)
{
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "label", _ ("Hottest Path"), "has-frame", FALSE, "tooltip-text",
                    _ ("Unfold the Hottest Path from the Chosen Row (H)"), NULL);

  g_signal_connect_object (button, "clicked", G_CALLBACK (on_hottest), self, G_CONNECT_SWAPPED);
  sift_book_view_add_tool (self, button);
}

SiftLedgerTable *
sift_book_view_get_table (SiftBookView *self)
{
  return get_private (self)->table;
}

const char *
sift_book_view_get_search (SiftBookView *self)
{
  return gtk_editable_get_text (get_private (self)->search);
}

void
sift_book_view_show_book (SiftBookView *self, SiftBook *book)
{
  SiftBookViewPrivate *priv = get_private (self);
  const char *search = sift_book_view_get_search (self);
  g_autofree char *no_match = g_strdup_printf (_ ("Nothing matches “%s”"), search);

  if (priv->has_new_search)
    sift_ledger_table_start_over (priv->table);
  priv->has_new_search = FALSE;
  sift_ledger_table_show (priv->table, book, sift_result_view_get_input (SIFT_RESULT_VIEW (self)),
                          *search != '\0'         ? no_match
                          : book->counts_branches ? _ ("No branch is selected")
                                                  : _ ("Nothing that is selected has a call stack"));
  if (priv->chooses_match)
    sift_ledger_table_choose_match (priv->table);
  priv->chooses_match = FALSE;
}
