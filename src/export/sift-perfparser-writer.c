/* Merges the selected samples with the script's cues, in time order. */

#include "export/sift-perfparser-preamble.h"
#include "export/sift-perfparser-script.h"
#include "export/sift-perfparser-threads.h"
#include "export/sift-writer.h"
#include "perfparser/sift-perfparser-encoder.h"
#include "util/sift-id-table.h"

typedef struct
{
  guint32 stack_row_plus_one; /* the sample that hotspot would charge its next wait to */
  gboolean stack_is_spent;    /* a wait has used it */
  gboolean is_out;
} Sleeper;

typedef struct
{
  const SiftSelection *selection;
  const SiftIndex *index;
  const SiftStackSet *stacks;
  SiftHotspotVersion version;
  GString *out;
  SiftPerfparserTables *tables;
  SiftPerfparserThreads *threads;
  const gint32 *attribute_of_event;
  SiftPerfparserCost *costs; /* room for one of each event */
  SiftIdTable *sleepers;     /* by thread */

  guint32 opening_loss;
  guint32 last_thread;
  guint64 first_ns;
  guint64 last_ns;
  guint32 n_waits;
} Writer;

static Sleeper *
get_sleeper (Writer *writer, guint32 thread)
{
  return sift_id_table_get (writer->sleepers, thread);
}

static SiftPerfparserStamp
stamp (Writer *writer, guint32 thread, guint64 time_ns, guint16 cpu)
{
  writer->last_thread = thread;
  writer->last_ns = time_ns;
  return sift_perfparser_threads_stamp (writer->threads, thread, time_ns, cpu);
}

/* The script leaves out names that the filter does not let through, and cannot order equal times, nor mend a
 * file whose times contradict its order. This makes sure that the thread runs and has its names. What was
 * moved from @true_ns to the start of the exported time keeps the names of its new time. */
static guint32
enter_state (Writer *writer, guint32 id, guint64 time_ns, guint64 true_ns)
{
  const SiftTaskState *state = sift_index_get_state (writer->index, id);

  sift_perfparser_threads_start (writer->threads, state->thread, time_ns, state->name);
  if (time_ns != true_ns)
    return state->thread;
  sift_perfparser_threads_rename (writer->threads,
                                  sift_index_get_main_thread_of (writer->index, state->thread), time_ns,
                                  state->process_name);
  sift_perfparser_threads_rename (writer->threads, state->thread, time_ns, state->name);
  return state->thread;
}

/* Writes the first of @chosen and those after it that share its record as one sample. Returns how many. */
static guint32
write_sample (Writer *writer, const guint32 *chosen, guint32 n_chosen, guint64 time_ns)
{
  const SiftRows *rows = &writer->index->rows;
  guint32 thread = enter_state (writer, rows->state[chosen[0]], time_ns, rows->time_ns[chosen[0]]);
  SiftPerfparserStamp when = stamp (writer, thread, time_ns, rows->cpu[chosen[0]]);
  SiftStack stack = sift_stack_set_get_stack (writer->stacks, writer->stacks->stack_of_row[chosen[0]]);
  guint32 n_costs = 0;
  guint32 n_rows = 0;

  if (n_chosen > 8)
    sift_interner_prefetch (writer->stacks->stacks, writer->stacks->stack_of_row[chosen[4]],
                            writer->stacks->stack_of_row[chosen[8]]);
  for (; n_rows < MIN (n_chosen, writer->index->events->len) &&
         rows->position[chosen[n_rows]] == rows->position[chosen[0]];
       n_rows++)
    {
      guint32 row = chosen[n_rows];
      const SiftEvent *event = sift_index_get_event (writer->index, rows->event[row]);

      /* hotspot would put the event's fixed period in place of a 0. */
      if (rows->cost[row] == 0 && !event->uses_frequency && event->rate != 0)
        continue;
      writer->costs[n_costs++] =
          (SiftPerfparserCost){ writer->attribute_of_event[rows->event[row]], rows->cost[row] };
      if (event->is_sched_switch)
        *get_sleeper (writer, thread) = (Sleeper){ row + 1, FALSE, get_sleeper (writer, thread)->is_out };
    }
  sift_perfparser_put_sample (writer->out, &when, sift_perfparser_tables_use_stack (writer->tables, stack),
                              stack.depth, writer->costs, n_costs);
  return n_rows;
}

