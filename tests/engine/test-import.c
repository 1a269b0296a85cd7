/* The model and the export as the window uses them, on the bundled example. */

#include <glib/gstdio.h>

#include "export/sift-export.h"
#include "import/sift-import.h"
#include "model/sift-items.h"

static SiftImport *
open_example (void)
{
  g_autoptr (GError) error = NULL;
  SiftImport *import = sift_import_open (g_getenv ("SIFT_EXAMPLE"), 0, NULL, &error);

  g_assert_no_error (error);
  return import;
}

static SiftProgress *
new_cancelled_progress (void)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();

  g_cancellable_cancel (cancellable);
  return sift_progress_new (cancellable);
}

static void
test_a_sample_has_the_name_of_its_time (void)
{
  g_autoptr (SiftImport) import = open_example ();
  g_autoptr (GListModel) samples = sift_recording_list_samples (sift_import_get_recording (import));
  guint n_starting = 0;
  guint n_renamed = 0;
  guint64 previous_ns = 0;

  for (guint i = 0; i < g_list_model_get_n_items (samples); i++)
    {
      g_autoptr (SiftSample) sample = g_list_model_get_item (samples, i);
      g_autoptr (SiftThread) thread = sift_sample_dup_thread (sample);
      g_auto (GStrv) names = sift_thread_dup_names (thread);
      g_autofree char *name = NULL;

      g_object_get (sample, "name", &name, NULL);
      g_assert_true (g_strv_contains ((const char *const *) names, name));
      g_assert_cmpuint (sift_sample_get_time_ns (sample), >=,
                        MAX (previous_ns, sift_thread_get_info (thread)->start_ns));
      g_assert_cmpuint (sift_sample_get_cost (sample), >, 0);
      previous_ns = sift_sample_get_time_ns (sample);
      if (!g_str_equal (sift_item_get_name (SIFT_ITEM (thread)), "resize-1"))
        continue;
      n_renamed += g_str_equal (name, "resize-1");
      n_starting += g_str_equal (name, "starting") && n_renamed == 0;
    }
  g_assert_cmpuint (n_starting, >, 0);
  g_assert_cmpuint (n_renamed, >, 0);
}

static void
test_processes_list_their_threads (void)
{
  g_autoptr (SiftImport) import = open_example ();
  g_autoptr (GListModel) processes = sift_recording_list_processes (sift_import_get_recording (import));
  g_autoptr (GListModel) all_threads = sift_recording_list_threads (sift_import_get_recording (import));
  guint n_threads = 0;

  for (guint i = 0; i < g_list_model_get_n_items (processes); i++)
    {
      g_autoptr (SiftProcess) process = g_list_model_get_item (processes, i);
      g_autoptr (GListModel) threads = sift_process_list_threads (process);
      g_autoptr (SiftThread) first = g_list_model_get_item (threads, 0);

      g_assert_cmpint (sift_thread_get_info (first)->tid, ==, sift_process_get_info (process)->pid);
      if (g_str_equal (sift_item_get_name (SIFT_ITEM (process)), "indexer"))
        g_assert_cmpuint (g_list_model_get_n_items (threads), ==, 2);
      n_threads += g_list_model_get_n_items (threads);
    }
  g_assert_cmpuint (g_list_model_get_n_items (processes), >, 3);
  g_assert_cmpuint (n_threads, ==, g_list_model_get_n_items (all_threads));
}

static void
test_items_keep_their_identity_and_then_go_away (void)
{
  SiftImport *import = open_example ();
  SiftRecording *recording = g_object_ref (sift_import_get_recording (import));
  GListModel *threads = sift_recording_list_threads (recording);
  SiftThread *thread = g_list_model_get_item (threads, 1);
  SiftThread *again = g_list_model_get_item (threads, 1);

  g_assert_true (thread == again);
  g_assert_null (g_list_model_get_item (threads, g_list_model_get_n_items (threads)));
  g_object_unref (again);
  g_assert_finalize_object (g_list_model_get_item (threads, 0));

  sift_import_unref (import);
  g_assert_finalize_object (threads);
  g_assert_cmpuint (sift_item_get_id (SIFT_ITEM (thread)), ==, 1);
  g_assert_finalize_object (thread);
  g_assert_finalize_object (recording);
}

static void
test_loading_can_be_cancelled (void)
{
  g_autoptr (SiftProgress) progress = new_cancelled_progress ();
  g_autoptr (GError) error = NULL;

  g_assert_null (sift_import_open (g_getenv ("SIFT_EXAMPLE"), 0, progress, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void
test_a_cancelled_export_leaves_nothing (void)
{
  g_autoptr (SiftImport) import = open_example ();
  g_autoptr (SiftSelection) selection = sift_selection_new (sift_import_get_recording (import), NULL);
  g_autoptr (SiftStackSet) stacks = sift_import_build_stacks (import, selection, NULL, 0, NULL, NULL);
  g_autoptr (SiftProgress) progress = new_cancelled_progress ();
  g_autofree char *folder = g_dir_make_tmp (NULL, NULL);
  g_autofree char *path = g_build_filename (folder, "out.perfparser", NULL);
  SiftExport *export = sift_export_begin (selection, sift_import_get_source (import), NULL,
                                          &(SiftExportOptions){ 0 }, path, NULL);
  g_autoptr (GError) error = NULL;
  SiftExportResult result;

  g_assert_false (sift_export_write (export, selection, stacks, progress, &result, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  sift_export_free (export);
  g_assert_no_errno (g_rmdir (folder));
}

static void
test_a_file_that_shrinks_is_an_error_not_a_crash (void)
{
  g_autofree char *path = NULL;
  g_autofree char *content = NULL;
  g_autoptr (SiftSource) source = NULL;
  g_autoptr (GError) error = NULL;
  g_auto (SiftView) view = { 0 };
  int fd = g_file_open_tmp (NULL, &path, NULL);
  const guint8 *bytes;
  gsize size;

  g_assert_true (g_file_get_contents (g_getenv ("SIFT_EXAMPLE"), &content, &size, NULL));
  g_assert_cmpint (write (fd, content, size), ==, (gssize) size);
  source = sift_source_open (path, NULL, NULL);
  bytes = sift_source_view (source, &view, 0, size, NULL);
  g_assert_true (sift_source_check_unchanged (source, NULL));

  g_assert_no_errno (ftruncate (fd, 16));
  g_assert_cmpuint (bytes[size - 1], ==, 0);
  g_assert_false (sift_source_check_unchanged (source, &error));
  g_assert_error (error, SIFT_ERROR, SIFT_ERROR_UNREADABLE);
  close (fd);
  g_unlink (path);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/model/a-sample-has-the-name-of-its-time", test_a_sample_has_the_name_of_its_time);
  g_test_add_func ("/model/processes-list-their-threads", test_processes_list_their_threads);
  g_test_add_func ("/model/items-keep-their-identity-and-then-go-away",
                   test_items_keep_their_identity_and_then_go_away);
  g_test_add_func ("/import/can-be-cancelled", test_loading_can_be_cancelled);
  g_test_add_func ("/export/cancelled-leaves-nothing", test_a_cancelled_export_leaves_nothing);
  g_test_add_func ("/source/a-file-that-shrinks-is-an-error",
                   test_a_file_that_shrinks_is_an_error_not_a_crash);
  return g_test_run ();
}
