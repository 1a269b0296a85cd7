/* Replays the log, in the order in which the index was made. The index itself will not do: it has what
 * records said and not which they were, and it forgets maps at an exec, which perf goes on using. */

#include "export/sift-perf-data-log.h"

#include "util/sift-sort.h"
#include "util/sift-text.h"

#define LONGEST_COMM 15

/* Stands beside each of the log's threads. */
typedef struct
{
  guint32 name;
  guint32 namespaces;
  gboolean was_seen; /* since the recording began, and not just found running by perf */

  /* Only in a main thread. */
  SiftSpace space;  /* every map that it ever had or inherited, with its entry as the binary */
  SiftSpace lowest; /* a dictionary: the number of a path, as an address → its lowest map in that space */
  guint32 newest_map;
  guint32 first_unshared; /* no child has inherited the maps from this entry on */
  guint32 program;        /* the first executable map of its chain */
  gboolean may_be_in_exec;
} Task;

/* What an id stands for at the moment. */
typedef struct
{
  guint64 id;
  guint32 type; /* of the record that introduces it */
  gint32 owner; /* of an id that is not unique */
} Key;

typedef struct
{
  SiftLog *log;
  GArray *tasks;
  SiftInterner *keys;
  GArray *value_of_key;
  SiftAddressSpaces *spaces;
  SiftSpace kernel_space;
  SiftInterner *paths;
  gboolean has_dumps;
  gboolean marks_execs;
  GArray *extras; /* of the sample at hand */
} History;

#define TASK(i) sift_array_at (self->tasks, Task, i)
#define THREAD(i) sift_log_get_thread (self->log, i)
#define ENTRY(i) sift_log_get_entry (self->log, i)

/* The slot is SIFT_NONE for a new key, and lasts until the next call. */
static guint32 *
look_up (History *self, Key key)
{
  guint32 id = sift_interner_add (self->keys, &key, sizeof key);

  if (id == self->value_of_key->len)
    sift_array_add (self->value_of_key, &(guint32){ SIFT_NONE });
  return sift_array_at (self->value_of_key, guint32, id);
}

/* Every thread that is far into its exit has the tid -1. */
static guint32 *
look_up_thread (History *self, gint32 pid, gint32 tid)
{
  return look_up (self, (Key){ (guint32) tid, PERF_RECORD_FORK, tid == -1 ? pid : 0 });
}

static guint32
find_thread (History *self, gint32 pid, gint32 tid)
{
  guint32 thread = *look_up_thread (self, pid, tid);

  return thread != SIFT_NONE && THREAD (thread)->pid == pid ? thread : SIFT_NONE;
}

/* A @main_thread of SIFT_NONE makes it one. */
static guint32
add_lifetime (History *self, gint32 pid, gint32 tid, guint32 main_thread)
{
  guint32 *latest = look_up_thread (self, pid, tid);
  SiftLogThread thread = { pid,
                           tid,
                           *latest != SIFT_NONE,
                           main_thread != SIFT_NONE ? main_thread : self->tasks->len,
                           SIFT_NONE,
                           SIFT_NONE,
                           SIFT_NONE,
                           SIFT_NONE };

  sift_array_add (self->tasks,
                  &(Task){ SIFT_NONE, SIFT_NONE, .newest_map = SIFT_NONE, .program = SIFT_NONE });
  return *latest = sift_array_add (self->log->threads, &thread);
}

static guint32
add_thread (History *self, gint32 pid, gint32 tid)
{
  guint32 main_thread = tid != pid ? find_thread (self, pid, pid) : SIFT_NONE;

  if (tid != pid && main_thread == SIFT_NONE)
    main_thread = add_lifetime (self, pid, pid, SIFT_NONE);
  return add_lifetime (self, pid, tid, main_thread);
}

static guint32
ensure_thread (History *self, gint32 pid, gint32 tid)
{
  guint32 thread = find_thread (self, pid, tid);

  return thread != SIFT_NONE ? thread : add_thread (self, pid, tid);
}

