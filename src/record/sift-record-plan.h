/* The one run of perf that some choices come to. */

#pragma once

#include "record/sift-perf-abilities.h"
#include "record/sift-record-choices.h"

typedef struct
{
  GStrv arguments;
  char *working_folder; /* NULL unless it launches a command */
  char *program;        /* that command's file, or NULL */
  char *path;           /* of the recording; nothing is there yet */
  char *subject;        /* what is recorded, in a few printable words */
  gboolean is_compressed;
} SiftRecordPlan;

/* The error is G_IO_ERROR_PENDING if nothing is wrong but that there is no command or process yet. */
SiftRecordPlan *sift_record_plan_new (const SiftRecordChoices *choices,
                                      const SiftPerfAbilities *abilities,
                                      GError **error);
void sift_record_plan_free (SiftRecordPlan *self);
/* What does the same in a shell. It is only ever shown. */
char *sift_record_plan_dup_command_line (const SiftRecordPlan *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftRecordPlan, sift_record_plan_free)
