/* One command's run: its recording, its progress on a terminal, and Ctrl+C. */

#pragma once

#include "cli/sift-cli.h"
#include "import/sift-import.h"

typedef struct _SiftWatcher SiftWatcher;

typedef struct
{
  SiftSelection *(*select) (SiftRecording *recording, SiftFilter *filter); /* sift_selection_new() if NULL */
  const GArray *branch_keys;                                               /* for sift_selection_refine() */
  const char *output; /* the file or folder that it makes whole or not at all, or NULL */
  gboolean groups_by_cpu;
  const char *title; /* what its messages start with, or NULL */

  const SiftOptions *options;
  SiftProgress *progress;
  SiftImport *import;
  SiftSelection *selection;
  SiftStackSet *stacks;
  GError *error; /* set by whatever fails */
  SiftWatcher *watcher;
} SiftJob;

/* Reads the index of @path, unless it was given an import, and applies the filter. From here on, SIGINT and
 * SIGTERM cancel the job. */
gboolean sift_job_start (SiftJob *self, const SiftOptions *options, const char *path);
/* This also applies the rest of the filter, so it is needed whenever the selection awaits stacks. */
gboolean sift_job_build_stacks (SiftJob *self);
GPtrArray *sift_job_collect_notices (const SiftJob *self);
void sift_job_print_notices (const SiftJob *self);
/* Ends the progress line, and prints the error or else the notices. If a signal came, it ends the program by
 * that signal, so free what must be cleaned up first. */
SiftExit sift_job_finish (SiftJob *self);
void sift_job_clear (SiftJob *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SiftJob, sift_job_clear)
