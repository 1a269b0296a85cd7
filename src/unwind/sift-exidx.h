/* Recipes from 32-bit ARM's .ARM.exidx and .ARM.extab. They are made for exceptions, so they hold at calls
 * but not in a prologue or an epilogue. */

#pragma once

#include "unwind/sift-code.h"
#include "unwind/sift-recipe.h"

gboolean sift_exidx_read (const SiftCode *code, guint64 elf_addr, SiftRecipes *recipes);
