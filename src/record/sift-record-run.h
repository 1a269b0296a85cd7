/* One run of perf record. It belongs to the main thread, and keeps itself alive until it emits "ended".
 *
 * perf leads a session of its own, which also holds the launched command and its children, but never an
 * attached process. Signals go only there. If we die, the kernel interrupts perf. */

#pragma once

#include "record/sift-record-plan.h"

#define SIFT_TYPE_RECORD_RUN (sift_record_run_get_type ())
G_DECLARE_FINAL_TYPE (SiftRecordRun, sift_record_run, SIFT, RECORD_RUN, GObject)

typedef enum
{
  SIFT_RUN_RECORDING,
  SIFT_RUN_FINISHING,
  SIFT_RUN_ENDED,
} SiftRunState;

/* Takes @plan, also if it fails. */
SiftRecordRun *sift_record_run_start (SiftRecordPlan *plan, GError **error);
/* As Ctrl+C in a terminal. What is left of the command once perf has finished gets SIGTERM. */
void sift_record_run_stop (SiftRecordRun *self);
/* Kills the command, which perf waits for. If there is none, it kills perf, whose file is then unfinished. */
void sift_record_run_force (SiftRecordRun *self);
/* Stops it for when nobody is watching: a command that does not end soon is killed. */
void sift_record_run_leave (SiftRecordRun *self);
/* Stops it if need be, and deletes its file. */
void sift_record_run_discard (SiftRecordRun *self);

const SiftRecordPlan *sift_record_run_get_plan (SiftRecordRun *self);
SiftRunState sift_record_run_get_state (SiftRecordRun *self);
/* Whether it has been finishing for so long that force is worth offering. */
gboolean sift_record_run_is_slow_to_end (SiftRecordRun *self);
guint64 sift_record_run_get_elapsed_ns (SiftRecordRun *self);
guint64 sift_record_run_measure_file (SiftRecordRun *self);
/* The command's and perf's; see sift_output_log_read(). */
const char *sift_record_run_read_output (SiftRecordRun *self, guint64 *n_dropped);

/* Once it has ended: a sentence on what went wrong or NULL, and whether it has left a file. */
const char *sift_record_run_get_trouble (SiftRecordRun *self);
gboolean sift_record_run_has_file (SiftRecordRun *self);
