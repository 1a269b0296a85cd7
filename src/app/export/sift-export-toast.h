#pragma once

#include <adwaita.h>

#include "app/export/sift-export-job.h"

/* Says what was written to @path. Its buttons call win.show-in-folder and win.open-in-hotspot. */
AdwToast *sift_export_toast_new (const SiftExportOutcome *outcome, const char *path);
