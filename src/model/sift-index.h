/* What the first pass learns of a recording, as plain tables that refer to one another by index.
 * Once import has finished it, nothing changes it, and any thread may read it.
 *
 *   row ─► state ─► thread ─► process ─► parent process
 *    │       └────► program
 *    └───► address space ─► map ─► binary
 *
 * Members called `name` or `path` are ids for sift_index_get_text(). */

#pragma once

#include "model/sift-address-spaces.h"
#include "model/sift-rows.h"
#include "util/sift-build-id.h"
#include "util/sift-interner.h"

/* The start of a task that is older than the recording, and the end of one that outlives it. */
#define SIFT_TIME_BEFORE G_GUINT64_CONSTANT (0)
#define SIFT_TIME_AFTER G_MAXUINT64

/* What filters and reports call waits. */
#define SIFT_OFF_CPU "off-cpu"
/* The tracepoint whose samples give waits their stacks. */
#define SIFT_SCHED_SWITCH "sched:sched_switch"

typedef struct
{
  guint32 name;       /* "cpu_core/cycles/u" */
  guint32 short_name; /* without the PMU: "cycles:u" */
  guint32 bare_name;  /* without the modifiers too: "cycles" */
  gboolean is_sched_switch;
  guint32 type; /* these two as in perf_event_attr */
  guint64 config;
  gboolean uses_frequency;
  guint64 rate; /* the frequency, or the period */
  guint32 n_samples;
} SiftEvent;

/* One lifetime of a process id. */
typedef struct
{
  gint32 pid;
  guint32 lifetime; /* 1 for the first process with this id */
  gboolean id_is_reused;
  guint32 parent;        /* a process, or SIFT_NONE */
  guint32 forking_state; /* of the parent's main thread at the fork; SIFT_NONE if that is not recorded */
  guint32 main_thread;
  guint32 first_thread; /* for sift_index_get_threads_of() */
  guint32 n_threads;
} SiftProcessInfo;

/* One lifetime of a thread id. Its samples lie between its start and its end. */
typedef struct
{
  gint32 tid;
  guint32 lifetime;
  gboolean id_is_reused;
  guint32 process;
  guint64 start_ns;
  guint64 end_ns;
  guint32 name;       /* the last one */
  guint32 first_name; /* for sift_index_get_names_of() */
  guint32 n_names;
} SiftThreadInfo;

/* A thread as it was for a stretch of time. A filter is asked once per state, not once per sample. */
typedef struct
{
  guint32 thread;
  guint32 name;
  guint32 process_name; /* the main thread's */
  guint32 program;      /* for sift_index_get_program() */
} SiftTaskState;

/* From this time on, a thread had the name in this state. */
typedef struct
{
  guint64 time_ns;
  guint32 state;
} SiftNaming;

/* How a program came to run. All zeros if no record of an exec tells. */
typedef struct
{
  guint64 time_ns;
  guint32 name;             /* that the process got */
  guint32 process_plus_one; /* its children run the program too, without an exec of their own */
} SiftExec;

typedef enum
{
  SIFT_BINARY_UNKNOWN, /* binary 0, where unmapped addresses belong */
  SIFT_BINARY_FILE,
  SIFT_BINARY_VDSO,
  SIFT_BINARY_ANONYMOUS, /* one per process: JIT code */
  SIFT_BINARY_KERNEL,
  SIFT_BINARY_MODULE,
  SIFT_BINARY_KSYMBOL, /* one function that the kernel announced, such as a BPF program; `path` names it */
} SiftBinaryKind;

typedef struct
{
  SiftBinaryKind kind;
  guint32 name; /* its file name, or one like "[vdso]" */
  guint32 path;
  guint32 raw_path; /* its bytes as recorded, which need not be UTF-8: for opening it */
  SiftBuildId build_id;
  gboolean id_is_by_path; /* it is of the file that perf found at that path when it ended */
  guint64 device;         /* major << 32 | minor. These three are 0 if unknown */
  guint64 inode;
  guint64 generation;
  gboolean was_replaced; /* by another file at its path, while perf recorded */
  SiftMap code;          /* its first executable map, as recorded; all zeros if it has none */
  guint64 first_mapped_ns;
  guint32 last_mapper;    /* a process, or SIFT_NONE */
  gint32 pid;             /* of anonymous code: whose it is */
  guint32 reference_name; /* of the kernel: a symbol, and the address it had, which give its relocation */
  guint64 reference_addr;
} SiftBinary;

