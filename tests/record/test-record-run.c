/* Probing and running the real perf, and scripts in its place for what this system is not. */

#include <signal.h>
#include <unistd.h>

#include "record/sift-record-advice.h"
#include "record/sift-record-file.h"
#include "record/sift-record-run.h"
#include "sift-test-home.h"

#define PATIENCE_US (30 * G_TIME_SPAN_SECOND)
#define SPIN "i=0; while [ $i -lt 20000 ]; do i=$((i+1)); done"

#define wait_for(condition)                                                                                  \
  for (gint64 deadline = g_get_monotonic_time () + PATIENCE_US; !(condition); g_usleep (5000))               \
    {                                                                                                        \
      g_assert_cmpint (g_get_monotonic_time (), <, deadline);                                                \
      g_main_context_iteration (NULL, FALSE);                                                                \
    }

static char *real_path;
static SiftPerfAbilities real;

typedef struct
{
  SiftRecordChoices *choices;
  SiftRecordRun *run;
} Fixture;

static void
set_up (Fixture *fixture, gconstpointer data)
{
  g_mkdir_with_parents (g_get_home_dir (), 0700);
  g_assert_no_errno (g_chdir (g_get_home_dir ()));
  fixture->choices = sift_record_choices_new (NULL);
  fixture->choices->wants_compression = FALSE;
  fixture->choices->stacks = SIFT_STACKS_NONE;
}

static void
tear_down (Fixture *fixture, gconstpointer data)
{
  sift_record_choices_free (fixture->choices);
  g_clear_object (&fixture->run);
  g_setenv ("PATH", real_path, TRUE);
  g_assert_no_errno (g_chdir ("/"));
  sift_test_home_remove ();
}

static void
set_text (char **field, const char *text)
{
  g_free (*field);
  *field = g_strdup (text);
}

static void
write_program (const char *path, const char *text)
{
  g_assert_true (g_file_set_contents_full (path, text, -1, G_FILE_SET_CONTENTS_NONE, 0755, NULL));
}

/* In @script, "perf" is the real one. */
static void
replace_perf (const char *script)
{
  g_autofree char *text = g_strdup_printf ("#!/bin/sh\nPATH='%s'\n%s\n", real_path, script);

  write_program ("perf", text);
  g_setenv ("PATH", g_get_home_dir (), TRUE);
}

static gboolean
has_perf (void)
{
  if (real.state != SIFT_PERF_WORKS)
    g_test_skip ("perf may not record here");
  return real.state == SIFT_PERF_WORKS;
}

/* @script, unless it is NULL, becomes the command. */
static void
start (Fixture *fixture, const char *script)
{
  g_autoptr (GError) error = NULL;
  SiftRecordPlan *plan;

  if (script != NULL)
    {
      g_autofree char *text = g_strconcat ("#!/bin/sh\n", script, "\n", NULL);

      write_program ("job", text);
      set_text (&fixture->choices->command, "./job");
    }
  plan = sift_record_plan_new (fixture->choices, &real, &error);
  g_assert_no_error (error);
  g_clear_object (&fixture->run);
  fixture->run = sift_record_run_start (plan, &error);
  g_assert_no_error (error);
}

static const char *
get_path (Fixture *fixture)
{
  return sift_record_run_get_plan (fixture->run)->path;
}

static const char *
get_output (Fixture *fixture)
{
  return sift_record_run_read_output (fixture->run, NULL);
}

/* @trouble is NULL for none. */
static void
assert_ends (Fixture *fixture, const char *trouble, gboolean has_file)
{
  wait_for (sift_record_run_get_state (fixture->run) == SIFT_RUN_ENDED);
  if (trouble == NULL)
    g_assert_cmpstr (sift_record_run_get_trouble (fixture->run), ==, NULL);
  else
    assert_has (sift_record_run_get_trouble (fixture->run), trouble);
  g_assert_cmpint (sift_record_run_has_file (fixture->run), ==, has_file);
  g_assert_cmpint (g_file_test (get_path (fixture), G_FILE_TEST_EXISTS), ==, has_file);
}

/* Of a process that has started a moment ago. */
static SiftProcessId
find_process (int pid)
{
  g_autoptr (GArray) processes = sift_list_live_processes (FALSE);

  for (guint i = 0; i < processes->len; i++)
    if (sift_array_at (processes, SiftLiveProcess, i)->id.pid == pid)
      return sift_array_at (processes, SiftLiveProcess, i)->id;
  g_assert_not_reached ();
}

/* The one whose id the command prints first. */
static SiftProcessId
find_announced (Fixture *fixture)
{
  wait_for (strchr (get_output (fixture), '\n') != NULL);
  return find_process ((int) g_ascii_strtoll (get_output (fixture), NULL, 10));
}

static gboolean
is_alive (SiftProcessId id)
{
  g_autofree char *name = sift_process_id_dup_name (id);

  return name != NULL;
}

