#include "config.h"

#include "import/sift-perf-stacks.h"

#include <glib/gi18n-lib.h>

#include "import/sift-frame-names.h"
#include "import/sift-unwinder.h"
#include "perfdata/sift-perf-fetch.h"
#include "util/sift-parallel.h"

/* The most that perf's --call-graph dwarf,N takes. */
#define LARGEST_DUMP 65528
#define MAX_WORKERS 256

/* The records to read. Rows that share a record are served by its first. */
typedef struct
{
  guint32 n_records;
  guint32 *rows;
  guint64 *positions;
  gboolean has_kernel;
} Plan;

typedef struct
{
  const SiftPerfFile *file;
  const SiftIndex *index;
  SiftObjects *objects;
  SiftProgress *progress;
  Plan plan;
  SiftPerfFetch *fetch;

  GPtrArray *unwinders;
  guint8 *unwinder_of_record;
  guint32 *stack_of_record; /* in that unwinder's numbering */
  guint merge_distance;
  guint32 **merged_ids; /* for each unwinder: what its stacks are called in the one that absorbed it */
  guint32 *stack_of_row;
  guint32 *branch_frames;
} Build;

typedef struct
{
  Build *build;
  guint number;
} Worker;

static gboolean
shares_previous_record (const SiftRows *rows, guint32 row)
{
  return row > 0 && rows->position[row] == rows->position[row - 1];
}

static void
choose_row (const SiftRows *rows, guint8 *is_chosen, guint32 row)
{
  while (shares_previous_record (rows, row))
    row--;
  is_chosen[row] = TRUE;
}

/* A selected wait needs the stack of its sample, which itself need not be selected. */
static Plan
make_plan (const SiftSelection *selection)
{
  const SiftRows *rows = &selection->index->rows;
  g_autofree guint8 *is_chosen = g_new0 (guint8, (gsize) rows->count + 1);
  gsize n_most = (gsize) selection->n_rows + selection->waits->len + 1;
  Plan plan = { .rows = g_new (guint32, n_most) };

  for (guint32 i = 0; i < selection->n_rows; i++)
    choose_row (rows, is_chosen, selection->rows[i]);
  for (guint i = 0; i < selection->waits->len; i++)
    if (sift_selection_get_stack_row (selection, i) != SIFT_NONE)
      choose_row (rows, is_chosen, sift_selection_get_stack_row (selection, i));

  plan.positions = g_new (guint64, n_most);
  for (guint32 i = 0; i < rows->count; i++)
    {
      guint32 row = selection->index->rows_in_file_order[i];

      if (!is_chosen[row])
        continue;
      plan.has_kernel |= rows->mode[row] == SIFT_MODE_KERNEL;
      plan.rows[plan.n_records] = row;
      plan.positions[plan.n_records++] = rows->position[row];
    }
  return plan;
}

static void
unwind_record (guint32 i, const SiftPerfRecord *record, gpointer data)
{
  const Worker *worker = data;
  Build *build = worker->build;
  guint32 row = build->plan.rows[i];
  SiftPerfSample sample;

  /* It parsed in the first pass. If it no longer does, the file has changed, and the result is thrown away.
   */
  if (!sift_perf_sample_parse (&sample, build->file, record))
    return;
  sift_unwinder_add_sample (build->unwinders->pdata[worker->number], &sample, row,
                            &build->stack_of_record[i]);
  build->unwinder_of_record[i] = (guint8) worker->number;
}

static void
run_worker (guint number, gpointer data)
{
  Build *build = data;

  /* That takes longer than naming any other binary, and no second worker can help with it. */
  if (number == 0 && build->plan.has_kernel)
    sift_objects_expect_kernel (build->objects);
  sift_perf_fetch_work (build->fetch, unwind_record, &(Worker){ build, number }, build->progress);
  sift_unwinder_flush (build->unwinders->pdata[number]);
}

static void
merge_pair (guint pair, gpointer data)
{
  Build *build = data;
  guint first = 2 * pair * build->merge_distance;
  guint second = first + build->merge_distance;

  build->merged_ids[second] =
      sift_unwinder_absorb (build->unwinders->pdata[first], build->unwinders->pdata[second]);
  sift_unwinder_free (g_steal_pointer (&build->unwinders->pdata[second]));
}

/* Leaves only the first unwinder, with all stacks. They are merged in pairs, so each is absorbed by the one
 * whose number is its own without the lowest bit. */
static void
merge_unwinders (Build *build)
{
  guint count = build->unwinders->len;
  guint32 *merged_ids[MAX_WORKERS] = { NULL };

  build->merged_ids = merged_ids;
  for (guint distance = 1; distance < count; distance *= 2)
    {
      build->merge_distance = distance;
      sift_parallel_for ((count + distance - 1) / (2 * distance), count, merge_pair, build);
    }
  build->merged_ids = NULL;

  for (guint32 i = 0; i < build->plan.n_records; i++)
    {
      guint32 stack = build->stack_of_record[i];

      for (guint number = build->unwinder_of_record[i]; number != 0; number &= number - 1)
        stack = merged_ids[number][stack];
      build->stack_of_row[build->plan.rows[i]] = stack;
    }
  for (guint i = 0; i < count; i++)
    g_free (merged_ids[i]);
  for (guint32 row = 0; row < build->index->rows.count; row++)
    if (shares_previous_record (&build->index->rows, row))
      build->stack_of_row[row] = build->stack_of_row[row - 1];
}

static void
free_unwinder (gpointer unwinder)
{
  if (unwinder != NULL)
    sift_unwinder_free (unwinder);
}

