#include "export/sift-perfparser-threads.h"

#include "perfparser/sift-perfparser-encoder.h"

/* In the order that they take at one instant. Samples come between renames and ends. */
typedef enum
{
  MARK_START,
  MARK_RENAME,
  MARK_END,
} MarkKind;

typedef struct
{
  guint64 time_ns;
  MarkKind kind;
  guint32 thread;
  guint32 name;
} Mark;

typedef struct
{
  gboolean is_kept;
  gboolean has_samples;
  gboolean is_open;
  guint64 first_use_ns; /* the first sample that needs it, and the name that it had then */
  guint32 first_name;
  guint32 written_name;
} Thread;

struct _SiftPerfparserThreads
{
  const SiftSelection *selection;
  const SiftIndex *index;
  SiftPerfparserTables *tables;
  GString *out;

  SiftSpan window;
  Thread *threads;
  GArray *marks;
  guint next_mark;
  SiftInterner *ids; /* with `last_started`: the thread that hotspot gives a pid and tid to */
  GArray *last_started;
  guint64 first_written_ns;
  guint64 last_written_ns;
};

static guint32
get_main_thread (const SiftIndex *index, guint32 thread)
{
  return sift_index_get_process (index, sift_index_get_thread (index, thread)->process)->main_thread;
}

static void
keep_thread (SiftPerfparserThreads *self, guint32 thread, guint64 time_ns, guint32 name)
{
  Thread *kept = &self->threads[thread];

  if (!kept->is_kept)
    *kept = (Thread){ .is_kept = TRUE, .first_use_ns = time_ns, .first_name = name };
}

static void
find_kept_threads (SiftPerfparserThreads *self)
{
  const SiftRows *rows = &self->index->rows;

  for (guint32 i = 0; i < self->selection->n_rows; i++)
    {
      guint32 row = self->selection->rows[i];
      const SiftTaskState *state = sift_index_get_state (self->index, rows->state[row]);

      if (self->threads[state->thread].has_samples)
        continue;
      keep_thread (self, state->thread, rows->time_ns[row], state->name);
      keep_thread (self, get_main_thread (self->index, state->thread), rows->time_ns[row],
                   state->process_name);
      self->threads[state->thread].has_samples = TRUE;
    }
}

static void
add_mark (SiftPerfparserThreads *self, MarkKind kind, guint32 thread, guint64 time_ns, guint32 name)
{
  sift_array_add (self->marks,
                  &(Mark){ CLAMP (time_ns, self->window.start_ns, self->window.end_ns), kind, thread, name });
}

/* A thread starts with the first name that the filter lets through. The name that it was born with is its
 * parent's, which only a sample can justify. */
static void
add_marks (SiftPerfparserThreads *self, guint32 thread)
{
  const SiftThreadInfo *info = sift_index_get_thread (self->index, thread);
  const SiftNaming *namings = sift_index_get_names_of (self->index, thread);
  const Thread *kept = &self->threads[thread];
  guint start = self->marks->len;
  gboolean has_first_name = FALSE;

  add_mark (self, MARK_START, thread, MIN (info->start_ns, kept->first_use_ns), kept->first_name);
  for (guint32 i = 0; i < info->n_names; i++)
    {
      guint32 name = sift_index_get_state (self->index, namings[i].state)->name;

      if (!sift_selection_admits_naming (self->selection, thread, i) || (i == 0 && name != kept->first_name))
        continue;
      if (!has_first_name && namings[i].time_ns <= kept->first_use_ns)
        g_array_index (self->marks, Mark, start).name = name;
      else
        add_mark (self, MARK_RENAME, thread, namings[i].time_ns, name);
      has_first_name = TRUE;
    }
  if (info->end_ns <= self->window.end_ns)
    add_mark (self, MARK_END, thread, info->end_ns, 0);
}

static int
compare_marks (gconstpointer pointer_a, gconstpointer pointer_b)
{
  const Mark *a = pointer_a;
  const Mark *b = pointer_b;

  return a->time_ns != b->time_ns ? SIFT_COMPARE (a->time_ns, b->time_ns) : SIFT_COMPARE (a->kind, b->kind);
}

SiftPerfparserThreads *
sift_perfparser_threads_new (const SiftSelection *selection, SiftPerfparserTables *tables, GString *out)
{
  SiftPerfparserThreads *self = g_new0 (SiftPerfparserThreads, 1);
  const SiftIndex *index = selection->index;

  self->selection = selection;
  self->index = index;
  self->tables = tables;
  self->out = out;
  self->window.start_ns = MAX (index->start_ns, g_array_index (selection->spans, SiftSpan, 0).start_ns);
  self->window.end_ns =
      MIN (index->end_ns, g_array_index (selection->spans, SiftSpan, selection->spans->len - 1).end_ns);
  self->threads = g_new0 (Thread, index->threads->len);
  self->marks = sift_array_new (Mark);
  self->ids = sift_interner_new ();
  self->last_started = sift_array_new (guint32);
  self->first_written_ns = G_MAXUINT64;

  find_kept_threads (self);
  for (guint32 thread = 0; thread < index->threads->len; thread++)
    if (self->threads[thread].is_kept)
      add_marks (self, thread);
  /* The sort is stable, so a main thread starts before the others of its process. */
  g_array_sort (self->marks, compare_marks);
  return self;
}

