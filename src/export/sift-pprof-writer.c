/* Sums samples and waits by stack, thread and event, and writes each sum as one of pprof's samples. Every
 * event has two measures: how many there were, and their cost. */

#include "export/sift-pprof-locations.h"
#include "util/sift-facts.h"

/* pprof only adds up files whose measures are the same, so the parts of a split all have those of the whole.
 */
typedef struct
{
  GArray *events;          /* guint32, in the file's order. Waits come last, as one event */
  guint32 *place_of_event; /* in those, also for each kind of wait */
  guint32 main_event;
} Measures;

typedef struct
{
  guint32 stack; /* or SIFT_NONE */
  guint32 event;
  guint32 thread;
  guint32 name;
  guint32 process_name;
} Key;

typedef struct
{
  guint64 count;
  guint64 cost;
} Sum;

typedef struct
{
  SiftWriting *writing;
  const SiftIndex *index;
  const Measures *measures;
  SiftPprofStream *stream;
  SiftPprofLocations *locations;
  SiftInterner *keys;
  GArray *sums;   /* for each key */
  GArray *values; /* gint64, for each measure; all 0 between samples */
  GArray *stack;  /* guint64 */
} Writer;

static gpointer
prepare (SiftWriting *writing, GError **error)
{
  const SiftSelection *selection = writing->selection;
  guint32 n_events = selection->index->events->len;
  g_autofree guint8 *is_used = g_new0 (guint8, n_events + 1);
  Measures *measures = g_new (Measures, 1);

  *measures = (Measures){ sift_array_new (guint32), g_new0 (guint32, n_events + SIFT_N_WAIT_KINDS),
                          sift_selection_get_shown_event (selection) };
  for (guint32 i = 0; i < selection->n_rows; i++)
    is_used[selection->index->rows.event[selection->rows[i]]] = TRUE;
  for (guint32 event = 0; event < n_events; event++)
    if (is_used[event])
      measures->place_of_event[event] = sift_array_add (measures->events, &event);
  for (SiftWaitKind kind = 0; kind < SIFT_N_WAIT_KINDS; kind++)
    measures->place_of_event[sift_index_get_wait_event (selection->index, kind)] = measures->events->len;
  if (selection->waits->len > 0)
    sift_array_add (measures->events,
                    &(guint32){ sift_index_get_wait_event (selection->index, SIFT_WAIT_UNTOLD) });
  return measures;
}

static void
free_measures (gpointer data)
{
  Measures *measures = data;

  g_array_unref (measures->events);
  g_free (measures->place_of_event);
  g_free (measures);
}

static Pprof__Measure
make_measure (Writer *writer, const char *name, gboolean is_time)
{
  Pprof__Measure measure = PPROF__MEASURE__INIT;

  measure.name_text = sift_pprof_stream_use_text (writer->stream, name);
  measure.unit_text = sift_pprof_stream_use_text (writer->stream, is_time ? "nanoseconds" : "count");
  return measure;
}

static Pprof__Measure
make_cost_measure (Writer *writer, guint32 event)
{
  return make_measure (writer, sift_index_get_event_name (writer->index, event),
                       sift_index_event_is_time (writer->index, event));
}

static void
write_measures (Writer *writer, guint32 event)
{
  g_autofree char *name = g_strconcat (sift_index_get_event_name (writer->index, event), "_samples", NULL);
  Pprof__Measure count = make_measure (writer, name, FALSE);
  Pprof__Measure cost = make_cost_measure (writer, event);
  Pprof__Profile piece = PPROF__PROFILE__INIT;

  piece.n_measures = 2;
  piece.measures = (Pprof__Measure *[]){ &count, &cost };
  sift_pprof_stream_put (writer->stream, &piece);
}

/* 0 if it varies. The kernel turns a clock's frequency into a fixed period. */
static guint64
get_period (const SiftIndex *index, guint32 event)
{
  const SiftEvent *info = event < index->events->len ? sift_index_get_event (index, event) : NULL;

  if (info == NULL || info->rate == 0)
    return 0;
  if (!info->uses_frequency)
    return info->rate;
  return sift_index_event_is_time (index, event) ? SIFT_NS_PER_SECOND / info->rate : 0;
}

/* What turns the recording's times into times since 1970, if anything does. Only `perf record -k` notes it;
 * otherwise the recording ended about when its file was last written. */
