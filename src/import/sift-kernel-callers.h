/* A caller in a kernel's chain is a return address, or else the instruction that an interrupt hit. The chain
 * does not say which, so the byte before it is looked up too, and the answers decide. */

#pragma once

#include "import/sift-frame-key.h"
#include "symbols/sift-names.h"

/* Asks @names, which is empty, for the addresses of @keys with @shift added. */
void sift_kernel_callers_ask (SiftNames *names, const SiftFrameKey *keys, guint32 n_keys, guint64 shift);
/* Leaves one answer for each of @keys. @code is the file that has their instructions, or NULL. */
void sift_kernel_callers_settle (SiftNames *names,
                                 const SiftFrameKey *keys,
                                 guint32 n_keys,
                                 const SiftElf *code);
