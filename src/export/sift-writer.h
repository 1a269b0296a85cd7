/* What every format's writer is given, and the table of formats. A writer turns one selection into one file.
 * Filters, splitting, anonymizing, zstd and the file's safety are done for it. */

#pragma once

#include "export/sift-export-options.h"
#include "export/sift-output.h"
#include "model/sift-selection.h"
#include "model/sift-stack-set.h"
#include "perfdata/sift-perf-file.h"

typedef struct
{
  const SiftSelection *selection; /* not empty. Names come from its `index`, never from its `recording` */
  const SiftStackSet *stacks;     /* of every row and wait; NULL for a format that copies records */
  const SiftExportOptions *options;
  const SiftPerfFile *perf_file; /* NULL if the recording is a .perfparser file */
  const char *title;             /* for people: the recording's file name, and the part's */
  gpointer shared;               /* what the writer has prepared */

  SiftOutput *output; /* not to be committed; NULL while preparing */
  guint n_jobs;       /* for this one file */
  SiftProgress *progress;
  guint32 n_unreported;

  guint32 n_omitted_waits; /* for the writer to set: those that the format cannot hold */
  gboolean omits_trace;    /* likewise: the recording has one from hardware, which is not copied */
} SiftWriting;

typedef struct
{
  /* Parts are written on several threads at once. Equal selections must give equal bytes. */
  gboolean (*write) (SiftWriting *writing, GError **error);
  /* These two are optional: work that is done once, for the whole selection, however many parts it has. */
  gpointer (*prepare) (SiftWriting *writing, GError **error);
  GDestroyNotify free_prepared;
} SiftWriter;

typedef enum
{
  SIFT_PACKING_NONE,
  SIFT_PACKING_STREAM, /* the output packs whatever is written */
  SIFT_PACKING_OWN,    /* the writer heeds `compress` */
} SiftPacking;

typedef struct
{
  const char *name;
  const char *suffixes[3]; /* the usual one first */
  const SiftWriter *writer;
  SiftPacking packing;
  gboolean is_text;
  /* Its selections have the rows of one event and no waits, or only waits. */
  gboolean holds_one_event;
  gboolean copies_records; /* from a perf.data, and so needs no stacks */
} SiftFormatInfo;

const SiftFormatInfo *sift_format_get_info (SiftExportFormat format);

/* Call this often: it drains the output, and counts @n_done more rows or waits. FALSE on failure or when the
 * export is cancelled. */
gboolean sift_writing_advance (SiftWriting *self, guint32 n_done, GError **error);

extern const SiftWriter sift_perfparser_writer;
extern const SiftWriter sift_perf_data_writer;
extern const SiftWriter sift_folded_writer;
extern const SiftWriter sift_pprof_writer;
extern const SiftWriter sift_svg_writer;
extern const SiftWriter sift_sqlite_writer;
