#include "import/sift-tasks.h"

#include "util/sift-id-table.h"

#define LONGEST_COMM 15
#define KERNEL_TAIL_SIZE ((guint64) 64 << 20)

/* These two stand beside the index's tables, item for item, and hold what only matters on the way. */
typedef struct
{
  guint32 state;     /* as last used */
  guint32 naming;    /* its latest */
  gboolean has_name; /* a real one, not ":TID" */
  gboolean name_is_used;
  gboolean has_run;
  guint64 last_seen_ns;
} Thread;

typedef struct
{
  gint32 parent_pid; /* of a process older than the recording, whose parent may be announced later */
  guint32 program;
  SiftRenameKind awaits_program; /* the exec whose first executable map is still to come, or PLAIN */
  SiftSpace space;
  /* While execve() runs, its samples still hold user addresses of the old program. So the old maps, with the
   * new ones over them, serve until the process is first seen in user mode. */
  gboolean is_in_exec;
  SiftSpace exec_space;
} Process;

struct _SiftTasks
{
  SiftIndex *index;
  GArray *threads;
  GArray *processes;
  SiftIdTable *tids; /* these two give an id's latest lifetime */
  SiftIdTable *pids;
  SiftSpace kernel_space;
};

#define THREAD(i) sift_array_at (self->threads, Thread, i)
#define PROCESS(i) sift_array_at (self->processes, Process, i)
#define THREAD_INFO(i) sift_array_at (self->index->threads, SiftThreadInfo, i)
#define PROCESS_INFO(i) sift_array_at (self->index->processes, SiftProcessInfo, i)

SiftTasks *
sift_tasks_new (SiftIndex *index)
{
  SiftTasks *self = g_new0 (SiftTasks, 1);

  self->index = index;
  self->threads = sift_array_new (Thread);
  self->processes = sift_array_new (Process);
  self->tids = sift_id_table_new (sizeof (guint32));
  self->pids = sift_id_table_new (sizeof (guint32));
  g_array_set_size (index->programs, 1);
  index->start_ns = G_MAXUINT64;
  return self;
}

void
sift_tasks_free (SiftTasks *self)
{
  g_array_unref (self->threads);
  g_array_unref (self->processes);
  sift_id_table_free (self->tids);
  sift_id_table_free (self->pids);
  g_free (self);
}

/* The slot is SIFT_NONE for a new id, and lasts until the directory is next asked. */
static inline guint32 *
look_up (SiftIdTable *directory, gint64 id)
{
  guint32 n_known = directory->count;
  guint32 *latest = sift_id_table_get (directory, (guint64) id);

  if (directory->count > n_known)
    *latest = SIFT_NONE;
  return latest;
}

/* The kernel gives every thread that is far into its exit the tid -1, so that one is told apart by process.
 */
static guint32 *
look_up_thread (SiftTasks *self, SiftTaskId id)
{
  return look_up (self->tids, id.tid != -1 ? id.tid : G_MININT64 + (guint32) id.pid);
}

static guint32
find_thread (SiftTasks *self, SiftTaskId id)
{
  guint32 thread = *look_up_thread (self, id);

  return thread != SIFT_NONE && PROCESS_INFO (THREAD_INFO (thread)->process)->pid == id.pid ? thread
                                                                                            : SIFT_NONE;
}

static void
widen_recording (SiftTasks *self, guint64 time_ns)
{
  if (time_ns != 0)
    self->index->start_ns = MIN (self->index->start_ns, time_ns);
  self->index->end_ns = MAX (self->index->end_ns, time_ns);
}

static void
note_time (SiftTasks *self, guint32 thread, guint64 time_ns)
{
  SiftThreadInfo *info = THREAD_INFO (thread);

  if (time_ns == 0)
    return;
  widen_recording (self, time_ns);
  THREAD (thread)->last_seen_ns = MAX (THREAD (thread)->last_seen_ns, time_ns);
  /* A thread runs on for a moment after its exit is reported. */
  info->start_ns = MIN (info->start_ns, time_ns);
  info->end_ns = MAX (info->end_ns, time_ns);
}

static guint32
get_state (SiftTasks *self, guint32 thread)
{
  const SiftThreadInfo *info = THREAD_INFO (thread);
  SiftTaskState now = {
    .thread = thread,
    .name = info->name,
    .process_name = THREAD_INFO (PROCESS_INFO (info->process)->main_thread)->name,
    .program = PROCESS (info->process)->program,
  };
  guint32 *state = &THREAD (thread)->state;

  if (*state == SIFT_NONE || memcmp (sift_index_get_state (self->index, *state), &now, sizeof now) != 0)
    *state = sift_array_add (self->index->states, &now);
  return *state;
}

