#include "config.h"

#include "cli/sift-command.h"

#include <glib/gi18n-lib.h>

#include "analysis/sift-task-costs.h"
#include "cli/sift-table.h"
#include "model/sift-items.h"
#include "util/sift-facts.h"
#include "util/sift-text.h"

typedef struct
{
  const SiftSelection *selection;
  const SiftIndex *index;
  guint32 event;
  SiftTaskCosts *costs;
  GListModel *threads;
  const SiftJob *job;
} Listing;

/* A thread that never ran is listed too, if the filter would have let its samples through. */
static gboolean
is_chosen (const Listing *listing, guint32 thread)
{
  if (sift_cost_is_some (listing->costs->of_thread[thread]))
    return TRUE;
  for (guint32 i = 0; i < sift_index_get_thread (listing->index, thread)->n_names; i++)
    if (sift_selection_admits_naming (listing->selection, thread, i))
      return TRUE;
  return FALSE;
}

static GStrv
dup_names (const Listing *listing, guint32 thread)
{
  g_autoptr (SiftThread) item = g_list_model_get_item (listing->threads, thread);

  return sift_thread_dup_names (item);
}

static GVariant *
describe_thread (const Listing *listing, guint32 id)
{
  const SiftThreadInfo *thread = sift_index_get_thread (listing->index, id);
  const SiftProcessInfo *process = sift_index_get_process (listing->index, thread->process);
  const SiftProcessInfo *parent =
      process->parent != SIFT_NONE ? sift_index_get_process (listing->index, process->parent) : NULL;
  g_auto (GStrv) names = dup_names (listing, id);
  GVariantBuilder facts = SIFT_FACTS_INIT;

  sift_facts_add_number (&facts, "pid", (guint64) process->pid);
  sift_facts_add_number (&facts, "tid", (guint64) thread->tid);
  sift_facts_add_text (&facts, "process", sift_index_get_process_name (listing->index, thread->process));
  sift_facts_add_text (&facts, "comm", sift_index_get_text (listing->index, thread->name));
  sift_facts_add (&facts, "comms", g_variant_new_strv ((const char *const *) names, -1));
  sift_facts_add_number (&facts, "samples", listing->costs->of_thread[id].n_samples);
  sift_facts_add_number (&facts, "period", listing->costs->of_thread[id].cost);
  sift_facts_add_number_or_null (&facts, "off_cpu_ns", listing->index->waits->len > 0,
                                 listing->costs->of_thread[id].off_cpu_ns);
  sift_facts_add_number (&facts, "pid_lifetime", process->lifetime);
  sift_facts_add_number (&facts, "tid_lifetime", thread->lifetime);
  sift_facts_add_number_or_null (&facts, "parent_pid", parent != NULL,
                                 parent != NULL ? (guint64) parent->pid : 0);
  sift_facts_add_number_or_null (&facts, "start_ns", thread->start_ns != SIFT_TIME_BEFORE, thread->start_ns);
  sift_facts_add_number_or_null (&facts, "end_ns", thread->end_ns != SIFT_TIME_AFTER, thread->end_ns);
  return g_variant_builder_end (&facts);
}

static GVariant *
describe (const Listing *listing)
{
  GVariantBuilder threads = SIFT_FACTS_LIST_INIT;
  GVariantBuilder facts = SIFT_FACTS_INIT;

  for (guint32 i = 0; i < listing->index->processes->len; i++)
    {
      const SiftProcessInfo *process =
          sift_index_get_process (listing->index, listing->costs->ranked_processes[i]);

      for (guint32 j = process->first_thread; j < process->first_thread + process->n_threads; j++)
        if (is_chosen (listing, listing->costs->ranked_threads[j]))
          g_variant_builder_add_value (&threads,
                                       describe_thread (listing, listing->costs->ranked_threads[j]));
    }
  sift_facts_add_text (&facts, "event", sift_index_get_event_name (listing->index, listing->event));
  sift_facts_add (&facts, "threads", g_variant_builder_end (&threads));
  sift_facts_add (&facts, "diagnostics", sift_command_describe_notices (listing->job));
  return g_variant_builder_end (&facts);
}

static void
add_costs (SiftTable *table, const Listing *listing, SiftCost cost)
{
  gboolean has_samples = listing->costs->total.n_samples > 0;
  guint64 total = has_samples ? listing->costs->total.cost : listing->costs->total.off_cpu_ns;
  guint64 own = has_samples ? cost.cost : cost.off_cpu_ns;

  sift_table_take (table, sift_format_share (total > 0 ? (double) own / (double) total : 0));
  sift_table_take (table, sift_index_format_cost (listing->index, listing->event, cost.cost));
  sift_table_take (table, sift_format_count (cost.n_samples));
  sift_table_take (table,
                   listing->index->waits->len > 0 ? sift_format_duration (cost.off_cpu_ns) : g_strdup (""));
}

