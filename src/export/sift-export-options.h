/* How a selection is to be written. All zeros is one .perfparser file for hotspot 1.4. */

#pragma once

#include "perfparser/sift-perfparser-event.h"

typedef enum
{
  SIFT_EXPORT_PERFPARSER,
  SIFT_EXPORT_PERF_DATA,
  SIFT_EXPORT_FOLDED,
  SIFT_EXPORT_PPROF,
  SIFT_EXPORT_SVG,
  SIFT_EXPORT_SQLITE,
  SIFT_N_EXPORT_FORMATS
} SiftExportFormat;

typedef enum
{
  SIFT_SPLIT_NONE,
  SIFT_SPLIT_PROCESS,
  SIFT_SPLIT_PID,
  SIFT_SPLIT_THREAD,
  SIFT_SPLIT_CPU,
  SIFT_SPLIT_EVENT,
  SIFT_SPLIT_TIME,
} SiftSplitKey;

typedef struct
{
  SiftExportFormat format;
  SiftHotspotVersion hotspot_version;
  SiftSplitKey split_by;
  gboolean compress;
  guint64 slice_ns; /* of SIFT_SPLIT_TIME */
  gboolean anonymize;
  guint n_jobs; /* 0 is one per CPU */
} SiftExportOptions;

/* These take the values of --format, --hotspot-version and --split-by. */
gboolean sift_export_options_parse_format (SiftExportOptions *self, const char *name, GError **error);
gboolean sift_export_options_parse_version (SiftExportOptions *self, const char *version, GError **error);
gboolean sift_export_options_parse_split (SiftExportOptions *self, const char *key, GError **error);
/* The reverse. NULL if it is not split. */
const char *sift_export_options_get_version (const SiftExportOptions *self);
char *sift_export_options_dup_split (const SiftExportOptions *self);
/* Whether they give the same bytes. */
gboolean sift_export_options_equal (const SiftExportOptions *self, const SiftExportOptions *other);
/* Takes from the name @path what it promises: compression, and the format unless that @is_format_given. */
gboolean sift_export_options_read_name (SiftExportOptions *self,
                                        const char *path,
                                        gboolean is_format_given,
                                        GError **error);
/* Why the reader that @path suggests would not open the file, or NULL. Call it after the above. */
const char *sift_export_options_doubt_name (const SiftExportOptions *self,
                                            const char *path,
                                            gboolean is_format_given);
/* Fails if they do not go together. */
gboolean sift_export_options_check (const SiftExportOptions *self, GError **error);
