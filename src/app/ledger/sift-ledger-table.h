/* A table of a book, which remembers across books how it is sorted, what is unfolded and what is chosen.
 *
 *   "activated" (const SiftEntry *)   with SIFT_LEDGER_IS_DETAIL: Enter or a double click */

#pragma once

#include <adwaita.h>

#include "analysis/sift-ledger.h"
#include "app/session/sift-analysis.h"

#define SIFT_TYPE_LEDGER_TABLE (sift_ledger_table_get_type ())
G_DECLARE_FINAL_TYPE (SiftLedgerTable, sift_ledger_table, SIFT, LEDGER_TABLE, AdwBin)

typedef enum
{
  SIFT_LEDGER_HAS_BINARIES = 1 << 0,
  SIFT_LEDGER_STARTS_BY_SELF = 1 << 1,
  SIFT_LEDGER_IS_FLAT = 1 << 2,
  SIFT_LEDGER_FOLLOWS_SPOTLIGHT = 1 << 3, /* the spotlight's function is the chosen row */
  SIFT_LEDGER_IS_DETAIL = 1 << 4, /* it is about that function, and has only the chosen event's costs */
} SiftLedgerFlags;

/* Call it once. @name is for screen readers, and @title is the first column's. */
void sift_ledger_table_attach (SiftLedgerTable *self,
                               SiftSession *session,
                               const char *name,
                               const char *title,
                               SiftLedgerFlags flags);
/* @book borrows from @input. Both are NULL for none. @why_empty is shown if there turn out to be no lines. */
void sift_ledger_table_show (SiftLedgerTable *self,
                             SiftBook *book,
                             SiftAnalysisInput *input,
                             const char *why_empty);
/* From the chosen row, or else from the top. */
void sift_ledger_table_unfold_hottest (SiftLedgerTable *self);
/* Forgets the folds, and scrolls to the top once the next book is there. */
void sift_ledger_table_start_over (SiftLedgerTable *self);
/* The first row that the search of the latest book has found. */
void sift_ledger_table_choose_match (SiftLedgerTable *self);
