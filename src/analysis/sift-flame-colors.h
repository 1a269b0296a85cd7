/* The colours of a flame graph. A box's kind gives its hue and its name gives its shade, so a function looks
 * the same in every graph. The kinds differ in lightness too, and so stay apart for colour-blind eyes. */

#pragma once

#include "analysis/sift-call-labels.h"

#define SIFT_FLAME_N_SHADES 5

typedef enum
{
  SIFT_FLAME_PROGRAM, /* an executable, or code that it generated */
  SIFT_FLAME_LIBRARY,
  SIFT_FLAME_KERNEL,
  SIFT_FLAME_INLINED,
  SIFT_FLAME_OTHER, /* the root, groups, and frames in no binary */
  SIFT_N_FLAME_KINDS
} SiftFlameKind;

/* As 0xRRGGBB. */
typedef struct
{
  guint32 fill;
  guint32 text;
} SiftFlameColor;

SiftFlameKind sift_flame_get_kind (const SiftIndex *index, const SiftCallLabel *label, gboolean is_inlined);
guint sift_flame_get_shade (const SiftCallLabel *label);
SiftFlameColor sift_flame_get_color (SiftFlameKind kind, guint shade, gboolean is_dark);
/* Translated, for a legend. */
const char *sift_flame_kind_get_title (SiftFlameKind kind);
