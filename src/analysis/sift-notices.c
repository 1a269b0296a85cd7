#include "config.h"

#include "analysis/sift-notices.h"

#include <glib/gi18n-lib.h>

#include "analysis/sift-unmatched.h"
#include "util/sift-facts.h"
#include "util/sift-text.h"

/* What there is to say of a frame. */
typedef struct
{
  const SiftDiagnostic *trouble;
  const GPtrArray *doubts;
  gboolean is_unmapped;
  gboolean is_in_kernel;
} Verdict;

typedef struct
{
  const Verdict *verdicts; /* for each frame */
  const SiftDiagnostic *unmapped_leaf;
  const SiftDiagnostic *unmapped_caller;

  GPtrArray *notices;
  SiftInterner *messages; /* numbers the notices */
  GHashTable *known;      /* diagnostics of frames → their notice, plus 1; it spares hashing the message */
  GArray *last_stack;     /* for each notice, so that a stack counts once */
} Tally;

static guint32
find_notice (Tally *tally, const SiftDiagnostic *trouble)
{
  guint32 notice = sift_interner_add (tally->messages, trouble->message, strlen (trouble->message));

  if (notice == tally->notices->len)
    {
      g_ptr_array_add (tally->notices, sift_diagnostic_copy (trouble));
      sift_array_add (tally->last_stack, &(guint32){ SIFT_NONE });
    }
  return notice;
}

static void
count_notice (Tally *tally, guint32 notice, guint32 stack, guint32 n_samples)
{
  if (g_array_index (tally->last_stack, guint32, notice) != stack)
    {
      g_array_index (tally->last_stack, guint32, notice) = stack;
      ((SiftDiagnostic *) g_ptr_array_index (tally->notices, notice))->n_samples += n_samples;
    }
}

/* @trouble must outlive @tally. */
static void
count (Tally *tally, const SiftDiagnostic *trouble, guint32 stack, guint32 n_samples)
{
  guint32 known = GPOINTER_TO_UINT (g_hash_table_lookup (tally->known, trouble));

  if (known == 0)
    g_hash_table_insert (tally->known, (gpointer) trouble,
                         GUINT_TO_POINTER (known = find_notice (tally, trouble) + 1));
  count_notice (tally, known - 1, stack, n_samples);
}

static Verdict *
judge_frames (const SiftIndex *index, const SiftStackSet *stacks)
{
  Verdict *verdicts = g_new0 (Verdict, (gsize) stacks->frames->len + 1);

  for (guint32 i = 0; i < stacks->frames->len; i++)
    {
      const SiftFunction *function =
          sift_stack_set_get_real_function (stacks, sift_stack_set_get_frame (stacks, i)->site);
      const SiftBinaryOutcome *outcome = sift_stack_set_get_outcome (stacks, function->binary);

      verdicts[i] = (Verdict){ function->name == 0 ? outcome->trouble : NULL, outcome->doubts,
                               function->name == 0 && function->binary == 0,
                               sift_binary_is_in_kernel (sift_index_get_binary (index, function->binary)) };
    }
  return verdicts;
}

static void
count_frames (Tally *tally, SiftStack stack, guint32 id, guint32 n_samples)
{
  Verdict previous = { 0 };

  for (guint32 i = 0; i < stack.depth; i++)
    {
      Verdict verdict = tally->verdicts[stack.frames[i]];

      /* Where the kernel was entered is no guess. It is unmapped in the exec that perf starts with, and if
       * maps are really missing, the samples in user mode tell. */
      if (verdict.is_unmapped && !previous.is_unmapped && !(previous.is_in_kernel && i + 1 == stack.depth))
        count (tally, i == 0 ? tally->unmapped_leaf : tally->unmapped_caller, id, n_samples);
      if (verdict.trouble != NULL && verdict.trouble != previous.trouble)
        count (tally, verdict.trouble, id, n_samples);
      for (guint j = 0;
           verdict.doubts != NULL && verdict.doubts != previous.doubts && j < verdict.doubts->len; j++)
        count (tally, verdict.doubts->pdata[j], id, n_samples);
      previous = verdict;
    }
}

/* The frame before the mark of the cut is where unwinding stopped. NULL if its binary's code is missing,
 * which has a notice of its own. */