typedef enum
{
  SIFT_WAIT_BLOCKED,
  SIFT_WAIT_PREEMPTED,
  SIFT_WAIT_UNTOLD, /* a .perfparser file does not say which */
  SIFT_N_WAIT_KINDS
} SiftWaitKind;

/* In a wait's `waker`: no thread woke it, but an interrupt did, such as a timer's. */
#define SIFT_WAKER_INTERRUPT (SIFT_NONE - 1)

/* A stretch of time that a thread spent off the CPU. It has a length. */
typedef struct
{
  guint64 start_ns;
  guint64 end_ns;
  guint64 woken_ns;
  guint32 state;
  guint32 stack_row; /* its own sched:sched_switch sample, or SIFT_NONE */
  guint32 waker;     /* a state, or SIFT_NONE */
  guint16 cpu;       /* that it left */
  guint8 kind;       /* a SiftWaitKind */
} SiftWait;

/* A context switch as a perf.data has it. Its states are SIFT_NONE where the thread is not known. */
typedef struct
{
  guint64 time_ns;
  guint32 state;
  guint32 other_state; /* of the thread that comes or goes in its place */
  guint16 cpu;
  guint8 is_out;
  guint8 is_preempted;
} SiftSwitch;

/* Records that the kernel had no room for. They could have been any thread's; this one noticed. */
typedef struct
{
  guint64 time_ns;
  guint64 n_lost; /* 0 if the file does not say */
  guint32 thread; /* or SIFT_NONE */
  guint16 cpu;
} SiftLoss;

/* Run-time addresses. Unused slots of the CPU's buffer go from 0 to 0. */
typedef struct
{
  guint64 from;
  guint64 to;
} SiftBranch;

/* The branches of the record at `position`, newest first. */
typedef struct
{
  guint64 position;
  guint32 first;
  guint32 count;
} SiftBranchRun;

/* From this time on, the kernel's maps were this version. */
typedef struct
{
  guint64 time_ns;
  guint32 version;
} SiftKernelSpace;

typedef struct
{
  GVariant *header; /* a{sv}, with the members that docs/command-line.md lists for `info --json` */
  SiftInterner *strings;
  SiftRows rows; /* in time order */
  guint32 *rows_in_file_order;

  GArray *events;          /* SiftEvent, in the file's order */
  GArray *processes;       /* SiftProcessInfo */
  GArray *threads;         /* SiftThreadInfo */
  GArray *process_threads; /* guint32, by process */
  GArray *states;          /* SiftTaskState */
  GArray *namings;         /* SiftNaming, by thread and then time */
  GArray *programs;        /* guint32 text: the file name of what an exec started */
  GArray *execs;           /* SiftExec, for each program */
  GArray *binaries;        /* SiftBinary */
  SiftAddressSpaces *spaces;
  GArray *kernel_spaces; /* SiftKernelSpace, by time */
  GArray *sockets;       /* gint32 for each CPU; -1 if unknown */

  GArray *waits;       /* SiftWait, by start */
  GArray *switches;    /* SiftSwitch, by time */
  GArray *losses;      /* SiftLoss, by time */
  GArray *branches;    /* SiftBranch */
  GArray *branch_runs; /* SiftBranchRun, by position */

  gboolean lacks_times;         /* some samples were recorded without theirs */
  gboolean has_monotonic_times; /* they are CLOCK_MONOTONIC's, as with `perf record -k mono` */
  gboolean has_too_high_cpus;   /* which count as unknown */
  gboolean has_cpus;            /* some samples were recorded with theirs */
  guint64 first_sample_ns;      /* without samples, these two span the waits */
  guint64 last_sample_ns;
  guint64 last_activity_ns; /* the last sample, or the end of a wait after it */
  guint64 start_ns;         /* these two span records of every kind */
  guint64 end_ns;

  GPtrArray *diagnostics; /* SiftDiagnostic, about the file as a whole */
} SiftIndex;

