/* What the settings keep of earlier recordings. */

#pragma once

#include "record/sift-record-choices.h"

/* The last ones, or else the defaults. */
SiftRecordChoices *sift_record_history_dup_choices (void);
/* An a(ss) of commands and their working folders, newest first. */
GVariant *sift_record_history_dup_commands (void);
void sift_record_history_add (const SiftRecordChoices *choices, gboolean keeps_commands);
void sift_record_history_forget_commands (void);
