/* A recording for the UI to bind to. It owns the index, which any thread may read; its list models belong
 * to the thread that asked for them, and make an item only when they are asked for it. */

#pragma once

#include "model/sift-index.h"

#define SIFT_TYPE_RECORDING (sift_recording_get_type ())
G_DECLARE_FINAL_TYPE (SiftRecording, sift_recording, SIFT, RECORDING, GObject)

/* Takes @index, which is finished. */
SiftRecording *sift_recording_new (const char *name, SiftIndex *index);

/* The file as the user knows it, as printable text. */
const char *sift_recording_get_name (SiftRecording *self);
const SiftIndex *sift_recording_get_index (SiftRecording *self);

/* New lists of SiftProcess, SiftThread and SiftSample. An item's position is its place in the index. */
GListModel *sift_recording_list_processes (SiftRecording *self);
GListModel *sift_recording_list_threads (SiftRecording *self);
GListModel *sift_recording_list_samples (SiftRecording *self);
