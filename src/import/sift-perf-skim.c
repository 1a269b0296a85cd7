#include "import/sift-perf-skim.h"

#include "perfdata/sift-perf-stream.h"
#include "util/sift-parallel.h"
#include "util/sift-pipeline.h"

#define STRETCH_SIZE ((guint64) 4 << 20)
/* More would only wait for the one that takes the records. */
#define MAX_WORKERS 8
#define RECORD_ALIGNMENT 8
/* So many likely records in a row make a guess. */
#define CHAIN_LENGTH 6

typedef struct
{
  guint n_rows_before;
  gboolean has_side_band;
  SiftPerfRecord record;
  SiftPerfSideBand side_band;
} Other;

/* It has the records that start from `start` on and before `limit`. */
typedef struct
{
  guint64 start;
  guint64 limit;
  SiftView view;
  SiftCursor bytes; /* from `start` on, and a longest record beyond `limit` */

  guint64 first; /* the offsets between which `rows` and `others` come from */
  guint64 reached;
  GArray *rows;
  GArray *others;
} Stretch;

typedef struct
{
  const SiftPerfFile *file;
  guint64 start;
  guint64 end;
  guint64 next_start;

  const SiftSkimFuncs *funcs;
  gpointer user_data;
  SiftProgress *progress;
  guint64 offset; /* of the first record that is not taken yet */
  GError *error;
} Skim;

SiftMode
sift_mode_from_perf (guint cpumode)
{
  if (cpumode == PERF_RECORD_MISC_KERNEL)
    return SIFT_MODE_KERNEL;
  return cpumode == PERF_RECORD_MISC_USER || cpumode == PERF_RECORD_MISC_CPUMODE_UNKNOWN ? SIFT_MODE_USER
                                                                                         : SIFT_MODE_OTHER;
}

SiftSkimmedRow
sift_skimmed_row_make (const SiftPerfSample *sample, guint64 position)
{
  return (SiftSkimmedRow){
    .time_ns = sample->time_ns,
    .cost = sample->period,
    .address = sample->ip,
    .position = position,
    .task = { sample->pid, sample->tid },
    .cpu = (guint16) MIN (sample->cpu, SIFT_CPU_UNKNOWN),
    .event = (guint16) sample->event,
    .mode = sift_mode_from_perf (sample->cpumode),
    .tells_of_kernel = sample->cpumode == PERF_RECORD_MISC_KERNEL &&
                       !sift_perf_attr_has_flag (sample->attr, SIFT_ATTR_EXCLUDE_KERNEL),
  };
}

static gboolean
take_ordinary (SiftPerfRecord *record, SiftCursor *bytes)
{
  return sift_perf_record_take (record, bytes) &&
         (record->type < SIFT_RECORD_FIRST_OF_TOOL || record->type == SIFT_RECORD_FINISHED_ROUND);
}

static gboolean
seems_to_start_records (const SiftPerfFile *file, SiftCursor bytes)
{
  for (guint i = 0; i < CHAIN_LENGTH; i++)
    {
      SiftPerfRecord record;
      SiftPerfSample sample;

      if (!take_ordinary (&record, &bytes) || record.type == 0 ||
          sift_cursor_remaining (&record.body) % RECORD_ALIGNMENT != 0 ||
          (record.type == PERF_RECORD_SAMPLE && !sift_perf_sample_parse (&sample, file, &record)))
        return FALSE;
    }
  return TRUE;
}

static guint64
guess_first (const Skim *skim, const Stretch *stretch)
{
  SiftCursor bytes = stretch->bytes;

  sift_cursor_consume (&bytes, (skim->start - stretch->start) % RECORD_ALIGNMENT);
  while (!bytes.overrun && bytes.at - stretch->bytes.at < G_MAXUINT16 &&
         !seems_to_start_records (skim->file, bytes))
    sift_cursor_consume (&bytes, RECORD_ALIGNMENT);
  return stretch->start + (guint64) (bytes.at - stretch->bytes.at);
}

static inline gboolean
is_just_a_row (const SiftPerfSample *sample)
{
  return !sift_cpu_is_too_high (sample->cpu) && sample->time_ns != 0 && sample->time_ns != G_MAXUINT64 &&
         sample->attr->type != PERF_TYPE_TRACEPOINT &&
         !(sample->attr->sample_type & (PERF_SAMPLE_READ | PERF_SAMPLE_BRANCH_STACK));
}

/* Unlike g_array_append_val(), this mostly calls nothing and copies nothing. */
static inline gpointer
add_item (GArray *array, guint *count, gsize size)
{
  if (G_UNLIKELY (*count == array->len))
    g_array_set_size (array, *count + 1024);
  return array->data + size * (*count)++;
}

