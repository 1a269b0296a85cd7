/* Merges the selected samples with the script's cues, in time order. */

#include "export/sift-perfparser-batch.h"
#include "export/sift-perfparser-preamble.h"
#include "export/sift-perfparser-script.h"
#include "export/sift-perfparser-threads.h"
#include "export/sift-writer.h"
#include "perfparser/sift-perfparser-encoder.h"
#include "util/sift-id-table.h"
#include "util/sift-parallel.h"
#include "util/sift-pipeline.h"

#define FRAMES_IN_BATCH (1U << 18)
#define MOST_STEPS_IN_BATCH 4096U
/* More would only wait for the file. */
#define MAX_WORKERS 8
#define N_RECENT_STATES 64

typedef struct
{
  guint32 stack_row_plus_one; /* the sample that hotspot would charge its next wait to */
  gboolean stack_is_spent;    /* a wait has used it */
  gboolean is_out;
} Sleeper;

/* Entering a state again changes nothing unless something was written since. */
typedef struct
{
  guint32 state;
  guint64 n_bytes_before;
} Entry;

typedef struct
{
  SiftPerfparserBatch content;
  guint32 n_done; /* rows and waits */
} Batch;

typedef struct
{
  const SiftSelection *selection;
  const SiftIndex *index;
  const SiftStackSet *stacks;
  SiftHotspotVersion version;
  GString *out; /* all but the samples, of the batch that is being begun */
  SiftPerfparserUsage *usage;
  SiftPerfparserTables *tables;
  SiftPerfparserThreads *threads;
  const gint32 *attribute_of_event;
  const GArray *cues;
  SiftIdTable *sleepers; /* by thread */

  guint32 opening_loss;
  guint32 last_thread;
  guint64 first_ns;
  guint64 last_ns;
  guint32 n_waits;

  SiftPerfparserBatch *batch;
  guint32 n_rows; /* these three count what is done with */
  guint n_cues;
  guint n_bringers;
  guint64 n_earlier_bytes; /* that `out` has had */
  Entry entries[N_RECENT_STATES];

  SiftWriting *writing; /* these two are only for ending batches */
  GError *error;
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
  Entry *entry = &writer->entries[id % N_RECENT_STATES];

  if (entry->state == id && entry->n_bytes_before == writer->n_earlier_bytes + writer->out->len)
    return state->thread;
  sift_perfparser_threads_start (writer->threads, state->thread, time_ns, state->name);
  if (time_ns != true_ns)
    return state->thread;
  sift_perfparser_threads_rename (writer->threads,
                                  sift_index_get_main_thread_of (writer->index, state->thread), time_ns,
                                  state->process_name);
  sift_perfparser_threads_rename (writer->threads, state->thread, time_ns, state->name);
  *entry = (Entry){ id, writer->n_earlier_bytes + writer->out->len };
  return state->thread;
}

static void
write_locations (Writer *writer, guint32 row)
{
  sift_perfparser_tables_use_stack (
      writer->tables, writer->usage,
      sift_stack_set_get_stack (writer->stacks, writer->stacks->stack_of_row[row]));
}

/* Whether @row, the next of the selection, may have a frame without a location. */
static gboolean
brings_frames (Writer *writer, guint32 row)
{
  const GArray *bringers = writer->usage->bringers;

  if (writer->n_bringers == bringers->len || g_array_index (bringers, guint32, writer->n_bringers) > row)
    return FALSE;
  writer->n_bringers++;
  return TRUE;
}