static void
assert_advice (Fixture *fixture,
               const SiftPerfAbilities *abilities,
               const char *sentence,
               const char *command)
{
  g_autoptr (SiftAdvice) advice = sift_advice_new (fixture->choices, abilities);

  assert_has (advice->sentence, sentence);
  if (command != NULL)
    assert_has (advice->command, command);
  g_assert_cmpint (advice->is_obstacle, ==, strstr (advice->sentence, " will ") == NULL);
}

static void
test_unusable_perf (Fixture *fixture, gconstpointer data)
{
  SiftPerfAbilities found;

  g_setenv ("PATH", g_get_home_dir (), TRUE);
  found = sift_perf_abilities_probe ();
  assert_advice (fixture, &found, "not installed", NULL);

  replace_perf ("printf 'WARNING: perf not found for kernel 6.8\\n\\n  You may need' >&2; exit 2");
  found = sift_perf_abilities_probe ();
  assert_advice (fixture, &found, "“WARNING: perf not found for kernel 6.8”. Install", NULL);

  replace_perf ("[ $1 = --version ] || ! printf 'Error:\\nNo.\\nperf_event_paranoid setting is 4:' >&2");
  found = sift_perf_abilities_probe ();
  assert_advice (fixture, &found, "is 4, which forbids", "sudo sysctl kernel.perf_event_paranoid=1");

  replace_perf ("[ $1 = --version ] || ! printf 'Error:\\nNo.\\nperf_event_paranoid setting is 2:' >&2");
  found = sift_perf_abilities_probe ();
  assert_advice (fixture, &found, "“No.”. In a container", NULL);
}

static void
test_lesser_perf (Fixture *fixture, gconstpointer data)
{
  SiftPerfAbilities found;

  replace_perf ("case \"$*\" in *' -z '* | *instructions*) exit 129; esac");
  found = sift_perf_abilities_probe ();
  g_assert_true (found.state == SIFT_PERF_WORKS && found.has_build_id_maps && found.may_trace);
  g_assert_false (found.has_zstd || found.has_lbr);
  g_assert_cmpstr (sift_perf_abilities_get_default_event (&found), ==, "cpu-clock");
}

static void
test_unprivileged (Fixture *fixture, gconstpointer data)
{
  g_autofree char *setpriv = g_find_program_in_path ("setpriv");
  SiftPerfAbilities found;

  if (getuid () != 0 || setpriv == NULL || real.paranoia != 2 || real.state != SIFT_PERF_WORKS)
    {
      g_test_skip ("it takes root, setpriv, perf and perf_event_paranoid 2");
      return;
    }
  replace_perf ("cd /; exec setpriv --reuid=65534 --regid=65534 --clear-groups perf \"$@\"");
  found = sift_perf_abilities_probe ();
  g_assert_cmpint (found.state, ==, SIFT_PERF_WORKS);
  g_assert_cmpint (found.has_zstd, ==, real.has_zstd);
  g_assert_false (found.may_see_foreign);
  assert_advice (fixture, &found, "kernel will be left out", "paranoid=1");
  fixture->choices->wants_off_cpu = TRUE;
  assert_advice (fixture, &found, "Waits will have no stacks", "paranoid=-1");
  set_text (&fixture->choices->events, "sched:sched_wakeup");
  assert_advice (fixture, &found, "may not record tracepoints", "/sys/kernel/tracing");
  fixture->choices->target = SIFT_TARGET_MACHINE;
  assert_advice (fixture, &found, "forbids recording the whole machine", "paranoid=0");
}

static void
test_earlier_files_stay (Fixture *fixture, gconstpointer data)
{
  static const char *const earlier[] = { "perf.data", "perf.data.old", "job-1.perf.data",
                                         "job-2.perf.data.old" };
  SiftRecordPlan *late;

  if (!has_perf ())
    return;
  for (gsize i = 0; i < G_N_ELEMENTS (earlier); i++)
    write_program (earlier[i], earlier[i]);
  set_text (&fixture->choices->save_folder, "~");
  start (fixture, "cat; echo \"read all in $PWD\"");
  assert_ends (fixture, NULL, TRUE);
  assert_has (get_path (fixture), "/job-2.perf.data");
  assert_has (get_output (fixture), "read all in /");

  /* perf takes the stray word for the command. */
  set_text (&fixture->choices->more_flags, "-g stray");
  start (fixture, NULL);
  assert_ends (fixture, "perf could not record", FALSE);

  late = sift_record_plan_new (fixture->choices, &real, NULL);
  write_program (late->path, "another window's");
  g_assert_null (sift_record_run_start (late, NULL));
  g_assert_true (g_file_test ("job-3.perf.data", G_FILE_TEST_EXISTS));
  for (gsize i = 0; i < G_N_ELEMENTS (earlier); i++)
    {
      g_autofree char *text = NULL;

      g_file_get_contents (earlier[i], &text, NULL, NULL);
      g_assert_cmpstr (text, ==, earlier[i]);
    }
}

