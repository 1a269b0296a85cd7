/* Where text goes, and how much room it takes there. */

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
} SiftStyle;

/* That of standard output. It heeds COLUMNS, NO_COLOR and TERM=dumb. */
SiftTerminal sift_terminal_detect (void);
void sift_terminal_append (const SiftTerminal *self, GString *out, SiftStyle style, const char *text);

/* In cells. These take printable UTF-8. */
guint sift_terminal_measure_character (const char *character);
guint sift_terminal_measure (const char *text);
