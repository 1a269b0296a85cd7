/* Opens a file's DWARF, however it is compressed. */

#pragma once

#include <elfutils/libdw.h>

#include "symbols/sift-elf.h"

/* NULL if @elf has no DWARF, or some of it cannot be inflated. The result must not outlive @elf. */
Dwarf *sift_dwarf_open (SiftElf *elf);
/* libdwfl relocates every section, and gives up at one that it cannot inflate. */
void sift_dwarf_prepare_relocation (SiftElf *elf);
