#include "config.h"

#include "app/summary/sift-summary-text.h"

#include <glib/gi18n-lib.h>

#include "analysis/sift-shorten.h"
#include "app/results/sift-result-menus.h"
#include "app/session/sift-task.h"
#include "util/sift-facts.h"
#include "util/sift-shell.h"
#include "util/sift-text.h"

#define FUNCTION_CHARS 44

static SiftFigure
make_part (const char *title, char *(*format) (guint64), guint64 part, guint64 whole, const char *tooltip)
{
  g_autofree char *text = format (whole);

  /* Translators: under a figure of the selection, that of the whole recording */
  return (SiftFigure){ title, format (part),
                       part == whole ? g_strdup (_ ("in all")) : g_strdup_printf (_ ("of %s"), text),
                       g_strdup (tooltip), SIFT_NONE };
}

static SiftFigure
make_unknown (const char *title, const char *detail, const char *tooltip)
{
  return (SiftFigure){ title, g_strdup ("–"), g_strdup (detail), g_strdup (tooltip), SIFT_NONE };
}

static SiftFigure
make_duration (const SiftSummary *summary, const SiftSummary *whole, const SiftIndex *index)
{
  if (index->lacks_times)
    return make_unknown (_ ("Duration"), _ ("needs -T"),
                         _ ("These samples have no times. Record with “perf record -T”"));
  return make_part (_ ("Duration"), sift_format_duration, summary->duration_ns, whole->duration_ns,
                    _ ("The selected time, from the first sample to the last sample or wait"));
}

static SiftFigure
make_samples (const SiftSummary *summary)
{
  g_autofree char *n_lost = sift_format_count (summary->n_lost);
  SiftFigure self = { _ ("Samples"), sift_format_count (summary->n_samples), .event = SIFT_NONE,
                      .warns = summary->n_lost > 0 };

  if (!self.warns)
    self.detail = g_strdup (_ ("none lost"));
  else if (summary->may_have_lost_more)
    /* Translators: a number of events that the kernel had no room for */
    self.detail =
        g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "≥ %s lost", "≥ %s lost", summary->n_lost), n_lost);
  else
    /* Translators: a number of events that the kernel had no room for */
    self.detail =
        g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s lost", "%s lost", summary->n_lost), n_lost);
  self.tooltip =
      g_strdup (self.warns ? _ ("The selected samples of all events. Lost events are those of any thread in "
                                "the selected time; give perf a larger buffer with -m")
                           : _ ("The selected samples of all events"));
  return self;
}

/* Takes @tooltip. @format has a %s for the average number of threads. */
static SiftFigure
make_time (const char *title,
           const SiftSummary *summary,
           SiftThreadTime time,
           guint32 event,
           const char *format,
           char *tooltip)
{
  SiftFigure self = { title, sift_format_duration (time.ns), NULL, tooltip, time.ns > 0 ? event : SIFT_NONE };
  g_autofree char *average =
      g_strdup_printf ("%.*f", time.n_threads < 9.995 ? 2 : time.n_threads < 99.95, time.n_threads);
  g_autofree char *sentence = g_strdup_printf (_ ("Threads that did so at a time, on average: %s"), average);

  if (summary->duration_ns == 0)
    return self;
  self.detail = g_strdup_printf (format, average);
  self.tooltip = g_strjoin ("\n", tooltip, sentence, NULL);
  g_free (tooltip);
  return self;
}

static char *
describe_running (const SiftSummary *summary, const SiftIndex *index)
{
  g_autofree char *clock = NULL;
  g_autofree char *idle = NULL;

  if (summary->clock == SIFT_NONE)
    return g_strdup (_ ("The time that threads ran, by their context switches"));
  clock = sift_index_dup_event_title (index, summary->clock);
  if (summary->idle_ns == 0)
    return g_strdup_printf (_ ("The time that threads ran, by the samples of %s"), clock);
  idle = sift_format_duration (summary->idle_ns);
  return g_strdup_printf (_ ("The time that threads ran, by the samples of %s, without %s of idle CPUs"),
                          clock, idle);
}

