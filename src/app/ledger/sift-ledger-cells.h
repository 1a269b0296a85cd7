/* The columns and cells of a ledger: the name, perhaps the binary, and self and inclusive costs for each
 * event, or a comparison's figures. */

#pragma once

#include "analysis/sift-ledger.h"
#include "app/table/sift-table-cell.h"

typedef struct
{
  const SiftBook *book;
  gboolean has_binaries;
  guint
      n_events; /* the first so many of the book's. In a comparison, 1 leaves just the leading kind of cost */
  gboolean leads_with_self; /* in a comparison */
} SiftLedgerColumns;

/* SiftTableColumns. @titles comes to own their text. */
GArray *sift_ledger_columns_list (const SiftLedgerColumns *self, const char *title, GStringChunk *titles);
SiftTableCell sift_ledger_columns_dup_cell (const SiftLedgerColumns *self,
                                            const SiftEntry *entry,
                                            guint column);
/* The order that a click on @column asks for, and the reverse. */
SiftLedgerOrder sift_ledger_columns_get_order (const SiftLedgerColumns *self, guint column);
guint sift_ledger_columns_find (const SiftLedgerColumns *self, const SiftLedgerOrder *order);
/* For a tooltip: the whole name, and all costs with their amounts. @index and @stacks are those that it is
 * from. */
char *sift_ledger_columns_describe (const SiftLedgerColumns *self,
                                    const SiftEntry *entry,
                                    const SiftIndex *index,
                                    const SiftStackSet *stacks);
