/* Lists samples and waits one by one, a line of text or JSON each, so that it streams. */

#include "config.h"

#include "cli/sift-command.h"

#include <glib/gi18n-lib.h>

#include "util/sift-facts.h"
#include "util/sift-text.h"

#define BUFFER_SIZE 65536

static void
add_task (GVariantBuilder *facts, const SiftIndex *index, guint32 state)
{
  sift_facts_add_number (facts, "pid",
                         (guint64) sift_key_get_info (SIFT_KEY_PID)->get (index, NULL, state).number);
  sift_facts_add_number (facts, "tid",
                         (guint64) sift_key_get_info (SIFT_KEY_TID)->get (index, NULL, state).number);
  sift_facts_add_text (facts, "comm", sift_key_get_info (SIFT_KEY_COMM)->get (index, NULL, state).name);
}

/* Leaf first, with inlined functions. */
static GVariant *
describe_stack (const SiftStackSet *stacks, guint32 row)
{
  SiftStack stack =
      row != SIFT_NONE ? sift_stack_set_get_stack (stacks, stacks->stack_of_row[row]) : (SiftStack){ 0 };
  GVariantBuilder names = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("ams"));

  for (guint32 i = 0; i < stack.depth; i++)
    for (guint32 id = sift_stack_set_get_frame (stacks, stack.frames[i])->site; id != SIFT_NONE;
         id = sift_stack_set_get_site (stacks, id)->inlined_at)
      {
        guint32 name =
            sift_stack_set_get_function (stacks, sift_stack_set_get_site (stacks, id)->function)->name;

        g_variant_builder_add (&names, "ms", name != 0 ? sift_stack_set_get_text (stacks, name) : NULL);
      }
  return g_variant_builder_end (&names);
}

static void
add_basics (GVariantBuilder *facts,
            const SiftIndex *index,
            guint64 time_ns,
            guint32 event,
            guint64 period,
            guint32 state,
            guint16 cpu)
{
  sift_facts_add_number_or_null (facts, "time_ns", time_ns != 0, time_ns);
  sift_facts_add_text (facts, "event", sift_index_get_event_name (index, event));
  sift_facts_add_number (facts, "period", period);
  add_task (facts, index, state);
  sift_facts_add_number_or_null (facts, "cpu", cpu != SIFT_CPU_UNKNOWN, cpu);
}

static GVariant *
describe_sample (const SiftJob *job, guint32 row, GVariant *fields)
{
  const SiftRows *rows = &job->selection->index->rows;
  GVariantBuilder facts = SIFT_FACTS_INIT;

  add_basics (&facts, job->selection->index, rows->time_ns[row], rows->event[row], rows->cost[row],
              rows->state[row], rows->cpu[row]);
  if (fields != NULL)
    sift_facts_add (&facts, "fields", fields);
  sift_facts_add (&facts, "stack", describe_stack (job->stacks, row));
  return g_variant_builder_end (&facts);
}

static GVariant *
describe_wait (const SiftJob *job, const SiftWaitPiece *piece)
{
  const SiftIndex *index = job->selection->index;
  const SiftWait *wait = sift_index_get_wait (index, piece->wait);
  GVariantBuilder facts = SIFT_FACTS_INIT;

  add_basics (&facts, index, piece->start_ns, sift_index_get_wait_event (index, wait->kind),
              piece->end_ns - piece->start_ns, wait->state, wait->cpu);
  if (wait->waker != SIFT_NONE)
    {
      GVariantBuilder waker = SIFT_FACTS_INIT;

      sift_facts_add_number (&waker, "time_ns", wait->woken_ns);
      sift_facts_add (&waker, "interrupt", g_variant_new_boolean (wait->waker == SIFT_WAKER_INTERRUPT));
      if (wait->waker != SIFT_WAKER_INTERRUPT)
        add_task (&waker, index, wait->waker);
      sift_facts_add (&facts, "woken_by", g_variant_builder_end (&waker));
    }
  sift_facts_add (&facts, "stack", describe_stack (job->stacks, wait->stack_row));
  return g_variant_builder_end (&facts);
}

static void
append_printable (GString *out, const char *prefix, const char *text)
{
  g_autofree char *printable = sift_dup_printable (text);

  g_string_append_printf (out, "%s%s", prefix, printable);
}

