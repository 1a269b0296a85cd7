/* Opens a file's DWARF, however it is compressed. */

#pragma once

#include <elfutils/libdw.h>

#include "symbols/sift-elf.h"

/* NULL if @elf has no DWARF, or some of it cannot be inflated. The result must not outlive @elf. */
Dwarf *sift_dwarf_open (SiftElf *elf);
/* libdwfl relocates every section, and gives up at one that it cannot inflate. */
void sift_dwarf_prepare_relocation (SiftElf *elf);
/* Sets @tree to the unit in a .dwo or .dwp file that @skeleton, a unit of @file, stands for, if it is found.
 */
gboolean sift_dwarf_open_split_unit (const SiftElf *file, Dwarf_Die *skeleton, Dwarf_Die *tree);