/* Notes whose @entry is, and returns that thread. */
static guint32
attribute (History *self, guint32 entry, gint32 pid, gint32 tid)
{
  guint32 thread = ensure_thread (self, pid, tid);

  TASK (thread)->was_seen |= ENTRY (entry)->time_ns != 0;
  return ENTRY (entry)->thread = thread;
}

static void
inherit_maps (History *self, Task *child, Task *parent, guint32 fork)
{
  /* Old files do not mark the forks that perf made up. Readers copy the maps, but the child's own follow. */
  gboolean is_real = ENTRY (fork)->time_ns != 0;

  if (!is_real && child->newest_map != SIFT_NONE)
    return;
  child->space = sift_address_spaces_fork (self->spaces, &parent->space);
  child->lowest = sift_address_spaces_fork (self->spaces, &parent->lowest);
  child->newest_map = is_real ? parent->newest_map : SIFT_NONE;
  child->program = is_real ? parent->program : SIFT_NONE;
  child->first_unshared = parent->first_unshared = fork;
}

static void
apply_fork (History *self, guint32 entry, const SiftPerfSideBand *record)
{
  gboolean is_timed = ENTRY (entry)->time_ns != 0;
  guint32 parent = find_thread (self, record->parent_pid, record->parent_tid);
  guint32 parent_process = find_thread (self, record->parent_pid, record->parent_pid);
  guint32 thread = find_thread (self, record->pid, record->tid);

  if (thread == SIFT_NONE || (is_timed && TASK (thread)->was_seen))
    thread = add_thread (self, record->pid, record->tid);
  attribute (self, entry, record->pid, record->tid);
  THREAD (thread)->fork = entry;
  THREAD (thread)->parent = parent;
  THREAD (thread)->parent_process = parent_process;

  if (parent != SIFT_NONE && TASK (parent)->name != SIFT_NONE &&
      (is_timed || TASK (thread)->name == SIFT_NONE))
    TASK (thread)->name = TASK (parent)->name;
  if (record->pid == record->tid && record->pid != record->parent_pid && parent_process != SIFT_NONE &&
      !record->is_made_up)
    inherit_maps (self, TASK (thread), TASK (parent_process), entry);
}

static void
apply_comm (History *self, guint32 entry, const SiftPerfSideBand *record)
{
  guint32 thread = attribute (self, entry, record->pid, record->tid);
  Task *task = TASK (thread);

  task->name = entry;
  task->may_be_in_exec = !self->marks_execs && !record->is_exec;
  if (record->is_exec && record->pid == record->tid)
    {
      task->newest_map = ENTRY (entry)->first = entry;
      task->program = SIFT_NONE;
    }
}

/* Before Linux 3.16, an exec shows only as a new name and then code from a file of that name. */
static gboolean
is_named_after (History *self, const Task *process, const SiftPerfSideBand *map)
{
  SiftPerfSideBand comm = sift_log_parse (self->log, process->name);
  g_autofree char *name = sift_cursor_dup_text (&comm.name);
  g_autofree char *path = sift_cursor_dup_text (&map->name);

  return strncmp (sift_path_get_name (path), name, LONGEST_COMM) == 0;
}

static SiftMap
make_map (guint32 entry, const SiftPerfSideBand *record)
{
  return (SiftMap){ record->start, record->start + MIN (record->length, G_MAXUINT64 - record->start),
                    .binary = entry };
}

/* The entry of the map that @address is in, or SIFT_NONE. */
static guint32
find_map (const History *self, SiftSpace space, guint64 address)
{
  SiftMap map;

  return sift_address_spaces_find (self->spaces, space.root, address, &map) ? map.binary : SIFT_NONE;
}

static gboolean
covers (const History *self, const SiftPerfSideBand *record, guint32 entry)
{
  SiftPerfSideBand covered = sift_log_parse (self->log, entry);

  return covered.start == record->start && covered.length <= record->length;
}

