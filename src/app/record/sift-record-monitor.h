/* How a run is going: its time, its size and its output. */

#pragma once

#include <adwaita.h>

#include "record/sift-record-run.h"

#define SIFT_TYPE_RECORD_MONITOR (sift_record_monitor_get_type ())
G_DECLARE_FINAL_TYPE (SiftRecordMonitor, sift_record_monitor, SIFT, RECORD_MONITOR, GtkBox)

/* Shows @run as it is now. Call it again to follow it. */
void sift_record_monitor_show (SiftRecordMonitor *self, SiftRecordRun *run);
void sift_record_monitor_focus_output (SiftRecordMonitor *self);
