/* What all parts of a perf-data export share. One pass over the recording copies the records other than
 * samples into a log, and notes where the selected samples are. A replay of the log
 * (sift-perf-data-history.c) then gives each sample a context: the entries that a reader must have seen to
 * understand it.
 *
 *   row ─► context ─► thread ─► its fork ─► the parent's fork …
 *             ├─────► names
 *             ├─────► newest map ─► previous map … ─► exec         a child's chain runs on into its parent's
 *             └─────► extras: modules, BPF symbols, maps from before the exec, control group, deferred chain
 *
 * Members that hold an entry, a thread or a context are SIFT_NONE if there is none. */

#pragma once

#include "export/sift-writer.h"
#include "perfdata/sift-perf-side-band.h"

typedef struct
{
  guint64 position;
  guint64 time_ns; /* when it takes effect, even if the record does not say */
  gsize offset;    /* into the log's bytes */
  guint32 thread;  /* that it is about; the main one for a map */

  guint32 previous; /* of a user map: the map or exec before it */
  guint32 first;    /* of a user map or an exec: where its chain starts */
  /* Of a user map: the next for the same addresses, if no fork is between. Of a kernel symbol: its removal.
   */
  guint32 successor;
  guint32 base;         /* of a user map: one from before the exec, at which perf takes its file to start */
  guint32 next_segment; /* from a possible base, this links the higher maps of that file */
} SiftLogEntry;

/* One lifetime of a thread id. */
typedef struct
{
  gint32 pid;
  gint32 tid;
  gboolean follows_namesake; /* an earlier thread had its id */
  guint32 main_thread;
  guint32 parent;         /* the thread that forked it */
  guint32 parent_process; /* as its main thread */
  guint32 fork;
  guint32 exit;
  GArray *remarks; /* entries by time, such as throttles; or NULL */
} SiftLogThread;

typedef struct
{
  guint32 thread;
  guint32 name; /* a COMM entry, which may be an ancestor's */
  guint32 process_name;
  guint32 newest_map;
  guint32 extras; /* a list of entries */
} SiftLogContext;

typedef struct
{
  /* The scan leaves the sample's clues here, and the replay makes a context of them. */
  guint32 context;
  guint32 counter;     /* numbers the running total that its period is a difference of, from 1; or 0 */
  guint64 offset : 48; /* of its record, in the spool if there is one */
  guint64 size : 16;
} SiftLogRow;

/* The words of a sample's clues. */
enum
{
  SIFT_CLUE_CGROUP,
  SIFT_CLUE_IS_DEFERRED,
  SIFT_CLUE_COOKIE,
  SIFT_CLUE_FIRST_ADDRESS, /* from here on: one in each map that it touches */
};

/* At least one of the switches is in the recording. */
typedef struct
{
  guint32 switch_out;
  guint32 switch_in;
  guint32 context;
} SiftLogWait;

typedef struct
{
  const SiftPerfFile *file;
  const SiftIndex *index;
  GString *bytes;
  GArray *entries; /* in the order of the replay */
  GArray *threads;
  SiftInterner *contexts;
  SiftInterner *lists; /* of guint32 entries */
  SiftLogRow *rows;    /* like the index's, and filled for those that are selected or have a wait's stack */
  SiftLogWait *waits;  /* likewise */
  SiftInterner *switches;
  GArray *wait_of_switch;

  /* Entries that belong to no thread. */
  GArray *basics;      /* for every part: the kernel's own map, and what describes the events */
  GArray *losses;      /* by time */
  GArray *loss_totals; /* of the whole recording */
  GArray *guests;      /* their maps */
  GArray *bpf_events;

  GString *tracing_data; /* if it came as a record */
  gboolean has_trace;    /* one from hardware */
  int spool;             /* the unpacked samples of a compressed recording that is split, or -1 */
} SiftLog;

SiftLog *sift_log_new (SiftWriting *writing, GError **error);
void sift_log_free (SiftLog *self);

/* The second half of sift_log_new(). @rows are those that the scan filled, in file order. */
void sift_log_replay (SiftLog *log, GArray *rows, const SiftInterner *clues);

SiftPerfRecord sift_log_get_record (const SiftLog *self, guint32 entry);
/* What it points to lasts as long as the log. */
SiftPerfSideBand sift_log_parse (const SiftLog *self, guint32 entry);
/* The selected wait that a switch begins or ends, or NULL. */
SiftLogWait *sift_log_find_wait (const SiftLog *self, const SiftPerfSideBand *record);

static inline SiftLogEntry *
sift_log_get_entry (const SiftLog *self, guint32 entry)
{
  return sift_array_at (self->entries, SiftLogEntry, entry);
}

static inline SiftLogThread *
sift_log_get_thread (const SiftLog *self, guint32 thread)
{
  return sift_array_at (self->threads, SiftLogThread, thread);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftLog, sift_log_free)
