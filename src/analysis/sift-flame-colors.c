#include "config.h"

#include "analysis/sift-flame-colors.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "util/sift-text.h"

#define BLACK 0x16161a
#define WHITE 0xffffff
/* What a shade adds to the channels. */
#define LIGHTER 0x040404
#define REDDER (-0x020e10)
#define BLUER (-0x120a02)

static const struct
{
  const char *title;
  SiftFlameColor light; /* these two in the middle shade */
  SiftFlameColor dark;
  int step;
} kinds[2 * SIFT_N_FLAME_KINDS] = {
  [SIFT_FLAME_PROGRAM] = { N_ ("Program"), { 0xf39c42, BLACK }, { 0xdd8833, BLACK }, LIGHTER },
  [SIFT_FLAME_LIBRARY] = { N_ ("Library"), { 0x68b0ee, BLACK }, { 0x6db4ee, BLACK }, LIGHTER },
  [SIFT_FLAME_KERNEL] = { N_ ("Kernel"), { 0x7d4b9e, WHITE }, { 0x7d4b9e, WHITE }, LIGHTER },
  [SIFT_FLAME_INLINED] = { N_ ("Inlined"), { 0xa8dd9a, BLACK }, { 0xa6d39c, BLACK }, LIGHTER },
  [SIFT_FLAME_OTHER] = { N_ ("Thread or unknown"), { 0xd6d0d4, BLACK }, { 0x3c4043, WHITE }, LIGHTER },
  [SIFT_FLAME_NEW] = { N_ ("New"), { 0xa01c1c, WHITE }, { 0xc01c28, WHITE } },
  [SIFT_FLAME_GREW] = { N_ ("Grew"), { 0xf8907a, BLACK }, { 0xf8907a, BLACK }, REDDER },
  [SIFT_FLAME_NOISE] = { N_ ("Within noise"), { 0xe2e1e3, BLACK }, { 0x3c4043, WHITE } },
  [SIFT_FLAME_SHRANK] = { N_ ("Shrank"), { 0x72aef4, BLACK }, { 0x72aef4, BLACK }, BLUER },
  [SIFT_FLAME_GONE] = { N_ ("Gone"), { 0x1a469c, WHITE }, { 0x2456c4, WHITE } },
};

static SiftFlameKind
get_kind (const SiftCallLabel *label)
{
  if (label->binary == 0)
    return SIFT_FLAME_OTHER;
  if (sift_binary_is_in_kernel (sift_index_get_binary (label->index, label->binary)))
    return SIFT_FLAME_KERNEL;
  return sift_is_library_name (sift_call_label_get_binary_name (label)) ? SIFT_FLAME_LIBRARY
                                                                        : SIFT_FLAME_PROGRAM;
}

SiftFlameStyle
sift_flame_style_of_label (const SiftCallLabel *label, gboolean is_inlined)
{
  guint hash = label->name != NULL ? g_str_hash (label->name) : (guint) label->number;

  return (SiftFlameStyle){ is_inlined ? SIFT_FLAME_INLINED : get_kind (label), hash % SIFT_FLAME_N_SHADES };
}

/* The deepest shade is for what has at least doubled or halved. */
SiftFlameStyle
sift_flame_style_of_change (const SiftChange *change, const SiftScale *scale)
{
  double before = scale->is_absolute ? (double) change->costs[SIFT_BEFORE] : change->shares[SIFT_BEFORE];
  double after = scale->is_absolute ? (double) change->costs[SIFT_AFTER] : change->shares[SIFT_AFTER];

  if (change->is_noise)
    return (SiftFlameStyle){ SIFT_FLAME_NOISE };
  if (before == 0 || after == 0)
    return (SiftFlameStyle){ before == 0 ? SIFT_FLAME_NEW : SIFT_FLAME_GONE };
  return (SiftFlameStyle){ after > before ? SIFT_FLAME_GREW : SIFT_FLAME_SHRANK,
                           (guint) (MIN (fabs (log2 (after / before)), 1) * (SIFT_FLAME_N_SHADES - 1)) };
}

SiftFlameColor
sift_flame_get_color (SiftFlameKind kind, guint shade, gboolean is_dark)
{
  SiftFlameColor color = is_dark ? kinds[kind].dark : kinds[kind].light;

  /* No channel is so near 0 or 255 that it would carry. */
  color.fill += (shade - SIFT_FLAME_N_SHADES / 2) * (guint) kinds[kind].step;
  return color;
}

const char *
sift_flame_kind_get_title (SiftFlameKind kind)
{
  return _ (kinds[kind].title);
}
