#include "model/sift-address-spaces.h"

#define N_ADDRESSES 96
#define N_SPACES 4

/* The same as a space, done the obvious way. */
typedef struct
{
  guint32 version;
  guint32 binary[N_ADDRESSES];
  guint64 file_offset[N_ADDRESSES];
} Picture;

static void
assert_version_is (const SiftAddressSpaces *spaces, const Picture *picture)
{
  for (guint64 addr = 0; addr < N_ADDRESSES; addr++)
    {
      SiftMap map;

      g_assert_cmpint (sift_address_spaces_find (spaces, picture->version, addr, &map), ==,
                       picture->binary[addr] != 0);
      g_assert_cmpuint (map.binary, ==, picture->binary[addr]);
      if (map.binary != 0)
        g_assert_cmpuint (addr - map.start + map.file_offset, ==, picture->file_offset[addr]);
      /* It reaches just as far as that binary, or the gap, does. */
      g_assert_cmpint (map.start<addr, ==, addr> 0 && picture->binary[addr - 1] == map.binary);
      if (addr + 1 < N_ADDRESSES)
        g_assert_cmpint (map.end > addr + 1, ==, picture->binary[addr + 1] == map.binary);
    }
}

static void
test_frozen_versions_never_change (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (SiftAddressSpaces) spaces = sift_address_spaces_new ();
  g_autoptr (GArray) frozen = sift_array_new (Picture);
  SiftSpace live[N_SPACES] = { 0 };
  Picture pictures[N_SPACES] = { 0 };

  for (guint32 step = 1; step <= 5000; step++)
    {
      int i = g_rand_int_range (random, 0, N_SPACES);
      int child = g_rand_int_range (random, 0, 8 * N_SPACES);
      SiftMap map = { .start = g_rand_int (random) % N_ADDRESSES,
                      .file_offset = g_rand_int (random),
                      .binary = step };

      map.end = map.start + g_rand_int (random) % (step % 7 == 0 ? 60 : 6);
      sift_address_spaces_insert (spaces, &live[i], &map);
      for (guint64 addr = map.start; addr < MIN (map.end, N_ADDRESSES); addr++)
        {
          pictures[i].binary[addr] = step;
          pictures[i].file_offset[addr] = map.file_offset + addr - map.start;
        }

      if (child < 2 * N_SPACES)
        {
          pictures[i].version = sift_address_spaces_freeze (spaces, &live[i]);
          sift_array_add (frozen, &pictures[i]);
        }
      if (child < N_SPACES)
        {
          live[child] = sift_address_spaces_fork (spaces, &live[i]);
          pictures[child] = pictures[i];
        }
    }

  g_assert_cmpuint (frozen->len, >, 1000);
  for (guint i = 0; i < frozen->len; i++)
    assert_version_is (spaces, sift_array_at (frozen, Picture, i));
}

/* A tree that did not balance itself would overflow the stack here. */
static void
test_many_rising_maps (void)
{
  g_autoptr (SiftAddressSpaces) spaces = sift_address_spaces_new ();
  SiftSpace space = { 0 };
  SiftMap map;

  for (guint32 i = 1; i <= 200000; i++)
    sift_address_spaces_insert (spaces, &space,
                                &(SiftMap){ .start = 16ULL * i, .end = 16ULL * i + 8, .binary = i });
  g_assert_true (sift_address_spaces_find (spaces, space.root, 16 * 123456 + 7, &map));
  g_assert_cmpuint (map.binary, ==, 123456);
  g_assert_false (sift_address_spaces_find (spaces, space.root, 16 * 123456 + 8, &map));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/address-spaces/frozen-versions-never-change", test_frozen_versions_never_change);
  g_test_add_func ("/address-spaces/many-rising-maps", test_many_rising_maps);
  return g_test_run ();
}
