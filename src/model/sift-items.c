#include "model/sift-items.h"

#include "model/sift-item-list.h"

typedef struct
{
  SiftRecording *recording;
  guint32 id;
} SiftItemPrivate;

struct _SiftProcess
{
  SiftItem parent_instance;
};

struct _SiftThread
{
  SiftItem parent_instance;
};

struct _SiftSample
{
  SiftItem parent_instance;
};

enum
{
  PROP_NAME = 1
};

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (SiftItem, sift_item, G_TYPE_OBJECT)
G_DEFINE_FINAL_TYPE (SiftProcess, sift_process, SIFT_TYPE_ITEM)
G_DEFINE_FINAL_TYPE (SiftThread, sift_thread, SIFT_TYPE_ITEM)
G_DEFINE_FINAL_TYPE (SiftSample, sift_sample, SIFT_TYPE_ITEM)

static SiftItemPrivate *
get_handle (gpointer item)
{
  return sift_item_get_instance_private (SIFT_ITEM (item));
}

static const SiftIndex *
get_index (gpointer item)
{
  return sift_recording_get_index (get_handle (item)->recording);
}

static void
sift_item_dispose (GObject *object)
{
  g_clear_object (&get_handle (object)->recording);
  G_OBJECT_CLASS (sift_item_parent_class)->dispose (object);
}

static void
sift_item_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  if (id == PROP_NAME)
    g_value_set_string (value, sift_item_get_name (SIFT_ITEM (object)));
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
}

static void
sift_item_class_init (SiftItemClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->dispose = sift_item_dispose;
  object_class->get_property = sift_item_get_property;
  g_object_class_install_property (
      object_class, PROP_NAME,
      g_param_spec_string ("name", NULL, NULL, "", G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));
}

static void
sift_item_init (SiftItem *self)
{
}

SiftItem *
sift_item_new (GType type, SiftRecording *recording, guint32 id)
{
  SiftItem *self = g_object_new (type, NULL);

  *get_handle (self) = (SiftItemPrivate){ g_object_ref (recording), id };
  return self;
}

guint32
sift_item_get_id (SiftItem *self)
{
  return get_handle (self)->id;
}

const char *
sift_item_get_name (SiftItem *self)
{
  return SIFT_ITEM_GET_CLASS (self)->get_name (get_index (self), get_handle (self)->id);
}

static void
sift_process_class_init (SiftProcessClass *klass)
{
  SIFT_ITEM_CLASS (klass)->get_name = sift_index_get_process_name;
}

static void
sift_process_init (SiftProcess *self)
{
}

const SiftProcessInfo *
sift_process_get_info (SiftProcess *self)
{
  return sift_index_get_process (get_index (self), get_handle (self)->id);
}

GListModel *
sift_process_list_threads (SiftProcess *self)
{
  return sift_item_list_new (SIFT_TYPE_THREAD, get_handle (self)->recording,
                             sift_index_get_threads_of (get_index (self), get_handle (self)->id),
                             sift_process_get_info (self)->n_threads);
}

static const char *
get_thread_name (const SiftIndex *index, guint32 thread)
{
  return sift_index_get_text (index, sift_index_get_thread (index, thread)->name);
}

static const char *
get_state_name (const SiftIndex *index, guint32 state)
{
  return sift_index_get_text (index, sift_index_get_state (index, state)->name);
}

static void
sift_thread_class_init (SiftThreadClass *klass)
{
  SIFT_ITEM_CLASS (klass)->get_name = get_thread_name;
}

static void
sift_thread_init (SiftThread *self)
{
}

const SiftThreadInfo *
sift_thread_get_info (SiftThread *self)
{
  return sift_index_get_thread (get_index (self), get_handle (self)->id);
}

GStrv
sift_thread_dup_names (SiftThread *self)
{
  const SiftNaming *namings = sift_index_get_names_of (get_index (self), get_handle (self)->id);
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  for (guint32 i = 0; i < sift_thread_get_info (self)->n_names; i++)
    g_strv_builder_add (names, get_state_name (get_index (self), namings[i].state));
  return g_strv_builder_end (names);
}

static const char *
get_sample_name (const SiftIndex *index, guint32 row)
{
  return get_state_name (index, index->rows.state[row]);
}

static void
sift_sample_class_init (SiftSampleClass *klass)
{
  SIFT_ITEM_CLASS (klass)->get_name = get_sample_name;
}

static void
sift_sample_init (SiftSample *self)
{
}

SiftThread *
sift_sample_dup_thread (SiftSample *self)
{
  guint32 thread = sift_index_get_thread_of_row (get_index (self), get_handle (self)->id);

  return SIFT_THREAD (sift_item_new (SIFT_TYPE_THREAD, get_handle (self)->recording, thread));
}

guint64
sift_sample_get_time_ns (SiftSample *self)
{
  return get_index (self)->rows.time_ns[get_handle (self)->id];
}

guint64
sift_sample_get_cost (SiftSample *self)
{
  return get_index (self)->rows.cost[get_handle (self)->id];
}