/* To unwind a stack dump, perf takes a file to be loaded at its lowest map, even if that is from before the
 * exec. It gives the recording's stacks only if it finds that copy in the export too. */
static void
note_base (History *self, Task *process, guint32 entry, const SiftPerfSideBand *record)
{
  gsize length;
  const char *path = sift_cursor_peek_text (&record->name, &length);
  guint32 key = sift_interner_add (self->paths, path, length);
  guint32 lowest = find_map (self, process->lowest, key);
  guint64 start = lowest != SIFT_NONE ? sift_log_parse (self->log, lowest).start : G_MAXUINT64;

  if (start >= record->start || find_map (self, process->space, start) != lowest)
    sift_address_spaces_insert (self->spaces, &process->lowest,
                                &(SiftMap){ key, (guint64) key + 1, .binary = entry });
  else if (ENTRY (lowest)->first != ENTRY (entry)->first)
    ENTRY (entry)->base = record->is_executable ? lowest : SIFT_NONE;
  else if (ENTRY (lowest)->thread == ENTRY (entry)->thread)
    {
      ENTRY (entry)->next_segment = ENTRY (lowest)->next_segment;
      ENTRY (lowest)->next_segment = entry;
    }
}

static void
apply_user_map (History *self, guint32 entry, const SiftPerfSideBand *record)
{
  guint32 thread = ENTRY (entry)->thread = ensure_thread (self, record->pid, record->pid);
  Task *process = TASK (thread);
  guint32 older = find_map (self, process->space, record->start);
  SiftMap map = make_map (entry, record);

  if (process->may_be_in_exec && record->is_executable)
    {
      process->may_be_in_exec = FALSE;
      if (process->newest_map != SIFT_NONE &&
          ENTRY (ENTRY (process->newest_map)->first)->position < ENTRY (process->name)->position &&
          is_named_after (self, process, record))
        process->newest_map = process->program = SIFT_NONE;
    }
  if (older != SIFT_NONE && older >= process->first_unshared && older != process->program &&
      covers (self, record, older))
    ENTRY (older)->successor = entry;
  if (process->program == SIFT_NONE && record->is_executable)
    process->program = entry;

  ENTRY (entry)->previous = process->newest_map;
  ENTRY (entry)->first = process->newest_map != SIFT_NONE ? ENTRY (process->newest_map)->first : entry;
  process->newest_map = entry;
  sift_address_spaces_insert (self->spaces, &process->space, &map);
  if (self->has_dumps)
    note_base (self, process, entry, record);
}

static void
apply_kernel_map (History *self, guint32 entry, const SiftPerfSideBand *record)
{
  g_autofree char *name = sift_cursor_dup_text (&record->name);
  guint32 older = find_map (self, self->kernel_space, record->start);
  SiftMap map = make_map (entry, record);

  if (record->kind == SIFT_SIDE_BAND_KSYMBOL && !record->is_executable)
    {
      map.binary = SIFT_NONE;
      if (older != SIFT_NONE)
        ENTRY (older)->successor = entry;
    }
  if (g_str_has_prefix (name, SIFT_KERNEL_NAME))
    g_array_append_val (self->log->basics, entry);
  else
    sift_address_spaces_insert (self->spaces, &self->kernel_space, &map);
}

static guint32
add_context (History *self, guint32 thread, guint32 newest_map)
{
  SiftLogContext context = {
    thread, TASK (thread)->name, TASK (THREAD (thread)->main_thread)->name, newest_map,
    sift_interner_add (self->log->lists, self->extras->data, self->extras->len * sizeof (guint32))
  };

  g_array_set_size (self->extras, 0);
  return sift_interner_add (self->log->contexts, &context, sizeof context);
}

