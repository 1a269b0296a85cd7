#include "config.h"

#include "record/sift-record-plan.h"

#include <glib/gi18n-lib.h>

#include "record/sift-event-list.h"
#include "record/sift-record-file.h"
#include "record/sift-typed-command.h"
#include "util/sift-shell.h"
#include "util/sift-text.h"

/* Flags after which the recording is not the one file that we named. perf takes bundles such as -go, and any
 * clear start of a long flag. */
#define OUTPUT_FLAGS "^(-[abBdgiNnPqRsTvW]*o|--(ou|switch-o|timestamp-f|thr|kc|dr|$))"

typedef struct
{
  const SiftRecordChoices *choices;
  const SiftPerfAbilities *abilities;
  SiftRecordPlan *plan;
  GStrvBuilder *flags;
  GStrvBuilder *target; /* the last words */
  char *name;           /* for the file */
} Draft;

static void
clear_draft (Draft *draft)
{
  g_clear_pointer (&draft->plan, sift_record_plan_free);
  g_strv_builder_unref (draft->flags);
  g_strv_builder_unref (draft->target);
  g_free (draft->name);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Draft, clear_draft)

static gboolean
ask_for (GError **error, const char *sentence)
{
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_PENDING, sentence);
  return FALSE;
}

static gboolean
check_program (SiftRecordPlan *plan, char **words, GError **error)
{
  g_autofree char *folder = sift_dup_printable (plan->working_folder);

  if (!g_file_test (plan->working_folder, G_FILE_TEST_IS_DIR))
    return sift_fail (error, SIFT_ERROR_USAGE, _ ("There is no folder “%s”"), folder);
  plan->program = sift_find_program (words, plan->working_folder, error);
  return plan->program != NULL;
}

static gboolean
add_command (Draft *draft, GError **error)
{
  g_auto (GStrv) words = sift_split_command (draft->choices->command, error);
  guint n_assignments = words != NULL ? sift_count_assignments (words) : 0;

  if (words == NULL)
    return FALSE;
  if (words[n_assignments] == NULL)
    return ask_for (error, _ ("Enter a command to record"));
  draft->plan->working_folder = sift_dup_typed_folder (draft->choices->working_folder);
  if (draft->abilities->state != SIFT_PERF_OUT_OF_REACH && !check_program (draft->plan, words, error))
    return FALSE;

  draft->name = g_strdup (sift_path_get_name (words[n_assignments]));
  draft->plan->subject = sift_dup_printable (draft->name);
  /* Through env, so that LD_PRELOAD and the like do not act on perf. */
  g_strv_builder_add_many (draft->target, "--", n_assignments > 0 ? "env" : NULL, NULL);
  g_strv_builder_addv (draft->target, (const char **) words);
  return TRUE;
}

static gboolean
list_typed_pids (Draft *draft, GString *pids, GError **error)
{
  g_auto (GStrv) words = g_strsplit_set (draft->choices->typed_pids, ", ", -1);

  for (char **word = words; *word != NULL; word++)
    {
      g_autofree char *printable = sift_dup_printable (*word);

      if (**word == '\0')
        continue;
      if (!g_ascii_string_to_unsigned (*word, 10, 1, G_MAXINT, NULL, NULL))
        return sift_fail (error, SIFT_ERROR_USAGE, _ ("“%s” is not a process id"), printable);
      g_string_append_printf (pids, ",%s", *word);
    }
  draft->name = g_strdup ("processes");
  return TRUE;
}

static gboolean
list_picked_pids (Draft *draft, GString *pids, GError **error)
{
  g_autoptr (GString) subject = g_string_new (NULL);

  for (guint i = 0; i < draft->choices->processes->len; i++)
    {
      SiftProcessId id = *sift_array_at (draft->choices->processes, SiftProcessId, i);
      g_autofree char *name = sift_process_id_dup_name (id);

      if (name == NULL)
        return sift_fail (error, SIFT_ERROR_USAGE, _ ("Process %d has ended"), id.pid);
      g_string_append_printf (pids, ",%d", id.pid);
      g_string_append_printf (subject, "%s%s (%d)", i > 0 ? ", " : "", name, id.pid);
      if (i == 0)
        draft->name = g_steal_pointer (&name);
    }
  draft->plan->subject = sift_dup_printable (subject->str);
  return TRUE;
}

static gboolean
add_processes (Draft *draft, GError **error)
{
  g_autoptr (GString) pids = g_string_new (NULL);

  if (!(draft->abilities->state == SIFT_PERF_OUT_OF_REACH ? list_typed_pids : list_picked_pids) (draft, pids,
                                                                                                 error))
    return FALSE;
  if (pids->len == 0)
    return ask_for (error, _ ("Choose the processes to record"));
  g_strv_builder_add_many (draft->target, "-p", pids->str + 1, NULL);
  return TRUE;
}

static gboolean
add_target (Draft *draft, GError **error)
{
  if (draft->choices->target == SIFT_TARGET_MACHINE)
    {
      draft->name = g_strdup ("machine");
      draft->plan->subject = g_strdup (_ ("Whole Machine"));
      g_strv_builder_add (draft->target, "-a");
      return TRUE;
    }
  /* -a implies the first. The second spares a second at the end, for which perf would watch BPF programs. */
  g_strv_builder_add_many (draft->flags, "--sample-cpu", "--no-bpf-event", NULL);
  return draft->choices->target == SIFT_TARGET_COMMAND ? add_command (draft, error)
                                                       : add_processes (draft, error);
}

