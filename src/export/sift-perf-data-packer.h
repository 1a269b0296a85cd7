/* Turns records into the compressed records of `perf record -z`: pieces of one zstd stream that never ends.
 */

#pragma once

#include "export/sift-perf-data-pen.h"

typedef struct _SiftPacker SiftPacker;

SiftPacker *sift_packer_new (SiftPen output);
void sift_packer_free (SiftPacker *self);

/* Append the kernel's records with this. */
SiftPen sift_packer_get_pen (SiftPacker *self);
/* Call this after each. With @wholly it leaves none behind, so that a plain record may follow in the output.
 */
void sift_packer_drain (SiftPacker *self, gboolean wholly);
/* Appends the content of SIFT_FEATURE_COMPRESSED. */
void sift_packer_describe (const SiftPacker *self, SiftPen pen);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftPacker, sift_packer_free)
