#include "config.h"

#include "app/samples/sift-sample-text.h"

#include <glib/gi18n-lib.h>

#include "analysis/sift-notices.h"
#include "app/session/sift-task.h"
#include "util/sift-text.h"

#define MOST_EVENT_CHARS 18

/* Like the timeline, it counts from the first sample. A wait can start before that. */
static char *
format_time (const SiftIndex *index, guint64 time_ns)
{
  return g_strdup_printf (_ ("%.6f s"),
                          (double) (gint64) (time_ns - index->first_sample_ns) / SIFT_NS_PER_SECOND);
}

static guint
measure_events (const SiftIndex *index)
{
  guint n_chars = 0;

  for (guint32 event = 0;
       event < sift_index_get_wait_event (index, index->waits->len > 0 ? SIFT_N_WAIT_KINDS : 0); event++)
    if (event >= index->events->len || sift_index_get_event (index, event)->n_samples > 0)
      {
        g_autofree char *title = sift_index_dup_event_title (index, event);

        n_chars = MAX (n_chars, sift_count_cells (title));
      }
  return MIN (n_chars, MOST_EVENT_CHARS);
}

static guint
measure_costs (const SiftIndex *index)
{
  for (guint32 event = 0; event < index->events->len; event++)
    if (!sift_index_event_is_time (index, event) && !sift_index_get_event (index, event)->is_sched_switch &&
        sift_index_get_event (index, event)->n_samples > 0)
      return sizeof "12,345,678" - 1;
  return sizeof "1.00 ms" - 1;
}

SiftTableColumn
sift_sample_column_describe (SiftSampleColumn column, const SiftIndex *index)
{
  g_autofree char *last = format_time (index, index->last_activity_ns);

  switch (column)
    {
    case SIFT_SAMPLE_TIME:
      return (SiftTableColumn){ index->lacks_times ? NULL : C_ ("of a sample", "Time"), NULL,
                                SIFT_COLUMN_NUMBER, sift_count_cells (last) - 1 };
    case SIFT_SAMPLE_THREAD:
      return (SiftTableColumn){ _ ("Thread"), NULL, SIFT_COLUMN_TEXT, 10, TRUE };
    case SIFT_SAMPLE_FUNCTION:
      return (SiftTableColumn){ _ ("Function"), NULL, SIFT_COLUMN_TEXT, 16, TRUE };
    case SIFT_SAMPLE_EVENT:
      return (SiftTableColumn){ _ ("Event"), NULL, SIFT_COLUMN_NOTE, measure_events (index) };
    case SIFT_SAMPLE_COST:
      return (SiftTableColumn){ _ ("Cost"), NULL, SIFT_COLUMN_NUMBER, measure_costs (index) };
    case SIFT_SAMPLE_PROCESS:
      return (SiftTableColumn){ _ ("Process"), NULL, SIFT_COLUMN_TEXT, 10, TRUE };
    default:
      return (SiftTableColumn){ index->has_cpus && !sift_notices_doubt_cpus (index) ? _ ("CPU") : NULL, NULL,
                                SIFT_COLUMN_NUMBER, 3 };
    }
}

/* With the name that it had in @state. */
static SiftTableCell
dup_task_cell (guint32 state, gboolean is_process, const SiftIndex *index)
{
  const SiftTaskState *info = sift_index_get_state (index, state);
  SiftTask task = is_process ? sift_task_for_process (sift_index_get_thread (index, info->thread)->process)
                             : sift_task_for_thread (info->thread);

  return (SiftTableCell){ sift_dup_printable (
                              sift_index_get_text (index, is_process ? info->process_name : info->name)),
                          sift_task_dup_id (task, index) };
}

static char *
dup_task_title (guint32 state, gboolean is_process, const SiftIndex *index)
{
  g_auto (SiftTableCell) cell = dup_task_cell (state, is_process, index);

  return g_strdup_printf ("%s (%s)", cell.text, cell.detail);
}

static SiftTableCell
dup_leaf_cell (guint32 row, const SiftIndex *index, const SiftStackSet *stacks)
{
  SiftStack stack =
      row != SIFT_NONE ? sift_stack_set_get_stack (stacks, stacks->stack_of_row[row]) : (SiftStack){ 0 };
  SiftFunctionKey function;

  if (stack.depth == 0)
    return (SiftTableCell){ 0 };
  function = sift_stack_line_get_function (
      (SiftStackLine){ stack.frames[0], sift_stack_set_get_frame (stacks, stack.frames[0])->site }, index,
      stacks);
  return (SiftTableCell){ sift_function_key_dup_title (&function), .is_function = TRUE };
}

