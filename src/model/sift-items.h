/* Processes, threads and samples as objects. Each is only a handle: a recording, and a place in one of
 * its index's tables. */

#pragma once

#include "model/sift-recording.h"

#define SIFT_TYPE_ITEM (sift_item_get_type ())
G_DECLARE_DERIVABLE_TYPE (SiftItem, sift_item, SIFT, ITEM, GObject)

struct _SiftItemClass
{
  GObjectClass parent_class;
  const char *(*get_name) (const SiftIndex *index, guint32 id);
};

#define SIFT_TYPE_PROCESS (sift_process_get_type ())
G_DECLARE_FINAL_TYPE (SiftProcess, sift_process, SIFT, PROCESS, SiftItem)
#define SIFT_TYPE_THREAD (sift_thread_get_type ())
G_DECLARE_FINAL_TYPE (SiftThread, sift_thread, SIFT, THREAD, SiftItem)
#define SIFT_TYPE_SAMPLE (sift_sample_get_type ())
G_DECLARE_FINAL_TYPE (SiftSample, sift_sample, SIFT, SAMPLE, SiftItem)

SiftItem *sift_item_new (GType type, SiftRecording *recording, guint32 id);
/* Its place in the index's table of its kind. */
guint32 sift_item_get_id (SiftItem *self);
/* The last name of a process or thread. Of a sample, the name that its thread had at that time.
 * It is also the property "name". */
const char *sift_item_get_name (SiftItem *self);

const SiftProcessInfo *sift_process_get_info (SiftProcess *self);
/* A new list of SiftThread. */
GListModel *sift_process_list_threads (SiftProcess *self);

const SiftThreadInfo *sift_thread_get_info (SiftThread *self);
/* All its names, oldest first. */
GStrv sift_thread_dup_names (SiftThread *self);

SiftThread *sift_sample_dup_thread (SiftSample *self);
guint64 sift_sample_get_time_ns (SiftSample *self);
guint64 sift_sample_get_cost (SiftSample *self);
