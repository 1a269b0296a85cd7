#include "config.h"

#include "record/sift-record-run.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/prctl.h>

#include "record/sift-output-log.h"
#include "record/sift-record-file.h"

#define PATIENCE_MS 2000
#define NS_PER_US 1000

struct _SiftRecordRun
{
  GObject parent_instance;
  SiftRecordPlan *plan;
  SiftOutputLog *log;
  GSubprocess *perf;
  int pid; /* 0 if it was gone before we could ask */
  GCancellable *caching;
  guint kill_id;

  SiftRunState state;
  gint64 start_us;
  gint64 stop_us;  /* when it stopped recording */
  gint64 urged_us; /* when it was last told to end */
  gboolean has_made_folder;
  gboolean was_stopped;
  gboolean is_unwanted;

  SiftRecordFileState file; /* the worker's, until the run has ended */
  gboolean has_file;
  char *trouble;
};

static guint ended_signal;

G_DEFINE_FINAL_TYPE (SiftRecordRun, sift_record_run, G_TYPE_OBJECT)

static gboolean
is_perf_running (SiftRecordRun *self)
{
  return g_subprocess_get_identifier (self->perf) != NULL;
}

static void
remove_file (SiftRecordRun *self)
{
  g_autofree char *folder = g_path_get_dirname (self->plan->path);

  if (self->has_file && g_unlink (self->plan->path) == 0 && self->has_made_folder)
    g_rmdir (folder);
  self->has_file = FALSE;
}

static void
begin_finishing (SiftRecordRun *self)
{
  if (self->state != SIFT_RUN_RECORDING)
    return;
  self->state = SIFT_RUN_FINISHING;
  self->stop_us = self->urged_us = g_get_monotonic_time ();
}

/* perf ends as its command did, so only the file tells whose failure it was. */
static char *
describe_trouble (SiftRecordRun *self)
{
  if (!self->file.is_finished && self->file.has_samples)
    return g_strdup (_ ("perf could not finish the recording, but what it has written can be opened"));
  if (!self->file.is_finished)
    return g_strdup (self->was_stopped ? _ ("It was stopped before anything was recorded")
                                       : _ ("perf could not record; its output says why"));
  if (self->was_stopped || g_subprocess_get_successful (self->perf))
    return NULL;
  if (self->plan->working_folder == NULL)
    return g_strdup (_ ("perf ended early; its output says why"));
  if (g_subprocess_get_if_signaled (self->perf))
    return g_strdup_printf (_ ("“%s” was ended by a signal: %s"), self->plan->subject,
                            g_strsignal (g_subprocess_get_term_sig (self->perf)));
  return g_strdup_printf (_ ("“%s” failed with exit status %d"), self->plan->subject,
                          g_subprocess_get_exit_status (self->perf));
}

static void
end_what_is_left (SiftRecordRun *self)
{
  if (self->pid != 0)
    sift_signal_followers (self->pid, SIGTERM);
}

static void
on_inspected (GObject *source, GAsyncResult *result, gpointer user_data)
{
  SiftRecordRun *self = SIFT_RECORD_RUN (source);

  if (!self->file.is_finished)
    end_what_is_left (self);
  self->trouble = self->is_unwanted ? NULL : describe_trouble (self);
  if (self->is_unwanted || (self->trouble != NULL && !self->file.has_samples))
    remove_file (self);
  self->state = SIFT_RUN_ENDED;
  g_signal_emit (self, ended_signal, 0);
}

static void
inspect (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  SiftRecordRun *self = source;

  self->file = sift_record_file_inspect (self->plan->path);
  if (self->plan->is_compressed && self->file.is_finished && !g_cancellable_is_cancelled (self->caching))
    sift_record_file_cache_binaries (self->plan->path, self->plan->program, self->caching);
  g_task_return_boolean (task, TRUE);
}

static void
on_perf_ended (GObject *perf, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (SiftRecordRun) self = user_data;
  g_autoptr (GTask) task = g_task_new (self, NULL, on_inspected, NULL);

  g_clear_handle_id (&self->kill_id, g_source_remove);
  begin_finishing (self);
  /* A command that ends by itself may mean to leave a server behind. */
  if (self->was_stopped)
    end_what_is_left (self);
  g_task_run_in_thread (task, inspect);
}

/* Between fork and exec. The command should not inherit the signals that we ignore. */
static void
set_up_child (gpointer user_data)
{
  (void) signal (SIGINT, SIG_DFL);
  (void) signal (SIGPIPE, SIG_DFL);
  (void) signal (SIGXFSZ, SIG_DFL);
  setsid ();
  prctl (PR_SET_PDEATHSIG, SIGINT);
}

