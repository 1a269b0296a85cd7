/* Whether a file is the one that a recording mapped. A wrong name is worse than none, so everything that the
 * recording knows of the file has to agree. */

#pragma once

#include "symbols/sift-locator.h"

/* What is known of one binary. Numbers are 0 if unknown. */
typedef struct
{
  const char *path;
  SiftBuildId build_id;
  gboolean id_is_by_path; /* it is of the file that perf found at that path when it ended */
  guint64 device;         /* as in a SiftProcMap */
  guint64 inode;
  guint64 generation;
  gboolean was_replaced;       /* by another file at its path, while perf recorded */
  gboolean outlived_perf;      /* the last process that mapped it did */
  gint64 mapped_before_end_ns; /* how long before the recording's end it was first mapped */
  guint64 code_offset;         /* of an executable map of it */
  guint64 code_size;
} SiftWanted;

typedef enum
{
  SIFT_ID_TRUSTED,
  SIFT_ID_DOUBTED, /* perf may have read it from @elf, and that is not the file that ran */
  SIFT_ID_WRONG,   /* it did */
} SiftIdVerdict;

/* Why @elf, which is at the recorded path, is not the file that ran, going by all but its build id. NULL if
 * nothing speaks against it. */
const char *sift_identity_find_difference (const SiftLocator *locator,
                                           const SiftWanted *wanted,
                                           const SiftElf *elf);
/* What to make of the recorded build id, given that @elf is at the recorded path and has it. */
SiftIdVerdict sift_identity_judge_id (const SiftLocator *locator,
                                      const SiftWanted *wanted,
                                      const SiftElf *elf);
/* Whether the recorded map can be of @elf's code. It is all that can be asked of a copy without build id. */
gboolean sift_identity_could_be_mapped (const SiftWanted *wanted, const SiftElf *elf);
/* Whether @elf may have got other content since the recording and still have an old date, as from "cp -p". */
gboolean sift_identity_may_be_overwritten (const SiftLocator *locator, const SiftElf *elf);
gboolean sift_identity_is_newer (const SiftLocator *locator, const SiftElf *elf);
