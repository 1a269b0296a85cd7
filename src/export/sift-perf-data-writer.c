/* A perf.data of the selected samples and of the records that a reader needs for them (sift-perf-data-log.h).
 * What cannot seek gets the pipe layout. */

#include "export/sift-writer.h"

#include "export/sift-perf-data-header.h"
#include "export/sift-perf-data-reader.h"
#include "export/sift-perf-data-records.h"

typedef struct
{
  SiftWriting *writing;
  const SiftLog *log;
  const GArray *steps;
  SiftSampleReader *reader;
  SiftPacker *packer;
  SiftPen output;
  SiftPen records; /* the packer's, if there is one */
} Writer;

/* For the records that perf itself writes, which it never compresses. */
static SiftPen
get_plain_pen (const Writer *self)
{
  if (self->packer != NULL)
    sift_packer_drain (self->packer, TRUE);
  return self->output;
}

static void
end_round (const Writer *self)
{
  sift_pen_begin_record (get_plain_pen (self), SIFT_RECORD_FINISHED_ROUND, 0);
}

/* How many steps from number @first on make one record. */
static guint
count_rows (const Writer *self, guint first)
{
  const SiftStep *steps = sift_array_at (self->steps, SiftStep, first);
  guint count = 1;

  while (first + count < self->steps->len && steps[count].position == steps->position &&
         steps[count].kind == SIFT_STEP_SAMPLE && steps->kind == SIFT_STEP_SAMPLE)
    count++;
  return count;
}

static gboolean
put_sample (const Writer *self, guint first, guint n_rows, GError **error)
{
  SiftPerfRecord record;
  SiftPerfSample sample;

  if (!sift_sample_reader_get (self->reader, first, &record, &sample, error))
    return FALSE;
  sift_put_sample (self->records, self->log, &record, &sample, sift_array_at (self->steps, SiftStep, first),
                   n_rows);
  return TRUE;
}

static void
put_other (const Writer *self, guint i)
{
  const SiftStep *step = sift_array_at (self->steps, SiftStep, i);
  gboolean is_of_tool = sift_log_get_record (self->log, step->source).type >= SIFT_RECORD_FIRST_OF_TOOL;

  /* In a pipe, perf sorts samples even if nothing else has a time. Two rounds make it let go of all. */
  if (i > 0 && sift_step_is_sample (step - 1) && !sift_perf_file_is_all_timed (self->log->file))
    {
      end_round (self);
      end_round (self);
    }
  sift_put_step (is_of_tool ? get_plain_pen (self) : self->records, self->log, step);
}

static gboolean
put_records (const Writer *self, GError **error)
{
  guint64 n_to_report = (guint64) self->writing->selection->n_rows + self->writing->selection->waits->len;
  guint64 n_reported = 0;

  for (guint i = 0, n_steps; i < self->steps->len; i += n_steps)
    {
      const SiftStep *step = sift_array_at (self->steps, SiftStep, i);
      guint64 n_done;

      n_steps = count_rows (self, i);
      if (step->starts_round)
        end_round (self);
      if (!sift_step_is_sample (step))
        put_other (self, i);
      else if (!put_sample (self, i, n_steps, error))
        return FALSE;
      if (self->packer != NULL)
        sift_packer_drain (self->packer, FALSE);

      n_done = n_to_report * (i + n_steps) / self->steps->len;
      if (!sift_writing_advance (self->writing, (guint32) (n_done - n_reported), error))
        return FALSE;
      n_reported = n_done;
    }
  end_round (self);
  return sift_source_check_unchanged (self->log->file->source, error);
}

static gboolean
put_file (const Writer *self, const SiftContents *contents, GError **error)
{
  SiftOutput *output = self->writing->output;
  g_autoptr (GString) header = g_string_new (NULL);
  guint64 records_start;

  /* Readers take that for when it was recorded, and judge by it whether a binary was rebuilt since. */
  sift_output_set_modified (output, sift_source_get_modified (self->log->file->source));
  sift_put_file_start (self->output, self->log->file);
  records_start = sift_output_get_size (output);
  if (!put_records (self, error))
    return FALSE;
  sift_put_file_end (self->output, (SiftPen){ header, self->output.swapped }, contents, records_start,
                     sift_output_get_size (output));
  return sift_output_patch (output, 0, header->str, header->len, error);
}

static gboolean
write_file (SiftWriting *writing, GError **error)
{
  const SiftLog *log = writing->shared;
  SiftPen output = { sift_output_get_buffer (writing->output), log->file->swapped };
  g_autoptr (SiftPlan) plan = sift_plan_new (log, writing->selection);
  g_autoptr (SiftSampleReader) reader = sift_sample_reader_new (log, plan, writing->progress);
  g_autoptr (SiftPacker) packer = writing->options->compress ? sift_packer_new (output) : NULL;
  Writer writer = {
    writing, log, plan->steps, reader, packer, output, packer != NULL ? sift_packer_get_pen (packer) : output
  };
  SiftContents contents = { log, plan, packer };

  writing->n_omitted_waits = plan->n_omitted_waits;
  writing->omits_trace = log->has_trace;
  if (sift_output_get_draft_path (writing->output) != NULL)
    return put_file (&writer, &contents, error);
  return sift_put_pipe_start (output, &contents, error) && put_records (&writer, error);
}

static gpointer
prepare (SiftWriting *writing, GError **error)
{
  return sift_log_new (writing, error);
}

const SiftWriter sift_perf_data_writer = { write_file, prepare, (GDestroyNotify) sift_log_free };
