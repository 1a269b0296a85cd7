/* Where text goes. */

#pragma once

#include "util/sift-common.h"

/* All zeros is a pipe or a file, where text is neither cut nor coloured. */
typedef struct
{
  guint width; /* in cells */
  gboolean has_colour;
} SiftTerminal;

typedef enum
{
  SIFT_STYLE_PLAIN,
  SIFT_STYLE_STRONG,
  SIFT_STYLE_FAINT,
  SIFT_STYLE_HOT,
  SIFT_STYLE_WARM,
  SIFT_STYLE_COOL,
} SiftStyle;

/* That of standard output. It heeds COLUMNS, NO_COLOR and TERM=dumb. */
SiftTerminal sift_terminal_detect (void);
void sift_terminal_append (const SiftTerminal *self, GString *out, SiftStyle style, const char *text);
