#include "app/table/sift-table-geometry.h"

#define CHAR_WIDTH 8

enum
{
  NAME,
  BINARY,
  SELF,
  INCLUSIVE
};

/* As in Bottom Up, with one event or three. */
static void
set_up (SiftTableGeometry *geometry, guint n_costs)
{
  SiftTableColumn columns[SELF + 6] = { { "Function", NULL, SIFT_COLUMN_TEXT, 30, TRUE },
                                        { "Binary", NULL, SIFT_COLUMN_NOTE, 12 } };

  for (guint i = SELF; i < G_N_ELEMENTS (columns); i++)
    columns[i] = (SiftTableColumn){ "Cost", NULL, SIFT_COLUMN_COST, 7 };
  sift_table_geometry_init (geometry);
  sift_table_geometry_set_columns (geometry, columns, SELF + n_costs);
}

static int
get_end (const SiftTableGeometry *geometry, guint column)
{
  const SiftTableSlot *slot = sift_table_geometry_get_slot (geometry, column);

  return slot->start + slot->width;
}

static void
test_chief_costs_stay_in_sight (void)
{
  for (guint n_costs = 2; n_costs <= 6; n_costs += 4)
    {
      SiftTableGeometry geometry;

      set_up (&geometry, n_costs);
      for (int room = 240; room < 2000; room++)
        {
          sift_table_geometry_fit (&geometry, CHAR_WIDTH, room);
          g_assert_cmpint (get_end (&geometry, INCLUSIVE), <=, room);
          g_assert_cmpint (get_end (&geometry, NAME), >=, (gint64) 10 * CHAR_WIDTH);
          g_assert_cmpint (get_end (&geometry, SELF + n_costs - 1), ==, geometry.width);
          g_assert_cmpint (geometry.width, >=, room);
          g_assert_true (room < 400 || get_end (&geometry, BINARY) > get_end (&geometry, NAME));
        }
      sift_table_geometry_clear (&geometry);
    }
}

static void
test_binaries_get_spare_width (void)
{
  SiftTableGeometry geometry;

  set_up (&geometry, 2);
  sift_table_geometry_fit (&geometry, CHAR_WIDTH, 1600);
  g_assert_cmpint (sift_table_geometry_get_slot (&geometry, BINARY)->width - 2 * SIFT_TABLE_PADDING, >=,
                   strlen ("ld-linux-x86-64.so.2") * CHAR_WIDTH);
  g_assert_cmpint (get_end (&geometry, NAME), >, 1000);
  sift_table_geometry_clear (&geometry);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/table/chief-costs-stay-in-sight", test_chief_costs_stay_in_sight);
  g_test_add_func ("/table/binaries-get-spare-width", test_binaries_get_spare_width);
  return g_test_run ();
}
