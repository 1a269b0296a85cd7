/* The files behind an index's binaries while a stack set is built. Each is looked for when it is first
 * needed, so a binary that no chosen sample touches is never opened. Any thread may call these. */

#pragma once

#include "import/sift-frame-key.h"
#include "model/sift-index.h"
#include "source/sift-source.h"
#include "symbols/sift-jit.h"
#include "symbols/sift-object.h"
#include "unwind/sift-rule.h"

typedef struct _SiftObjects SiftObjects;

/* The arguments must outlive it. @progress may be NULL. */
SiftObjects *sift_objects_new (const SiftIndex *index,
                               const SiftSource *source,
                               const SiftSymbolPaths *paths,
                               SiftProgress *progress);
void sift_objects_free (SiftObjects *self);

/* The user's word for the recorded machine, or else the recording's. Empty if neither has one. */
const char *sift_objects_get_arch (const SiftObjects *self);
/* Does now what can be done for the names of kernel frames before those are known. */
void sift_objects_expect_kernel (SiftObjects *self);
/* The code of an anonymous @binary. It lives until the binary is named. */
const SiftJit *sift_objects_get_jit (SiftObjects *self, guint32 binary);
const SiftLocator *sift_objects_get_locator (const SiftObjects *self);
/* The file of a @binary in user space, for a caller that has @self to itself. It lives until the binary is
 * named. If it is NULL, *@trouble may say why. */
SiftObject *sift_objects_get_object (SiftObjects *self, guint32 binary, const SiftDiagnostic **trouble);
/* The rule lives until the binary is named. */
const SiftRule *sift_objects_find_rule (SiftObjects *self,
                                        const SiftArch *arch,
                                        guint32 binary,
                                        guint64 file_offset);

/* Names @n_keys frames of @binary, fills @finding, and closes the binary. */
SiftNames *sift_objects_name (SiftObjects *self,
                              guint32 binary,
                              const SiftFrameKey *keys,
                              guint32 n_keys,
                              SiftFinding *finding);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftObjects, sift_objects_free)
