/* What surrounds the records of an export, in perf's two layouts.
 *
 *   file   header | ids | attrs | records | table of features | features
 *   pipe   magic | a record for each attr, feature and build id | records */

#pragma once

#include "export/sift-perf-data-features.h"

/* Leaves room for the header. */
void sift_put_file_start (SiftPen pen, const SiftPerfFile *file);
/* Appends the features to @pen, and to @header what must replace the first bytes of the file. */
void sift_put_file_end (SiftPen pen,
                        SiftPen header,
                        const SiftContents *contents,
                        guint64 records_start,
                        guint64 records_end);

/* Fails if perf could not read the recording in this layout. */
gboolean sift_put_pipe_start (SiftPen pen, const SiftContents *contents, GError **error);
