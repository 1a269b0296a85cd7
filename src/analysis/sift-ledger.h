/* A book as the lines that a table shows: sorted, and unfolded as far as the user wants. It never changes.
 *
 * A line's id comes from the names on the way to it. So it means the same under another filter, and what was
 * unfolded or chosen stays so. */

#pragma once

#include "analysis/sift-book.h"

typedef enum
{
  SIFT_LEDGER_BY_NAME,
  SIFT_LEDGER_BY_BINARY,
  SIFT_LEDGER_BY_SELF,
  SIFT_LEDGER_BY_INCLUSIVE,
} SiftLedgerColumn;

/* Which of a comparison's three figures. */
typedef enum
{
  SIFT_LEDGER_CHANGE,
  SIFT_LEDGER_BEFORE,
  SIFT_LEDGER_AFTER,
} SiftLedgerFigure;

typedef struct
{
  SiftLedgerColumn column;
  guint32 event;        /* of the costs. The book's first stands in for one that it lacks */
  gboolean is_reversed; /* names rise and costs fall, unless it is */
  SiftLedgerFigure figure;
} SiftLedgerOrder;

/* The id of what the top lines are in. */
#define SIFT_LEDGER_ROOT 1

typedef struct
{
  SiftLedgerOrder order;
  GHashTable *folds; /* from sift_ledger_folds_new(): whether the user has unfolded or folded a line */
  guint64 hot_from;  /* the id of a line whose hottest path is to be unfolded, or 0 */
} SiftLedgerWish;

typedef struct
{
  SiftEntry *entry;
  guint64 id;
  guint32 depth;
  gboolean is_open;
} SiftLedgerLine;

typedef struct
{
  SiftBook *book;
  GArray *lines;
  GArray
      *hot_path; /* guint32: the lines of the path that was asked for, of which all but the last are open */
} SiftLedger;

/* NULL if it is cancelled. */
SiftLedger *sift_ledger_new (SiftBook *book, const SiftLedgerWish *wish, GCancellable *cancellable);
void sift_ledger_free (SiftLedger *self);
/* SIFT_NONE if no line has @id. */
guint32 sift_ledger_find (const SiftLedger *self, guint64 id);
/* The place among the book's events of the one that @order is by. */
guint sift_ledger_order_get_place (const SiftLedgerOrder *order, const SiftBook *book);

/* A copy of @other, unless that is NULL. */
GHashTable *sift_ledger_folds_new (GHashTable *other);
void sift_ledger_folds_set (GHashTable *folds, guint64 id, gboolean is_open);

static inline const SiftLedgerLine *
sift_ledger_get_line (const SiftLedger *self, guint32 line)
{
  return sift_array_at (self->lines, SiftLedgerLine, line);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftLedger, sift_ledger_free)
