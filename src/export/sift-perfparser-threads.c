#include "export/sift-perfparser-threads.h"

#include "perfparser/sift-perfparser-encoder.h"
#include "util/sift-id-table.h"

typedef struct
{
  gboolean is_running;
  guint32 name;
} Thread;

struct _SiftPerfparserThreads
{
  const SiftIndex *index;
  SiftPerfparserTables *tables;
  GString *out;

  SiftIdTable *threads; /* Thread */
  SiftInterner *ids;    /* with `last_started`: the thread that hotspot gives a pid and tid to */
  GArray *last_started;
};

SiftPerfparserThreads *
sift_perfparser_threads_new (const SiftIndex *index, SiftPerfparserTables *tables, GString *out)
{
  SiftPerfparserThreads *self = g_new0 (SiftPerfparserThreads, 1);

  self->index = index;
  self->tables = tables;
  self->out = out;
  self->threads = sift_id_table_new (sizeof (Thread));
  self->ids = sift_interner_new ();
  self->last_started = sift_array_new (guint32);
  return self;
}

void
sift_perfparser_threads_free (SiftPerfparserThreads *self)
{
  sift_id_table_free (self->threads);
  sift_interner_free (self->ids);
  g_array_unref (self->last_started);
  g_free (self);
}

static inline Thread *
get_thread (const SiftPerfparserThreads *self, guint32 thread)
{
  return sift_id_table_get (self->threads, thread);
}

gboolean
sift_perfparser_threads_is_running (const SiftPerfparserThreads *self, guint32 thread)
{
  return thread != SIFT_NONE && get_thread (self, thread)->is_running;
}

SiftPerfparserStamp
sift_perfparser_threads_stamp (const SiftPerfparserThreads *self,
                               guint32 thread,
                               guint64 time_ns,
                               guint16 cpu)
{
  const SiftThreadInfo *info = sift_index_get_thread (self->index, thread);

  /* hotspot takes a time of 0 for none, and crashes on a CPU of -1. */
  return (SiftPerfparserStamp){ sift_index_get_process (self->index, info->process)->pid, info->tid,
                                MAX (time_ns, 1), cpu != SIFT_CPU_UNKNOWN ? cpu : 0 };
}

void
sift_perfparser_threads_rename (SiftPerfparserThreads *self, guint32 thread, guint64 time_ns, guint32 name)
{
  SiftPerfparserStamp stamp;

  if (G_LIKELY (get_thread (self, thread)->name == name) || !get_thread (self, thread)->is_running)
    return;
  stamp = sift_perfparser_threads_stamp (self, thread, time_ns, 0);
  sift_perfparser_put_command (
      self->out, &stamp,
      sift_perfparser_tables_use_string (self->tables, sift_index_get_text (self->index, name)));
  get_thread (self, thread)->name = name;
}

void
sift_perfparser_threads_end (SiftPerfparserThreads *self, guint32 thread, guint64 time_ns)
{
  SiftPerfparserStamp stamp = sift_perfparser_threads_stamp (self, thread, time_ns, 0);

  if (get_thread (self, thread)->is_running)
    sift_perfparser_put_thread_end (self->out, &stamp);
  get_thread (self, thread)->is_running = FALSE;
}

void
sift_perfparser_threads_start (SiftPerfparserThreads *self, guint32 thread, guint64 time_ns, guint32 name)
{
  const SiftProcessInfo *process;
  SiftPerfparserStamp stamp;
  guint32 id;

  if (G_LIKELY (get_thread (self, thread)->is_running))
    return;
  process = sift_index_get_process (self->index, sift_index_get_thread (self->index, thread)->process);
  stamp = sift_perfparser_threads_stamp (self, thread, time_ns, 0);
  id = sift_interner_add (self->ids, (gint32[2]){ stamp.pid, stamp.tid }, sizeof (gint32[2]));
  if (id == self->last_started->len)
    sift_array_add (self->last_started, &thread);
  sift_perfparser_threads_end (self, g_array_index (self->last_started, guint32, id), time_ns);
  g_array_index (self->last_started, guint32, id) = thread;

  /* hotspot gives a new process its parent's name, so ours must follow. */
  sift_perfparser_put_thread_start (self->out, &stamp,
                                    process->main_thread == thread && process->parent != SIFT_NONE
                                        ? sift_index_get_process (self->index, process->parent)->pid
                                        : stamp.pid);
  *get_thread (self, thread) = (Thread){ TRUE, SIFT_NONE };
  sift_perfparser_threads_rename (self, thread, time_ns, name);
}
