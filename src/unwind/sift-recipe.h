/* The form that every kind of unwind information is brought into. */

#pragma once

#include <elfutils/libdw.h>

#include "unwind/sift-arch.h"

typedef enum
{
  SIFT_FROM_CFA,        /* cfa + offset */
  SIFT_FROM_REGISTER,   /* base + offset */
  SIFT_FROM_EXPRESSION, /* ops */
} SiftOrigin;

/* How to work out one value. */
typedef struct
{
  gint64 offset;
  const Dwarf_Op *ops;
  guint32 n_ops;
  guint8 origin;
  guint8 base;
  guint8 is_address; /* the value is the word stored there */
  guint8 target;
} SiftRecipe;

/* How to work out the caller's registers. Those without a recipe keep their value, but for the stack
 * pointer, which becomes the CFA. */
typedef struct
{
  guint32 return_register;
  guint32 count;
  SiftRecipe cfa;
  SiftRecipe items[SIFT_MAX_REGISTERS];
} SiftRecipes;

static inline SiftRecipe
sift_recipe_make (guint target, guint base, gint64 offset, gboolean is_address)
{
  return (SiftRecipe){ .offset = offset,
                       .origin = SIFT_FROM_REGISTER,
                       .base = (guint8) base,
                       .is_address = (guint8) is_address,
                       .target = (guint8) target };
}