static SiftDiagnostic *
explain_missing_tables (const SiftIndex *index, const SiftStackSet *stacks, SiftStack stack)
{
  guint32 site = sift_stack_set_get_frame (stacks, stack.frames[stack.depth - 2])->site;
  guint32 id = sift_stack_set_get_real_function (stacks, site)->binary;
  const SiftBinaryOutcome *outcome = sift_stack_set_get_outcome (stacks, id);
  const SiftBinary *binary = sift_index_get_binary (index, id);
  const char *path = sift_index_get_text (index, binary->path);

  if (binary->kind == SIFT_BINARY_ANONYMOUS)
    return sift_diagnostic_new (
        SIFT_CAUSE_NO_UNWIND_TABLES, path,
        _ ("Stacks stop in code that was generated at run time (%s); have its runtime keep frame pointers"),
        path);
  /* The running kernel's vdso is in no file. */
  if ((binary->kind == SIFT_BINARY_VDSO ? outcome->names_file : outcome->found_file) == 0)
    return NULL;
  return sift_diagnostic_new (
      SIFT_CAUSE_NO_UNWIND_TABLES, path,
      _ ("Stacks stop where %s has no usable unwind tables; install its debug symbols, or "
         "build it with -fasynchronous-unwind-tables"),
      path);
}

static int
compare_notices (gconstpointer pointer_a, gconstpointer pointer_b)
{
  const SiftDiagnostic *a = *(SiftDiagnostic *const *) pointer_a;
  const SiftDiagnostic *b = *(SiftDiagnostic *const *) pointer_b;

  if (a->n_samples != b->n_samples)
    return SIFT_COMPARE (b->n_samples, a->n_samples);
  return strcmp (a->message, b->message);
}

static GPtrArray *
collect_from_stacks (const SiftSelection *selection, const SiftStackSet *stacks)
{
  guint32 n_stacks = sift_interner_get_count (stacks->stacks);
  g_autofree guint32 *n_samples = g_new0 (guint32, (gsize) n_stacks + 1);
  const char *name = sift_recording_get_name (selection->recording);
  g_autofree Verdict *verdicts = judge_frames (selection->index, stacks);
  gboolean has_losses = selection->index->losses->len > 0;
  g_autoptr (SiftDiagnostic) unmapped_leaf = sift_diagnostic_new (
      SIFT_CAUSE_ADDRESS_UNMAPPED, name,
      has_losses ? _ ("Sampled addresses lie in no recorded map, which may be among the lost events; give "
                      "perf a larger buffer with -m")
                 : _ ("Sampled addresses lie in no recorded map, as in a guest or a hidden kernel; "
                      "record as root, in the guest itself"));
  g_autoptr (SiftDiagnostic) unmapped_caller = sift_diagnostic_new (
      SIFT_CAUSE_ADDRESS_UNMAPPED, name,
      has_losses ? _ ("Callers lie in no recorded map, which may be among the lost events; give perf a "
                      "larger buffer with -m, and with -g build with frame pointers")
                 : _ ("Callers lie in no recorded map, as when code lacks frame pointers; build with "
                      "them, or record with --call-graph dwarf"));
  g_autoptr (SiftInterner) messages = sift_interner_new ();
  g_autoptr (GHashTable) known = g_hash_table_new (NULL, NULL);
  g_autoptr (GArray) last_stack = sift_array_new (guint32);
  Tally tally = { verdicts, unmapped_leaf, unmapped_caller, sift_diagnostics_new (),
                  messages, known,         last_stack };

  for (guint32 i = 0; i < selection->n_rows; i++)
    n_samples[stacks->stack_of_row[selection->rows[i]]]++;
  /* A wait's stack is that of a sample. It counts here only if that is not among the rows. */
  for (guint i = 0; i < selection->waits->len; i++)
    {
      guint32 row = sift_selection_get_stack_row (selection, i);

      if (row != SIFT_NONE && !sift_selection_has_row (selection, row))
        n_samples[stacks->stack_of_row[row]]++;
    }

  for (guint32 id = 0; id < n_stacks; id++)
    {
      SiftStack stack;

      if (n_samples[id] == 0)
        continue;
      stack = sift_stack_set_get_stack (stacks, id);
      if (stacks->end_troubles[stack.end] != NULL)
        count (&tally, stacks->end_troubles[stack.end], id, n_samples[id]);
      if (stack.end == SIFT_STACK_END_NO_TABLES && stack.depth >= 2)
        {
          g_autoptr (SiftDiagnostic) trouble = explain_missing_tables (selection->index, stacks, stack);

          if (trouble != NULL)
            count_notice (&tally, find_notice (&tally, trouble), id, n_samples[id]);
        }
      count_frames (&tally, stack, id, n_samples[id]);
    }
  g_ptr_array_sort (tally.notices, compare_notices);
  return tally.notices;
}

