/* Each target takes any bytes. It aborts if what they give breaks a promise, and the sanitizers do the rest.
 */

#pragma once

#include <glib.h>

void fuzz_recording (const guint8 *bytes, gsize size);
void fuzz_jit (const guint8 *bytes, gsize size);
void fuzz_expression (const guint8 *bytes, gsize size);
void fuzz_filter (const guint8 *bytes, gsize size);
void fuzz_binary (const guint8 *bytes, gsize size);

/* A folder that is removed at the end, if the targets leave it empty. */
const char *fuzz_get_folder (void);
/* The path of a new file in it. */
char *fuzz_write (const guint8 *bytes, gsize size);

/* libFuzzer's names. SIFT_FUZZ_TARGET chooses the target. */
int LLVMFuzzerTestOneInput (const guint8 *bytes, gsize size);