void
sift_perfparser_threads_free (SiftPerfparserThreads *self)
{
  g_free (self->threads);
  g_array_unref (self->marks);
  sift_interner_free (self->ids);
  g_array_unref (self->last_started);
  g_free (self);
}

static SiftPerfparserStamp
make_stamp (SiftPerfparserThreads *self, guint32 thread, guint64 time_ns)
{
  const SiftThreadInfo *info = sift_index_get_thread (self->index, thread);

  self->first_written_ns = MIN (self->first_written_ns, time_ns);
  self->last_written_ns = time_ns;
  return (SiftPerfparserStamp){ sift_index_get_process (self->index, info->process)->pid, info->tid, time_ns,
                                0 };
}

static void
write_name (SiftPerfparserThreads *self, guint32 thread, guint64 time_ns, guint32 name)
{
  SiftPerfparserStamp stamp;

  if (G_LIKELY (self->threads[thread].written_name == name))
    return;
  stamp = make_stamp (self, thread, time_ns);
  sift_perfparser_put_command (
      self->out, &stamp,
      sift_perfparser_tables_use_string (self->tables, sift_index_get_text (self->index, name)));
  self->threads[thread].written_name = name;
}

static void
write_end (SiftPerfparserThreads *self, guint32 thread, guint64 time_ns)
{
  SiftPerfparserStamp stamp = make_stamp (self, thread, time_ns);

  sift_perfparser_put_thread_end (self->out, &stamp);
  self->threads[thread].is_open = FALSE;
}

static void
write_start (SiftPerfparserThreads *self, const Mark *mark)
{
  const SiftProcessInfo *process =
      sift_index_get_process (self->index, sift_index_get_thread (self->index, mark->thread)->process);
  SiftPerfparserStamp stamp = make_stamp (self, mark->thread, mark->time_ns);
  guint32 id = sift_interner_add (self->ids, (gint32[2]){ stamp.pid, stamp.tid }, sizeof (gint32[2]));
  gboolean names_parent = process->main_thread == mark->thread && process->parent != SIFT_NONE;

  if (id == self->last_started->len)
    sift_array_add (self->last_started, &mark->thread);
  else if (self->threads[g_array_index (self->last_started, guint32, id)].is_open)
    write_end (self, g_array_index (self->last_started, guint32, id), mark->time_ns);
  g_array_index (self->last_started, guint32, id) = mark->thread;

  /* hotspot gives a new process its parent's name, so ours must follow. */
  sift_perfparser_put_thread_start (self->out, &stamp,
                                    names_parent ? sift_index_get_process (self->index, process->parent)->pid
                                                 : stamp.pid);
  self->threads[mark->thread].is_open = TRUE;
  self->threads[mark->thread].written_name = SIFT_NONE;
  write_name (self, mark->thread, mark->time_ns, mark->name);
}

/* With no @limit it writes the rest. Threads that together span no time make hotspot abort, so the last ones
 * end at least a nanosecond after the first began. */
static void
write_marks_before (SiftPerfparserThreads *self, const Mark *limit)
{
  for (; self->next_mark < self->marks->len; self->next_mark++)
    {
      const Mark *mark = sift_array_at (self->marks, Mark, self->next_mark);

      if (limit != NULL && compare_marks (mark, limit) >= 0)
        break;
      if (self->threads[mark->thread].is_open == (mark->kind == MARK_START))
        continue;
      if (mark->kind == MARK_START)
        write_start (self, mark);
      else if (mark->kind == MARK_RENAME)
        write_name (self, mark->thread, mark->time_ns, mark->name);
      else
        write_end (self, mark->thread, MAX (mark->time_ns, limit == NULL ? self->first_written_ns + 1 : 0));
    }
}

SiftPerfparserStamp
sift_perfparser_threads_reach_row (SiftPerfparserThreads *self, guint32 row)
{
  const SiftRows *rows = &self->index->rows;
  const SiftTaskState *state = sift_index_get_state (self->index, rows->state[row]);
  guint64 time_ns = rows->time_ns[row];
  SiftPerfparserStamp stamp;

  write_marks_before (self, &(Mark){ time_ns, MARK_END });
  /* Only a file whose times contradict its order has samples outside their thread's life. */
  if (G_UNLIKELY (!self->threads[state->thread].is_open))
    write_start (self, &(Mark){ time_ns, MARK_START, state->thread, state->name });
  /* The marks leave out what the filter does not let through, and cannot order equal times. This makes sure.
   */
  write_name (self, get_main_thread (self->index, state->thread), time_ns, state->process_name);
  write_name (self, state->thread, time_ns, state->name);

  stamp = make_stamp (self, state->thread, time_ns);
  stamp.cpu = rows->cpu[row] != SIFT_CPU_UNKNOWN ? rows->cpu[row] : 0;
  return stamp;
}

void
sift_perfparser_threads_finish (SiftPerfparserThreads *self)
{
  write_marks_before (self, NULL);
  if (self->last_written_ns == self->first_written_ns)
    write_end (self,
               sift_index_get_thread_of_row (self->index, self->selection->rows[self->selection->n_rows - 1]),
               self->last_written_ns + 1);
}
