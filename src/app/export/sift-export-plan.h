/* What the export dialog says and suggests. Every function returns a new string. */

#pragma once

#include "app/session/sift-slice.h"

/* "myApp.perfparser" if all the selected processes have one name, and otherwise one made from the
 * recording's. It is never the recording's own. */
char *sift_export_suggest_name (const SiftOverview *overview, const SiftSlice *slice);
/* The recording's folder or else the home folder; NULL if neither can be written, as in a sandbox. */
char *sift_export_suggest_folder (const SiftOverview *overview);

char *sift_export_describe_samples (const SiftOverview *overview, const SiftSlice *slice);
char *sift_export_describe_processes (const SiftOverview *overview, const SiftSlice *slice);
char *sift_export_describe_time (const SiftOverview *overview, const SiftSlice *slice);
char *sift_export_describe_filter (SiftFilter *filter);
