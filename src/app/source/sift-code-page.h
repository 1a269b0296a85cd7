/* The text of one pane of the Source view: a source file, or the instructions. Its items are the listing's
 * lines in the one case, and its instructions in the other. */

#pragma once

#include "annotate/sift-listing.h"

typedef enum
{
  SIFT_INK_HEADING,
  SIFT_INK_MNEMONIC,
  SIFT_INK_TARGET,
  SIFT_INK_REMARK,
  SIFT_N_INKS
} SiftCodeInk;

/* Bytes of a row. */
typedef struct
{
  guint32 row;
  guint32 start;
  guint32 end;
  SiftCodeInk ink;
} SiftCodeSpan;

typedef struct
{
  guint32 item;  /* or SIFT_NONE */
  guint32 line;  /* of the listing, or SIFT_NONE */
  guint64 place; /* its line number or address; 0 if it has none */
} SiftCodeRow;

typedef struct
{
  const SiftSourceFile *file; /* NULL for the instructions */
  GString *text;
  GArray *rows;  /* SiftCodeRow */
  GArray *spans; /* SiftCodeSpan */
} SiftCodePage;

/* These borrow from @listing. If the file was not read, there is a row for each line that has code. */
SiftCodePage *sift_code_page_new_for_file (const SiftListing *listing, guint32 file);
SiftCodePage *sift_code_page_new_for_instructions (const SiftListing *listing);
void sift_code_page_free (SiftCodePage *self);

static inline const SiftCodeRow *
sift_code_page_get_row (const SiftCodePage *self, guint32 row)
{
  return sift_array_at (self->rows, SiftCodeRow, row);
}

/* The first row of that line number or address, or SIFT_NONE. */
guint32 sift_code_page_find_place (const SiftCodePage *self, guint64 place);
/* Empty if it has none. */
char *sift_code_page_dup_place (const SiftCodePage *self, guint32 row);
