/* What a .perfparser export says before its first record: the events, and the recording's header. */

#pragma once

#include "export/sift-perfparser-tables.h"
#include "model/sift-selection.h"

/* Appends it to @out, and returns a new array of the attribute that each event has in the export. */
gint32 *sift_perfparser_write_preamble (const SiftSelection *selection,
                                        const SiftStackSet *stacks,
                                        const SiftPerfparserUsage *usage,
                                        SiftPerfparserTables *tables,
                                        GString *out);
