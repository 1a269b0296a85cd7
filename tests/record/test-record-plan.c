/* All that comes before perf is run. */

#include <unistd.h>

#include "record/sift-event-list.h"
#include "record/sift-output-log.h"
#include "record/sift-record-advice.h"
#include "record/sift-record-plan.h"
#include "record/sift-typed-command.h"
#include "sift-test-home.h"

static const SiftPerfAbilities able = { .paranoia = 2,
                                        .most_rate_hz = 5000,
                                        .has_zstd = TRUE,
                                        .has_build_id_maps = TRUE,
                                        .may_see_kernel = TRUE,
                                        .may_see_machine = TRUE,
                                        .may_trace = TRUE };

static void
set_text (char **field, const char *text)
{
  g_free (*field);
  *field = g_strdup (text);
}

static char *
ask_shell (const char *script)
{
  char *output = NULL;

  g_assert_true (g_spawn_sync (NULL, (char *[]){ "bash", "-c", (char *) script, NULL }, NULL,
                               G_SPAWN_SEARCH_PATH, NULL, NULL, &output, NULL, NULL, NULL));
  return output;
}

static void
assert_shell_gives (const char *script, char **words)
{
  g_autofree char *theirs = ask_shell (script);
  g_autofree char *joined = g_strjoinv ("|", words);
  g_autofree char *ours = g_strconcat (joined, "|", NULL);

  g_assert_cmpstr (ours, ==, theirs);
}

static void
test_words_are_those_of_bash (void)
{
  static const char *const commands[] = {
    "  a   b\tc ",
    "a 'b c' \"d e\" f\\ g ''",
    "a '|' \">\" \\& '$X' \"\\$X\" '*'",
    "~/a ~ b~ '~' \\~ --c=~",
    "A=~/a:~/b c",
    "a b#c d\\ #e '#'",
    "find {} \\; ^a$ é",
    "a \"it's\" 'say \"b\"' \"c\\\"d\\\\\" \"e\\f\"",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      g_autoptr (GError) error = NULL;
      g_auto (GStrv) words = sift_split_command (commands[i], &error);
      g_autofree char *script = g_strconcat ("printf '%s|' ", commands[i], NULL);

      g_assert_no_error (error);
      assert_shell_gives (script, words);
    }
}

static void
test_shell_syntax_is_explained (void)
{
  static const char *const cases[][2] = {
    { "a|b", "“|”" },         { "a 2>&1", "“>&”" },       { "a && b", "“&&”" },     { "a; b", "“;”" },
    { "a <b", "“<”" },        { "a $HOME/b", "“$HOME”" }, { "a \"${B}\"", "“${”" }, { "a $(b)", "“$(”" },
    { "a \"`b`\"", "“`”" },   { "a *.c", "“*”" },         { "a b?", "“?”" },        { "a {b,c}", "“{”" },
    { "a #b", "“#”" },        { "~root/a", "“~root”" },   { "a\nb", "“\\x0a”" },    { "a $'b'", "“$”" },
    { "a 'b", "not closed" }, { "a \\", "backslash" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (sift_split_command (cases[i][0], &error));
      assert_has (error->message, cases[i][1]);
    }
}

static void
test_events (void)
{
  static const char *const cases[][2] = {
    { "cycles,cpu-clock:u", "cycles/freq=9/,cpu-clock/freq=9/u" },
    { "cpu/event=0x3c,umask=0/pp,a/period=7/", "cpu/freq=9,event=0x3c,umask=0/pp,a/period=7/" },
    { "{a,b:k}:S,sched:sched_switch", "{a/freq=9/,b/freq=9/k}:S,sched:sched_switch" },
    { "mem:0x10/8:w,a//", "mem:0x10/8:w,a/freq=9/" },
  };
  g_autofree char *added = sift_event_list_toggle ("{a,b}, c/d,b/", "b");
  g_autofree char *removed = sift_event_list_toggle (added, "b");

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *rated = sift_event_list_dup_with_rate (cases[i][0], 9);

      g_assert_cmpstr (rated, ==, cases[i][1]);
      g_assert_cmpint (sift_event_list_has_tracepoint (cases[i][0]), ==, i >= 2);
    }
  g_assert_cmpstr (added, ==, "{a,b},c/d,b/,b");
  g_assert_cmpstr (removed, ==, "{a,b},c/d,b/");
}

/* The command line, or else the error. */
static void
assert_plan_has (const SiftRecordChoices *choices, const SiftPerfAbilities *abilities, const char *part)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (SiftRecordPlan) plan = sift_record_plan_new (choices, abilities, &error);
  g_autofree char *text = plan != NULL ? sift_record_plan_dup_command_line (plan) : g_strdup (error->message);

  assert_has (text, part);
}