/* Writes the first of @chosen and those after it that share its record as one sample. Returns how many. */
static guint32
write_sample (Writer *writer, const guint32 *chosen, guint32 n_chosen, guint64 time_ns, gboolean may_be_new)
{
  const SiftRows *rows = &writer->index->rows;
  guint32 thread = enter_state (writer, rows->state[chosen[0]], time_ns, rows->time_ns[chosen[0]]);
  SiftPerfparserStamp when = stamp (writer, thread, time_ns, rows->cpu[chosen[0]]);
  guint32 n_rows = 0;

  for (; n_rows < MIN (n_chosen, writer->index->events->len) &&
         rows->position[chosen[n_rows]] == rows->position[chosen[0]];
       n_rows++)
    {
      guint32 row = chosen[n_rows];
      const SiftEvent *event = sift_index_get_event (writer->index, rows->event[row]);

      /* hotspot would put the event's fixed period in place of a 0. */
      if (rows->cost[row] == 0 && !event->uses_frequency && event->rate != 0)
        continue;
      sift_perfparser_batch_add_cost (
          writer->batch,
          (SiftPerfparserCost){ writer->attribute_of_event[rows->event[row]], rows->cost[row] });
      if (event->is_sched_switch)
        *get_sleeper (writer, thread) = (Sleeper){ row + 1, FALSE, get_sleeper (writer, thread)->is_out };
    }
  if (may_be_new)
    write_locations (writer, chosen[0]);
  sift_perfparser_batch_add_sample (writer->batch, writer->out->len, &when,
                                    writer->stacks->stack_of_row[chosen[0]]);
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
    write_sample (writer, &wait->stack_row, 1, cue->time_ns, TRUE);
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
is_finished (const Writer *writer)
{
  return writer->n_rows == writer->selection->n_rows && writer->n_cues == writer->cues->len;
}

static void
write_next (Writer *writer)
{
  const SiftSelection *selection = writer->selection;
  const SiftCue *cue =
      writer->n_cues < writer->cues->len ? sift_array_at (writer->cues, SiftCue, writer->n_cues) : NULL;
  const guint32 *rows = selection->rows + writer->n_rows;
  guint32 n_left = selection->n_rows - writer->n_rows;
  SiftCue sample = { n_left > 0 ? writer->index->rows.time_ns[*rows] : 0, SIFT_CUE_SAMPLE };

  if (cue != NULL && (n_left == 0 || sift_cue_compare (cue, &sample) < 0))
    {
      write_cue (writer, cue, n_left == 0);
      writer->n_cues++;
    }
  else
    writer->n_rows += write_sample (writer, rows, n_left, sample.time_ns, brings_frames (writer, *rows));
}

static gboolean
begin_batch (gpointer item, gpointer data)
{
  Batch *batch = item;
  Writer *writer = data;
  guint n_steps = CLAMP (FRAMES_IN_BATCH / (writer->usage->largest_depth + 1), 1, MOST_STEPS_IN_BATCH);
  guint32 n_done = writer->n_rows + writer->n_waits;
  guint64 last_cue_ns = g_array_index (writer->cues, SiftCue, writer->cues->len - 1).time_ns;

  if (is_finished (writer))
    return FALSE;
  sift_perfparser_batch_begin (writer->batch = &batch->content);
  if (writer->n_cues == 0)
    {
      write_column_openers (writer, writer->cues);
      writer->n_cues++;
    }
  while (n_steps-- > 0 && !is_finished (writer))
    write_next (writer);
  if (is_finished (writer) && MAX (writer->last_ns, last_cue_ns) <= writer->first_ns)
    sift_perfparser_threads_end (writer->threads, writer->last_thread, writer->first_ns + 1);

  batch->n_done = writer->n_rows + writer->n_waits - n_done;
  g_string_append_len (batch->content.between, writer->out->str, (gssize) writer->out->len);
  writer->n_earlier_bytes += writer->out->len;
  g_string_truncate (writer->out, 0);
  return TRUE;
}

static void
encode_batch (gpointer batch, gpointer data)
{
  const Writer *writer = data;

  sift_perfparser_batch_encode (&((Batch *) batch)->content, writer->stacks, writer->usage);
}

static gboolean
end_batch (gpointer item, gpointer data)
{
  const Batch *batch = item;
  Writer *writer = data;

  g_string_append_len (sift_output_get_buffer (writer->writing->output), batch->content.bytes->str,
                       (gssize) batch->content.bytes->len);
  return sift_writing_advance (writer->writing, batch->n_done, &writer->error);
}

static void
clear_batch (gpointer batch)
{
  sift_perfparser_batch_clear (&((Batch *) batch)->content);
}

static GString *
begin_stream (void)
{
  GString *out = g_string_new (NULL);

  sift_perfparser_put_header (out);
  return out;
}

static gboolean
write_file (SiftWriting *writing, GError **error)
{
  static const SiftPipeline steps = { sizeof (Batch), clear_batch, begin_batch, encode_batch, end_batch };
  const SiftSelection *selection = writing->selection;
  const SiftStackSet *stacks = writing->stacks;
  SiftHotspotVersion version = writing->options->hotspot_version;
  g_autoptr (GString) out = begin_stream ();
  g_autoptr (SiftPerfparserUsage) usage = sift_perfparser_usage_new (selection, stacks);
  g_autoptr (SiftPerfparserTables) tables = sift_perfparser_tables_new (selection, stacks, version, out);
  g_autoptr (SiftPerfparserThreads) threads = sift_perfparser_threads_new (selection->index, tables, out);
  g_autofree gint32 *attribute_of_event =
      sift_perfparser_write_preamble (selection, stacks, usage, tables, out);
  g_autoptr (SiftIdTable) sleepers = sift_id_table_new (sizeof (Sleeper));
  g_autoptr (GArray) cues = sift_perfparser_script_new (selection);
  Writer writer = { selection,
                    selection->index,
                    stacks,
                    version,
                    out,
                    usage,
                    tables,
                    threads,
                    attribute_of_event,
                    cues,
                    sleepers,
                    SIFT_NONE,
                    .writing = writing };

  sift_pipeline_run (&steps, MIN (sift_parallel_count_workers (writing->n_jobs), MAX_WORKERS), &writer);
  writing->n_omitted_waits = selection->waits->len - writer.n_waits;
  if (writer.error == NULL)
    return TRUE;
  g_propagate_error (error, writer.error);
  return FALSE;
}

const SiftWriter sift_perfparser_writer = { write_file };
