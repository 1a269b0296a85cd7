/* Text in aligned columns. One that is empty throughout takes no room. */

#pragma once

#include "cli/sift-terminal.h"

typedef struct _SiftTable SiftTable;

typedef struct
{
  char *text;
  SiftStyle style;
  guint indent;
  gboolean is_function; /* this decides how it is shortened */
} SiftCell;

/* @kinds has a letter for each column:
 *   l  at the left, and shortened if the terminal is too narrow
 *   r  at the right
 *   o  at the right, and left out if names need the room; the last of them goes first */
SiftTable *sift_table_new (const char *kinds);
void sift_table_free (SiftTable *self);

/* These take the text as the next cell, row by row. It is made printable. */
void sift_table_take (SiftTable *self, char *text);
void sift_table_take_cell (SiftTable *self, SiftCell cell);

void sift_table_append_to (const SiftTable *self, GString *out, const SiftTerminal *terminal);
/* As for a pipe. */
char *sift_table_to_text (const SiftTable *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftTable, sift_table_free)
