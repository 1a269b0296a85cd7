/* A folder whose files appear all at once or not at all. They are written into a hidden one first. */

#pragma once

#include "source/sift-source.h"

typedef struct _SiftOutputFolder SiftOutputFolder;

/* @path must not exist, or be an empty folder: nothing is ever replaced. It is as private as @source. */
SiftOutputFolder *sift_output_folder_open (const char *path, const SiftSource *source, GError **error);
/* Removes what was not committed. */
void sift_output_folder_free (SiftOutputFolder *self);

/* Where to write the file @name for now, and where it will be. */
char *sift_output_folder_dup_draft_path (const SiftOutputFolder *self, const char *name);
char *sift_output_folder_dup_final_path (const SiftOutputFolder *self, const char *name);
gboolean sift_output_folder_commit (SiftOutputFolder *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftOutputFolder, sift_output_folder_free)
