/* What the user asks to have recorded, as typed. */

#pragma once

#include "record/sift-live-process.h"

typedef enum
{
  SIFT_TARGET_COMMAND,
  SIFT_TARGET_PROCESSES,
  SIFT_TARGET_MACHINE,
  SIFT_N_TARGETS,
} SiftTarget;

typedef enum
{
  SIFT_STACKS_DWARF,
  SIFT_STACKS_DEEP_DWARF,
  SIFT_STACKS_FRAME_POINTERS,
  SIFT_STACKS_LBR,
  SIFT_STACKS_NONE,
  SIFT_N_STACK_METHODS,
} SiftStackMethod;

/* No string is NULL. */
typedef struct
{
  SiftTarget target;
  char *command;
  char *working_folder; /* empty for our own */
  GArray *processes;    /* SiftProcessId */
  char *typed_pids;     /* instead of those, where the host's processes cannot be seen */

  SiftStackMethod stacks;
  char *events; /* empty for what suits the machine */
  char *rate;
  gboolean wants_off_cpu;
  gboolean wants_compression;
  char *more_flags;
  char *save_folder;
} SiftRecordChoices;

/* From what sift_record_choices_to_variant() gave, with defaults for what that lacks. It may be NULL. */
SiftRecordChoices *sift_record_choices_new (GVariant *stored);
SiftRecordChoices *sift_record_choices_copy (const SiftRecordChoices *self);
void sift_record_choices_free (SiftRecordChoices *self);
/* A floating a{sv} of all but the processes, which do not last. */
GVariant *sift_record_choices_to_variant (const SiftRecordChoices *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftRecordChoices, sift_record_choices_free)
