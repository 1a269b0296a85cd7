#pragma once

#include <elfutils/libdw.h>

#include "symbols/sift-names.h"

typedef enum
{
  SIFT_DWARF_LACKS_NOTHING,
  SIFT_DWARF_LACKS_SPLIT_UNITS, /* a .dwo or .dwp file is missing, so that a unit gave only lines */
  SIFT_DWARF_IS_DAMAGED,        /* its list of units breaks off */
} SiftDwarfLack;

/* Gives the addresses of @names that @dwarf covers their inlined functions, files and lines. Only the units
 * that hold one of them are parsed. @dwarf is of @file, and @binary is the file with the code. */
SiftDwarfLack sift_dwarf_find_places (Dwarf *dwarf,
                                      const SiftElf *file,
                                      const SiftElf *binary,
                                      SiftNames *names);
