/* What the views of one searchable book share: a toolbar with a search, and a table. */

#pragma once

#include "app/ledger/sift-ledger-table.h"
#include "app/results/sift-result-view.h"

#define SIFT_TYPE_BOOK_VIEW (sift_book_view_get_type ())
G_DECLARE_DERIVABLE_TYPE (SiftBookView, sift_book_view, SIFT, BOOK_VIEW, SiftResultView)

struct _SiftBookViewClass
{
  SiftResultViewClass parent_class;
};

/* Before the search. */
void sift_book_view_add_tool (SiftBookView *self, GtkWidget *tool);
/* Adds the tool that unfolds the hottest path. */
void sift_book_view_offer_hottest (SiftBookView *self);
/* It is the content, unless a subclass moves it. */
SiftLedgerTable *sift_book_view_get_table (SiftBookView *self);
const char *sift_book_view_get_search (SiftBookView *self);
/* For the class's show(), which by default takes the result itself for @book. */
void sift_book_view_show_book (SiftBookView *self, SiftBook *book);