static void
apply_switch (History *self, guint32 entry, const SiftPerfSideBand *record)
{
  SiftLogWait *wait = sift_log_find_wait (self->log, record);
  guint32 thread = attribute (self, entry, record->pid, record->tid);

  if (wait == NULL)
    return;
  *(record->is_switch_out ? &wait->switch_out : &wait->switch_in) = entry;
  if (wait->context == SIFT_NONE)
    wait->context = add_context (self, thread, SIFT_NONE);
}

static void
add_remark (History *self, guint32 entry, const SiftPerfSideBand *record)
{
  guint32 thread = ensure_thread (self, record->pid, record->tid);

  if (THREAD (thread)->remarks == NULL)
    THREAD (thread)->remarks = sift_array_new (guint32);
  g_array_append_val (THREAD (thread)->remarks, entry);
}

static void
apply_to_host (History *self, guint32 entry, guint32 type, const SiftPerfSideBand *record)
{
  guint32 thread;

  switch (type)
    {
    case PERF_RECORD_FORK:
      apply_fork (self, entry, record);
      break;
    case PERF_RECORD_COMM:
      apply_comm (self, entry, record);
      break;
    case PERF_RECORD_EXIT:
      thread = attribute (self, entry, record->pid, record->tid);
      THREAD (thread)->exit = entry;
      break;
    case PERF_RECORD_NAMESPACES:
      thread = ensure_thread (self, record->pid, record->tid);
      TASK (thread)->namespaces = entry;
      break;
    case PERF_RECORD_MMAP:
    case PERF_RECORD_MMAP2:
      (record->cpumode == PERF_RECORD_MISC_KERNEL ? apply_kernel_map : apply_user_map) (self, entry, record);
      break;
    case PERF_RECORD_KSYMBOL:
      apply_kernel_map (self, entry, record);
      break;
    case PERF_RECORD_SWITCH:
    case PERF_RECORD_SWITCH_CPU_WIDE:
      apply_switch (self, entry, record);
      break;
    case PERF_RECORD_THROTTLE:
    case PERF_RECORD_UNTHROTTLE:
    case PERF_RECORD_READ:
      add_remark (self, entry, record);
      break;
    case PERF_RECORD_BPF_EVENT:
      g_array_append_val (self->log->bpf_events, entry);
      break;
    default:
      break;
    }
}

static void
apply (History *self, guint32 entry)
{
  guint32 type = sift_log_get_record (self->log, entry).type;
  SiftPerfSideBand record = sift_log_parse (self->log, entry);
  gboolean is_of_guest =
      record.cpumode == PERF_RECORD_MISC_GUEST_KERNEL || record.cpumode == PERF_RECORD_MISC_GUEST_USER;

  if (type >= SIFT_RECORD_FIRST_OF_TOOL)
    g_array_append_val (self->log->basics, entry);
  else if (type == PERF_RECORD_LOST_SAMPLES && record.time_ns == 0)
    g_array_append_val (self->log->loss_totals, entry);
  else if (type == PERF_RECORD_LOST_SAMPLES || type == PERF_RECORD_LOST)
    g_array_append_val (self->log->losses, entry);
  else if (is_of_guest && record.kind == SIFT_SIDE_BAND_MAP)
    g_array_append_val (self->log->guests, entry);
  else
    apply_to_host (self, entry, type, &record);
}

/* A deferred chain comes after its samples, and the time of a control group's record does not matter. */
static void
look_ahead (History *self)
{
  for (guint32 entry = 0; entry < self->log->entries->len; entry++)
    {
      guint32 type = sift_log_get_record (self->log, entry).type;

      if (type == PERF_RECORD_CGROUP || type == SIFT_RECORD_CALLCHAIN_DEFERRED)
        {
          SiftPerfSideBand record = sift_log_parse (self->log, entry);
          guint32 *slot =
              look_up (self, type == PERF_RECORD_CGROUP ? (Key){ record.id, type }
                                                        : (Key){ record.cookie, type, record.tid });

          *slot = MIN (*slot, entry);
        }
    }
}

static void
add_extra (History *self, guint32 entry)
{
  if (entry != SIFT_NONE)
    g_array_append_val (self->extras, entry);
}

