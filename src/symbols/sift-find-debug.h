/* Finds the files that hold a binary's symbols and DWARF. Each returns NULL if there is none, and gives
 * @finding a doubt if a download failed. */

#pragma once

#include "symbols/sift-locator.h"

/* One with DWARF if there is any, and else one with symbols that @binary lacks. */
SiftElf *sift_find_debug_file (const SiftLocator *locator, const SiftElf *binary, SiftFinding *finding);
/* The same for a binary that is not at hand, and was at @path. */
SiftElf *sift_find_debug_file_by_id (const SiftLocator *locator,
                                     const SiftBuildId *id,
                                     const char *path,
                                     SiftFinding *finding);

/* The name of the file into which dwz moved a part of @elf's DWARF, or NULL if it is whole. */
const char *sift_get_supplement_name (const SiftElf *elf);
/* That file. @binary is what @elf belongs to. */
SiftElf *sift_find_supplement (const SiftLocator *locator,
                               const SiftElf *binary,
                               const SiftElf *elf,
                               SiftFinding *finding);