static gboolean
unwind_all (Build *build,
            gboolean is_compressed,
            const SiftSelection *selection,
            guint n_jobs,
            GError **error)
{
  Plan plan = make_plan (selection);
  g_autofree guint32 *rows = plan.rows;
  g_autofree guint64 *positions = plan.positions;
  g_autofree guint8 *unwinder_of_record = g_new0 (guint8, (gsize) plan.n_records + 1);
  g_autofree guint32 *stack_of_record = g_new0 (guint32, (gsize) plan.n_records + 1);
  g_autoptr (SiftPerfFetch) fetch =
      sift_perf_fetch_new (build->file, is_compressed, positions, plan.n_records);
  guint n_workers = MIN (sift_parallel_count_workers (n_jobs), MAX_WORKERS);

  build->plan = (Plan){ plan.n_records, rows, positions, plan.has_kernel };
  build->unwinder_of_record = unwinder_of_record;
  build->stack_of_record = stack_of_record;
  build->fetch = fetch;
  for (guint i = 0; i < n_workers; i++)
    g_ptr_array_add (build->unwinders,
                     sift_unwinder_new (build->index, build->file->deferred, build->objects));

  sift_progress_begin (build->progress, _ ("Unwinding stacks"), plan.n_records);
  sift_parallel_for (n_workers, n_workers, run_worker, build);
  if (!sift_perf_fetch_finish (fetch, error))
    return FALSE;
  merge_unwinders (build);
  for (guint32 i = 0; i < plan.n_records && build->index->branches->len > 0; i++)
    sift_unwinder_add_branches (build->unwinders->pdata[0], rows[i], build->branch_frames);
  return TRUE;
}

static void
explain_stack_ends (SiftStackSet *stacks, const SiftPerfFile *file)
{
  const char *name = sift_source_get_name (file->source);
  guint64 dump_size = 0;

  for (guint32 i = 0; i < file->events->len; i++)
    dump_size = MAX (dump_size, sift_perf_file_get_event (file, i)->attr.sample_stack_user);

  if (dump_size < LARGEST_DUMP)
    stacks->end_troubles[SIFT_STACK_END_OF_DUMP] = sift_diagnostic_new (
        SIFT_CAUSE_STACK_CUT, name,
        _ ("Stacks are cut short by the %u bytes that perf kept; record with --call-graph dwarf,%u"),
        (guint) dump_size, (guint) MIN (dump_size * 4, LARGEST_DUMP));
  else
    stacks->end_troubles[SIFT_STACK_END_OF_DUMP] = sift_diagnostic_new (
        SIFT_CAUSE_STACK_CUT, name,
        _ ("Stacks are deeper than perf can dump; build with frame pointers and record with -g"));
  stacks->end_troubles[SIFT_STACK_END_NOT_COPIED] =
      sift_diagnostic_new (SIFT_CAUSE_STACK_CUT, name,
                           _ ("The kernel could not copy some stacks, as while one grows or a process starts "
                              "or ends; -g does not need a copy"));
  stacks->end_troubles[SIFT_STACK_END_OTHER_STACK] =
      sift_diagnostic_new (SIFT_CAUSE_STACK_CUT, name,
                           _ ("Stacks stop where signal handlers or Go’s runtime switch to another stack, "
                              "which perf does not copy; -g does not need a copy"));
  stacks->end_troubles[SIFT_STACK_END_OF_CHAIN] =
      sift_diagnostic_new (SIFT_CAUSE_STACK_CUT, name,
                           _ ("Stacks are cut short by the kernel’s limit on their depth; raise the sysctl "
                              "kernel.perf_event_max_stack, and any max-stack given to perf"));
  stacks->end_troubles[SIFT_STACK_END_UNKNOWN_ARCH] =
      sift_diagnostic_new (SIFT_CAUSE_NOT_DECODED, name,
                           _ ("Stack dumps are only unwound for %s, so user callers are missing; name one "
                              "with --arch, or record with -g"),
                           sift_arch_list_names ());
}

SiftStackSet *
sift_perf_stacks_build (const SiftPerfFile *file,
                        gboolean is_compressed,
                        const SiftSelection *selection,
                        const SiftSymbolPaths *paths,
                        guint n_jobs,
                        SiftProgress *progress,
                        GError **error)
{
  const SiftIndex *index = selection->index;
  g_autoptr (SiftObjects) objects = sift_objects_new (index, file->source, paths, progress);
  g_autoptr (GPtrArray) unwinders = g_ptr_array_new_with_free_func (free_unwinder);
  g_autoptr (SiftStackSet) stacks = sift_stack_set_new ();
  Build build = { file, index, objects, progress, .unwinders = unwinders };

  stacks->stack_of_row = build.stack_of_row = g_new (guint32, (gsize) index->rows.count + 1);
  stacks->branch_frames = build.branch_frames = g_new0 (guint32, 2 * (gsize) index->branches->len);
  memset (stacks->stack_of_row, 0xff, index->rows.count * sizeof (guint32));
  if (!unwind_all (&build, is_compressed, selection, n_jobs, error) ||
      !sift_frame_names_fill (stacks, sift_unwinder_get_frames (unwinders->pdata[0]), objects, n_jobs,
                              progress, error))
    return NULL;

  sift_interner_free (stacks->stacks);
  stacks->stacks = sift_unwinder_steal_stacks (unwinders->pdata[0]);
  explain_stack_ends (stacks, file);
  return g_steal_pointer (&stacks);
}