SiftTableCell
sift_listed_dup_cell (const SiftListed *self,
                      SiftSampleColumn column,
                      const SiftIndex *index,
                      const SiftStackSet *stacks)
{
  switch (column)
    {
    case SIFT_SAMPLE_TIME:
      return (SiftTableCell){ format_time (index, self->time_ns) };
    case SIFT_SAMPLE_THREAD:
    case SIFT_SAMPLE_PROCESS:
      return dup_task_cell (self->state, column == SIFT_SAMPLE_PROCESS, index);
    case SIFT_SAMPLE_FUNCTION:
      return dup_leaf_cell (self->row, index, stacks);
    case SIFT_SAMPLE_EVENT:
      return (SiftTableCell){ sift_index_dup_event_title (index, self->event) };
    case SIFT_SAMPLE_COST:
      return (SiftTableCell){ sift_index_format_cost (index, self->event, self->cost) };
    default:
      return (SiftTableCell){ self->cpu != SIFT_CPU_UNKNOWN ? g_strdup_printf ("%u", self->cpu) : NULL };
    }
}

char *
sift_listed_describe (const SiftListed *self, const SiftIndex *index)
{
  g_autofree char *event = sift_index_dup_event_title (index, self->event);
  g_autofree char *cost = sift_index_format_cost (index, self->event, self->cost);
  g_autofree char *time = format_time (index, self->time_ns);
  g_autofree char *perf_time = sift_format_seconds (self->time_ns);
  g_autofree char *thread = dup_task_title (self->state, FALSE, index);
  g_autofree char *process = dup_task_title (self->state, TRUE, index);
  GString *text = g_string_new (NULL);

  g_string_printf (text, "%s · %s", event, cost);
  if (!index->lacks_times)
    /* Translators: seconds after the first sample, and on perf's clock */
    g_string_append_printf (g_string_append (text, " · "), _ ("at %s (%s)"), time, perf_time);
  g_string_append_printf (g_string_append_c (text, '\n'),
                          strcmp (thread, process) != 0 ? C_ ("thread in process", "%s in %s") : "%s", thread,
                          process);
  if (self->cpu != SIFT_CPU_UNKNOWN)
    g_string_append_printf (g_string_append (text, " · "), _ ("CPU %u"), self->cpu);
  return g_string_free (text, FALSE);
}

/* Takes @value. */
static void
add_field (GPtrArray *fields, const char *name, char *value)
{
  g_ptr_array_add (fields, sift_dup_printable (name));
  g_ptr_array_add (fields, value);
}

GPtrArray *
sift_listed_dup_fields (const SiftListed *self, GVariant *fields, const SiftIndex *index)
{
  const SiftWait *wait = self->wait != SIFT_NONE ? sift_index_get_wait (index, self->wait) : NULL;
  GPtrArray *texts = g_ptr_array_new_with_free_func (g_free);

  for (gsize i = 0; fields != NULL && i < g_variant_n_children (fields); i++)
    {
      g_autoptr (GVariant) value = NULL;
      const char *name;

      g_variant_get_child (fields, i, "{&sv}", &name, &value);
      add_field (texts, name,
                 g_variant_is_of_type (value, G_VARIANT_TYPE_STRING)
                     ? sift_dup_printable (g_variant_get_string (value, NULL))
                     : g_variant_print (value, FALSE));
    }
  if (wait != NULL && wait->end_ns - wait->start_ns != self->cost)
    add_field (texts, _ ("Whole wait"), sift_format_duration (wait->end_ns - wait->start_ns));
  if (wait != NULL && wait->waker != SIFT_NONE)
    {
      add_field (texts, _ ("Woken by"),
                 wait->waker == SIFT_WAKER_INTERRUPT ? g_strdup (_ ("an interrupt"))
                                                     : dup_task_title (wait->waker, FALSE, index));
      add_field (texts, _ ("Woken at"), format_time (index, wait->woken_ns));
    }
  return texts;
}

char *
sift_listed_explain_stack (const SiftListed *self, const SiftStackSet *stacks)
{
  SiftStack stack;

  if (self->row == SIFT_NONE)
    return g_strdup (_ (
        "This wait has no call stack. Waits that begin while “-e sched:sched_switch” is recorded have one"));
  stack = sift_stack_set_get_stack (stacks, stacks->stack_of_row[self->row]);
  if (stacks->end_troubles[stack.end] != NULL)
    return sift_dup_printable (stacks->end_troubles[stack.end]->message);
  if (stack.end == SIFT_STACK_END_NO_TABLES)
    return g_strdup (_ ("This stack ends early, because nothing in its last binary tells the caller"));
  if (stack.end == SIFT_STACK_END_IN_EXEC)
    return g_strdup (_ ("This stack ends early, because an exec had done away with its callers"));
  return stack.end != SIFT_STACK_END_NORMAL ? g_strdup (_ ("This stack ends before its root")) : NULL;
}

