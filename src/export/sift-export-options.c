#include "config.h"

#include "export/sift-export-options.h"

#include <glib/gi18n-lib.h>

#include "export/sift-writer.h"
#include "model/sift-time-range.h"
#include "util/sift-nearest.h"
#include "util/sift-text.h"

#define ZSTD_SUFFIX ".zst"
#define TIME_PREFIX "time:"

static const char *const versions[] = { "1.4", "1.5", "1.3" };
static const char *const split_keys[] = { "process", "pid", "thread", "cpu", "event", "time:DURATION", NULL };

/* The place of @typed among @names, or -1 with an error that says @what it should have been. */
static int
choose (const char *typed, const char *const *names, const char *what, GError **error)
{
  g_autofree const char **nearest = sift_find_nearest (typed, names, 1);
  g_autofree char *all = g_strjoinv (", ", (char **) names);

  for (int i = 0; names[i] != NULL; i++)
    if (strcmp (typed, names[i]) == 0)
      return i;
  g_set_error (error, SIFT_ERROR, SIFT_ERROR_USAGE, _ ("%s does not take “%s”; the nearest is %s, out of %s"),
               what, typed, nearest[0], all);
  return -1;
}

gboolean
sift_export_options_parse_format (SiftExportOptions *self, const char *name, GError **error)
{
  const char *names[SIFT_N_EXPORT_FORMATS + 1] = { NULL };
  int place;

  for (SiftExportFormat format = 0; format < SIFT_N_EXPORT_FORMATS; format++)
    names[format] = sift_format_get_info (format)->name;
  if ((place = choose (name, names, "--format", error)) >= 0)
    self->format = (SiftExportFormat) place;
  return place >= 0;
}

gboolean
sift_export_options_parse_version (SiftExportOptions *self, const char *version, GError **error)
{
  for (gsize i = 0; i < G_N_ELEMENTS (versions); i++)
    if (strcmp (version, versions[i]) == 0)
      {
        self->hotspot_version = (SiftHotspotVersion) i;
        return TRUE;
      }
  return sift_fail (error, SIFT_ERROR_USAGE,
                    _ ("--hotspot-version is 1.3, 1.4 or 1.5, not “%s”; later releases open all three"),
                    version);
}

gboolean
sift_export_options_parse_split (SiftExportOptions *self, const char *key, GError **error)
{
  int place;

  if (g_str_has_prefix (key, TIME_PREFIX))
    {
      self->split_by = SIFT_SPLIT_TIME;
      return sift_duration_parse (key + strlen (TIME_PREFIX), &self->slice_ns) ||
             sift_fail (error, SIFT_ERROR_USAGE, _ ("“%s” is not a length of time like 500ms or 2s"),
                        key + strlen (TIME_PREFIX));
    }
  if ((place = choose (strcmp (key, "tid") == 0 ? "thread" : key, split_keys, "--split-by", error)) >= 0)
    self->split_by = (SiftSplitKey) (SIFT_SPLIT_PROCESS + place);
  return place >= 0;
}

const char *
sift_export_options_get_version (const SiftExportOptions *self)
{
  return versions[self->hotspot_version];
}

char *
sift_export_options_dup_split (const SiftExportOptions *self)
{
  g_autofree char *seconds = sift_format_seconds (self->slice_ns);

  if (self->split_by == SIFT_SPLIT_TIME)
    return g_strconcat (TIME_PREFIX, seconds, "s", NULL);
  return self->split_by != SIFT_SPLIT_NONE ? g_strdup (split_keys[self->split_by - SIFT_SPLIT_PROCESS])
                                           : NULL;
}

gboolean
sift_export_options_equal (const SiftExportOptions *self, const SiftExportOptions *other)
{
  return self->format == other->format && self->hotspot_version == other->hotspot_version &&
         self->split_by == other->split_by && self->slice_ns == other->slice_ns &&
         self->compress == other->compress && self->anonymize == other->anonymize;
}

gboolean
sift_export_options_read_name (SiftExportOptions *self,
                               const char *path,
                               gboolean is_format_given,
                               GError **error)
{
  static const char *const packed[] = { ".gz", ".xz", ".bz2", ".zip", NULL };
  g_autofree char *name = g_ascii_strdown (path, -1);
  const char *suffix;

  if (g_str_has_suffix (name, ZSTD_SUFFIX))
    {
      self->compress = TRUE;
      name[strlen (name) - strlen (ZSTD_SUFFIX)] = '\0';
    }
  for (SiftExportFormat format = 0; format < SIFT_N_EXPORT_FORMATS && !is_format_given; format++)
    for (const char *const *known = sift_format_get_info (format)->suffixes; *known != NULL; known++)
      if (g_str_has_suffix (name, *known))
        self->format = format;

  if ((suffix = strrchr (name, '.')) != NULL && g_strv_contains (packed, suffix) &&
      !(self->format == SIFT_EXPORT_PPROF && strcmp (suffix, ".gz") == 0))
    return sift_fail (error, SIFT_ERROR_USAGE,
                      _ ("Perfsift does not write %s files; end the name in .zst to compress"), suffix);
  return TRUE;
}

const char *
sift_export_options_doubt_name (const SiftExportOptions *self, const char *path, gboolean is_format_given)
{
  g_autofree char *name = g_ascii_strdown (sift_path_get_name (path), -1);

  if (self->format != SIFT_EXPORT_PERFPARSER || self->split_by != SIFT_SPLIT_NONE)
    return NULL;
  if (g_str_has_suffix (name, sift_format_get_info (self->format)->suffixes[0]))
    return self->compress ? _ ("hotspot opens a compressed file only if its name ends in .zst") : NULL;
  if (is_format_given || strchr (name, '.') == NULL || g_str_has_suffix (name, ZSTD_SUFFIX))
    return NULL;
  return _ ("The name suggests no format, so the file is for hotspot; --format chooses another");
}

gboolean
sift_export_options_check (const SiftExportOptions *self, GError **error)
{
  const SiftFormatInfo *format = sift_format_get_info (self->format);

  if (self->compress && format->packing == SIFT_PACKING_NONE)
    return sift_fail (error, SIFT_ERROR_USAGE,
                      _ ("Only perfparser, folded and perf-data files can be compressed, not %s"),
                      format->name);
  if (self->anonymize && self->format == SIFT_EXPORT_PERF_DATA)
    return sift_fail (error, SIFT_ERROR_USAGE,
                      _ ("perf-data cannot be anonymized, since stack dumps and raw fields hold the "
                         "program’s memory; choose another format"));
  if (self->hotspot_version != SIFT_HOTSPOT_1_4 && self->format != SIFT_EXPORT_PERFPARSER)
    return sift_fail (error, SIFT_ERROR_USAGE, _ ("--hotspot-version is for perfparser files, not %s"),
                      format->name);
  return TRUE;
}
