/* The files behind an index's binaries while a stack set is built. Each is looked for when it is first
 * needed, so a binary that no chosen sample touches is never opened. Any thread may call these. */

#pragma once

#include "model/sift-index.h"
#include "symbols/sift-locator.h"
#include "symbols/sift-names.h"
#include "unwind/sift-rule.h"

typedef struct _SiftObjects SiftObjects;

SiftObjects *sift_objects_new (const SiftIndex *index, const SiftLocator *locator);
void sift_objects_free (SiftObjects *self);

/* The rule lives in @store, until the binary is named. */
const SiftRule *sift_objects_find_rule (SiftObjects *self,
                                        SiftInterner *store,
                                        const SiftArch *arch,
                                        guint32 binary,
                                        guint64 file_offset);

/* Names @n_offsets places in @binary, and closes it. It gives the path that it was read from, if any,
 * and what to say of the places that stay unnamed, if anything. */
SiftNames *sift_objects_name (SiftObjects *self,
                              guint32 binary,
                              const guint64 *file_offsets,
                              guint32 n_offsets,
                              char **found_path,
                              SiftDiagnostic **trouble);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftObjects, sift_objects_free)