static void
set_name (SiftTasks *self, guint32 thread, guint64 time_ns, guint32 name)
{
  Thread *live = THREAD (thread);
  SiftNaming *latest =
      live->naming != SIFT_NONE ? sift_array_at (self->index->namings, SiftNaming, live->naming) : NULL;

  if (latest != NULL && THREAD_INFO (thread)->name == name)
    return;
  THREAD_INFO (thread)->name = name;

  /* A stand-in, or a name that lasted no time, is no part of the thread's history unless a sample has it. */
  if (latest != NULL && !live->name_is_used && (!live->has_name || latest->time_ns >= time_ns))
    latest->state = get_state (self, thread);
  else
    live->naming = sift_array_add (self->index->namings, &(SiftNaming){ time_ns, get_state (self, thread) });
  live->name_is_used = FALSE;
}

static guint32
add_thread (SiftTasks *self, guint32 process, SiftTaskId id, guint64 start_ns)
{
  SiftThreadInfo info = {
    .tid = id.tid, .lifetime = 1, .process = process, .start_ns = start_ns, .end_ns = SIFT_TIME_AFTER
  };
  guint32 *latest = look_up_thread (self, id);
  char stand_in[16] = "swapper";

  if (*latest != SIFT_NONE)
    {
      SiftThreadInfo *earlier = THREAD_INFO (*latest);

      earlier->id_is_reused = info.id_is_reused = TRUE;
      if (earlier->end_ns == SIFT_TIME_AFTER)
        earlier->end_ns = MAX (earlier->start_ns, THREAD (*latest)->last_seen_ns);
      info.lifetime = earlier->lifetime + 1;
    }
  *latest = sift_array_add (self->index->threads, &info);
  sift_array_add (self->threads, &(Thread){ .state = SIFT_NONE, .naming = SIFT_NONE });

  if (id.tid != 0)
    g_snprintf (stand_in, sizeof stand_in, ":%d", id.tid);
  set_name (self, *latest, start_ns, sift_interner_add_text (self->index->strings, stand_in, -1));
  return *latest;
}

/* With its main thread. It runs @program until it is told otherwise. */
static guint32
add_process (SiftTasks *self, gint32 pid, guint64 start_ns, guint32 program)
{
  SiftProcessInfo info = { .pid = pid,
                           .lifetime = 1,
                           .parent = SIFT_NONE,
                           .forking_state = SIFT_NONE,
                           .main_thread = self->threads->len };
  guint32 *latest = look_up (self->pids, pid);
  guint32 process;

  if (*latest != SIFT_NONE)
    {
      PROCESS_INFO (*latest)->id_is_reused = info.id_is_reused = TRUE;
      info.lifetime = PROCESS_INFO (*latest)->lifetime + 1;
    }
  process = *latest = sift_array_add (self->index->processes, &info);
  sift_array_add (self->processes, &(Process){ .program = program });
  add_thread (self, process, (SiftTaskId){ pid, pid }, start_ns);
  return process;
}

static guint32
add_program (SiftTasks *self, guint32 name)
{
  return sift_array_add (self->index->programs, &name);
}

static guint32
ensure_process (SiftTasks *self, gint32 pid)
{
  guint32 process = *look_up (self->pids, pid);

  if (process == SIFT_NONE)
    {
      process = add_process (self, pid, SIFT_TIME_BEFORE, add_program (self, 0));
      PROCESS (process)->awaits_program = SIFT_RENAME_EXEC;
    }
  return process;
}

static guint32
ensure_thread (SiftTasks *self, SiftTaskId id)
{
  guint32 thread = find_thread (self, id);
  guint32 process;

  if (G_LIKELY (thread != SIFT_NONE))
    return thread;
  process = ensure_process (self, id.pid);
  return id.tid == id.pid ? PROCESS_INFO (process)->main_thread
                          : add_thread (self, process, id, SIFT_TIME_BEFORE);
}

static void
inherit_process (SiftTasks *self, Process *child, Process *parent)
{
  child->space = sift_address_spaces_fork (self->index->spaces, &parent->space);
  child->program = parent->program;
  child->awaits_program = SIFT_RENAME_PLAIN;
}

/* The thread that a fork announces. perf also finds tasks by itself while it starts, so one that has done
 * nothing yet is this very thread, not an earlier owner of its id. Without a time, nothing tells owners
 * apart. */
static guint32
add_forked_thread (SiftTasks *self, guint64 time_ns, SiftTaskId id, guint32 program)
{
  guint32 thread = find_thread (self, id);
  guint32 process;

  if (time_ns == 0)
    return ensure_thread (self, id);
  if (thread != SIFT_NONE && THREAD (thread)->last_seen_ns == 0 && !THREAD (thread)->has_run)
    {
      THREAD_INFO (thread)->start_ns = time_ns;
      return thread;
    }
  if (id.tid != id.pid)
    return add_thread (self, ensure_process (self, id.pid), id, time_ns);
  process = add_process (self, id.pid, time_ns, program);
  return PROCESS_INFO (process)->main_thread;
}

