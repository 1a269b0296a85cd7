/* Whether symbols are those of the recorded kernel, and how far that has moved since. */

#pragma once

#include "symbols/sift-locator.h"

/* What is known of the recorded kernel. Numbers are 0 if unknown. */
typedef struct
{
  const char *path; /* SIFT_KERNEL_NAME, unless perf knew of a vmlinux */
  SiftBuildId build_id;
  const char *reference_name; /* a symbol, and the address that it had */
  guint64 reference_addr;
  guint64 end_addr;     /* of its map */
  guint64 last_time_ns; /* of the recording, which counts from the boot */
} SiftWantedKernel;

/* Where a list of symbols or a vmlinux has those that a recording tells of. Start it with all zeros. */
typedef struct
{
  guint64 reference_addr;
  guint64 text_end;
  guint64 data_end;
  guint64 highest_addr;
} SiftKernelMarks;

typedef enum
{
  SIFT_KERNEL_DIFFERS,
  SIFT_KERNEL_MAY_FIT, /* the recording does not tell the kernel's size */
  SIFT_KERNEL_FITS,
} SiftKernelFit;

/* Call for each symbol of the kernel proper. */
void sift_kernel_marks_note (SiftKernelMarks *self,
                             const SiftWantedKernel *wanted,
                             const char *name,
                             guint64 addr);
SiftKernelFit sift_kernel_marks_judge (const SiftKernelMarks *self, const SiftWantedKernel *wanted);
/* What to add to a recorded address. */
guint64 sift_kernel_marks_get_shift (const SiftKernelMarks *self, const SiftWantedKernel *wanted);

/* The build id of the running kernel or, with its name, of a loaded @module. Empty if it is not told. */
SiftBuildId sift_kernel_read_running_id (const char *module);
/* By build id, or else by release. */
gboolean sift_kernel_is_running (const SiftLocator *locator, const SiftWantedKernel *wanted);
/* Whether the recording was made on this machine since it last started. */
gboolean sift_kernel_is_of_this_boot (const SiftLocator *locator, const SiftWantedKernel *wanted);

/* The kernel and each module move by whole pages, which are never smaller than this. */
#define SIFT_KERNEL_PAGE 4096
