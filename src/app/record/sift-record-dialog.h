/* The Record dialog: first the choices, then the run. Closing it ends the run and keeps its file. */

#pragma once

#include "app/record/sift-recorder.h"
#include "app/widgets/sift-compat.h"

#define SIFT_TYPE_RECORD_DIALOG (sift_record_dialog_get_type ())
G_DECLARE_FINAL_TYPE (SiftRecordDialog, sift_record_dialog, SIFT, RECORD_DIALOG, AdwWindow)

typedef enum
{
  SIFT_RECORD_CHOOSE,
  SIFT_RECORD_REPEAT, /* starts at once, with the choices of the last run that was opened */
  SIFT_RECORD_REVIEW, /* shows the latest run */
} SiftRecordPurpose;

GtkWindow *sift_record_dialog_new (GtkWindow *parent, SiftRecorder *recorder, SiftRecordPurpose purpose);
/* @label is that of the button that agrees. */
void sift_record_ask_to_stop (GtkWindow *parent, const char *label, SiftAgreeFunc on_agreed);
