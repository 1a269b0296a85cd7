/* The columns and cells of costs in a comparison: before, after and change, for self and inclusive costs.
 * A @column counts from the first of them. */

#pragma once

#include "app/ledger/sift-ledger-cells.h"

/* Adds SiftTableColumns. */
void sift_change_columns_add (const SiftLedgerColumns *self, GArray *columns);
SiftTableCell sift_change_columns_dup_cell (const SiftLedgerColumns *self,
                                            const SiftEntry *entry,
                                            guint column);
SiftLedgerOrder sift_change_columns_get_order (const SiftLedgerColumns *self, guint column);
guint sift_change_columns_find (const SiftLedgerColumns *self, const SiftLedgerOrder *order);
/* Adds lines to a tooltip. */
void sift_change_columns_describe (const SiftLedgerColumns *self, const SiftEntry *entry, GString *text);
