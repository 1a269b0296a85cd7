#include "config.h"

#include "app/export/sift-export-choices.h"

#include <glib/gi18n-lib.h>

#include "export/sift-split.h"
#include "export/sift-writer.h"

/* Without it, the folder would often be called like the program beside it. */
#define PARTS_SUFFIX "-parts"

SiftChoice
sift_choice_of_format (const SiftOverview *overview, guint format)
{
  const SiftChoice choices[SIFT_N_EXPORT_FORMATS + 1] = {
    [SIFT_EXPORT_PERFPARSER] = { _ ("hotspot"), _ ("A .perfparser file, with all names inside"), TRUE },
    [SIFT_EXPORT_PERF_DATA] = { _ ("perf.data"), _ ("The kept records, for perf itself"), TRUE },
    [SIFT_EXPORT_FOLDED] = { _ ("Folded Stacks"), _ ("Text for other tools; first event only"), TRUE },
    [SIFT_EXPORT_PPROF] = { _ ("pprof"), _ ("For pprof and fleet profilers"), TRUE },
    [SIFT_EXPORT_SVG] = { _ ("Flame Graph"), _ ("An SVG for a browser; first event only"), TRUE },
    [SIFT_EXPORT_SQLITE] = { _ ("SQLite"), _ ("A database with perf’s tables"), TRUE },
  };

  if (format == SIFT_EXPORT_PERF_DATA && sift_import_get_perf_file (overview->import) == NULL)
    return (SiftChoice){ choices[format].title, _ ("A .perfparser file has no records to copy") };
  return choices[format];
}

SiftChoice
sift_choice_of_split (const SiftOverview *overview, guint key)
{
  const SiftChoice choices[SIFT_SPLIT_TIME + 2] = {
    [SIFT_SPLIT_NONE] = { C_ ("split", "None"), _ ("Everything in one file"), TRUE },
    [SIFT_SPLIT_PROCESS] = { _ ("By Name"), _ ("A file for each name of a process"), TRUE },
    [SIFT_SPLIT_PID] = { _ ("By Process"), _ ("A file for each process"), TRUE },
    [SIFT_SPLIT_THREAD] = { _ ("By Thread"), _ ("A file for each thread"), TRUE },
    [SIFT_SPLIT_CPU] = { _ ("By CPU"), _ ("A file for each CPU"), TRUE },
    [SIFT_SPLIT_EVENT] = { _ ("By Event"), _ ("A file for each event"), TRUE },
    [SIFT_SPLIT_TIME] = { _ ("By Time"), _ ("A file for each slice of time"), TRUE },
  };

  if (!sift_split_check (overview->index, &(SiftExportOptions){ .split_by = key }, NULL))
    return (SiftChoice){ choices[key].title, key == SIFT_SPLIT_CPU ? _ ("The samples have no CPUs")
                                                                   : _ ("The samples have no times") };
  return choices[key];
}

SiftChoice
sift_choice_of_version (const SiftOverview *overview, guint version)
{
  const SiftChoice choices[4] = {
    [SIFT_HOTSPOT_1_4] = { "1.4", _ ("Opens in 1.4 and all later releases"), TRUE },
    [SIFT_HOTSPOT_1_5] = { "1.5", _ ("Also marks inlined functions"), TRUE },
    [SIFT_HOTSPOT_1_3] = { "1.3", _ ("1.3 opens it only through a script"), TRUE },
  };

  return choices[version];
}

SiftChoice
sift_choice_to_compress (SiftExportFormat format)
{
  if (format == SIFT_EXPORT_PPROF)
    return (SiftChoice){ .hint = _ ("A pprof file is compressed already") };
  if (sift_format_get_info (format)->packing == SIFT_PACKING_NONE)
    return (SiftChoice){ .hint = _ ("Its readers could not open it then") };
  if (format == SIFT_EXPORT_PERFPARSER)
    return (SiftChoice){ NULL, _ ("With zstd, for hotspot 1.6 or later"), TRUE };
  return (SiftChoice){ NULL, _ ("With zstd"), TRUE };
}

SiftChoice
sift_choice_to_anonymize (SiftExportFormat format)
{
  if (!sift_export_options_check (&(SiftExportOptions){ .format = format, .anonymize = TRUE }, NULL))
    return (SiftChoice){ .hint = _ ("Its records hold the program’s memory") };
  return (SiftChoice){ NULL, _ ("No host name, command line or folders"), TRUE };
}

static gboolean
cut_suffix (GString *name, const char *suffix)
{
  gsize length = strlen (suffix);

  if (name->len <= length || g_ascii_strcasecmp (name->str + name->len - length, suffix) != 0)
    return FALSE;
  g_string_truncate (name, name->len - length);
  return TRUE;
}

char *
sift_export_fit_name (const char *name, const SiftExportOptions *options)
{
  const SiftFormatInfo *wanted = sift_format_get_info (options->format);
  const char *suffix = wanted->suffixes[0];
  GString *fitted = g_string_new (name);
  gboolean is_cut = FALSE;

  cut_suffix (fitted, ".zst");
  for (SiftExportFormat format = 0; format < SIFT_N_EXPORT_FORMATS; format++)
    for (const char *const *known = sift_format_get_info (format)->suffixes; *known != NULL && !is_cut;
         known++)
      if ((is_cut = cut_suffix (fitted, *known)) && format == options->format)
        suffix = *known;
  if (g_str_has_suffix (fitted->str, PARTS_SUFFIX) && (!is_cut || options->split_by != SIFT_SPLIT_NONE))
    cut_suffix (fitted, PARTS_SUFFIX);
  if (options->split_by != SIFT_SPLIT_NONE)
    g_string_append (fitted, is_cut || g_str_has_suffix (name, PARTS_SUFFIX) ? PARTS_SUFFIX : "");
  else if (*name != '\0')
    g_string_append_printf (fitted, "%s%s", suffix,
                            options->compress && wanted->packing == SIFT_PACKING_STREAM ? ".zst" : "");
  return g_string_free (fitted, FALSE);
}