static void
read_from (const Skim *skim, Stretch *stretch, guint64 first)
{
  SiftCursor bytes = stretch->bytes;
  guint n_rows = 0, n_others = 0;
  SiftPerfRecord record;

  sift_cursor_consume (&bytes, first - stretch->start);
  for (stretch->first = stretch->reached = first;
       stretch->reached < stretch->limit && take_ordinary (&record, &bytes);
       stretch->reached = stretch->start + (guint64) (bytes.at - stretch->bytes.at))
    {
      SiftPerfSample sample;
      Other *other;

      record.position = stretch->reached;
      if (record.type == PERF_RECORD_SAMPLE && sift_perf_sample_parse (&sample, skim->file, &record) &&
          is_just_a_row (&sample))
        {
          *(SiftSkimmedRow *) add_item (stretch->rows, &n_rows, sizeof (SiftSkimmedRow)) =
              sift_skimmed_row_make (&sample, record.position);
          continue;
        }
      other = add_item (stretch->others, &n_others, sizeof (Other));
      other->n_rows_before = n_rows;
      other->record = record;
      other->has_side_band = record.type != PERF_RECORD_SAMPLE && record.type < SIFT_RECORD_FIRST_OF_TOOL &&
                             sift_perf_side_band_parse (&other->side_band, skim->file, &record);
    }
  g_array_set_size (stretch->rows, n_rows);
  g_array_set_size (stretch->others, n_others);
}

static gboolean
begin_stretch (gpointer batch, gpointer data)
{
  Stretch *stretch = batch;
  Skim *skim = data;

  stretch->start = skim->next_start;
  stretch->limit = skim->next_start = MIN ((stretch->start / STRETCH_SIZE + 1) * STRETCH_SIZE, skim->end);
  return stretch->start < stretch->limit;
}

/* One that cannot be mapped has no records, and whoever reads on from there finds out why. */
static void
read_stretch (gpointer batch, gpointer data)
{
  Stretch *stretch = batch;
  const Skim *skim = data;
  gsize size = MIN (stretch->limit + G_MAXUINT16, skim->end) - stretch->start;

  if (stretch->rows == NULL)
    {
      stretch->rows = g_array_new (FALSE, FALSE, sizeof (SiftSkimmedRow));
      stretch->others = g_array_new (FALSE, FALSE, sizeof (Other));
    }
  sift_view_clear (&stretch->view);
  stretch->bytes =
      sift_cursor_make (sift_source_view (skim->file->source, &stretch->view, stretch->start, size, NULL),
                        size, skim->file->swapped);
  read_from (skim, stretch, stretch->start == skim->start ? skim->start : guess_first (skim, stretch));
}

static gboolean
hand_over (Skim *skim, const Stretch *stretch)
{
  const SiftSkimmedRow *rows = (const SiftSkimmedRow *) stretch->rows->data;
  guint n_taken = 0;

  for (guint i = 0; i <= stretch->others->len; i++)
    {
      const Other *other = i < stretch->others->len ? sift_array_at (stretch->others, Other, i) : NULL;
      guint n_due = other != NULL ? other->n_rows_before : stretch->rows->len;

      if (n_due > n_taken &&
          !skim->funcs->take_rows (skim->user_data, rows + n_taken, n_due - n_taken, &skim->error))
        return FALSE;
      n_taken = n_due;
      if (other != NULL &&
          !skim->funcs->take_record (skim->user_data, &other->record,
                                     other->has_side_band ? &other->side_band : NULL, &skim->error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
end_stretch (gpointer batch, gpointer data)
{
  Stretch *stretch = batch;
  Skim *skim = data;

  if (stretch->first != skim->offset)
    read_from (skim, stretch, skim->offset);
  skim->offset = stretch->reached;
  return hand_over (skim, stretch) &&
         sift_progress_advance (skim->progress, stretch->reached - stretch->first, &skim->error) &&
         stretch->reached >= stretch->limit;
}

static void
clear_stretch (gpointer batch)
{
  Stretch *stretch = batch;

  sift_view_clear (&stretch->view);
  g_clear_pointer (&stretch->rows, g_array_unref);
  g_clear_pointer (&stretch->others, g_array_unref);
}

gboolean
sift_perf_skim_pays (guint64 n_bytes, guint n_jobs)
{
  return n_bytes > STRETCH_SIZE && sift_parallel_count_workers (n_jobs) > 1;
}

gboolean
sift_perf_skim (const SiftPerfFile *file,
                guint64 *offset,
                guint64 end,
                const SiftSkimFuncs *funcs,
                gpointer user_data,
                guint n_jobs,
                SiftProgress *progress,
                GError **error)
{
  static const SiftPipeline steps = { sizeof (Stretch), clear_stretch, begin_stretch, read_stretch,
                                      end_stretch };
  Skim skim = { file, *offset, end, *offset, funcs, user_data, progress, *offset };

  sift_pipeline_run (&steps, MIN (sift_parallel_count_workers (n_jobs), MAX_WORKERS), &skim);
  *offset = skim.offset;
  if (skim.error == NULL)
    return TRUE;
  g_propagate_error (error, skim.error);
  return FALSE;
}
