#include "record/sift-live-process.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "util/sift-text.h"

#define WATCH_US (150 * G_TIME_SPAN_MILLISECOND)
#define LONGEST_COMMAND_LINE 512
#define PF_KTHREAD 0x00200000

/* The fields of /proc/PID/stat, as proc(5) numbers them. */
enum
{
  STATE = 3,
  PARENT,
  SESSION = 6,
  FLAGS = 9,
  USER_TICKS = 14,
  KERNEL_TICKS,
  N_THREADS = 20,
  START_TICKS = 22,
};

typedef struct
{
  int pid;
  char name[64];
  guint64 fields[START_TICKS + 1];
  gint64 read_us;
} Status;

/* Returns the length, after which @buffer has a 0. */
static gsize
read_start (int pid, const char *name, char *buffer, gsize size)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/%s", pid, name);
  int fd = open (path, O_RDONLY | O_CLOEXEC);
  gssize length = fd >= 0 ? read (fd, buffer, size - 1) : 0;

  if (fd >= 0)
    close (fd);
  length = MAX (length, 0);
  buffer[length] = '\0';
  return length;
}

/* FALSE if it has ended. */
static gboolean
read_status (int pid, Status *status)
{
  char text[1024];
  char *name, *at;
  gboolean is_zombie;

  read_start (pid, "stat", text, sizeof text);
  name = strchr (text, '(');
  at = strrchr (text, ')');
  if (name == NULL || at == NULL || strlen (at) < strlen (") R"))
    return FALSE;
  *at = '\0';
  is_zombie = at[2] == 'Z';
  at += strlen (") R");
  *status = (Status){ .pid = pid, .read_us = g_get_monotonic_time () };
  g_strlcpy (status->name, name + 1, sizeof status->name);
  for (guint field = STATE + 1; field <= START_TICKS; field++)
    status->fields[field] = g_ascii_strtoull (at, &at, 10);
  /* A main thread may end before the others. */
  return !is_zombie || status->fields[N_THREADS] > 1;
}

static GArray *
read_all_statuses (void)
{
  g_autoptr (GDir) folder = g_dir_open ("/proc", 0, NULL);
  GArray *statuses = sift_array_new (Status);
  const char *name;

  while (folder != NULL && (name = g_dir_read_name (folder)) != NULL)
    {
      guint64 pid;
      Status status;

      if (g_ascii_string_to_unsigned (name, 10, 1, G_MAXINT, &pid, NULL) && read_status ((int) pid, &status))
        sift_array_add (statuses, &status);
    }
  return statuses;
}

/* This link takes the same right as perf's -p. */
static gboolean
may_inspect (int pid)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/exe", pid);
  char first;

  return readlink (path, &first, 1) >= 0 || errno != EACCES;
}

static char *
dup_command_line (int pid)
{
  char text[LONGEST_COMMAND_LINE];
  gsize length = read_start (pid, "cmdline", text, sizeof text);

  for (gsize i = 0; i < length; i++)
    if (text[i] == '\0' || text[i] == '\n')
      text[i] = ' ';
  return sift_dup_printable (g_strstrip (text));
}

static SiftLiveProcess
describe (const Status *before, const Status *now)
{
  guint64 ticks = now->fields[USER_TICKS] + now->fields[KERNEL_TICKS] - before->fields[USER_TICKS] -
                  before->fields[KERNEL_TICKS];
  double seconds = (double) (now->read_us - before->read_us) / G_USEC_PER_SEC;
  SiftLiveProcess self = { .id = { now->pid, now->fields[START_TICKS] },
                           .name = sift_dup_printable (now->name),
                           .command_line = dup_command_line (now->pid),
                           .cpu_share = (double) ticks / (double) sysconf (_SC_CLK_TCK) / seconds };
  g_autofree char *all = g_strdup_printf ("%s %d %s", self.name, now->pid, self.command_line);

  self.haystack = g_utf8_strdown (all, -1);
  return self;
}

static void
clear_process (gpointer data)
{
  SiftLiveProcess *self = data;

  g_free (self->name);
  g_free (self->command_line);
  g_free (self->haystack);
}

static int
compare_processes (gconstpointer first, gconstpointer second)
{
  const SiftLiveProcess *a = first, *b = second;

  if (a->cpu_share != b->cpu_share)
    return SIFT_COMPARE (b->cpu_share, a->cpu_share);
  if (a->id.start_ticks != b->id.start_ticks)
    return SIFT_COMPARE (b->id.start_ticks, a->id.start_ticks);
  return SIFT_COMPARE (b->id.pid, a->id.pid);
}

GArray *
sift_list_live_processes (gboolean with_foreign)
{
  g_autoptr (GArray) statuses = read_all_statuses ();
  GArray *processes = sift_array_new (SiftLiveProcess);

  g_array_set_clear_func (processes, clear_process);
  g_usleep (WATCH_US);
  for (guint i = 0; i < statuses->len; i++)
    {
      const Status *before = sift_array_at (statuses, Status, i);
      SiftLiveProcess process;
      Status now;

      if ((before->fields[FLAGS] & PF_KTHREAD) != 0 || before->pid == getpid () ||
          (!with_foreign && !may_inspect (before->pid)) || !read_status (before->pid, &now) ||
          now.fields[START_TICKS] != before->fields[START_TICKS])
        continue;
      process = describe (before, &now);
      sift_array_add (processes, &process);
    }
  g_array_sort (processes, compare_processes);
  return processes;
}

gboolean
sift_live_process_matches (const SiftLiveProcess *self, char **words)
{
  for (; *words != NULL; words++)
    if (strstr (self->haystack, *words) == NULL)
      return FALSE;
  return TRUE;
}

char *
sift_process_id_dup_name (SiftProcessId id)
{
  Status status;

  return read_status (id.pid, &status) && status.fields[START_TICKS] == id.start_ticks
             ? g_strdup (status.name)
             : NULL;
}

guint
sift_signal_followers (int leader, int signal_number)
{
  g_autoptr (GArray) statuses = read_all_statuses ();
  guint count = 0;

  g_return_val_if_fail (leader > 1, 0);
  for (guint i = 0; i < statuses->len; i++)
    {
      const Status *status = sift_array_at (statuses, Status, i);

      if (status->pid != leader &&
          (status->fields[SESSION] == (guint64) leader || status->fields[PARENT] == (guint64) leader))
        count += kill (status->pid, signal_number) == 0;
    }
  return count;
}
