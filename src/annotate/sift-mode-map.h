/* ARM code changes between two instruction sets and constants, and only symbols tell where. */

#pragma once

#include "symbols/sift-elf.h"

typedef enum
{
  SIFT_CODE_MODE_USUAL,
  SIFT_CODE_MODE_THUMB,
  SIFT_CODE_MODE_DATA,
} SiftCodeMode;

typedef struct _SiftModeMap SiftModeMap;

/* @debug_file may be @binary. For other architectures the map is empty. */
SiftModeMap *sift_mode_map_new (const SiftElf *binary, const SiftElf *debug_file);
void sift_mode_map_free (SiftModeMap *self);
/* The mode at @elf_addr, which lasts until *@end. */
SiftCodeMode sift_mode_map_find (const SiftModeMap *self, guint64 elf_addr, guint64 *end);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftModeMap, sift_mode_map_free)
