/* A binary that was found, together with its debug files. libdw's handles are not thread-safe, so only one
 * thread may use an object at a time. */

#pragma once

#include <elfutils/libdw.h>

#include "symbols/sift-go-table.h"
#include "symbols/sift-locator.h"
#include "symbols/sift-names.h"

typedef struct _SiftObject SiftObject;

/* Takes @binary. The debug file is only looked for when it is needed. @finding learns which files were used
 * and what they lack; it and @locator must outlive the object. */
SiftObject *sift_object_new (SiftElf *binary, const SiftLocator *locator, SiftFinding *finding);
void sift_object_free (SiftObject *self);

const SiftElf *sift_object_get_binary (const SiftObject *self);
/* The file with its debug information, or else the binary. */
const SiftElf *sift_object_get_debug_file (SiftObject *self);
const SiftGoTable *sift_object_get_go_table (const SiftObject *self);
/* How to unwind from @elf_addr, to be freed with free(), or NULL. Expressions in it live as long as the
 * object. */
Dwarf_Frame *sift_object_dup_frame (SiftObject *self, guint64 elf_addr);
/* Answers @names. */
void sift_object_name (SiftObject *self, SiftNames *names);
/* What to say if that left an address without a name. */
SiftDiagnostic *sift_object_explain_unnamed (SiftObject *self);