static SiftFigure
make_running (const SiftSummary *summary, const SiftIndex *index)
{
  const char *title = _ ("On CPU");

  switch (summary->running.status)
    {
    case SIFT_TIME_IS_UNRECORDED:
      return make_unknown (
          title, _ ("needs -e cpu-clock"),
          _ ("No event of this recording counts time. Record with “-e cpu-clock” or “--switch-events”"));
    case SIFT_TIME_IS_INDIVISIBLE:
      return make_unknown (
          title, _ ("needs -e cpu-clock"),
          _ ("Context switches tell how long threads ran, but not in which code or on which CPU. "
             "Record with “-e cpu-clock”"));
    case SIFT_TIME_IS_FILTERED_OUT:
      return make_unknown (title, _ ("filtered out"), _ ("The filter drops the event that counts time"));
    default:
      /* Translators: an average number of threads */
      return make_time (title, summary, summary->running, summary->clock, _ ("%s running"),
                        describe_running (summary, index));
    }
}

static SiftFigure
make_waiting (const SiftSummary *summary, SiftWaitKind kind, const SiftIndex *index)
{
  static const char *const texts[SIFT_N_WAIT_KINDS][2] = {
    [SIFT_WAIT_BLOCKED] = { N_ ("Blocked"),
                            N_ ("The time that threads slept, or waited for a lock or for input or output") },
    [SIFT_WAIT_PREEMPTED] = { N_ ("Preempted"), N_ ("The time that threads could have run, but had no CPU") },
    [SIFT_WAIT_UNTOLD] = { N_ ("Off CPU"), N_ ("The time that threads were blocked or preempted") },
  };
  const char *title = _ (texts[kind][0]);
  const char *tooltip = _ (texts[kind][1]);

  if (summary->waiting[kind].status == SIFT_TIME_IS_FILTERED_OUT)
    return make_unknown (title, _ ("filtered out"), _ ("The filter drops these waits"));
  if (summary->waiting[kind].status == SIFT_TIME_IS_UNRECORDED)
    return kind != SIFT_WAIT_UNTOLD
               ? (SiftFigure){ .event = SIFT_NONE }
               : make_unknown (title, _ ("needs --switch-events"),
                               _ ("This recording has no waits. Record with “--switch-events”, and with “-e "
                                  "sched:sched_switch” for their stacks"));
  if (summary->waiting[SIFT_WAIT_BLOCKED].status == SIFT_TIME_IS_UNRECORDED)
    tooltip = _ ("The time that threads were blocked or preempted. A .perfparser file does not say which");
  /* Translators: an average number of threads */
  return make_time (title, summary, summary->waiting[kind], sift_index_get_wait_event (index, kind),
                    _ ("%s waiting"), g_strdup (tooltip));
}

SiftFigure
sift_figure_of (SiftFigureKind kind,
                const SiftSummary *summary,
                const SiftSummary *whole,
                const SiftIndex *index)
{
  switch (kind)
    {
    case SIFT_FIGURE_DURATION:
      return make_duration (summary, whole, index);
    case SIFT_FIGURE_PROCESSES:
      return make_part (_ ("Processes"), sift_format_count, summary->n_processes, whole->n_processes,
                        _ ("Processes with a selected sample or wait"));
    case SIFT_FIGURE_THREADS:
      return make_part (_ ("Threads"), sift_format_count, summary->n_threads, whole->n_threads,
                        _ ("Threads with a selected sample or wait"));
    case SIFT_FIGURE_SAMPLES:
      return make_samples (summary);
    case SIFT_FIGURE_ON_CPU:
      return make_running (summary, index);
    case SIFT_FIGURE_OFF_CPU:
      return make_waiting (summary, SIFT_WAIT_UNTOLD, index);
    default:
      return make_waiting (summary, kind == SIFT_FIGURE_BLOCKED ? SIFT_WAIT_BLOCKED : SIFT_WAIT_PREEMPTED,
                           index);
    }
}