static void
place_row (History *self, guint32 row, const SiftInterner *all_clues)
{
  const SiftIndex *index = self->log->index;
  const SiftThreadInfo *info = sift_index_get_thread (index, sift_index_get_thread_of_row (index, row));
  guint32 thread = ensure_thread (self, sift_index_get_process (index, info->process)->pid, info->tid);
  const Task *process = TASK (THREAD (thread)->main_thread);
  guint32 chain = process->newest_map != SIFT_NONE ? ENTRY (process->newest_map)->first : SIFT_NONE;
  gsize size;
  const guint64 *clues = sift_interner_get (all_clues, self->log->rows[row].context, &size);

  TASK (thread)->was_seen = TRUE;
  add_extra (self, TASK (thread)->namespaces);
  if (clues[SIFT_CLUE_CGROUP] != 0)
    add_extra (self, *look_up (self, (Key){ clues[SIFT_CLUE_CGROUP], PERF_RECORD_CGROUP }));
  if (clues[SIFT_CLUE_IS_DEFERRED])
    add_extra (self,
               *look_up (self, (Key){ clues[SIFT_CLUE_COOKIE], SIFT_RECORD_CALLCHAIN_DEFERRED, info->tid }));
  for (gsize i = SIFT_CLUE_FIRST_ADDRESS; i < size / sizeof *clues; i++)
    {
      guint32 map = find_map (self, process->space, clues[i]);

      if (map != SIFT_NONE && ENTRY (map)->first != chain)
        add_extra (self, map);
      add_extra (self, find_map (self, self->kernel_space, clues[i]));
    }
  self->log->rows[row].context = add_context (self, thread, process->newest_map);
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  return SIFT_COMPARE (((const SiftLogEntry *) a)->time_ns, ((const SiftLogEntry *) b)->time_ns);
}

static gboolean
comes_before (const SiftLogEntry *entry, const SiftRows *rows, guint32 row, gboolean by_time)
{
  if (by_time && entry->time_ns != rows->time_ns[row])
    return entry->time_ns < rows->time_ns[row];
  return entry->position < rows->position[row];
}

void
sift_log_replay (SiftLog *log, GArray *rows, const SiftInterner *clues)
{
  g_autoptr (GArray) tasks = sift_array_new (Task);
  g_autoptr (SiftInterner) keys = sift_interner_new ();
  g_autoptr (GArray) value_of_key = sift_array_new (guint32);
  g_autoptr (SiftAddressSpaces) spaces = sift_address_spaces_new ();
  g_autoptr (GArray) extras = g_array_sized_new (FALSE, FALSE, sizeof (guint32), 1);
  g_autoptr (SiftInterner) paths = sift_interner_new ();
  History history = { log,
                      tasks,
                      keys,
                      value_of_key,
                      spaces,
                      .paths = paths,
                      .extras = extras,
                      .has_dumps = sift_perf_file_has_field (log->file, PERF_SAMPLE_STACK_USER) };
  gboolean by_time = sift_perf_file_is_all_timed (log->file);
  guint32 *order = (guint32 *) rows->data;
  guint32 entry = 0;

  for (guint32 i = 0; i < log->file->events->len; i++)
    history.marks_execs |=
        sift_perf_attr_has_flag (&sift_perf_file_get_event (log->file, i)->attr, SIFT_ATTR_COMM_EXEC);
  if (by_time)
    {
      g_array_sort (log->entries, compare_times);
      sift_sort_indices (order, rows->len, log->index->rows.time_ns);
    }
  look_ahead (&history);

  for (guint i = 0; i < rows->len; i++)
    {
      while (entry < log->entries->len &&
             comes_before (sift_log_get_entry (log, entry), &log->index->rows, order[i], by_time))
        apply (&history, entry++);
      place_row (&history, order[i], clues);
    }
  while (entry < log->entries->len)
    apply (&history, entry++);
}