static void
write_switch (Writer *writer, guint32 thread, guint64 time_ns, guint16 cpu, gboolean is_out)
{
  SiftPerfparserStamp when = stamp (writer, thread, time_ns, cpu);

  sift_perfparser_put_switch (writer->out, &when, is_out);
  get_sleeper (writer, thread)->is_out = is_out;
}

/* hotspot charges a wait to its thread's latest sched:sched_switch sample, however old. So a wait brings its
 * own along, and one that has none is left out where it would be charged to another's, unless it comes from a
 * .perfparser file, where that was so already. */
static void
begin_wait (Writer *writer, const SiftCue *cue)
{
  const SiftWait *wait = sift_index_get_wait (writer->index, cue->what);
  guint32 latest_row = get_sleeper (writer, cue->thread)->stack_row_plus_one - 1;

  if (wait->stack_row == SIFT_NONE && latest_row != SIFT_NONE && wait->kind != SIFT_WAIT_UNTOLD)
    return;
  if (wait->stack_row != SIFT_NONE &&
      (wait->stack_row != latest_row || get_sleeper (writer, cue->thread)->stack_is_spent))
    write_sample (writer, &wait->stack_row, 1, cue->time_ns);
  get_sleeper (writer, cue->thread)->stack_is_spent = TRUE;
  write_switch (writer, enter_state (writer, wait->state, cue->time_ns, wait->start_ns), cue->time_ns,
                wait->cpu, TRUE);
  writer->n_waits++;
}

/* A loss may have hit any thread, so if the one that noticed is not in the export, another stands in. */
static void
write_loss (Writer *writer, const SiftCue *cue)
{
  const SiftLoss *loss = sift_array_at (writer->index->losses, SiftLoss, cue->what);
  guint32 thread =
      sift_perfparser_threads_is_running (writer->threads, loss->thread) ? loss->thread : writer->last_thread;
  SiftPerfparserStamp when = sift_perfparser_threads_stamp (writer->threads, thread, cue->time_ns, loss->cpu);

  sift_perfparser_put_loss (writer->out, writer->version, &when, loss->n_lost);
}

static void
write_cue (Writer *writer, const SiftCue *cue, gboolean is_after_samples)
{
  switch (cue->kind)
    {
    case SIFT_CUE_START:
      sift_perfparser_threads_start (writer->threads, cue->thread, cue->time_ns, cue->what);
      break;
    case SIFT_CUE_RENAME:
      sift_perfparser_threads_rename (writer->threads, cue->thread, cue->time_ns, cue->what);
      break;
    case SIFT_CUE_SWITCH_OUT:
      begin_wait (writer, cue);
      break;
    case SIFT_CUE_SWITCH_IN:
      if (get_sleeper (writer, cue->thread)->is_out &&
          sift_perfparser_threads_is_running (writer->threads, cue->thread))
        write_switch (writer, cue->thread, cue->time_ns, sift_index_get_wait (writer->index, cue->what)->cpu,
                      FALSE);
      break;
    case SIFT_CUE_LOSS:
      if (cue->what != writer->opening_loss)
        write_loss (writer, cue);
      break;
    default:
      /* Threads that together span no time make hotspot abort. */
      sift_perfparser_threads_end (writer->threads, cue->thread,
                                   MAX (cue->time_ns, is_after_samples ? writer->first_ns + 1 : 0));
    }
}

/* The first wait and the first loss each add a column in hotspot, which wipes the costs per line that it has
 * by then. So both come before any sample: a wait of no length, and the first loss with its true time. */
