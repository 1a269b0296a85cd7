/* What a table is made of. */

#pragma once

#include "model/sift-index.h"

typedef enum
{
  SIFT_COLUMN_TEXT,
  SIFT_COLUMN_NOTE,   /* paler, and cut in the middle */
  SIFT_COLUMN_CODE,   /* in a font of fixed width */
  SIFT_COLUMN_NUMBER, /* aligned at its end */
  SIFT_COLUMN_COST,   /* a share with a bar, and the amount if there is room */
  SIFT_COLUMN_AMOUNT, /* any figure with a bar */
} SiftColumnKind;

typedef struct
{
  const char *title;    /* translated */
  const char *subtitle; /* above it, or NULL */
  SiftColumnKind kind;
  guint n_chars;    /* its least width. Of a cost: that of its longest amount */
  gboolean expands; /* it takes a part of the spare width */
} SiftTableColumn;

/* The colour of a bar. */
typedef enum
{
  SIFT_TINT_ACCENT,
  SIFT_TINT_NEUTRAL,
  SIFT_TINT_RISE,
  SIFT_TINT_FALL,
  SIFT_TINT_FAINT, /* it has none, and its text is pale */
} SiftTint;

/* It owns its strings, which are printable, or NULL. */
typedef struct
{
  char *text;
  char *detail;         /* paler, after the text */
  double share;         /* of a cost: the length of its bar, from 0 to 1 */
  gboolean is_function; /* its templates are folded, and it is shortened as a function's name */
  SiftTint tint;
} SiftTableCell;

typedef enum
{
  SIFT_FOLD_FLAT, /* the table is no tree */
  SIFT_FOLD_LEAF,
  SIFT_FOLD_CLOSED,
  SIFT_FOLD_OPEN,
} SiftFold;

/* All zeros is a plain row. The first column shows the depth and the fold. */
typedef struct
{
  guint32 depth;
  SiftFold fold;
  gboolean is_marked;
} SiftRowShape;

void sift_table_cell_clear (SiftTableCell *self);
/* A cell for @cost of @event, out of @total. */
SiftTableCell sift_table_cell_of_cost (const SiftIndex *index, guint32 event, guint64 cost, guint64 total);
/* A column for such cells. */
SiftTableColumn sift_table_column_of_costs (const char *title,
                                            const SiftIndex *index,
                                            guint32 event,
                                            guint64 total);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SiftTableCell, sift_table_cell_clear)
