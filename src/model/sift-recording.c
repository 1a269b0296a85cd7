#include "model/sift-recording.h"

#include "model/sift-item-list.h"
#include "model/sift-items.h"

struct _SiftRecording
{
  GObject parent_instance;
  char *name;
  SiftIndex *index;
};

G_DEFINE_FINAL_TYPE (SiftRecording, sift_recording, G_TYPE_OBJECT)

static void
sift_recording_finalize (GObject *object)
{
  SiftRecording *self = SIFT_RECORDING (object);

  g_free (self->name);
  g_clear_pointer (&self->index, sift_index_free);
  G_OBJECT_CLASS (sift_recording_parent_class)->finalize (object);
}

static void
sift_recording_class_init (SiftRecordingClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sift_recording_finalize;
}

static void
sift_recording_init (SiftRecording *self)
{
}

SiftRecording *
sift_recording_new (const char *name, SiftIndex *index)
{
  SiftRecording *self = g_object_new (SIFT_TYPE_RECORDING, NULL);

  self->name = g_strdup (name);
  self->index = index;
  return self;
}

const char *
sift_recording_get_name (SiftRecording *self)
{
  return self->name;
}

const SiftIndex *
sift_recording_get_index (SiftRecording *self)
{
  return self->index;
}

GListModel *
sift_recording_list_processes (SiftRecording *self)
{
  return sift_item_list_new (SIFT_TYPE_PROCESS, self, NULL, self->index->processes->len);
}

GListModel *
sift_recording_list_threads (SiftRecording *self)
{
  return sift_item_list_new (SIFT_TYPE_THREAD, self, NULL, self->index->threads->len);
}

GListModel *
sift_recording_list_samples (SiftRecording *self)
{
  return sift_item_list_new (SIFT_TYPE_SAMPLE, self, NULL, self->index->rows.count);
}