void
sift_tasks_fork (SiftTasks *self, guint64 time_ns, SiftTaskId id, SiftTaskId parent, gboolean copies_maps)
{
  guint32 parent_thread = find_thread (self, parent);
  guint32 parent_process = id.pid != parent.pid ? *look_up (self->pids, parent.pid) : SIFT_NONE;
  gboolean inherits = copies_maps && time_ns != 0 && parent_process != SIFT_NONE;
  guint32 thread = add_forked_thread (self, time_ns, id, inherits ? PROCESS (parent_process)->program : 0);
  guint32 process = THREAD_INFO (thread)->process;

  if (id.tid == id.pid && id.pid != parent.pid)
    {
      PROCESS (process)->parent_pid = parent.pid;
      if (time_ns != 0)
        PROCESS_INFO (process)->parent = parent_process;
      if (time_ns != 0 && parent_process != SIFT_NONE)
        PROCESS_INFO (process)->forking_state = get_state (self, PROCESS_INFO (parent_process)->main_thread);
      if (inherits)
        inherit_process (self, PROCESS (process), PROCESS (parent_process));
      else if (copies_maps && parent_process != SIFT_NONE && PROCESS (process)->space.root == 0 &&
               parent.pid != 0)
        {
          /* Old files have no times, and do not mark the forks that perf made up. */
          PROCESS (process)->space =
              sift_address_spaces_fork (self->index->spaces, &PROCESS (parent_process)->space);
        }
    }
  if (parent_thread != SIFT_NONE && THREAD (parent_thread)->has_name &&
      (time_ns != 0 || !THREAD (thread)->has_name))
    {
      set_name (self, thread, time_ns, THREAD_INFO (parent_thread)->name);
      THREAD (thread)->has_name = TRUE;
    }
  note_time (self, thread, time_ns);
}

static void
begin_exec (SiftTasks *self, guint32 thread, SiftRenameKind kind)
{
  Process *process = PROCESS (THREAD_INFO (thread)->process);
  guint32 old_name = g_array_index (self->index->programs, guint32, process->program);

  if (kind == SIFT_RENAME_MAYBE_EXEC && process->awaits_program == SIFT_RENAME_EXEC)
    return;
  process->program = add_program (self, kind == SIFT_RENAME_EXEC ? 0 : old_name);
  process->awaits_program = kind;
  if (kind == SIFT_RENAME_EXEC)
    {
      if (!process->is_in_exec)
        process->exec_space = process->space;
      process->space = (SiftSpace){ 0 };
      process->is_in_exec = TRUE;
      /* If another thread called exec, the main one was reported dead, and that thread took its id. */
      THREAD_INFO (thread)->end_ns = SIFT_TIME_AFTER;
    }
}

static void
note_exec (SiftTasks *self, guint32 process, guint64 time_ns, guint32 name)
{
  g_array_set_size (self->index->execs, self->index->programs->len);
  g_array_index (self->index->execs, SiftExec, PROCESS (process)->program) =
      (SiftExec){ time_ns, name, process + 1 };
}

void
sift_tasks_rename (SiftTasks *self, guint64 time_ns, SiftTaskId id, guint32 name, SiftRenameKind kind)
{
  guint32 thread = ensure_thread (self, id);

  if (kind != SIFT_RENAME_PLAIN && id.tid == id.pid)
    begin_exec (self, thread, kind);
  if (kind == SIFT_RENAME_EXEC && id.tid == id.pid)
    note_exec (self, THREAD_INFO (thread)->process, time_ns, name);
  set_name (self, thread, time_ns, name);
  THREAD (thread)->has_name = TRUE;
  note_time (self, thread, time_ns);
}

void
sift_tasks_exit (SiftTasks *self, guint64 time_ns, SiftTaskId id)
{
  guint32 thread = find_thread (self, id);

  if (thread == SIFT_NONE)
    return;
  note_time (self, thread, time_ns);
  THREAD_INFO (thread)->end_ns = MAX (THREAD_INFO (thread)->start_ns, THREAD (thread)->last_seen_ns);
}

static void
learn_program (SiftTasks *self, guint32 process, guint32 binary)
{
  g_autofree char *name = sift_dup_undeleted (sift_index_get_binary_name (self->index, binary));

  if (PROCESS (process)->awaits_program == SIFT_RENAME_EXEC ||
      strncmp (name, sift_index_get_process_name (self->index, process), LONGEST_COMM) == 0)
    g_array_index (self->index->programs, guint32, PROCESS (process)->program) =
        sift_interner_add_text (self->index->strings, name, -1);
  PROCESS (process)->awaits_program = SIFT_RENAME_PLAIN;
}