void
sift_figure_clear (SiftFigure *self)
{
  g_free (self->value);
  g_free (self->detail);
  g_free (self->tooltip);
}

static GVariant *
new_term (SiftKey key, const SiftKeyValue *value)
{
  return *value->name != '\0' ? g_variant_ref_sink (sift_result_menu_new_term (key, SIFT_KEEP, value)) : NULL;
}

static void
name_function (SiftTopLine *self,
               const SiftKeyValue *value,
               const SiftIndex *index,
               const SiftStackSet *stacks)
{
  SiftFunctionKey function = { value->name, value->path };
  g_autofree char *title = sift_function_key_dup_title (&function);

  self->name = sift_fold_function (title, FUNCTION_CHARS);
  self->detail = value->is_known ? sift_dup_printable (sift_path_get_name (value->path)) : NULL;
  self->tooltip = sift_function_key_describe (&function, index, stacks);
  self->menu = sift_result_menu_new_for_function (&function);
  /* Only a filter on stacks finds inlined functions. */
  self->term = new_term (SIFT_KEY_STACK_SYMBOL_ALL, &(SiftKeyValue){ TRUE, value->name });
}

static void
name_value (SiftTopLine *self, SiftKey key, SiftKeyValue value)
{
  value.path = *value.path != '\0' ? value.path : NULL;
  value.is_known = *value.name != '\0';
  self->name = sift_dup_printable (value.is_known ? value.name : _ ("[unknown]"));
  self->menu = sift_result_menu_new_for_value (key, &value);
  self->term = new_term (key, &value);
  if (value.is_known || key == SIFT_KEY_PROCESS)
    self->tooltip = sift_dup_printable (value.path != NULL ? value.path : self->name);
  else
    self->tooltip =
        g_strdup (key == SIFT_KEY_DSO ? _ ("These addresses are in no recorded binary")
                                      : _ ("No debug information tells where this code comes from"));
}

static char *
dup_process_ids (const SiftTopEntry *entry, const SiftIndex *index)
{
  g_autofree char *id = sift_task_dup_id (sift_task_for_process (entry->process), index);
  guint32 n_keeping = entry->n_processes - entry->n_renamed;
  g_autofree char *n_more = sift_format_count (MAX (n_keeping, 1) - 1);
  g_autofree char *n_renamed = sift_format_count (entry->n_renamed);
  g_autofree char *last_name = sift_task_dup_name (sift_task_for_process (entry->process), index);
  /* Translators: the id of a process, and how many others have its name */
  const char *several =
      g_dngettext (GETTEXT_PACKAGE, "%s and %s more", "%s and %s more", MAX (n_keeping, 1) - 1);
  g_autofree char *ids = n_keeping > 1 ? g_strdup_printf (several, id, n_more) : g_strdup (id);

  if (entry->n_renamed == 0)
    return g_steal_pointer (&ids);
  if (entry->n_processes == 1)
    /* Translators: the id of a process, and its last name */
    return g_strdup_printf (_ ("%s, later %s"), id, last_name);
  if (n_keeping == 0)
    /* Translators: a number of processes */
    return g_strdup_printf (
        g_dngettext (GETTEXT_PACKAGE, "%s renamed later", "%s renamed later", entry->n_renamed), n_renamed);
  /* Translators: ids of processes, and a number of others that had the same name for a time */
  return g_strdup_printf (
      g_dngettext (GETTEXT_PACKAGE, "%s, and %s renamed later", "%s, and %s renamed later", entry->n_renamed),
      ids, n_renamed);
}

