/* Where the columns of a table lie, and how its rows are indented. Lengths are pixels, from where a line of
 * text starts. */

#pragma once

#include "app/table/sift-table-cell.h"

#define SIFT_TABLE_PADDING 8
#define SIFT_TABLE_ARROW_WIDTH 16
/* As in "100.0 %", whose space and point are narrow. */
#define SIFT_TABLE_SHARE_CHARS 6.5

typedef struct
{
  SiftTableColumn column; /* it owns these titles */
  int title_width;
  int start;
  int width; /* 0 if there is no room for it */
} SiftTableSlot;

typedef struct
{
  GArray *slots;
  double char_width;
  int width;           /* of them all, which may be more than there is room for */
  gboolean is_compact; /* costs go without their amounts */

  guint32 first_depth; /* rows of this depth are not indented, so that deep ones stay in sight */
  int indent;
} SiftTableGeometry;

void sift_table_geometry_init (SiftTableGeometry *self);
void sift_table_geometry_clear (SiftTableGeometry *self);
/* FALSE if it has them already. */
gboolean sift_table_geometry_set_columns (SiftTableGeometry *self,
                                          const SiftTableColumn *columns,
                                          guint count);
/* The slots' `title_width` must be set. */
void sift_table_geometry_fit (SiftTableGeometry *self, double char_width, int room);
/* For the rows in sight. FALSE if nothing moves. */
gboolean sift_table_geometry_fit_depths (SiftTableGeometry *self, guint32 least, guint32 most);
/* Where the arrow of a row at @depth starts. */
int sift_table_geometry_get_indent (const SiftTableGeometry *self, guint32 depth);

static inline SiftTableSlot *
sift_table_geometry_get_slot (const SiftTableGeometry *self, guint column)
{
  return sift_array_at (self->slots, SiftTableSlot, column);
}
