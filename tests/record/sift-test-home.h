/* A private home folder. G_TEST_OPTION_ISOLATE_DIRS would do, but leaks. */

#pragma once

#include <glib/gstdio.h>

#define assert_has(text, part) g_assert_cmpstr (strstr ((text), (part)) != NULL ? (part) : (text), ==, (part))

/* Before anything asks for the home folder. */
static inline void
sift_test_home_make (void)
{
  g_autofree char *home = g_dir_make_tmp ("perfsift-XXXXXX", NULL);

  g_assert_nonnull (home);
  g_setenv ("HOME", home, TRUE);
  g_assert_cmpstr (g_get_home_dir (), ==, home);
}

static inline void
sift_test_home_remove (void)
{
  g_assert_true (g_spawn_sync ("/", (char *[]){ "rm", "-rf", (char *) g_get_home_dir (), NULL }, NULL,
                               G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL, NULL));
}