static void
write_column_openers (Writer *writer, const GArray *cues)
{
  const SiftCue *first = sift_array_at (cues, SiftCue, 0);

  write_cue (writer, first, FALSE);
  writer->last_thread = first->thread;
  writer->first_ns = writer->last_ns = MAX (first->time_ns, 1);
  if (writer->selection->waits->len > 0)
    {
      write_switch (writer, first->thread, first->time_ns, 0, TRUE);
      write_switch (writer, first->thread, first->time_ns, 0, FALSE);
    }
  for (guint i = 0; i < cues->len && writer->selection->losses->len > 0 && writer->opening_loss == SIFT_NONE;
       i++)
    if (g_array_index (cues, SiftCue, i).kind == SIFT_CUE_LOSS)
      {
        write_loss (writer, sift_array_at (cues, SiftCue, i));
        writer->opening_loss = g_array_index (cues, SiftCue, i).what;
      }
}

static gboolean
write_records (Writer *writer, const GArray *cues, SiftWriting *writing, GError **error)
{
  const SiftSelection *selection = writer->selection;
  guint32 n_rows = 0;
  guint n_cues = 1;

  write_column_openers (writer, cues);
  while (n_rows < selection->n_rows || n_cues < cues->len)
    {
      SiftCue sample = { n_rows < selection->n_rows ? writer->index->rows.time_ns[selection->rows[n_rows]]
                                                    : 0,
                         SIFT_CUE_SAMPLE };
      guint32 n_done = n_rows + writer->n_waits;

      if (n_cues < cues->len && (n_rows == selection->n_rows ||
                                 sift_cue_compare (sift_array_at (cues, SiftCue, n_cues), &sample) < 0))
        write_cue (writer, sift_array_at (cues, SiftCue, n_cues++), n_rows == selection->n_rows);
      else
        n_rows += write_sample (writer, selection->rows + n_rows, selection->n_rows - n_rows, sample.time_ns);

      if (!sift_writing_advance (writing, n_rows + writer->n_waits - n_done, error))
        return FALSE;
    }
  if (MAX (writer->last_ns, g_array_index (cues, SiftCue, cues->len - 1).time_ns) <= writer->first_ns)
    sift_perfparser_threads_end (writer->threads, writer->last_thread, writer->first_ns + 1);
  return TRUE;
}

static GString *
begin_stream (SiftOutput *output)
{
  sift_perfparser_put_header (sift_output_get_buffer (output));
  return sift_output_get_buffer (output);
}

static gboolean
write_file (SiftWriting *writing, GError **error)
{
  const SiftSelection *selection = writing->selection;
  const SiftStackSet *stacks = writing->stacks;
  const SiftIndex *index = selection->index;
  SiftHotspotVersion version = writing->options->hotspot_version;
  GString *out = begin_stream (writing->output);
  g_autoptr (SiftPerfparserTables) tables = sift_perfparser_tables_new (selection, stacks, version, out);
  g_autoptr (SiftPerfparserThreads) threads = sift_perfparser_threads_new (index, tables, out);
  g_autofree gint32 *attribute_of_event = sift_perfparser_write_preamble (selection, stacks, tables, out);
  g_autofree SiftPerfparserCost *costs = g_new (SiftPerfparserCost, index->events->len + 1);
  g_autoptr (SiftIdTable) sleepers = sift_id_table_new (sizeof (Sleeper));
  g_autoptr (GArray) cues = sift_perfparser_script_new (selection);
  Writer writer = { selection,          index, stacks,   version,  out, tables, threads,
                    attribute_of_event, costs, sleepers, SIFT_NONE };
  gboolean is_written = write_records (&writer, cues, writing, error);

  writing->n_omitted_waits = selection->waits->len - writer.n_waits;
  return is_written;
}

const SiftWriter sift_perfparser_writer = { write_file };