static gboolean
find_wall_clock (const SiftWriting *writing, guint64 *shift_ns)
{
  const SiftIndex *index = writing->selection->index;
  g_autoptr (GVariant) clock = g_variant_lookup_value (index->header, "clock", G_VARIANT_TYPE_VARDICT);
  struct timespec modified;

  if (clock != NULL)
    *shift_ns = (guint64) sift_facts_get_number (clock, "wall_ns") -
                (guint64) sift_facts_get_number (clock, "clock_ns");
  else if (writing->perf_file != NULL &&
           (modified = sift_source_get_modified (writing->perf_file->source)).tv_sec > 0)
    *shift_ns = (guint64) modified.tv_sec * SIFT_NS_PER_SECOND + (guint64) modified.tv_nsec - index->end_ns;
  else
    return FALSE;
  return TRUE;
}

/* The time that was looked at, whether or not the chosen threads ran in it. */
static void
describe_time (const SiftWriting *writing, Pprof__Profile *profile)
{
  const SiftSelection *selection = writing->selection;
  guint64 first_ns = G_MAXUINT64;
  guint64 duration_ns = 0;
  guint64 shift_ns;

  for (guint i = 0; i < selection->spans->len; i++)
    {
      guint64 start_ns =
          MAX (g_array_index (selection->spans, SiftSpan, i).start_ns, selection->index->start_ns);
      guint64 end_ns = MIN (g_array_index (selection->spans, SiftSpan, i).end_ns, selection->index->end_ns);

      if (start_ns > end_ns)
        continue;
      first_ns = MIN (first_ns, start_ns);
      duration_ns += end_ns - start_ns;
    }
  profile->duration_ns = (gint64) duration_ns;
  if (first_ns != G_MAXUINT64 && find_wall_clock (writing, &shift_ns))
    profile->start_ns = (gint64) (first_ns + shift_ns);
}

static void
write_header (Writer *writer)
{
  const Measures *measures = writer->measures;
  Pprof__Measure period = make_cost_measure (writer, measures->main_event);
  gint64 title = sift_pprof_stream_use_text (writer->stream, writer->writing->title);
  Pprof__Profile piece = PPROF__PROFILE__INIT;

  for (guint i = 0; i < measures->events->len; i++)
    write_measures (writer, g_array_index (measures->events, guint32, i));
  piece.main_measure_text =
      make_cost_measure (writer, sift_selection_get_shown_event (writer->writing->selection)).name_text;
  piece.period_measure = &period;
  piece.period = (gint64) get_period (writer->index, measures->main_event);
  piece.n_comment_texts = 1;
  piece.comment_texts = &title;
  if (!writer->index->lacks_times)
    describe_time (writer->writing, &piece);
  sift_pprof_stream_put (writer->stream, &piece);
}

static gboolean
add_cost (Writer *writer, guint32 stack_row, guint32 event, guint32 state, guint64 cost, GError **error)
{
  const SiftTaskState *task = sift_index_get_state (writer->index, state);
  Key key = { stack_row != SIFT_NONE ? writer->writing->stacks->stack_of_row[stack_row] : SIFT_NONE, event,
              task->thread, task->name, task->process_name };
  guint32 id = sift_interner_add (writer->keys, &key, sizeof key);

  if (id == writer->sums->len)
    sift_array_add (writer->sums, &(Sum){ 0 });
  g_array_index (writer->sums, Sum, id).count++;
  g_array_index (writer->sums, Sum, id).cost += cost;
  return sift_writing_advance (writer->writing, 1, error);
}

static gboolean
sum_up (Writer *writer, GError **error)
{
  const SiftSelection *selection = writer->writing->selection;
  const SiftRows *rows = &writer->index->rows;

  for (guint32 i = 0; i < selection->n_rows; i++)
    {
      guint32 row = selection->rows[i];

      if (!add_cost (writer, row, rows->event[row], rows->state[row], rows->cost[row], error))
        return FALSE;
    }
  for (guint i = 0; i < selection->waits->len; i++)
    {
      const SiftWaitPiece *piece = sift_selection_get_piece (selection, i);
      const SiftWait *wait = sift_index_get_wait (writer->index, piece->wait);

      if (!add_cost (writer, wait->stack_row, sift_index_get_wait_event (writer->index, wait->kind),
                     wait->state, piece->end_ns - piece->start_ns, error))
        return FALSE;
    }
  return TRUE;
}

