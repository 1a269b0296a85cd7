/* What the lines of one function's source cost, as a flat book. A line's self cost is that of the samples
 * taken in it, and its inclusive cost adds those in what it calls or has inlined, each once. */

#pragma once

#include "analysis/sift-book.h"

/* Its entries are of SIFT_KEY_SRCLINE. The column of @event comes first. */
SiftBook *sift_line_book_new (const SiftSelection *selection,
                              const SiftStackSet *stacks,
                              const SiftFunctionKey *function,
                              guint32 event);
