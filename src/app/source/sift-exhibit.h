/* All that the Source view shows for one selection, and the ways through it. */

#pragma once

#include "annotate/sift-annotation.h"
#include "app/session/sift-analysis.h"
#include "app/source/sift-code-page.h"

/* The part that does not depend on the selection. The next exhibit takes it over if it can. */
typedef struct
{
  SiftListing *listing;
  SiftSymbolPaths *paths;
  gboolean has_intel_syntax;
  GPtrArray *pages; /* SiftCodePage: one for each file of the listing, and then that of the instructions */
} SiftCodeBook;

/* It owns its members. */
typedef struct
{
  SiftFunctionKey *function; /* NULL for the costliest that there is a source file of */
  SiftSymbolPaths *paths;
  gboolean wants_intel_syntax;
  SiftCodeBook *earlier; /* or NULL */
} SiftExhibitWish;

typedef struct
{
  const SiftIndex *index;
  guint32 event;
  guint64 total;
  GArray *functions; /* SiftFunctionCost: those to choose from */

  char *why_nothing; /* if this is set, the other two are NULL */
  SiftCodeBook *book;
  SiftAnnotation *annotation;
} SiftExhibit;

/* A row of one of the book's pages. */
typedef struct
{
  guint32 page;
  guint32 row; /* SIFT_NONE for no place at all */
} SiftCodeSpot;

/* Answers a SiftExhibitWish with a SiftExhibit. */
extern const SiftAnalyzer sift_exhibit_analyzer;

SiftCodeBook *sift_code_book_ref (SiftCodeBook *self);
void sift_code_book_unref (SiftCodeBook *self);

/* The rest is for exhibits with a book. */

static inline const SiftCodePage *
sift_exhibit_get_page (const SiftExhibit *self, guint32 page)
{
  return self->book->pages->pdata[page];
}

static inline guint32
sift_exhibit_get_code_page (const SiftExhibit *self)
{
  return self->book->pages->len - 1;
}

SiftCosts sift_exhibit_get_costs (const SiftExhibit *self, SiftCodeSpot spot);
/* Without any cost, the first row that has code. */
SiftCodeSpot sift_exhibit_find_hottest (const SiftExhibit *self, guint32 page);
/* Where to open: at line @number if it is not 0 and there is one, or else at the hottest. */
SiftCodeSpot sift_exhibit_find_start (const SiftExhibit *self, guint32 number);
/* From @spot to the next less hot line or instruction for a @direction of 1, to the next hotter for -1, and
 * to the hottest for 0. */
SiftCodeSpot sift_exhibit_step_by_heat (const SiftExhibit *self, SiftCodeSpot spot, int direction);
/* An instruction's line, or a line's hottest instruction. */
SiftCodeSpot sift_exhibit_find_mate (const SiftExhibit *self, SiftCodeSpot spot);
/* Where the instruction at @spot jumps to, if that is listed. */
SiftCodeSpot sift_exhibit_find_jump (const SiftExhibit *self, SiftCodeSpot spot);
/* The function with selected cost that is called or inlined at @spot, or NULL. */
const SiftFunctionKey *sift_exhibit_find_callee (const SiftExhibit *self, SiftCodeSpot spot);

/* Printable, for people. */
char *sift_exhibit_describe_costs (const SiftExhibit *self, SiftCosts costs);
char *sift_exhibit_describe_spot (const SiftExhibit *self, SiftCodeSpot spot);
/* What to say above @page, or above all for SIFT_NONE: a sentence a line; or NULL. */
char *sift_exhibit_dup_notes (const SiftExhibit *self, guint32 page);
