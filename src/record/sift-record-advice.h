/* What keeps perf from recording what was chosen, and what the user can do about it. */

#pragma once

#include "record/sift-perf-abilities.h"
#include "record/sift-record-choices.h"

typedef struct
{
  gboolean is_obstacle; /* else the recording will only lack something */
  char *sentence;
  char *command; /* for the user to run, or NULL */
} SiftAdvice;

/* The most pressing, or NULL if all is well. */
SiftAdvice *sift_advice_new (const SiftRecordChoices *choices, const SiftPerfAbilities *abilities);
void sift_advice_free (SiftAdvice *self);
/* The command that installs perf on the system with this ID and ID_LIKE in its os-release, or NULL. */
char *sift_dup_install_command (const char *os_ids);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftAdvice, sift_advice_free)
