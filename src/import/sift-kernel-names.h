/* Names for the kernel, its modules and BPF programs. Any thread may ask. */

#pragma once

#include "import/sift-frame-key.h"
#include "model/sift-index.h"
#include "symbols/sift-locator.h"
#include "symbols/sift-names.h"

typedef struct _SiftKernelNames SiftKernelNames;

/* It reads nothing until it is asked. */
SiftKernelNames *sift_kernel_names_new (const SiftIndex *index, const SiftLocator *locator);
void sift_kernel_names_free (SiftKernelNames *self);

/* Reads the list of symbols now, unless it is unlikely to be needed. */
void sift_kernel_names_read_ahead (SiftKernelNames *self);
/* Asks @names, which is empty, for each of @keys, and answers. */
void sift_kernel_names_fill (SiftKernelNames *self,
                             const SiftBinary *binary,
                             const SiftFrameKey *keys,
                             guint32 n_keys,
                             SiftNames *names,
                             SiftFinding *finding);
