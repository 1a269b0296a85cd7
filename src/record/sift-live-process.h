/* The processes that run now, as /proc has them. */

#pragma once

#include "util/sift-common.h"

/* Its id may pass to another process, but not along with its start. */
typedef struct
{
  int pid;
  guint64 start_ticks;
} SiftProcessId;

typedef struct
{
  SiftProcessId id;
  char *name;         /* printable */
  char *command_line; /* printable, and cut if it is long */
  char *haystack;     /* all of the above in lower case */
  double cpu_share;   /* of one CPU, while the list was made */
} SiftLiveProcess;

/* SiftLiveProcess, busiest and then newest first, without kernel threads and ourselves. Unless
 * @with_foreign, it has only those that the kernel lets us inspect. It watches them for a moment, so call it
 * on a worker. */
GArray *sift_list_live_processes (gboolean with_foreign);
/* Whether each of @words, which are in lower case, is in its name, id or command line. */
gboolean sift_live_process_matches (const SiftLiveProcess *self, char **words);

/* Its name, or NULL if it has ended. */
char *sift_process_id_dup_name (SiftProcessId id);
/* Signals the children of @leader and the rest of its session, but not itself. Returns their number. */
guint sift_signal_followers (int leader, int signal_number);