static void
test_failures (Fixture *fixture, gconstpointer data)
{
  if (!has_perf ())
    return;
  write_program ("job", "#!/no/interpreter\n");
  set_text (&fixture->choices->command, "./job");
  start (fixture, NULL);
  assert_ends (fixture, "perf could not record", FALSE);
  assert_has (get_output (fixture), "No such file");
  g_assert_false (g_file_test ("perf-recordings", G_FILE_TEST_EXISTS));

  start (fixture, SPIN "; exit 255");
  assert_ends (fixture, "“job” failed with exit status 255", TRUE);
  start (fixture, SPIN "; ulimit -c 0; kill -SEGV $$");
  assert_ends (fixture, "“job” was ended by a signal: Segmentation fault", TRUE);
  sift_record_run_discard (fixture->run);
  assert_ends (fixture, "signal", FALSE);
  g_assert_true (g_file_test ("perf-recordings/job-1.perf.data", G_FILE_TEST_EXISTS));
}

static void
test_full_disk (Fixture *fixture, gconstpointer data)
{
  SiftProcessId job;

  if (!has_perf ())
    return;
  replace_perf ("trap '' XFSZ; ulimit -f 1000; exec perf \"$@\"");
  fixture->choices->stacks = SIFT_STACKS_DWARF;
  start (fixture, "sleep 100 & echo $!; until [ -e go ]; do sleep 0.1; done; while :; do :; done");
  job = find_announced (fixture);
  write_program ("go", "");
  assert_ends (fixture, "what it has written can be opened", TRUE);
  assert_has (get_output (fixture), "failed to write");
  wait_for (!is_alive (job));
}

static void
test_stop (Fixture *fixture, gconstpointer data)
{
  SiftProcessId child;

  if (!has_perf ())
    return;
  /* In the background, it ignores SIGINT. */
  start (fixture, "sleep 100 & echo $!; wait");
  child = find_announced (fixture);
  sift_record_run_stop (fixture->run);
  assert_ends (fixture, NULL, TRUE);
  g_assert_true (sift_record_file_inspect (get_path (fixture)).is_finished);
  wait_for (!is_alive (child));
}

static void
test_force (Fixture *fixture, gconstpointer data)
{
  SiftProcessId job;

  if (!has_perf ())
    return;
  start (fixture, "trap '' INT TERM; echo $$; exec sleep 100");
  job = find_announced (fixture);
  sift_record_run_stop (fixture->run);
  wait_for (sift_record_run_is_slow_to_end (fixture->run));
  g_assert_true (is_alive (job));
  sift_record_run_force (fixture->run);
  assert_ends (fixture, NULL, TRUE);
  g_assert_true (sift_record_file_inspect (get_path (fixture)).is_finished);
  g_assert_false (is_alive (job));

  replace_perf ("trap '' INT TERM; echo $$; exec sleep 100");
  start (fixture, NULL);
  find_announced (fixture);
  sift_record_run_force (fixture->run);
  assert_ends (fixture, "before anything was recorded", FALSE);
}

static void
test_attach (Fixture *fixture, gconstpointer data)
{
  g_autoptr (GSubprocess) sleeper = NULL;
  SiftProcessId id;

  if (!has_perf ())
    return;
  sleeper = g_subprocess_new (G_SUBPROCESS_FLAGS_NONE, NULL, "sleep", "100", NULL);
  id = find_process ((int) g_ascii_strtoll (g_subprocess_get_identifier (sleeper), NULL, 10));
  fixture->choices->target = SIFT_TARGET_PROCESSES;
  sift_array_add (fixture->choices->processes, &id);

  start (fixture, NULL);
  wait_for (sift_record_run_measure_file (fixture->run) > 0);
  sift_record_run_discard (fixture->run);
  sift_record_run_force (fixture->run);
  assert_ends (fixture, NULL, FALSE);
  g_assert_true (is_alive (id));

  start (fixture, NULL);
  wait_for (sift_record_run_measure_file (fixture->run) > 1000);
  g_subprocess_force_exit (sleeper);
  assert_ends (fixture, NULL, TRUE);
  assert_has (get_path (fixture), "/sleep-1.perf.data");
}

static void
add (const char *name, void (*test) (Fixture *, gconstpointer))
{
  g_test_add (name, Fixture, NULL, set_up, test, tear_down);
}

int
main (int argc, char **argv)
{
  int status;

  sift_test_home_make ();
  real_path = g_strdup (g_getenv ("PATH"));
  real = sift_perf_abilities_probe ();
  g_test_init (&argc, &argv, NULL);
  add ("/record/probe/says-what-to-do-without-a-usable-perf", test_unusable_perf);
  add ("/record/probe/finds-what-perf-lacks", test_lesser_perf);
  add ("/record/probe/finds-what-a-plain-user-may-do", test_unprivileged);
  add ("/record/run/earlier-files-stay", test_earlier_files_stay);
  add ("/record/run/failures-are-told-apart", test_failures);
  add ("/record/run/a-full-disk-keeps-what-was-written", test_full_disk);
  add ("/record/run/stop-ends-the-command-and-its-children", test_stop);
  add ("/record/run/force-spares-perf-if-it-can", test_force);
  add ("/record/run/attached-processes-are-left-alone", test_attach);
  status = g_test_run ();
  sift_test_home_remove ();
  return status;
}
