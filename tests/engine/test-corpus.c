/* The answers of the public recordings that no command shows: the addresses of their branches. */

#include <json-glib/json-glib.h>

#include "import/sift-import.h"

static void
check_branches (const char *name, JsonObject *expected)
{
  g_autofree char *path = g_build_filename (g_getenv ("SIFT_CORPUS"), name, NULL);
  g_autoptr (SiftImport) import = sift_import_open (path, 0, NULL, NULL);
  const SiftIndex *index = sift_recording_get_index (sift_import_get_recording (import));
  g_autoptr (GHashTable) counts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  JsonObject *top = json_object_get_object_member (expected, "top_branches");
  g_autoptr (GList) top_names = json_object_get_members (top);
  gint64 least_of_top = G_MAXINT64;
  gint64 n_branches = 0;
  gint64 n_nonzero = 0;
  GHashTableIter rest;
  gpointer count;

  for (guint32 row = 0; row < index->rows.count; row++)
    {
      SiftBranchRun run = sift_index_get_branches_of (index, row);

      n_branches += run.count;
      for (guint32 i = run.first; i < run.first + run.count; i++)
        {
          SiftBranch branch = g_array_index (index->branches, SiftBranch, i);
          char *key;

          if (branch.from == 0 && branch.to == 0)
            continue;
          n_nonzero++;
          key = g_strdup_printf ("0x%" G_GINT64_MODIFIER "x->0x%" G_GINT64_MODIFIER "x", branch.from,
                                 branch.to);
          g_hash_table_replace (counts, key,
                                GINT_TO_POINTER (GPOINTER_TO_INT (g_hash_table_lookup (counts, key)) + 1));
        }
    }
  g_assert_cmpint (n_branches, ==, json_object_get_int_member (expected, "branch_entries"));
  g_assert_cmpint (n_nonzero, ==, json_object_get_int_member (expected, "branch_entries_nonzero"));

  for (GList *top_name = top_names; top_name != NULL; top_name = top_name->next)
    {
      gint64 wanted = json_object_get_int_member (top, top_name->data);

      g_assert_cmpint (GPOINTER_TO_INT (g_hash_table_lookup (counts, top_name->data)), ==, wanted);
      g_hash_table_remove (counts, top_name->data);
      least_of_top = MIN (least_of_top, wanted);
    }
  g_hash_table_iter_init (&rest, counts);
  while (g_hash_table_iter_next (&rest, NULL, &count))
    g_assert_cmpint (GPOINTER_TO_INT (count), <=, least_of_top);
}

static void
test_top_branches (void)
{
  g_autofree char *manifest = g_build_filename (g_getenv ("SIFT_CORPUS"), "manifest.json", NULL);
  g_autoptr (JsonParser) parser = json_parser_new ();
  guint n_checked = 0;
  JsonArray *files;

  if (!g_file_test (manifest, G_FILE_TEST_EXISTS))
    {
      g_test_skip ("there is no ../shared with the corpus");
      return;
    }
  g_assert_true (json_parser_load_from_file (parser, manifest, NULL));
  files = json_object_get_array_member (json_node_get_object (json_parser_get_root (parser)), "files");
  for (guint i = 0; i < json_array_get_length (files); i++)
    {
      JsonObject *file = json_array_get_object_element (files, i);
      JsonObject *expected = json_object_get_object_member (file, "expected");

      if (json_object_has_member (expected, "top_branches"))
        {
          check_branches (json_object_get_string_member (file, "name"), expected);
          n_checked++;
        }
    }
  g_assert_cmpuint (n_checked, >, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/corpus/top-branches", test_top_branches);
  return g_test_run ();
}
