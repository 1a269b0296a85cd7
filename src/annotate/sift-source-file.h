/* A source file, cut into lines as a compiler counts them. */

#pragma once

#include "symbols/sift-symbol-paths.h"

typedef struct
{
  char *path;       /* as the debug information has it, or where --sourcePaths has led; valid UTF-8 */
  char *found_path; /* what was read, or NULL. It need not be UTF-8 */
  GPtrArray
      *lines; /* valid UTF-8 without line ends or control characters but tabs; empty if it was not read */
  gint64 modified_ns;
  char *trouble; /* translated, with the remedy: why it was not read, or NULL */
  char *doubt;   /* likewise: why its lines may not be those that were compiled, or NULL */
} SiftSourceFile;

/* The likeliest place of the file that was compiled as @path, or NULL. It need not be there. */
char *sift_source_file_locate (const char *path, const SiftSymbolPaths *paths);
/* The file that was compiled as @path. Never NULL. */
SiftSourceFile *sift_source_file_read (const char *path, const SiftSymbolPaths *paths);
void sift_source_file_free (SiftSourceFile *self);
/* Line @number, counted from 1, or NULL. */
const char *sift_source_file_get_line (const SiftSourceFile *self, guint32 number);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftSourceFile, sift_source_file_free)
