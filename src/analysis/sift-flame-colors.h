/* The colours of a flame graph. A box's kind gives its hue and its name gives its shade, so a function looks
 * the same in every graph. The kinds differ in lightness too, and so stay apart for colour-blind eyes.
 * In a comparison, the kind is the way that a box has changed, and the shade how much. */

#pragma once

#include "analysis/sift-call-labels.h"
#include "analysis/sift-change.h"

#define SIFT_FLAME_N_SHADES 5

typedef enum
{
  SIFT_FLAME_PROGRAM, /* an executable, or code that it generated */
  SIFT_FLAME_LIBRARY,
  SIFT_FLAME_KERNEL,
  SIFT_FLAME_INLINED,
  SIFT_FLAME_OTHER, /* the root, groups, and frames in no binary */
  SIFT_N_FLAME_KINDS,

  SIFT_FLAME_NEW = SIFT_N_FLAME_KINDS, /* a comparison has as many of its own */
  SIFT_FLAME_GREW,
  SIFT_FLAME_NOISE,
  SIFT_FLAME_SHRANK,
  SIFT_FLAME_GONE,
} SiftFlameKind;

/* As 0xRRGGBB. */
typedef struct
{
  guint32 fill;
  guint32 text;
} SiftFlameColor;

typedef struct
{
  SiftFlameKind kind;
  guint shade;
} SiftFlameStyle;

SiftFlameStyle sift_flame_style_of_label (const SiftCallLabel *label, gboolean is_inlined);
SiftFlameStyle sift_flame_style_of_change (const SiftChange *change, const SiftScale *scale);
SiftFlameColor sift_flame_get_color (SiftFlameKind kind, guint shade, gboolean is_dark);
/* Translated, for a legend. */
const char *sift_flame_kind_get_title (SiftFlameKind kind);