static void
append_text (GString *out, GVariant *item)
{
  guint64 time_ns = (guint64) sift_facts_get_number (item, "time_ns");
  g_autoptr (GPtrArray) stack = sift_facts_dup_list (item, "stack");
  static const char *const details[] = { "fields", "woken_by" };

  g_string_append_printf (out, "%" G_GUINT64_FORMAT ".%09u %" G_GINT64_FORMAT "/%" G_GINT64_FORMAT,
                          time_ns / SIFT_NS_PER_SECOND, (guint) (time_ns % SIFT_NS_PER_SECOND),
                          sift_facts_get_number (item, "pid"), sift_facts_get_number (item, "tid"));
  append_printable (out, " ", sift_facts_get_text (item, "comm"));
  append_printable (out, "  ", sift_facts_get_text (item, "event"));
  g_string_append_printf (out, " %" G_GINT64_FORMAT, sift_facts_get_number (item, "period"));
  for (gsize i = 0; i < G_N_ELEMENTS (details); i++)
    if (sift_facts_has (item, details[i]))
      {
        g_autoptr (GVariant) detail = g_variant_lookup_value (item, details[i], NULL);
        g_autofree char *json = sift_command_make_json (detail, FALSE);

        g_string_append_printf (out, "  %s", details[i]);
        append_printable (out, " ", json);
      }
  for (guint i = 0; i < stack->len; i++)
    {
      const char *name = NULL;

      g_variant_get (stack->pdata[i], "m&s", &name);
      append_printable (out, "\n    ", name != NULL ? name : _ ("[unknown]"));
    }
}

static SiftExit
print_items (const SiftJob *job, const GPtrArray *fields, gboolean as_json)
{
  const SiftSelection *selection = job->selection;
  g_autoptr (GString) out = g_string_new (NULL);
  guint32 n_rows = 0;
  guint n_waits = 0;

  while (n_rows < selection->n_rows || n_waits < selection->waits->len)
    {
      gboolean is_sample =
          n_waits == selection->waits->len ||
          (n_rows < selection->n_rows && selection->index->rows.time_ns[selection->rows[n_rows]] <=
                                             sift_selection_get_piece (selection, n_waits)->start_ns);
      g_autoptr (GVariant) item = g_variant_ref_sink (
          is_sample ? describe_sample (job, selection->rows[n_rows], fields->pdata[n_rows])
                    : describe_wait (job, sift_selection_get_piece (selection, n_waits)));
      g_autofree char *json = as_json ? sift_command_make_json (item, FALSE) : NULL;

      n_rows += is_sample ? 1 : 0;
      n_waits += is_sample ? 0 : 1;
      if (as_json)
        g_string_append (out, json);
      else
        append_text (out, item);
      g_string_append_c (out, '\n');
      if (out->len >= BUFFER_SIZE)
        {
          if (sift_cli_print (out->str) != SIFT_EXIT_SUCCESS)
            return SIFT_EXIT_FAILURE;
          g_string_truncate (out, 0);
        }
    }
  return sift_cli_print (out->str);
}

SiftExit
sift_command_samples (GStrv *arguments)
{
  gboolean as_json = FALSE;
  const GOptionEntry entries[] = {
    { "json", 0, 0, G_OPTION_ARG_NONE, &as_json, N_ ("Print a line of JSON for each") },
    { NULL },
  };
  g_autoptr (SiftOptions) options = sift_options_new ();
  g_autofree char *input = sift_command_parse (
      arguments, _ ("samples [FILE]"),
      _ ("Lists samples and waits in time order, with their stacks, tracepoint fields and wakers."), entries,
      options);
  g_autoptr (GPtrArray) fields = NULL;
  SiftExit status;
  g_auto (SiftJob) job = { 0 };

  if (input == NULL)
    return SIFT_EXIT_USAGE;
  if (sift_job_start (&job, options, input) && sift_job_build_stacks (&job))
    fields = sift_import_read_fields (job.import, job.selection->rows, job.selection->n_rows, job.progress,
                                      &job.error);
  if ((status = sift_job_finish (&job)) != SIFT_EXIT_SUCCESS || fields == NULL)
    return status;
  sift_command_explain_if_empty (&job);
  return print_items (&job, fields, as_json);
}