static void
test_flags_follow_the_machine (void)
{
  g_autoptr (SiftRecordChoices) choices = sift_record_choices_new (NULL);
  SiftPerfAbilities other = { .most_rate_hz = 5000, .has_pmu = TRUE };

  choices->target = SIFT_TARGET_MACHINE;
  assert_plan_has (choices, &able,
                   "perf record -e cpu-clock -F 999 --call-graph dwarf -z --buildid-mmap -o ");
  assert_plan_has (choices, &able, "/perf-recordings/machine-1.perf.data -a");
  assert_plan_has (choices, &other, "perf record -e cycles -F 999 --call-graph dwarf -o ");
  choices->wants_off_cpu = TRUE;
  choices->stacks = SIFT_STACKS_NONE;
  assert_plan_has (choices, &able,
                   "record -e cpu-clock/freq=999/ -e sched:sched_switch -e sched:sched_waking");
  assert_plan_has (choices, &other, "record -e cycles -F 999 --switch-events -o ");
  choices->stacks = SIFT_STACKS_LBR;
  assert_plan_has (choices, &able, "no LBR");
  set_text (&choices->rate, "5001");
  assert_plan_has (choices, &able, "from 1 to 5000");
}

static void
test_the_line_is_what_runs (void)
{
  g_autoptr (SiftRecordChoices) choices = sift_record_choices_new (NULL);
  g_autoptr (SiftRecordPlan) plan = NULL;
  g_autofree char *line = NULL;
  g_autofree char *script = NULL;

  set_text (&choices->command, "A='b c' true '' '$X' \"it's\" '\t'");
  set_text (&choices->events, "{a,b}");
  set_text (&choices->save_folder, "~/new folder");
  plan = sift_record_plan_new (choices, &able, NULL);
  line = sift_record_plan_dup_command_line (plan);
  script = g_strconcat ("perf() { printf '%s|' perf \"$@\"; }; ", line, NULL);
  assert_has (line, "/true-1.perf.data' -- env 'A=b c' true '' ");
  assert_shell_gives (script, plan->arguments);
}

static void
test_bad_choices_are_explained (void)
{
  static const char *const commands[][2] = {
    { " ", "Enter a command" },          { "A=b", "Enter a command" },
    { "./gone", "no program “./gone”" }, { "PATH=/none true", "no program “true”" },
    { "./text", "not an executable" },   { "/", "not an executable" },
    { "tool", "put ./ before it" },      { "PATH=. tool", "-- env PATH=. tool" },
  };
  static const char *const flags[] = { "-o x", "-gox", "--out=x", "--switch-output", "--threads", "-- x" };
  g_autoptr (SiftRecordChoices) choices = sift_record_choices_new (NULL);

  g_free (ask_shell ("cd && touch text tool && chmod +x tool"));
  set_text (&choices->working_folder, "~");
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      set_text (&choices->command, commands[i][0]);
      assert_plan_has (choices, &able, commands[i][1]);
    }
  set_text (&choices->more_flags, "-m 16M --timestamp");
  assert_plan_has (choices, &able, "tool-1.perf.data -m 16M --timestamp -- env");
  set_text (&choices->working_folder, "~/text");
  assert_plan_has (choices, &able, "no folder");
  for (gsize i = 0; i < G_N_ELEMENTS (flags); i++)
    {
      set_text (&choices->more_flags, flags[i]);
      assert_plan_has (choices, &able, "Leave out");
    }
}

static void
test_a_reused_pid_is_not_attached (void)
{
  g_autoptr (SiftRecordChoices) choices = sift_record_choices_new (NULL);

  choices->target = SIFT_TARGET_PROCESSES;
  assert_plan_has (choices, &able, "Choose the processes");
  sift_array_add (choices->processes, &(SiftProcessId){ getpid (), .start_ticks = 1 });
  assert_plan_has (choices, &able, "has ended");
}

static void
test_flatpak_gets_a_line_to_copy (void)
{
  g_autoptr (SiftRecordChoices) choices = sift_record_choices_new (NULL);
  SiftPerfAbilities sandboxed = { SIFT_PERF_OUT_OF_REACH, .most_rate_hz = 5000 };
  g_autoptr (SiftAdvice) advice = sift_advice_new (choices, &sandboxed);

  g_assert_true (advice->is_obstacle);
  assert_has (advice->sentence, "Copy the command line");
  set_text (&choices->command, "only-on-the-host");
  assert_plan_has (choices, &sandboxed, " -- only-on-the-host");
  choices->target = SIFT_TARGET_PROCESSES;
  set_text (&choices->typed_pids, "12, 34");
  assert_plan_has (choices, &sandboxed, " -p 12,34");
  set_text (&choices->typed_pids, "12 x");
  assert_plan_has (choices, &sandboxed, "“x” is not a process id");
}

