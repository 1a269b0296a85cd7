/* The controls of the Record dialog. It emits "changed", and "activate" for Return in an entry. */

#pragma once

#include <adwaita.h>

#include "record/sift-perf-abilities.h"
#include "record/sift-record-choices.h"

#define SIFT_TYPE_RECORD_FORM (sift_record_form_get_type ())
G_DECLARE_FINAL_TYPE (SiftRecordForm, sift_record_form, SIFT, RECORD_FORM, GtkBox)

void sift_record_form_show (SiftRecordForm *self, const SiftRecordChoices *choices);
SiftRecordChoices *sift_record_form_dup_choices (SiftRecordForm *self);
/* Reads the recent commands again. */
void sift_record_form_list_recent (SiftRecordForm *self);
/* @are_known is FALSE for a guess. */
void sift_record_form_offer (SiftRecordForm *self, const SiftPerfAbilities *abilities, gboolean are_known);
/* Gives the keyboard to where the command or the processes are chosen. */
void sift_record_form_focus_target (SiftRecordForm *self);
/* One column instead of two. */
void sift_record_form_set_narrow (SiftRecordForm *self, gboolean is_narrow);
