#include <glib/gstdio.h>

#include "app/export/sift-export-choices.h"
#include "app/export/sift-hotspot.h"

static void
test_names_follow_options (void)
{
  static const struct
  {
    const char *name;
    SiftExportOptions options;
    const char *fitted;
  } cases[] = {
    { "a.perfparser", { SIFT_EXPORT_SVG }, "a.svg" },
    { "a.b.PB.GZ", { SIFT_EXPORT_FOLDED, .compress = TRUE }, "a.b.folded.zst" },
    { "a.folded.zst", { SIFT_EXPORT_PERF_DATA, .compress = TRUE }, "a.data" },
    { "a.sqlite", { SIFT_EXPORT_SQLITE, .anonymize = TRUE }, "a.sqlite" },
    { "a.perfparser.zst", { .split_by = SIFT_SPLIT_CPU, .compress = TRUE }, "a-parts" },
    { "a-parts", { .split_by = SIFT_SPLIT_PID }, "a-parts" },
    { "mine", { .split_by = SIFT_SPLIT_PID }, "mine" },
    { "a-parts", { 0 }, "a.perfparser" },
    { "", { 0 }, "" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *fitted = sift_export_fit_name (cases[i].name, &cases[i].options);

      g_assert_cmpstr (fitted, ==, cases[i].fitted);
    }
}

static void
test_hotspot_must_read_the_file (void)
{
  static const struct
  {
    const char *answer; /* NULL if there is no hotspot */
    SiftExportOptions options;
    const char *name;
    gboolean is_offered;
  } cases[] = {
    { "hotspot 1.3.0", { 0 }, "a.perfparser", FALSE },
    { "hotspot 1.3.80", { .hotspot_version = SIFT_HOTSPOT_1_3 }, "a.perfparser", FALSE },
    { "hotspot 1.4.0", { 0 }, "a.perfparser", TRUE },
    { "hotspot 1.4.0", { .hotspot_version = SIFT_HOTSPOT_1_3 }, "a.perfparser", TRUE },
    { "hotspot 1.4.1", { .hotspot_version = SIFT_HOTSPOT_1_5 }, "a.perfparser", FALSE },
    { "hotspot v1.5.1", { .hotspot_version = SIFT_HOTSPOT_1_5 }, "a.perfparser", TRUE },
    { "hotspot 1.5.1", { .compress = TRUE }, "a.perfparser.zst", FALSE },
    { "hotspot 1.10.0", { .compress = TRUE }, "a.perfparser.zst", TRUE },
    { "hotspot 2.0", { .compress = TRUE }, "a.perfparser", FALSE },
    { "hotspot 2.0", { .split_by = SIFT_SPLIT_PID }, "a.perfparser", FALSE },
    { "hotspot 2.0", { SIFT_EXPORT_SVG }, "a.perfparser", FALSE },
    { "", { 0 }, "a.perfparser", FALSE },
    { NULL, { 0 }, "a.perfparser", FALSE },
  };
  g_autofree char *folder = g_dir_make_tmp ("perfsift-XXXXXX", NULL);
  g_autofree char *program = g_build_filename (folder, "hotspot", NULL);

  g_setenv ("PATH", folder, TRUE);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *script = g_strconcat ("#!/bin/sh\necho ", cases[i].answer, NULL);
      g_autofree char *found = NULL;

      if (cases[i].answer != NULL)
        g_assert_true (g_file_set_contents_full (program, script, -1, G_FILE_SET_CONTENTS_NONE, 0700, NULL));
      found = sift_hotspot_find_reader (&cases[i].options, cases[i].name);
      g_assert_cmpstr (found, ==, cases[i].is_offered ? program : NULL);
      g_unlink (program);
    }
  g_rmdir (folder);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/export/names-follow-options", test_names_follow_options);
  g_test_add_func ("/export/hotspot-must-read-the-file", test_hotspot_must_read_the_file);
  return g_test_run ();
}