/* Its standard input is /dev/null. */
static gboolean
spawn (SiftRecordRun *self, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDERR_MERGE);
  const char *id;
  int writer_fd;

  self->log = sift_output_log_new (&writer_fd, error);
  if (self->log == NULL)
    return FALSE;
  g_subprocess_launcher_take_stdout_fd (launcher, writer_fd);
  g_subprocess_launcher_set_child_setup (launcher, set_up_child, NULL, NULL);
  if (self->plan->working_folder != NULL)
    {
      g_subprocess_launcher_set_cwd (launcher, self->plan->working_folder);
      g_subprocess_launcher_setenv (launcher, "PWD", self->plan->working_folder, TRUE);
    }
  self->perf = g_subprocess_launcher_spawnv (launcher, (const char *const *) self->plan->arguments, error);
  if (self->perf == NULL)
    return FALSE;
  id = g_subprocess_get_identifier (self->perf);
  self->pid = id != NULL ? (int) g_ascii_strtoll (id, NULL, 10) : 0;
  return TRUE;
}

SiftRecordRun *
sift_record_run_start (SiftRecordPlan *plan, GError **error)
{
  g_autoptr (SiftRecordRun) self = g_object_new (SIFT_TYPE_RECORD_RUN, NULL);
  g_autofree char *folder = g_path_get_dirname (plan->path);

  self->plan = plan;
  self->has_made_folder = !g_file_test (folder, G_FILE_TEST_EXISTS);
  self->has_file = sift_record_file_reserve (plan->path, error);
  if (!self->has_file || !spawn (self, error))
    {
      remove_file (self);
      return NULL;
    }
  self->start_us = g_get_monotonic_time ();
  g_subprocess_wait_async (self->perf, NULL, on_perf_ended, g_object_ref (self));
  return g_steal_pointer (&self);
}

void
sift_record_run_stop (SiftRecordRun *self)
{
  if (self->state != SIFT_RUN_RECORDING || !is_perf_running (self))
    return;
  begin_finishing (self);
  self->was_stopped = TRUE;
  killpg (self->pid, SIGINT);
}

void
sift_record_run_force (SiftRecordRun *self)
{
  sift_record_run_stop (self);
  self->urged_us = g_get_monotonic_time ();
  if (!is_perf_running (self))
    g_cancellable_cancel (self->caching);
  else if (sift_signal_followers (self->pid, SIGKILL) == 0)
    g_subprocess_force_exit (self->perf);
}

static void
kill_command (gpointer user_data)
{
  SiftRecordRun *self = user_data;

  self->kill_id = 0;
  if (is_perf_running (self))
    sift_signal_followers (self->pid, SIGKILL);
  if (self->is_unwanted)
    g_subprocess_force_exit (self->perf);
}

void
sift_record_run_leave (SiftRecordRun *self)
{
  sift_record_run_stop (self);
  if (is_perf_running (self) && self->kill_id == 0)
    self->kill_id = g_timeout_add_once (PATIENCE_MS, kill_command, self);
}

void
sift_record_run_discard (SiftRecordRun *self)
{
  self->is_unwanted = TRUE;
  g_cancellable_cancel (self->caching);
  sift_record_run_leave (self);
  if (self->state == SIFT_RUN_ENDED)
    remove_file (self);
}

const SiftRecordPlan *
sift_record_run_get_plan (SiftRecordRun *self)
{
  return self->plan;
}

SiftRunState
sift_record_run_get_state (SiftRecordRun *self)
{
  return self->state;
}

gboolean
sift_record_run_is_slow_to_end (SiftRecordRun *self)
{
  return self->state == SIFT_RUN_FINISHING &&
         g_get_monotonic_time () - self->urged_us > PATIENCE_MS * G_TIME_SPAN_MILLISECOND;
}

guint64
sift_record_run_get_elapsed_ns (SiftRecordRun *self)
{
  return ((self->state == SIFT_RUN_RECORDING ? g_get_monotonic_time () : self->stop_us) - self->start_us) *
         NS_PER_US;
}

guint64
sift_record_run_measure_file (SiftRecordRun *self)
{
  GStatBuf status;

  return self->has_file && g_stat (self->plan->path, &status) == 0 ? status.st_size : 0;
}

const char *
sift_record_run_read_output (SiftRecordRun *self, guint64 *n_dropped)
{
  return sift_output_log_read (self->log, n_dropped);
}

const char *
sift_record_run_get_trouble (SiftRecordRun *self)
{
  return self->trouble;
}

gboolean
sift_record_run_has_file (SiftRecordRun *self)
{
  return self->has_file;
}

static void
sift_record_run_finalize (GObject *object)
{
  SiftRecordRun *self = SIFT_RECORD_RUN (object);

  g_clear_pointer (&self->plan, sift_record_plan_free);
  g_clear_pointer (&self->log, sift_output_log_unref);
  g_clear_object (&self->perf);
  g_clear_object (&self->caching);
  g_free (self->trouble);
  G_OBJECT_CLASS (sift_record_run_parent_class)->finalize (object);
}

static void
sift_record_run_class_init (SiftRecordRunClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sift_record_run_finalize;
  ended_signal =
      g_signal_new ("ended", SIFT_TYPE_RECORD_RUN, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
sift_record_run_init (SiftRecordRun *self)
{
  self->caching = g_cancellable_new ();
}
