/* What is different inside Flatpak. */

#pragma once

#include "util/sift-common.h"

/* Where the sandbox shows the host's system folders. Their own places hold the runtime's. */
#define SIFT_HOST_ROOT "/run/host"

gboolean sift_is_sandboxed (void);
/* Whether the host's file at @path is found under SIFT_HOST_ROOT. */
gboolean sift_sandbox_moves (const char *path);
/* A sentence on how to let the sandbox see @path, or NULL if it sees that folder or there is no sandbox. */
char *sift_sandbox_explain (const char *path);