char *
sift_listed_to_text (const SiftListed *self,
                     const GPtrArray *fields,
                     const SiftIndex *index,
                     const SiftStackSet *stacks)
{
  g_autoptr (GArray) lines = sift_stack_lines_new (stacks, self->row);
  g_autofree char *title = sift_listed_describe (self, index);
  GString *text = g_string_new (title);

  for (guint i = 0; fields != NULL && i < fields->len; i += 2)
    g_string_append_printf (text, "\n%s: %s", (char *) fields->pdata[i], (char *) fields->pdata[i + 1]);
  for (guint i = 0; i < lines->len; i++)
    {
      g_autofree char *line =
          sift_stack_line_to_text (g_array_index (lines, SiftStackLine, i), index, stacks);

      g_string_append_printf (text, "\n    %s", line);
    }
  return g_string_free (g_string_append_c (text, '\n'), FALSE);
}

SiftFunctionKey
sift_stack_line_get_function (SiftStackLine self, const SiftIndex *index, const SiftStackSet *stacks)
{
  return sift_function_key_of (
      index, stacks,
      sift_stack_set_get_function (stacks, sift_stack_set_get_site (stacks, self.site)->function));
}

/* "main.c:12", or NULL. */
static char *
dup_place (const SiftSite *site, const SiftStackSet *stacks, gboolean has_path)
{
  const char *path = sift_stack_set_get_text (stacks, site->file);
  g_autofree char *file = sift_dup_printable (has_path ? path : sift_path_get_name (path));

  if (*file == '\0')
    return NULL;
  return site->line != 0 ? g_strdup_printf ("%s:%u", file, site->line) : g_steal_pointer (&file);
}

/* What sets it apart from a plain call, or NULL. */
static char *
dup_remark (SiftStackLine self, const SiftStackSet *stacks)
{
  const SiftSite *site = sift_stack_set_get_site (stacks, self.site);
  const SiftFunction *function = sift_stack_set_get_function (stacks, site->function);
  guint64 elf_addr = sift_stack_set_get_frame (stacks, self.frame)->elf_addr;

  if (site->inlined_at != SIFT_NONE)
    return g_strdup (_ ("inlined"));
  return function->name == 0 && function->binary != 0 && elf_addr != 0
             ? g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", elf_addr)
             : NULL;
}

SiftTableCell
sift_stack_line_dup_cell (SiftStackLine self,
                          SiftFrameColumn column,
                          const SiftIndex *index,
                          const SiftStackSet *stacks)
{
  SiftFunctionKey function = sift_stack_line_get_function (self, index, stacks);
  char *place, *binary;

  if (column == SIFT_FRAME_FUNCTION)
    return (SiftTableCell){ sift_function_key_dup_title (&function), dup_remark (self, stacks),
                            .is_function = TRUE };
  place = dup_place (sift_stack_set_get_site (stacks, self.site), stacks, FALSE);
  /* The title of a function without a name is its binary already. */
  if (place == NULL && *function.name == '\0')
    return (SiftTableCell){ sift_function_key_explain (&function, index, stacks) };
  binary = *function.binary != '\0' ? sift_dup_printable (sift_path_get_name (function.binary)) : NULL;
  return place != NULL ? (SiftTableCell){ place, binary } : (SiftTableCell){ binary };
}

char *
sift_stack_line_describe (SiftStackLine self, const SiftIndex *index, const SiftStackSet *stacks)
{
  const SiftSite *site = sift_stack_set_get_site (stacks, self.site);
  SiftFunctionKey function = sift_stack_line_get_function (self, index, stacks);
  g_autofree char *description = sift_function_key_describe (&function, index, stacks);
  g_autofree char *place = dup_place (site, stacks, TRUE);
  GString *text = g_string_new (description);

  if (place != NULL)
    g_string_append (g_string_append_c (text, '\n'), place);
  if (site->inlined_at != SIFT_NONE)
    g_string_append (g_string_append_c (text, '\n'), _ ("Inlined into the function below it"));
  return g_string_free (text, FALSE);
}

char *
sift_stack_line_to_text (SiftStackLine self, const SiftIndex *index, const SiftStackSet *stacks)
{
  SiftFunctionKey function = sift_stack_line_get_function (self, index, stacks);
  g_autofree char *title = sift_function_key_dup_title (&function);
  g_autofree char *remark = dup_remark (self, stacks);
  g_autofree char *place = dup_place (sift_stack_set_get_site (stacks, self.site), stacks, TRUE);
  g_autofree char *binary = sift_dup_printable (function.binary);
  GString *text = g_string_new (title);

  if (remark != NULL)
    g_string_append_printf (text, " (%s)", remark);
  if (place != NULL)
    g_string_append_printf (text, "  %s", place);
  if (*binary != '\0')
    g_string_append_printf (text, "  %s", binary);
  return g_string_free (text, FALSE);
}
