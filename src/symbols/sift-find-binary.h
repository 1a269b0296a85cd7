/* Finds the file that a recording mapped. These return NULL, and give @finding its trouble, if the right one
 * is nowhere. */

#pragma once

#include "symbols/sift-identity.h"

/* If only its debug file is left, they return that, with segments as the binary had them. */
SiftElf *sift_find_binary (const SiftLocator *locator, const SiftWanted *wanted, SiftFinding *finding);
SiftElf *sift_find_vdso (const SiftLocator *locator, const SiftWanted *wanted, SiftFinding *finding);
