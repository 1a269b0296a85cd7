/* Text in aligned columns. One that is empty throughout takes no room. */

#pragma once

#include "util/sift-common.h"

typedef struct _SiftTable SiftTable;

/* @alignments has an "l" or an "r" for each column. */
SiftTable *sift_table_new (const char *alignments);
void sift_table_free (SiftTable *self);

/* Takes @text as the next cell, row by row. It is made printable. */
void sift_table_take (SiftTable *self, char *text);
char *sift_table_to_text (const SiftTable *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftTable, sift_table_free)
