/* Recipes from .eh_frame and .debug_frame. */

#pragma once

#include "symbols/sift-object.h"
#include "unwind/sift-recipe.h"

typedef enum
{
  SIFT_CFI_NONE,
  SIFT_CFI_CALLED,
  SIFT_CFI_SIGNAL_FRAME,
  SIFT_CFI_ROOT,
} SiftCfi;

/* Expressions in @recipes live as long as @object. */
SiftCfi sift_cfi_read (SiftObject *object, const SiftArch *arch, guint64 elf_addr, SiftRecipes *recipes);