SiftTopLine
sift_top_line_of (const SiftTopLists *lists,
                  SiftTopKind kind,
                  guint place,
                  const SiftIndex *index,
                  const SiftStackSet *stacks,
                  guint32 event)
{
  const SiftTopEntry *entry = sift_array_at (lists->entries[kind], SiftTopEntry, place);
  SiftTopLine self = { .fraction = (double) entry->cost / (double) lists->total };

  self.share = sift_format_share (self.fraction);
  self.amount = sift_index_format_cost (index, event, entry->cost);
  if (kind == SIFT_TOP_PROCESSES)
    {
      name_value (&self, SIFT_KEY_PROCESS, entry->value);
      self.detail = dup_process_ids (entry, index);
      g_free (self.tooltip);
      self.tooltip = g_strdup_printf (_ ("%s: %s\nA sample counts for the name that its process had then. "
                                         "The sidebar goes by last names."),
                                      self.name, self.detail);
      return self;
    }
  if (kind == SIFT_TOP_BINARIES || kind == SIFT_TOP_FILES)
    name_value (&self, kind == SIFT_TOP_FILES ? SIFT_KEY_SRCFILE : SIFT_KEY_DSO, entry->value);
  else
    name_function (&self, &entry->value, index, stacks);
  if (event >= index->events->len && kind != SIFT_TOP_FILES && *entry->value.name == '\0' &&
      *entry->value.path == '\0')
    {
      g_free (self.tooltip);
      self.tooltip = g_strdup (_ ("No call stack tells where these waits began"));
    }
  return self;
}

void
sift_top_line_clear (SiftTopLine *self)
{
  g_free (self->name);
  g_free (self->detail);
  g_free (self->share);
  g_free (self->amount);
  g_free (self->tooltip);
  g_clear_pointer (&self->term, g_variant_unref);
  g_clear_object (&self->menu);
}

static gboolean
is_all_unknown (const GArray *entries)
{
  return entries->len == 1 && !g_array_index (entries, SiftTopEntry, 0).value.is_known;
}

gboolean
sift_top_list_is_shown (const SiftTopLists *lists, SiftTopKind kind)
{
  gboolean has_waits = lists->entries[SIFT_TOP_WAITERS]->len > 0;

  if (kind == SIFT_TOP_WAITERS)
    return has_waits;
  /* A wait's own address is the scheduler's, whose source hardly anyone has or wants. */
  return kind != SIFT_TOP_FILES || !has_waits || !is_all_unknown (lists->entries[kind]);
}

const char *
sift_top_list_excuse (const SiftTopLists *lists, SiftTopKind kind, const SiftIndex *index, guint32 event)
{
  if (lists->entries[kind]->len == 0)
    return _ ("Nothing that is selected has a cost in this event");
  if (kind != SIFT_TOP_PROCESSES && event >= index->events->len &&
      is_all_unknown (lists->entries[SIFT_TOP_BINARIES]))
    return _ ("These waits have no call stacks. Record with “-e sched:sched_switch --call-graph dwarf”");
  if (kind == SIFT_TOP_FILES && is_all_unknown (lists->entries[kind]))
    return _ ("No debug information tells where this code comes from. Build with “-g”, or install its debug "
              "package");
  return NULL;
}

char *
sift_summary_dup_command (const SiftIndex *index)
{
  g_autofree const char **words = NULL;
  g_autoptr (GString) line = g_string_new (NULL);

  g_variant_lookup (index->header, "cmdline", "^a&s", &words);
  for (const char **word = words; word != NULL && *word != NULL; word++)
    sift_shell_add_word (line, *word);
  return g_strdup (g_strchug (line->str));
}

char *
sift_summary_dup_machine (const SiftIndex *index)
{
  static const char *const keys[] = { "hostname", "os_release", "arch", "cpudesc" };
  g_autoptr (GString) line = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    if (*sift_facts_get_text (index->header, keys[i]) != '\0')
      g_string_append_printf (line, "%s%s", line->len > 0 ? " · " : "",
                              sift_facts_get_text (index->header, keys[i]));
  return sift_dup_printable (line->str);
}