static void
add_losses (GPtrArray *notices, const SiftSelection *selection)
{
  g_autofree char *count = NULL;
  guint64 n_lost = 0;

  for (guint i = 0; i < selection->losses->len; i++)
    n_lost += MAX (
        1, g_array_index (selection->index->losses, SiftLoss, g_array_index (selection->losses, guint32, i))
               .n_lost);
  if (n_lost == 0)
    return;
  count = sift_format_count (n_lost);
  g_ptr_array_add (
      notices,
      sift_diagnostic_new (
          SIFT_CAUSE_EVENTS_LOST, sift_recording_get_name (selection->recording),
          g_dngettext (GETTEXT_PACKAGE,
                       "%s event was lost while recording; give perf a larger buffer with -m",
                       "%s events were lost while recording; give perf a larger buffer with -m", n_lost),
          count));
}

static void
add_waits_without_stacks (GPtrArray *notices, const SiftSelection *selection)
{
  g_autofree char *count = NULL;
  guint64 n_waits = 0;

  for (guint i = 0; i < selection->waits->len; i++)
    n_waits += sift_selection_get_stack_row (selection, i) == SIFT_NONE;
  if (n_waits == 0)
    return;
  count = sift_format_count (n_waits);
  g_ptr_array_add (
      notices,
      sift_diagnostic_new (
          SIFT_CAUSE_WAIT_WITHOUT_STACK, SIFT_OFF_CPU,
          g_dngettext (
              GETTEXT_PACKAGE,
              "%s wait has no stack; stacks come from a sample of -e sched:sched_switch as a wait begins",
              "%s waits have no stack; stacks come from a sample of -e sched:sched_switch as a wait begins",
              n_waits),
          count));
}

gboolean
sift_notices_doubt_cpus (const SiftIndex *index)
{
  if (g_strcmp0 (sift_facts_get_text (index->header, "format"), "perfparser") != 0 ||
      sift_facts_get_number (index->header, "nrcpus_avail") == 1)
    return FALSE;
  for (guint32 row = 0; row < index->rows.count; row++)
    if (index->rows.cpu[row] != 0)
      return FALSE;
  return TRUE;
}

void
sift_notices_add_cpu_doubt (GPtrArray *notices, const SiftSelection *selection)
{
  if (!sift_notices_doubt_cpus (selection->index))
    return;
  g_ptr_array_add (
      notices, sift_diagnostic_new (SIFT_CAUSE_CPUS_UNCERTAIN, sift_recording_get_name (selection->recording),
                                    _ ("Every sample has CPU 0, which a .perfparser file also says where no "
                                       "CPUs were recorded; record with --sample-cpu")));
}

GPtrArray *
sift_notices_collect (const SiftSelection *selection, const SiftStackSet *stacks)
{
  const GPtrArray *of_file = selection->index->diagnostics;
  GPtrArray *notices = sift_diagnostics_new ();

  for (guint i = 0; i < of_file->len; i++)
    g_ptr_array_add (notices, sift_diagnostic_copy (g_ptr_array_index (of_file, i)));
  /* Of an empty selection, they are the explanation. */
  if (!sift_selection_is_empty (selection))
    g_ptr_array_extend_and_steal (notices, sift_unmatched_collect (selection, stacks));
  if (sift_filter_has_scope (selection->filter, SIFT_SCOPE_CPU))
    sift_notices_add_cpu_doubt (notices, selection);
  add_losses (notices, selection);
  if (stacks != NULL)
    {
      add_waits_without_stacks (notices, selection);
      g_ptr_array_extend_and_steal (notices, collect_from_stacks (selection, stacks));
    }
  return notices;
}
