/* Finds the files that belong to a recording. A wrong name is worse than none, so a file is only used if what
 * the recording knows of it agrees. */

#pragma once

#include "symbols/sift-elf.h"
#include "symbols/sift-symbol-paths.h"
#include "util/sift-diagnostic.h"

/* What is known of the recording as a whole. */
typedef struct
{
  const SiftSymbolPaths *paths;
  const char *os_release; /* empty if unknown */
  struct timespec finished;
  const char *own_cache; /* these two came with it, or are NULL */
  const char *own_kallsyms;
} SiftLocator;

/* What is known of one binary. */
typedef struct
{
  const char *path;
  SiftBuildId build_id;
  guint64 inode; /* 0 if unknown */
  gboolean was_replaced;
} SiftWanted;

/* These two return NULL and a new @trouble if the right file is not there. */
SiftElf *sift_locator_find_binary (const SiftLocator *self,
                                   const SiftWanted *wanted,
                                   SiftDiagnostic **trouble);
SiftElf *sift_locator_find_vdso (const SiftLocator *self, const SiftWanted *wanted, SiftDiagnostic **trouble);
/* The separate debug file of @binary, or NULL. */
SiftElf *sift_locator_find_debug_file (const SiftLocator *self, const SiftElf *binary);

/* Where perf's build-id cache would keep the file called @name, such as "elf". NULL if there is no @id. */
char *sift_locator_dup_cache_path (const SiftLocator *self, const SiftBuildId *id, const char *name);
gboolean sift_locator_has_running_release (const SiftLocator *self);
