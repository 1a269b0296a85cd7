#include "record/sift-perf-abilities.h"

#include <unistd.h>

#include "util/sift-sandbox.h"
#include "util/sift-text.h"

#define PATIENCE_SECONDS 10
#define USUAL_MOST_RATE_HZ 100000
#define USUAL_PARANOIA 2
#define PARANOIA_PREFIX "perf_event_paranoid setting is "

/* Without --no-bpf-event, perf takes a second to end. */
#define RECORD(flags) "perf record --no-bpf-event -o - " flags " true"
#define STAT(flags) "perf stat -e cpu-clock " flags " true"

static int
read_setting (const char *path, int otherwise)
{
  g_autofree char *text = NULL;

  return g_file_get_contents (path, &text, NULL, NULL) ? (int) g_ascii_strtoll (text, NULL, 10) : otherwise;
}

/* The alarm outlasts the exec, and ends a perf that hangs. */
static void
set_alarm (gpointer user_data)
{
  alarm (PATIENCE_SECONDS);
}

/* @said may be NULL. */
static gboolean
works (const char *command, char **said)
{
  g_auto (GStrv) arguments = g_strsplit (command, " ", -1);
  GSpawnFlags flags =
      G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL | (said == NULL ? G_SPAWN_STDERR_TO_DEV_NULL : 0);
  g_autoptr (GError) error = NULL;
  int status;

  if (g_spawn_sync (NULL, arguments, NULL, flags, set_alarm, NULL, NULL, said, &status, &error) &&
      g_spawn_check_wait_status (status, &error))
    return TRUE;
  if (said != NULL && (*said == NULL || **said == '\0'))
    {
      g_free (*said);
      *said = g_strdup (error->message);
    }
  return FALSE;
}

/* Its first line that says something. */
static void
note_complaint (SiftPerfAbilities *self, const char *said)
{
  g_auto (GStrv) lines = g_strsplit (said, "\n", -1);
  const char *level = strstr (said, PARANOIA_PREFIX);

  if (level != NULL)
    self->paranoia = (int) g_ascii_strtoll (level + strlen (PARANOIA_PREFIX), NULL, 10);
  for (char **line = lines; *line != NULL && *self->complaint == '\0'; line++)
    if (strcmp (g_strstrip (*line), "Error:") != 0)
      {
        g_autofree char *printable = sift_dup_printable (*line);

        g_utf8_strncpy (self->complaint, printable, sizeof self->complaint / 4 - 1);
      }
}

/* @self has all of them so far. */
static void
try_one_by_one (SiftPerfAbilities *self)
{
  g_autofree char *said = NULL;

  if (!works (RECORD ("-e cpu-clock"), &said))
    {
      self->state = works ("perf --version", NULL) ? SIFT_PERF_REFUSED : SIFT_PERF_BROKEN;
      note_complaint (self, said);
      return;
    }
  if (!works (RECORD ("-e cpu-clock -z --buildid-mmap"), NULL))
    {
      self->has_zstd = works (RECORD ("-e cpu-clock -z"), NULL);
      self->has_build_id_maps = works (RECORD ("-e cpu-clock --buildid-mmap"), NULL);
    }
  self->may_see_kernel = works (RECORD ("-e cpu-clock:k"), NULL);
  /* Its fields take more rights than counting it, and it never fires in user mode. */
  self->may_trace = self->may_see_kernel && works (RECORD ("-e sched:sched_switch"), NULL);
}

SiftPerfAbilities
sift_perf_abilities_guess (void)
{
  return (SiftPerfAbilities){
    .state = sift_is_sandboxed () ? SIFT_PERF_OUT_OF_REACH : SIFT_PERF_WORKS,
    .paranoia = read_setting ("/proc/sys/kernel/perf_event_paranoid", USUAL_PARANOIA),
    .most_rate_hz = read_setting ("/proc/sys/kernel/perf_event_max_sample_rate", USUAL_MOST_RATE_HZ),
    /* perf itself falls back from cycles to the clock. */
    .has_pmu = TRUE,
    .has_lbr = TRUE,
    .has_zstd = TRUE,
    .has_build_id_maps = TRUE,
    .may_see_kernel = TRUE,
    .may_see_machine = TRUE,
    .may_trace = TRUE,
  };
}

SiftPerfAbilities
sift_perf_abilities_probe (void)
{
  SiftPerfAbilities self = sift_perf_abilities_guess ();
  g_autofree char *program = g_find_program_in_path ("perf");

  if (self.state == SIFT_PERF_WORKS && program == NULL)
    self.state = SIFT_PERF_MISSING;
  if (self.state == SIFT_PERF_WORKS &&
      !works (RECORD ("-e cpu-clock:k -e sched:sched_switch -z --buildid-mmap"), NULL))
    try_one_by_one (&self);
  if (self.state != SIFT_PERF_WORKS)
    return self;

  /* Not cycles, which perf would quietly replace. */
  self.has_pmu = works (RECORD ("-e instructions"), NULL);
  self.has_lbr = self.has_pmu && works (RECORD ("-e cycles --call-graph lbr"), NULL);
  self.may_see_machine = works (STAT ("-a"), NULL);
  self.may_see_foreign = works (STAT ("-p 1"), NULL);
  return self;
}

const char *
sift_perf_abilities_get_default_event (const SiftPerfAbilities *self)
{
  return self->has_pmu ? "cycles" : "cpu-clock";
}