SiftIndex *sift_index_new (void);
void sift_index_free (SiftIndex *self);
/* Takes @header if it is floating. */
void sift_index_set_header (SiftIndex *self, GVariant *header);
/* Fills in the event's shorter names, and returns its place. */
guint32 sift_index_add_event (SiftIndex *self, const char *name, SiftEvent event);
/* Sorts the rows stably by time. Returns a new array of the place that each had. */
guint32 *sift_index_sort_rows (SiftIndex *self, guint n_jobs);
/* Works out what follows from the header and the tables. The rows must be in time order. */
void sift_index_finish (SiftIndex *self);

#define SIFT_INDEX_DEFINE_GETTER(Type, item, table)                                                          \
  static inline const Type *sift_index_get_##item (const SiftIndex *self, guint32 i)                         \
  {                                                                                                          \
    return sift_array_at (self->table, Type, i);                                                             \
  }

SIFT_INDEX_DEFINE_GETTER (SiftEvent, event, events)
SIFT_INDEX_DEFINE_GETTER (SiftProcessInfo, process, processes)
SIFT_INDEX_DEFINE_GETTER (SiftThreadInfo, thread, threads)
SIFT_INDEX_DEFINE_GETTER (SiftTaskState, state, states)
SIFT_INDEX_DEFINE_GETTER (SiftBinary, binary, binaries)
SIFT_INDEX_DEFINE_GETTER (SiftWait, wait, waits)

static inline const char *
sift_index_get_text (const SiftIndex *self, guint32 id)
{
  return sift_interner_get_text (self->strings, id);
}

static inline guint32
sift_index_get_thread_of_row (const SiftIndex *self, guint32 row)
{
  return sift_index_get_state (self, self->rows.state[row])->thread;
}

static inline guint32
sift_index_get_main_thread_of (const SiftIndex *self, guint32 thread)
{
  return sift_index_get_process (self, sift_index_get_thread (self, thread)->process)->main_thread;
}

/* The process's `n_threads` threads, in order of appearance. The main one is first. */
const guint32 *sift_index_get_threads_of (const SiftIndex *self, guint32 process);
/* The thread's `n_names` names, of which there is at least one. */
const SiftNaming *sift_index_get_names_of (const SiftIndex *self, guint32 thread);
/* The last name of the process's main thread. */
const char *sift_index_get_process_name (const SiftIndex *self, guint32 process);
/* Empty if it is not known. */
const char *sift_index_get_program (const SiftIndex *self, guint32 program);
/* Empty for the unknown binary. */
const char *sift_index_get_binary_name (const SiftIndex *self, guint32 binary);
guint32 sift_index_get_kernel_space (const SiftIndex *self, guint64 time_ns);

/* Its count is 0 if the row has no branches. */
SiftBranchRun sift_index_get_branches_of (const SiftIndex *self, guint32 row);

/* Each kind of wait counts as one more event, after the file's own. */
static inline guint32
sift_index_get_wait_event (const SiftIndex *self, SiftWaitKind kind)
{
  return self->events->len + kind;
}

/* Whether @wait counts for @event. That of SIFT_WAIT_UNTOLD stands for all waits. */
static inline gboolean
sift_index_is_wait_of (const SiftIndex *self, const SiftWait *wait, guint32 event)
{
  return event == sift_index_get_wait_event (self, wait->kind) ||
         event == sift_index_get_wait_event (self, SIFT_WAIT_UNTOLD);
}

/* The event that ranks things unless the user picks another: the first that has samples. */
guint32 sift_index_get_main_event (const SiftIndex *self);
/* These four take the events of waits too. */
const char *sift_index_get_event_name (const SiftIndex *self, guint32 event);
/* For people: printable, and translated for waits. */
char *sift_index_dup_event_title (const SiftIndex *self, guint32 event);
/* Whether its costs are nanoseconds. */
gboolean sift_index_event_is_time (const SiftIndex *self, guint32 event);
/* @cost of @event for people, with its unit: "4.23 s", or a count. */
char *sift_index_format_cost (const SiftIndex *self, guint32 event, guint64 cost);

static inline gboolean
sift_binary_is_in_kernel (const SiftBinary *self)
{
  return self->kind >= SIFT_BINARY_KERNEL;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftIndex, sift_index_free)
