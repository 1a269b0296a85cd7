/* Linkers move the code that they drop to address 0, from where its lines can reach over real code. libdw
 * sorts all lines of a unit together, so there the line program has to be read again. */

#pragma once

#include <elfutils/libdw.h>

#include "util/sift-common.h"

typedef struct
{
  guint64 start;
  guint64 end;
  guint64 file; /* its number in the unit */
  guint line;
} SiftLineSpan;

/* Fills @spans with the lines of real code in @unit that dropped code covers, and gives the end of that, or
 * 0. */
guint64 sift_dwarf_find_covered_lines (Dwarf_Die *unit, GArray *spans);