void
sift_tasks_map (SiftTasks *self, SiftTaskId id, const SiftMap *map)
{
  guint32 process = ensure_process (self, id.pid);
  Process *live = PROCESS (process);
  SiftMap gap;

  /* Nine in ten maps of a DWARF recording are of data, and those matter only where they end a map of code. */
  if (map->is_executable ||
      sift_address_spaces_find (self->index->spaces, live->space.root, map->start, &gap) ||
      gap.end < map->end)
    sift_address_spaces_insert (self->index->spaces, &live->space, map);
  g_array_index (self->index->binaries, SiftBinary, map->binary).last_mapper = process;
  if (live->is_in_exec && map->is_executable)
    sift_address_spaces_insert (self->index->spaces, &live->exec_space, map);
  if (live->awaits_program != SIFT_RENAME_PLAIN && map->is_executable &&
      sift_index_get_binary (self->index, map->binary)->kind == SIFT_BINARY_FILE)
    learn_program (self, process, map->binary);
}

void
sift_tasks_map_kernel (SiftTasks *self, guint64 time_ns, const SiftMap *map)
{
  GArray *versions = self->index->kernel_spaces;
  SiftMap widened = *map;

  if (time_ns > g_array_index (versions, SiftKernelSpace, versions->len - 1).time_ns)
    {
      sift_address_spaces_freeze (self->index->spaces, &self->kernel_space);
      sift_array_add (versions, &(SiftKernelSpace){ .time_ns = time_ns });
    }
  /* The kernel's map ends with its main text, but start_kernel() and other code lie beyond. Modules come
   * later and take their part back. */
  if (self->kernel_space.root == 0 &&
      sift_index_get_binary (self->index, map->binary)->kind == SIFT_BINARY_KERNEL)
    widened.end += MIN (G_MAXUINT64 - map->end, KERNEL_TAIL_SIZE);
  sift_address_spaces_insert (self->index->spaces, &self->kernel_space, &widened);
  g_array_index (versions, SiftKernelSpace, versions->len - 1).version = self->kernel_space.root;
}

guint32
sift_tasks_touch (SiftTasks *self, guint64 time_ns, SiftTaskId id)
{
  guint32 thread = ensure_thread (self, id);

  /* No fork or exit is reported for it, so it would seem to be there all the time. */
  if (G_UNLIKELY (id.tid == -1) && !THREAD (thread)->has_run && time_ns != 0)
    THREAD_INFO (thread)->start_ns = THREAD_INFO (thread)->end_ns = time_ns;
  THREAD (thread)->has_run = THREAD (thread)->name_is_used = TRUE;
  note_time (self, thread, time_ns);
  return get_state (self, thread);
}

guint32
sift_tasks_peek (SiftTasks *self, SiftTaskId id)
{
  guint32 thread;

  if (id.pid == 0 && id.tid == 0)
    return get_state (self, ensure_thread (self, id));
  thread = find_thread (self, id);
  return thread != SIFT_NONE && THREAD (thread)->has_name ? get_state (self, thread) : SIFT_NONE;
}

guint32
sift_tasks_find_tid (SiftTasks *self, gint32 tid)
{
  return *look_up (self->tids, tid);
}

void
sift_tasks_add_loss (SiftTasks *self, guint64 time_ns, SiftTaskId id, guint16 cpu, guint64 n_lost)
{
  sift_array_add (self->index->losses, &(SiftLoss){ time_ns, n_lost, find_thread (self, id), cpu });
  widen_recording (self, time_ns);
}

void
sift_tasks_place_row (SiftTasks *self, guint32 row, SiftTaskId id)
{
  SiftRows *rows = &self->index->rows;
  Process *process;

  rows->state[row] = sift_tasks_touch (self, rows->time_ns[row], id);
  process = PROCESS (THREAD_INFO (sift_index_get_thread_of_row (self->index, row))->process);
  if (rows->mode[row] == SIFT_MODE_USER)
    process->is_in_exec = FALSE;
  rows->space[row] = sift_address_spaces_freeze (
      self->index->spaces, process->is_in_exec ? &process->exec_space : &process->space);
}

void
sift_tasks_finish (SiftTasks *self)
{
  for (guint32 process = 0; process < self->processes->len; process++)
    {
      guint32 parent = PROCESS (process)->parent_pid > 0
                           ? *look_up (self->pids, PROCESS (process)->parent_pid)
                           : SIFT_NONE;

      if (PROCESS_INFO (process)->parent == SIFT_NONE && parent != SIFT_NONE &&
          THREAD_INFO (PROCESS_INFO (parent)->main_thread)->start_ns == SIFT_TIME_BEFORE)
        PROCESS_INFO (process)->parent = parent;
    }
  self->index->start_ns = MIN (self->index->start_ns, self->index->end_ns);
}
