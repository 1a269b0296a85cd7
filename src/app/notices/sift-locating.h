/* The user's own answer to a notice that a binary or its debug file is missing. */

#pragma once

#include "app/session/sift-session.h"

/* The binary of @index that a file could mend @notice for, or SIFT_NONE. */
guint32 sift_notice_find_locatable (const SiftDiagnostic *notice, const SiftIndex *index);

/* Tries the file at @path for that @binary, on a worker. The result holds only what must be added to the
 * session's paths for the file to be used. It fails, saying why, if the file would not be used. */
void sift_locate_async (SiftSession *session,
                        guint32 binary,
                        const char *path,
                        GCancellable *cancellable,
                        GAsyncReadyCallback callback,
                        gpointer user_data);
SiftSymbolPaths *sift_locate_finish (GAsyncResult *result, GError **error);

/* Adds such a result to @paths. */
void sift_symbol_paths_add_located (SiftSymbolPaths *paths, const SiftSymbolPaths *located);
