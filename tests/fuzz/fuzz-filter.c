/* The bytes are a filter file. What it gives must print as flags that give it again, and is applied to the
 * recording that SIFT_FUZZ_RECORDING names. */

#include <glib/gstdio.h>

#include "analysis/sift-empty-selection.h"
#include "analysis/sift-notices.h"
#include "fuzz.h"
#include "import/sift-import.h"
#include "model/sift-filter-flags.h"

/* Filters can name other files, and a fuzzer should read none outside its folder. */
static gboolean
may_leave_folder (const guint8 *bytes, gsize size)
{
  g_autofree char *text = g_strndup ((const char *) bytes, size);
  g_autoptr (GString) rest = g_string_new (text);

  g_string_replace (rest, "file://", "file:", 0);
  return strstr (rest->str, "file") != NULL && strpbrk (rest->str, "/~") != NULL;
}

static void
check_printing (SiftFilter *filter)
{
  g_auto (GStrv) arguments = sift_filter_to_arguments (filter);
  g_autofree char *lines = g_strjoinv ("\n", arguments);
  g_autofree char *path = fuzz_write ((const guint8 *) lines, strlen (lines));
  g_autoptr (SiftFilter) from_flags = sift_filter_new ();
  g_autoptr (SiftFilter) from_file = sift_filter_new ();
  g_autoptr (GError) error = NULL;

  for (char **argument = arguments; *argument != NULL; argument++)
    {
      g_auto (GStrv) parts = g_strsplit (*argument + strlen ("--"), "=", 2);

      sift_filter_add_flag (from_flags, parts[0], parts[1], &error);
      g_assert_no_error (error);
    }
  sift_filter_add_flag (from_file, SIFT_FILTER_FILE_FLAG, path, &error);
  g_assert_no_error (error);
  g_assert_true (sift_filter_equal (filter, from_flags));
  g_assert_true (sift_filter_equal (filter, from_file));
}

static void
apply (SiftFilter *filter)
{
  static SiftImport *import;
  static SiftStackSet *stacks;
  g_autoptr (SiftSelection) chosen = NULL;
  g_autoptr (SiftSelection) refined = NULL;

  if (import == NULL)
    {
      g_autoptr (SiftSelection) all = NULL;

      import = sift_import_open (g_getenv ("SIFT_FUZZ_RECORDING"), 1, NULL, NULL);
      all = sift_selection_new (sift_import_get_recording (import), NULL);
      stacks = sift_import_build_stacks (import, all, NULL, 1, NULL, NULL);
    }
  chosen = sift_selection_new (sift_import_get_recording (import), filter);
  refined = sift_selection_refine (chosen, stacks, NULL);
  g_assert_cmpuint (refined->n_rows, <=, chosen->n_rows);
  g_ptr_array_unref (sift_notices_collect (refined, stacks));
  if (sift_selection_is_empty (refined))
    g_free (sift_empty_selection_explain (refined, stacks));
}

void
fuzz_filter (const guint8 *bytes, gsize size)
{
  g_autofree char *path = fuzz_write (bytes, size);
  g_autoptr (SiftFilter) filter = sift_filter_new ();

  if (!may_leave_folder (bytes, size) && sift_filter_add_flag (filter, SIFT_FILTER_FILE_FLAG, path, NULL))
    {
      check_printing (filter);
      apply (filter);
    }
  g_unlink (path);
}
