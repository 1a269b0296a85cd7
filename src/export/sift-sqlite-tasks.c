#include "export/sift-sqlite-tasks.h"

#include "util/sift-id-table.h"

typedef struct
{
  gint64 time_ns;
  guint32 thread;
  guint32 name;
  gint64 is_exec;
} Comm;

/* Each is 0 until it is needed. */
typedef struct
{
  SiftSqlTask task;
  guint32 name;
} State;

struct _SiftSqlTasks
{
  SiftDatabase *database;
  const SiftIndex *index;
  gboolean tells_execs;

  /* These three are numbered like their tables, less 1. */
  SiftIdTable *threads;
  SiftInterner *comms;
  SiftIdTable *pairs;

  SiftIdTable *states; /* State */
};

SiftSqlTasks *
sift_sql_tasks_new (SiftDatabase *database, const SiftWriting *writing)
{
  const SiftPerfFile *file = writing->perf_file;
  SiftSqlTasks *self = g_new0 (SiftSqlTasks, 1);

  self->database = database;
  self->index = writing->selection->index;
  for (guint32 i = 0; file != NULL && i < file->events->len; i++)
    self->tells_execs |=
        sift_perf_attr_has_flag (&sift_perf_file_get_event (file, i)->attr, SIFT_ATTR_COMM_EXEC);
  self->threads = sift_id_table_new (0);
  self->comms = sift_interner_new ();
  self->pairs = sift_id_table_new (0);
  self->states = sift_id_table_new (sizeof (State));
  return self;
}

void
sift_sql_tasks_free (SiftSqlTasks *self)
{
  sift_id_table_free (self->threads);
  sift_interner_free (self->comms);
  sift_id_table_free (self->pairs);
  sift_id_table_free (self->states);
  g_free (self);
}

static guint32
use_thread (SiftSqlTasks *self, guint32 thread)
{
  const SiftThreadInfo *info = sift_index_get_thread (self->index, thread);
  const SiftProcessInfo *process = sift_index_get_process (self->index, info->process);
  guint32 main_id = thread != process->main_thread ? use_thread (self, process->main_thread) : 0;
  guint32 id = sift_id_table_add (self->threads, thread) + 1;

  if (id == sift_database_get_next_id (self->database, SIFT_TABLE_THREADS))
    sift_database_add (self->database, SIFT_TABLE_THREADS,
                       (gint64[]){ SIFT_SQL_HOST, main_id != 0 ? main_id : id, process->pid, info->tid },
                       NULL);
  return id;
}

static guint32
use_comm (SiftSqlTasks *self, Comm comm)
{
  guint32 id = sift_interner_add (self->comms, &comm, sizeof comm) + 1;

  if (id == sift_database_get_next_id (self->database, SIFT_TABLE_COMMS))
    sift_database_add (self->database, SIFT_TABLE_COMMS,
                       (gint64[]){ use_thread (self, comm.thread), comm.time_ns, comm.is_exec },
                       (const char *[]){ sift_index_get_text (self->index, comm.name) });
  return id;
}

static void
use_pair (SiftSqlTasks *self, guint32 comm, guint32 thread)
{
  guint32 id = sift_id_table_add (self->pairs, sift_id_pair (comm, thread)) + 1;

  if (id == sift_database_get_next_id (self->database, SIFT_TABLE_COMM_THREADS))
    sift_database_add (self->database, SIFT_TABLE_COMM_THREADS, (gint64[]){ comm, thread }, NULL);
}

/* The @name that @thread had when @state, which may be another thread's, came to be. States are numbered in
 * the order of time. */
static Comm
find_naming (const SiftIndex *index, guint32 thread, guint32 name, guint32 state)
{
  const SiftNaming *namings = sift_index_get_names_of (index, thread);
  guint32 low = 0;

  for (guint32 high = sift_index_get_thread (index, thread)->n_names; high - low > 1;)
    {
      guint32 middle = low + (high - low) / 2;

      *(namings[middle].state <= state ? &low : &high) = middle;
    }
  return (Comm){ sift_index_get_state (index, namings[low].state)->name == name
                     ? (gint64) namings[low].time_ns
                     : SIFT_SQL_NULL,
                 thread, name };
}

/* Like perf, this falls back on the first name of a process that has had no exec, and on the current one
 * where the recording does not mark execs. */
static Comm
find_process_name (const SiftSqlTasks *self, guint32 id)
{
  const SiftTaskState *state = sift_index_get_state (self->index, id);
  const SiftExec *exec = sift_array_at (self->index->execs, SiftExec, state->program);
  guint32 main_thread = sift_index_get_main_thread_of (self->index, state->thread);
  const SiftNaming *first = sift_index_get_names_of (self->index, main_thread);

  if (exec->process_plus_one == sift_index_get_thread (self->index, state->thread)->process + 1)
    return (Comm){ (gint64) exec->time_ns, main_thread, exec->name, TRUE };
  if (!self->tells_execs || first->state > id)
    return find_naming (self->index, main_thread, state->process_name, id);
  return (Comm){ (gint64) first->time_ns, main_thread,
                 sift_index_get_state (self->index, first->state)->name };
}

SiftSqlTask
sift_sql_tasks_use (SiftSqlTasks *self, guint32 state)
{
  State *known = sift_id_table_get (self->states, state);

  if (known->task.comm == 0)
    {
      Comm name = find_process_name (self, state);

      known->task.comm = use_comm (self, name);
      known->task.thread = use_thread (self, sift_index_get_state (self->index, state)->thread);
      use_pair (self, known->task.comm, use_thread (self, name.thread));
      use_pair (self, known->task.comm, known->task.thread);
    }
  return known->task;
}

guint32
sift_sql_tasks_use_name (SiftSqlTasks *self, guint32 state)
{
  const SiftTaskState *info = sift_index_get_state (self->index, state);
  State *known = sift_id_table_get (self->states, state);
  Comm own, inherited;

  if (known->name != 0)
    return known->name;
  own = find_naming (self->index, info->thread, info->name, state);
  inherited = find_process_name (self, state);
  if (own.thread == inherited.thread && own.name == inherited.name && own.time_ns <= inherited.time_ns)
    own = inherited;
  return known->name = use_comm (self, own);
}
