#include "config.h"

#include "analysis/sift-flame-colors.h"

#include <glib/gi18n-lib.h>

#include "util/sift-text.h"

#define BLACK 0x16161a
#define WHITE 0xffffff
/* What a shade adds to each channel. */
#define SHADE_STEP 4

static const struct
{
  const char *title;
  SiftFlameColor light; /* these two in the middle shade */
  SiftFlameColor dark;
} kinds[SIFT_N_FLAME_KINDS] = {
  [SIFT_FLAME_PROGRAM] = { N_ ("Program"), { 0xf39c42, BLACK }, { 0xdd8833, BLACK } },
  [SIFT_FLAME_LIBRARY] = { N_ ("Library"), { 0x68b0ee, BLACK }, { 0x6db4ee, BLACK } },
  [SIFT_FLAME_KERNEL] = { N_ ("Kernel"), { 0x7d4b9e, WHITE }, { 0x7d4b9e, WHITE } },
  [SIFT_FLAME_INLINED] = { N_ ("Inlined"), { 0xa8dd9a, BLACK }, { 0xa6d39c, BLACK } },
  [SIFT_FLAME_OTHER] = { N_ ("Thread or unknown"), { 0xd6d0d4, BLACK }, { 0x3c4043, WHITE } },
};

SiftFlameKind
sift_flame_get_kind (const SiftIndex *index, const SiftCallLabel *label, gboolean is_inlined)
{
  if (is_inlined)
    return SIFT_FLAME_INLINED;
  if (label->binary == 0)
    return SIFT_FLAME_OTHER;
  if (sift_binary_is_in_kernel (sift_index_get_binary (index, label->binary)))
    return SIFT_FLAME_KERNEL;
  return sift_is_library_name (sift_index_get_binary_name (index, label->binary)) ? SIFT_FLAME_LIBRARY
                                                                                  : SIFT_FLAME_PROGRAM;
}

guint
sift_flame_get_shade (const SiftCallLabel *label)
{
  return (label->name != NULL ? g_str_hash (label->name) : (guint) label->number) % SIFT_FLAME_N_SHADES;
}

SiftFlameColor
sift_flame_get_color (SiftFlameKind kind, guint shade, gboolean is_dark)
{
  SiftFlameColor color = is_dark ? kinds[kind].dark : kinds[kind].light;

  /* No channel is so near 0 or 255 that it would carry. */
  color.fill += (shade - SIFT_FLAME_N_SHADES / 2) * SHADE_STEP * 0x010101;
  return color;
}

const char *
sift_flame_kind_get_title (SiftFlameKind kind)
{
  return _ (kinds[kind].title);
}