/* It has @text, or else @number. */
static Pprof__Label
make_label (Writer *writer, const char *key, const char *text, gint64 number)
{
  Pprof__Label label = PPROF__LABEL__INIT;

  label.key_text = sift_pprof_stream_use_text (writer->stream, key);
  label.text = text != NULL ? sift_pprof_stream_use_text (writer->stream, text) : 0;
  label.number = number;
  /* pprof drops a 0 that has no unit. The key is the unit that it assumes for the others. */
  label.unit_text = text == NULL && number == 0 ? label.key_text : 0;
  return label;
}

enum
{
  MAX_LABELS = 5
};

static gsize
make_labels (Writer *writer, const Key *key, Pprof__Label labels[MAX_LABELS])
{
  const SiftThreadInfo *thread = sift_index_get_thread (writer->index, key->thread);
  gsize n_labels = 0;

  labels[n_labels++] =
      make_label (writer, "process", sift_index_get_text (writer->index, key->process_name), 0);
  labels[n_labels++] =
      make_label (writer, "pid", NULL, sift_index_get_process (writer->index, thread->process)->pid);
  labels[n_labels++] = make_label (writer, "thread", sift_index_get_text (writer->index, key->name), 0);
  labels[n_labels++] = make_label (writer, "tid", NULL, thread->tid);
  if (key->event == sift_index_get_wait_event (writer->index, SIFT_WAIT_BLOCKED))
    labels[n_labels++] = make_label (writer, "wait", "blocked", 0);
  else if (key->event == sift_index_get_wait_event (writer->index, SIFT_WAIT_PREEMPTED))
    labels[n_labels++] = make_label (writer, "wait", "preempted", 0);
  return n_labels;
}

/* pprof's views leave out a sample that has no location. */
static void
locate (Writer *writer, guint32 id)
{
  SiftStack stack =
      id != SIFT_NONE ? sift_stack_set_get_stack (writer->writing->stacks, id) : (SiftStack){ 0 };

  g_array_set_size (writer->stack, MAX (stack.depth, 1));
  for (guint32 i = 0; i < writer->stack->len; i++)
    g_array_index (writer->stack, guint64, i) =
        sift_pprof_locations_use (writer->locations, i < stack.depth ? stack.frames[i] : SIFT_NONE);
}

static void
write_sample (Writer *writer, const Key *key, const Sum *sum)
{
  gint64 *own =
      sift_array_at (writer->values, gint64, 2 * (gsize) writer->measures->place_of_event[key->event]);
  Pprof__Label labels[MAX_LABELS];
  Pprof__Sample sample = PPROF__SAMPLE__INIT;
  Pprof__Profile piece = PPROF__PROFILE__INIT;

  locate (writer, key->stack);
  own[0] = (gint64) sum->count;
  own[1] = (gint64) sum->cost;
  sample.n_locations = writer->stack->len;
  sample.locations = sift_array_at (writer->stack, guint64, 0);
  sample.n_values = writer->values->len;
  sample.values = sift_array_at (writer->values, gint64, 0);
  sample.n_labels = make_labels (writer, key, labels);
  sample.labels = (Pprof__Label *[MAX_LABELS]){ labels, labels + 1, labels + 2, labels + 3, labels + 4 };
  piece.n_samples = 1;
  piece.samples = (Pprof__Sample *[]){ &sample };
  sift_pprof_stream_put (writer->stream, &piece);
  own[0] = own[1] = 0;
}

static gboolean
write_file (SiftWriting *writing, GError **error)
{
  const Measures *measures = writing->shared;
  g_autoptr (SiftPprofStream) stream = sift_pprof_stream_new (sift_output_get_buffer (writing->output));
  g_autoptr (SiftPprofLocations) locations = sift_pprof_locations_new (stream, writing);
  g_autoptr (SiftInterner) keys = sift_interner_new ();
  g_autoptr (GArray) sums = sift_array_new (Sum);
  g_autoptr (GArray) values = g_array_set_size (sift_array_new (gint64), 2 * measures->events->len);
  g_autoptr (GArray) stack = sift_array_new (guint64);
  Writer writer = {
    writing, writing->selection->index, measures, stream, locations, keys, sums, values, stack
  };

  write_header (&writer);
  if (!sum_up (&writer, error))
    return FALSE;
  for (guint32 i = 0; i < sums->len; i++)
    {
      write_sample (&writer, sift_interner_get (keys, i, NULL), sift_array_at (sums, Sum, i));
      if (!sift_writing_advance (writing, 0, error))
        return FALSE;
    }
  sift_pprof_locations_finish (locations);
  sift_pprof_stream_finish (stream);
  return TRUE;
}

const SiftWriter sift_pprof_writer = { write_file, prepare, free_measures };
