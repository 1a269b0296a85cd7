/* A report's hierarchy as a book, with inlined functions and inclusive costs. */

#pragma once

#include "analysis/sift-book.h"

/* @keys holds a SiftKey for each level. A @search keeps the ways to the entries whose titles hold it. The
 * column of @event comes first. NULL if it is cancelled. */
SiftBook *sift_report_book_new (SiftSelection *selection,
                                const SiftStackSet *stacks,
                                const GArray *keys,
                                guint32 event,
                                const char *search,
                                GCancellable *cancellable);
/* The same for the event of @scale, on both sides. */
SiftBook *sift_report_book_new_of_both (const SiftComparison *comparison,
                                        const SiftScale *scale,
                                        const GArray *keys,
                                        const char *search,
                                        GCancellable *cancellable);
