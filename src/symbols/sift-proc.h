/* What /proc says of a running process. */

#pragma once

#include "util/sift-common.h"

typedef struct
{
  guint64 start;
  guint64 end;
  guint64 device; /* major << 32 | minor */
  guint64 inode;
  const char *path;
  gint32 pid;
  gboolean is_executable;
} SiftProcMap;

/* Its maps of files; none if it is gone or not ours. Paths live in @paths, and are NULL without that. */
GArray *sift_proc_read_maps (gint32 pid, GStringChunk *paths);
/* Its id as it knows it itself, which differs in a container; 0 if it is gone. */
gint32 sift_proc_find_inner_pid (gint32 pid);
/* The folder that it has as its root. */
char *sift_proc_dup_root (gint32 pid);
