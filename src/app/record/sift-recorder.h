/* A window's runs of perf, one at a time. The application does not end while one goes on.
 *
 *   "changed"                    a run has started or ended
 *   "recorded" (path, baseline)  this is to be opened, and compared unless the baseline is NULL
 *   "kept" (path)                this was recorded, but is not to be opened */

#pragma once

#include "record/sift-record-run.h"

#define SIFT_TYPE_RECORDER (sift_recorder_get_type ())
G_DECLARE_FINAL_TYPE (SiftRecorder, sift_recorder, SIFT, RECORDER, GObject)

/* If it @compares, the baseline is the last run that was opened. */
gboolean sift_recorder_start (SiftRecorder *self,
                              const SiftRecordChoices *choices,
                              const SiftPerfAbilities *abilities,
                              gboolean compares,
                              GError **error);
gboolean sift_recorder_is_busy (SiftRecorder *self);
/* The latest, or NULL. */
SiftRecordRun *sift_recorder_get_run (SiftRecorder *self);

/* A run that goes well is opened by itself. Of one that had trouble but left a file, the user decides. */
gboolean sift_recorder_awaits_decision (SiftRecorder *self);
void sift_recorder_open (SiftRecorder *self);
void sift_recorder_discard (SiftRecorder *self);
/* Nobody is watching any more: stops the run if need be, and keeps its file. */
void sift_recorder_leave (SiftRecorder *self);

/* Those of the last run that was opened, or NULL. */
const SiftRecordChoices *sift_recorder_get_choices_to_repeat (SiftRecorder *self);
/* Those that the latest run went by. */
const SiftPerfAbilities *sift_recorder_get_abilities (SiftRecorder *self);
