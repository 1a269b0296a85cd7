#pragma once

#include "export/sift-output.h"
#include "model/sift-selection.h"
#include "model/sift-stack-set.h"

/* Streams @selection, which has rows, to @output in dialect 1.4. It does not commit it. */
gboolean sift_perfparser_write (const SiftSelection *selection,
                                const SiftStackSet *stacks,
                                SiftOutput *output,
                                SiftProgress *progress,
                                GError **error);
