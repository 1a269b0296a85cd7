#pragma once

#include "export/sift-output.h"
#include "model/sift-selection.h"
#include "model/sift-stack-set.h"

/* Streams @selection, which is not empty, to @output in dialect 1.4. It does not commit it.
 * @n_waits gets the number of waits that the format could hold. */
gboolean sift_perfparser_write (const SiftSelection *selection,
                                const SiftStackSet *stacks,
                                SiftOutput *output,
                                SiftProgress *progress,
                                guint32 *n_waits,
                                GError **error);