/* As --pid and --tid take it. */
static char *
format_id (gint32 id, guint32 lifetime, gboolean is_reused)
{
  return is_reused ? g_strdup_printf ("%d@%u", id, lifetime) : g_strdup_printf ("%d", id);
}

static void
add_thread (SiftTable *table, const Listing *listing, guint32 id, gboolean stands_for_process)
{
  const SiftThreadInfo *thread = sift_index_get_thread (listing->index, id);
  const SiftProcessInfo *process = sift_index_get_process (listing->index, thread->process);
  g_auto (GStrv) names = dup_names (listing, id);
  g_autofree char *name = g_steal_pointer (&names[thread->n_names - 1]);
  g_autofree char *earlier = g_strjoinv (", ", names);

  add_costs (table, listing, listing->costs->of_thread[id]);
  sift_table_take (table, stands_for_process
                              ? format_id (process->pid, process->lifetime, process->id_is_reused)
                              : g_strdup (""));
  sift_table_take (table, format_id (thread->tid, thread->lifetime, thread->id_is_reused));
  sift_table_take (table, g_strconcat (stands_for_process ? "" : "  ", name, NULL));
  sift_table_take (table, g_steal_pointer (&earlier));
}

static void
add_process (SiftTable *table, const Listing *listing, guint32 id)
{
  const SiftProcessInfo *process = sift_index_get_process (listing->index, id);
  const guint32 *threads = listing->costs->ranked_threads + process->first_thread;

  if (process->n_threads > 1)
    {
      add_costs (table, listing, listing->costs->of_process[id]);
      sift_table_take (table, format_id (process->pid, process->lifetime, process->id_is_reused));
      sift_table_take (table, g_strdup (""));
      sift_table_take (table, g_strdup (sift_index_get_process_name (listing->index, id)));
      sift_table_take (table, g_strdup (""));
    }
  for (guint32 i = 0; i < process->n_threads; i++)
    if (is_chosen (listing, threads[i]))
      add_thread (table, listing, threads[i], process->n_threads == 1);
}

/* Processes without samples or waits are left to JSON: a whole machine has hundreds. */
static char *
make_text (const Listing *listing)
{
  const char *titles[] = { _ ("Share"),   sift_index_get_event_name (listing->index, listing->event),
                           _ ("Samples"), listing->index->waits->len > 0 ? _ ("Off CPU") : "",
                           _ ("PID"),     _ ("TID"),
                           _ ("Name"),    _ ("Earlier names") };
  g_autoptr (SiftTable) table = sift_table_new ("rrrrrrll");

  for (gsize i = 0; i < G_N_ELEMENTS (titles); i++)
    sift_table_take (table, g_strdup (titles[i]));
  for (guint32 i = 0; i < listing->costs->n_active_processes; i++)
    add_process (table, listing, listing->costs->ranked_processes[i]);
  return sift_table_to_text (table);
}

static SiftExit
print_listing (const SiftJob *job, gboolean as_json)
{
  const SiftSelection *selection = job->selection;
  guint32 event = sift_selection_get_main_event (selection);
  g_autoptr (SiftTaskCosts) costs = sift_task_costs_new (selection, event);
  g_autoptr (GListModel) threads = sift_recording_list_threads (selection->recording);
  Listing listing = { selection, selection->index, event, costs, threads, job };
  g_autofree char *text = NULL;

  if (as_json)
    return sift_command_print_json (describe (&listing));
  text = make_text (&listing);
  return sift_cli_print (text);
}

SiftExit
sift_command_threads (GStrv *arguments)
{
  gboolean as_json = FALSE;
  const GOptionEntry entries[] = {
    { "json", 0, 0, G_OPTION_ARG_NONE, &as_json, N_ ("Print JSON") },
    { NULL },
  };
  g_autoptr (SiftOptions) options = sift_options_new ();
  g_autofree char *input = sift_command_parse (arguments, _ ("threads [FILE]"),
                                               _ ("Lists processes and threads by cost."), entries, options);
  SiftExit status;
  g_auto (SiftJob) job = { 0 };

  if (input == NULL)
    return SIFT_EXIT_USAGE;
  if (sift_job_start (&job, options, input) && job.selection->awaits_stacks)
    sift_job_build_stacks (&job);
  if ((status = sift_job_finish (&job)) != SIFT_EXIT_SUCCESS)
    return status;
  sift_command_explain_if_empty (&job);
  return print_listing (&job, as_json);
}