static gboolean
add_events (Draft *draft, GError **error)
{
  g_auto (GStrv) chosen = sift_event_list_split (draft->choices->events);
  g_autofree char *list = chosen[0] != NULL
                              ? g_strjoinv (",", chosen)
                              : g_strdup (sift_perf_abilities_get_default_event (draft->abilities));
  g_autofree char *rate = g_strstrip (g_strdup (draft->choices->rate));
  g_autofree char *rated = NULL;
  gboolean traces_waits = draft->choices->wants_off_cpu && draft->abilities->may_trace;
  guint64 rate_hz;

  if (!g_ascii_string_to_unsigned (rate, 10, 1, MAX (draft->abilities->most_rate_hz, 1), &rate_hz, NULL))
    return sift_fail (
        error, SIFT_ERROR_USAGE,
        _ ("Samples per second must be from 1 to %u, which is kernel.perf_event_max_sample_rate"),
        draft->abilities->most_rate_hz);

  /* -F would thin tracepoints out too. */
  if (traces_waits || sift_event_list_has_tracepoint (list))
    rated = sift_event_list_dup_with_rate (list, (guint) rate_hz);
  g_strv_builder_add_many (draft->flags, "-e", rated != NULL ? rated : list, rated != NULL ? NULL : "-F",
                           rate, NULL);
  if (traces_waits && strstr (list, "sched:sched_switch") == NULL)
    g_strv_builder_add_many (draft->flags, "-e", "sched:sched_switch", NULL);
  if (traces_waits && strstr (list, "sched:sched_wak") == NULL)
    g_strv_builder_add_many (draft->flags, "-e", "sched:sched_waking/call-graph=no/", NULL);
  if (draft->choices->wants_off_cpu)
    g_strv_builder_add (draft->flags, "--switch-events");
  return TRUE;
}

static gboolean
add_stacks (Draft *draft, GError **error)
{
  static const char *const methods[SIFT_N_STACK_METHODS] = { "dwarf", "dwarf,32768", "fp", "lbr" };

  if (draft->choices->stacks == SIFT_STACKS_LBR && !draft->abilities->has_lbr)
    return sift_fail (error, SIFT_ERROR_USAGE, _ ("This CPU gives no LBR stacks; choose another method"));
  if (methods[draft->choices->stacks] != NULL)
    g_strv_builder_add_many (draft->flags, "--call-graph", methods[draft->choices->stacks], NULL);
  return TRUE;
}

/* With -z, perf notes build ids only in the maps. Without it, that would cost us its cache of binaries. */
static void
add_compression (Draft *draft)
{
  draft->plan->is_compressed = draft->choices->wants_compression && draft->abilities->has_zstd;
  if (draft->plan->is_compressed)
    g_strv_builder_add_many (draft->flags, "-z",
                             draft->abilities->has_build_id_maps ? "--buildid-mmap" : NULL, NULL);
}

static GStrv
split_more_flags (const char *text, GError **error)
{
  g_auto (GStrv) words = sift_split_command (text, error);

  for (char **word = words; word != NULL && *word != NULL; word++)
    if (g_regex_match_simple (OUTPUT_FLAGS, *word, G_REGEX_RAW, 0))
      {
        g_autofree char *printable = sift_dup_printable (*word);

        g_set_error (error, SIFT_ERROR, SIFT_ERROR_USAGE,
                     _ ("Leave out “%s”: each run is saved as one new file, which Perfsift names"),
                     printable);
        return NULL;
      }
  return g_steal_pointer (&words);
}

SiftRecordPlan *
sift_record_plan_new (const SiftRecordChoices *choices, const SiftPerfAbilities *abilities, GError **error)
{
  g_auto (Draft) draft = { choices, abilities, g_new0 (SiftRecordPlan, 1), g_strv_builder_new (),
                           g_strv_builder_new () };
  g_auto (GStrv) more_flags = split_more_flags (choices->more_flags, error);
  g_autofree char *folder = sift_dup_typed_folder (choices->save_folder);
  g_auto (GStrv) target = NULL;

  g_strv_builder_add_many (draft.flags, "perf", "record", NULL);
  if (more_flags == NULL || !add_events (&draft, error) || !add_stacks (&draft, error))
    return NULL;
  add_compression (&draft);
  if (!add_target (&draft, error))
    return NULL;

  /* Before the user's flags: perf would take a stray word for the command, and then write to ./perf.data. */
  draft.plan->path = sift_record_file_dup_free_path (folder, draft.name);
  g_strv_builder_add_many (draft.flags, "-o", draft.plan->path, NULL);
  g_strv_builder_addv (draft.flags, (const char **) more_flags);
  target = g_strv_builder_end (draft.target);
  g_strv_builder_addv (draft.flags, (const char **) target);
  draft.plan->arguments = g_strv_builder_end (draft.flags);
  return g_steal_pointer (&draft.plan);
}

void
sift_record_plan_free (SiftRecordPlan *self)
{
  g_strfreev (self->arguments);
  g_free (self->working_folder);
  g_free (self->program);
  g_free (self->path);
  g_free (self->subject);
  g_free (self);
}

static void
add_step (GString *line, const char *command, const char *folder)
{
  sift_shell_add_word (g_string_append (line, command), folder);
  g_string_append (line, " && ");
}

char *
sift_record_plan_dup_command_line (const SiftRecordPlan *self)
{
  g_autofree char *folder = g_path_get_dirname (self->path);
  GString *line = g_string_new (NULL);

  if (!g_file_test (folder, G_FILE_TEST_IS_DIR))
    add_step (line, "mkdir -p", folder);
  if (self->working_folder != NULL)
    add_step (line, "cd", self->working_folder);
  g_string_append (line, self->arguments[0]);
  for (char **word = self->arguments + 1; *word != NULL; word++)
    if (**word == '\0')
      g_string_append (line, " ''");
    else
      sift_shell_add_word (line, *word);
  return g_string_free (line, FALSE);
}
