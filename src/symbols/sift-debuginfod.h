/* Downloads from the servers in DEBUGINFOD_URLS, one file at a time. Any thread may ask. */

#pragma once

#include "symbols/sift-finding.h"
#include "util/sift-build-id.h"
#include "util/sift-progress.h"

typedef struct _SiftDebuginfod SiftDebuginfod;

typedef enum
{
  SIFT_DOWNLOAD_BINARY,
  SIFT_DOWNLOAD_DEBUG_FILE,
} SiftDownload;

/* Whether DEBUGINFOD_URLS names a server. */
gboolean sift_debuginfod_is_set_up (void);
/* NULL if it names none. Downloads show in @progress, and stop when it is cancelled. */
SiftDebuginfod *sift_debuginfod_new (SiftProgress *progress);
void sift_debuginfod_free (SiftDebuginfod *self);

/* The file's path in libdebuginfod's cache, or NULL. If that is for another reason than that no server has
 * it, @finding gets a doubt. */
char *sift_debuginfod_fetch (SiftDebuginfod *self,
                             SiftDownload kind,
                             const SiftBuildId *id,
                             SiftFinding *finding);
