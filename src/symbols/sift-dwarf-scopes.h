#pragma once

#include <elfutils/libdw.h>

#include "symbols/sift-names.h"

/* Gives the addresses of @names that @dwarf covers their inlined functions, files and lines.
 * Only the units that hold one of them are parsed. @binary is the file with the code.
 * FALSE if such a unit is split and its .dwo or .dwp file is missing, so that it gave only lines. */
gboolean sift_dwarf_find_places (Dwarf *dwarf, const SiftElf *binary, SiftNames *names);