static void
test_install_commands (void)
{
  g_autofree char *mint = sift_dup_install_command ("linuxmint ubuntu debian");
  g_autofree char *rocky = sift_dup_install_command ("rocky rhel centos fedora");

  assert_has (mint, "linux-tools-$(uname -r)");
  g_assert_cmpstr (rocky, ==, "sudo dnf install perf");
  g_assert_null (sift_dup_install_command ("other"));
}

static void
test_stored_choices (void)
{
  g_autoptr (GVariant) odd = g_variant_ref_sink (g_variant_new_parsed (
      "{'target': <uint32 9>, 'stacks': <uint32 2>, 'rate': <5>, 'command': <'a b'>, 'compress': <false>}"));
  g_autoptr (SiftRecordChoices) first = sift_record_choices_new (odd);
  g_autoptr (GVariant) stored = g_variant_ref_sink (sift_record_choices_to_variant (first));
  g_autoptr (SiftRecordChoices) second = sift_record_choices_new (stored);

  g_assert_cmpint (second->target, ==, SIFT_TARGET_COMMAND);
  g_assert_cmpint (second->stacks, ==, SIFT_STACKS_FRAME_POINTERS);
  g_assert_cmpstr (second->rate, ==, "999");
  g_assert_cmpstr (second->command, ==, "a b");
  g_assert_false (second->wants_compression);
}

static void
test_output_is_plain_text (void)
{
  static const char bytes[] = "\033[1;31mred\033[0m \033]0;title\a\033(Bé€\r\n"
                              "10 %\r20 %\nab\bc\0\a\td\n\xff\xc3(\n\033]stray\nend";
  int fd;
  g_autoptr (SiftOutputLog) log = sift_output_log_new (&fd, NULL);

  /* A byte at a time, since a read may end anywhere. */
  for (gsize i = 0; i < sizeof bytes - 1; i++)
    {
      g_assert_cmpint (write (fd, bytes + i, 1), ==, 1);
      g_assert_true (g_utf8_validate (sift_output_log_read (log, NULL), -1, NULL));
    }
  close (fd);
  g_assert_cmpstr (sift_output_log_read (log, NULL), ==, "red é€\n20 %\nac\td\n��(\n\nend");
}

/* Nobody reads meanwhile, as when the window is busy. */
static void
test_a_flood_is_bounded (void)
{
  for (char filler = '\n'; filler != '\0'; filler = filler == '\n' ? 'x' : '\0')
    {
      g_autofree char *flood = g_strnfill (20 * SIFT_OUTPUT_LOG_SIZE, filler);
      int fd;
      g_autoptr (SiftOutputLog) log = sift_output_log_new (&fd, NULL);
      guint64 n_dropped;
      const char *text;

      g_assert_cmpint (dprintf (fd, "%s\nend", flood), >, 20 * SIFT_OUTPUT_LOG_SIZE);
      close (fd);
      text = sift_output_log_read (log, &n_dropped);
      g_assert_true (g_str_has_suffix (text, "\nend"));
      g_assert_cmpuint (strlen (text), <=, filler == '\n' ? SIFT_OUTPUT_LOG_LINES + 3 : SIFT_OUTPUT_LOG_SIZE);
      g_assert_cmpuint (strlen (text), >, SIFT_OUTPUT_LOG_LINES);
      g_assert_cmpuint (n_dropped, >, 0);
    }
}

int
main (int argc, char **argv)
{
  int status;

  sift_test_home_make ();
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/record/command/words-are-those-of-bash", test_words_are_those_of_bash);
  g_test_add_func ("/record/command/shell-syntax-is-explained", test_shell_syntax_is_explained);
  g_test_add_func ("/record/events/get-their-own-rate", test_events);
  g_test_add_func ("/record/plan/flags-follow-the-machine", test_flags_follow_the_machine);
  g_test_add_func ("/record/plan/the-line-is-what-runs", test_the_line_is_what_runs);
  g_test_add_func ("/record/plan/bad-choices-are-explained", test_bad_choices_are_explained);
  g_test_add_func ("/record/plan/a-reused-pid-is-not-attached", test_a_reused_pid_is_not_attached);
  g_test_add_func ("/record/plan/flatpak-gets-a-line-to-copy", test_flatpak_gets_a_line_to_copy);
  g_test_add_func ("/record/advice/installs-for-kindred-systems", test_install_commands);
  g_test_add_func ("/record/choices/outlast-odd-settings", test_stored_choices);
  g_test_add_func ("/record/output/is-plain-text", test_output_is_plain_text);
  g_test_add_func ("/record/output/a-flood-is-bounded", test_a_flood_is_bounded);
  status = g_test_run ();
  sift_test_home_remove ();
  return status;
}
