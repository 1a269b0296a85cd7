#include "app/timeline/sift-track-painter.h"

#include <math.h>

#include "app/timeline/sift-inks.h"

/* Sizes in the widget's pixels. Samples that are further apart than the first are drawn one by one. */
#define MAX_GRAPH_INTERVAL 5
/* Columns with few samples share them with their neighbours, or the graph would be all spikes. */
#define SMOOTH_WIDTH 4
#define SMOOTH_SAMPLES 12
#define SAMPLE_REACH 1
#define MIN_BAR_HEIGHT 2
#define TRACEPOINT_HEIGHT 3
#define RENAME_RADIUS 3

typedef struct
{
  SiftTimeAxis *axis;
  const SiftTrack *track;
  const SiftIndex *index;
  SiftLane lane;
  const SiftLayer *whole;
  const SiftLayer *chosen;

  SiftTimeScale scale; /* in the raster's columns */
  guint n_columns;
  guint8 *is_in_range; /* by column */
  SiftRaster raster;
  int floor; /* where bars stand */
} Painter;

/* One of a track's coats of paint: everything, then what is selected over it, and then what is lit. */
typedef struct
{
  const SiftLayer *layer;
  SiftInks inks;
  const guint8 *covers; /* by column; NULL for all */
} Coat;

static int
get_column (const Painter *self, guint64 time_ns)
{
  return MIN ((int) sift_time_scale_get_x (&self->scale, time_ns), (int) self->n_columns - 1);
}

static gboolean
is_in_view (const Painter *self, guint64 time_ns)
{
  return time_ns >= self->scale.span.start_ns && time_ns <= self->scale.span.end_ns;
}

static gboolean
covers (const Coat *coat, int column)
{
  return coat->covers == NULL || coat->covers[column];
}

/* NULL if all time is selected. */
static guint8 *
find_columns_in_range (const Painter *self, SiftSession *session)
{
  SiftFilter *filter = sift_session_get_filter (session);
  const GArray *ranges = sift_session_get_ranges (session);
  guint8 *is_in_range;

  if (!sift_filter_has (filter, SIFT_KEY_TIME, SIFT_KEEP) &&
      !sift_filter_has (filter, SIFT_KEY_TIME, SIFT_EXCLUDE))
    return NULL;
  is_in_range = g_new0 (guint8, self->n_columns);
  for (guint i = 0; i < ranges->len; i++)
    {
      SiftSpan range = g_array_index (ranges, SiftSpan, i);
      int first = get_column (self, range.start_ns);
      int count = get_column (self, range.end_ns) - first + 1;

      if (range.start_ns <= self->scale.span.end_ns && range.end_ns >= self->scale.span.start_ns)
        memset (is_in_range + first, TRUE, (gsize) count);
    }
  return is_in_range;
}

static double
get_column_ns (const Painter *self)
{
  return (double) MAX (sift_span_get_length (self->scale.span), 1) / self->n_columns;
}

/* They hang from the top, so that samples and waits together fill the track. The event's are bars instead. */
static void
paint_waits (Painter *self, const Coat *coat)
{
  g_autofree SiftWaited *waited = NULL;
  double pixels_per_ns = self->floor / get_column_ns (self);
  guint32 n_pieces;

  sift_inactivity_get_pieces (coat->layer->waits, self->track->thread, self->scale.span, &n_pieces);
  if (n_pieces == 0 || self->whole->event == sift_index_get_wait_event (self->index, SIFT_WAIT_UNTOLD))
    return;
  waited = g_new (SiftWaited, self->n_columns);
  sift_inactivity_fill (coat->layer->waits, self->track->thread, self->scale.span, waited, self->n_columns);
  for (guint x = 0; self->whole->waited != NULL && x < self->n_columns; x++)
    waited[x].ns[self->whole->event - self->index->events->len] = 0;
  for (int x = self->raster.left; x < self->raster.right; x++)
    {
      double blocked =
          (double) (waited[x].ns[SIFT_WAIT_BLOCKED] + waited[x].ns[SIFT_WAIT_UNTOLD]) * pixels_per_ns;
      int middle = MIN ((int) (blocked + 0.5), self->floor);
      int bottom = MIN ((int) (blocked + (double) waited[x].ns[SIFT_WAIT_PREEMPTED] * pixels_per_ns + 0.5),
                        self->floor);

      if (!covers (coat, x))
        continue;
      sift_raster_fill_column (&self->raster, x, 0, middle, coat->inks.blocked);
      if (bottom > middle)
        sift_raster_hatch_column (&self->raster, x, middle, bottom, coat->inks.stripe, coat->inks.preempted);
    }
}

static void
paint_bars (Painter *self, const Coat *coat, const SiftLoad *loads, double full_cost, int reach)
{
  for (int column = self->raster.left; column < self->raster.right; column++)
    {
      double total = sift_load_get_total (loads[column]);
      double pixels_per_cost, cost = 0;
      int bottom = self->floor;

      if (total <= 0 || !covers (coat, column))
        continue;
      pixels_per_cost =
          CLAMP (total / full_cost * self->floor, MIN_BAR_HEIGHT * self->raster.density, self->floor) / total;
      for (SiftTone tone = 0; tone < SIFT_N_TONES; tone++)
        {
          int top;

          cost += loads[column].cost[tone];
          top = self->floor - (int) (cost * pixels_per_cost + 0.5);
          for (int x = column - reach; x <= column + reach; x++)
            sift_raster_fill_column (&self->raster, x, top, bottom, coat->inks.tones[tone]);
          bottom = top;
        }
    }
}

/* The cost of a column that fills the track. Of a clock, that is a whole number of busy CPUs. */
static double
get_full_cost (const Painter *self, guint64 spread_ns, double own_peak)
{
  double one_cpu = spread_ns > 0 ? get_column_ns (self) : (double) sift_time_axis_get_interval (self->axis);

  if (!sift_index_event_is_time (self->index, self->whole->event) || one_cpu == 0)
    return MAX (own_peak, sift_time_axis_get_peak (self->axis, self->scale.span, spread_ns, self->n_columns));
  if (self->lane.kind == SIFT_LANE_CPU || self->track->thread != SIFT_NONE)
    return one_cpu;
  return one_cpu * MAX (round (own_peak / one_cpu), 1);
}

static void
paint_samples (Painter *self, const Coat *coats, guint n_coats)
{
  g_autofree SiftLoad *loads = g_new (SiftLoad, self->n_columns);
  guint64 interval_ns = sift_time_axis_get_interval (self->axis);
  gboolean is_graph = interval_ns > 1 &&
                      (double) interval_ns < MAX_GRAPH_INTERVAL * self->raster.density * get_column_ns (self);
  double smooth_ns = get_column_ns (self) > (double) interval_ns * SMOOTH_SAMPLES
                         ? 0
                         : MIN ((double) interval_ns * SMOOTH_SAMPLES,
                                SMOOTH_WIDTH * self->raster.density * get_column_ns (self));
  guint64 spread_ns = is_graph ? MAX (interval_ns, (guint64) smooth_ns) : 0;
  double peak = sift_activity_fill (self->whole->samples, self->lane, self->scale.span, spread_ns, loads,
                                    self->n_columns);
  double full_cost;

  if (peak == 0)
    return;
  full_cost = get_full_cost (self, spread_ns, peak);
  for (guint i = 0; i < n_coats; i++)
    {
      /* Each coat is of a part of the one before, and most filters leave most lanes whole. */
      if (sift_layer_count (coats[i].layer, self->lane) != sift_layer_count (self->whole, self->lane))
        sift_activity_fill (coats[i].layer->samples, self->lane, self->scale.span, spread_ns, loads,
                            self->n_columns);
      paint_bars (self, &coats[i], loads, full_cost, is_graph ? 0 : SAMPLE_REACH * self->raster.density);
    }
}

static void
paint_wait_bars (Painter *self, const Coat *coat, const SiftWaited *waited, double full_ns)
{
  for (int x = self->raster.left; x < self->raster.right; x++)
    {
      double total_ns = (double) sift_waited_get_total (waited[x]);
      double height = CLAMP (total_ns / full_ns * self->floor, self->raster.density, self->floor);
      int top = self->floor - (int) (height + 0.5);
      int middle;

      if (total_ns == 0 || !covers (coat, x))
        continue;
      middle = top + (int) (height * (double) waited[x].ns[SIFT_WAIT_PREEMPTED] / total_ns + 0.5);
      sift_raster_fill_column (&self->raster, x, middle, self->floor, coat->inks.tones[SIFT_TONE_USER]);
      if (middle > top)
        sift_raster_hatch_column (&self->raster, x, top, middle, coat->inks.tones[SIFT_TONE_USER],
                                  coat->inks.tones[SIFT_TONE_KERNEL]);
    }
}

/* The track is as high as a whole number of waiting threads. */
static void
paint_waits_as_cost (Painter *self, const Coat *coats, guint n_coats)
{
  g_autofree SiftWaited *waited = g_new (SiftWaited, self->n_columns);
  guint64 peak_ns =
      sift_inactivity_sums_fill (self->whole->waited, self->lane, self->scale.span, waited, self->n_columns);
  /* Some columns are a nanosecond longer than others. */
  double n_threads = ceil ((double) peak_ns / (get_column_ns (self) + 1));

  for (guint i = 0; i < n_coats && peak_ns > 0; i++)
    {
      if (coats[i].layer != self->whole)
        sift_inactivity_sums_fill (coats[i].layer->waited, self->lane, self->scale.span, waited,
                                   self->n_columns);
      paint_wait_bars (self, &coats[i], waited, n_threads * get_column_ns (self));
    }
}

static void
paint_tracepoints (Painter *self, const Coat *coat)
{
  g_autofree SiftLoad *loads = NULL;
  guint32 n_rows;

  sift_activity_get_rows (coat->layer->tracepoints, self->lane, self->scale.span, &n_rows);
  if (n_rows == 0)
    return;
  loads = g_new (SiftLoad, self->n_columns);
  sift_activity_fill (coat->layer->tracepoints, self->lane, self->scale.span, 0, loads, self->n_columns);
  for (int x = self->raster.left; x < self->raster.right; x++)
    if (sift_load_get_total (loads[x]) > 0 && covers (coat, x))
      sift_raster_fill_column (&self->raster, x, 0, TRACEPOINT_HEIGHT * self->raster.density,
                               coat->inks.mark);
}

static void
paint_renames (Painter *self, const SiftInks *inks)
{
  guint32 thread = sift_task_get_thread (sift_track_get_task (self->track), self->index);
  const SiftNaming *namings = sift_index_get_names_of (self->index, thread);
  int radius = RENAME_RADIUS * self->raster.density;
  int last_column = -1;

  for (guint32 i = 1; i < sift_index_get_thread (self->index, thread)->n_names; i++)
    if (is_in_view (self, namings[i].time_ns) && get_column (self, namings[i].time_ns) != last_column &&
        sift_track_is_renamed_by (self->track, self->index, i))
      {
        last_column = get_column (self, namings[i].time_ns);
        sift_raster_draw_diamond (&self->raster, last_column, radius, radius, inks->mark);
      }
}

static void
paint_losses (Painter *self, const SiftInks *inks)
{
  int last_column = -1;

  for (guint i = 0; i < self->index->losses->len; i++)
    {
      const SiftLoss *loss = sift_array_at (self->index->losses, SiftLoss, i);
      guint64 time_ns = sift_loss_get_shown_time (loss, self->index);

      if (!sift_track_shows_loss (self->track, self->index, loss) || !is_in_view (self, time_ns) ||
          get_column (self, time_ns) == last_column)
        continue;
      last_column = get_column (self, time_ns);
      for (int x = last_column; x < last_column + self->raster.density; x++)
        sift_raster_fill_column (&self->raster, x, 0, self->raster.height, inks->loss);
    }
}

static void
paint_parts (Painter *self, GtkWidget *widget, SiftPaintParts parts, SiftSpan lifetime)
{
  const SiftOverview *overview = sift_session_get_overview (sift_time_axis_get_session (self->axis));
  gboolean is_task = sift_track_is_task (self->track);
  guint32 color =
      is_task ? overview->colors[sift_task_get_process (sift_track_get_task (self->track), self->index)]
              : SIFT_NONE;
  const SiftLayer *lit = sift_glow_get_layer (sift_time_axis_get_glow (self->axis));
  SiftInks strong = sift_inks_get (widget, color, SIFT_EMPHASIS_STRONG);
  Coat coats[3];
  guint n_coats = 0;
  guint n_unlit_coats;

  if (self->chosen != self->whole || self->is_in_range != NULL)
    coats[n_coats++] = (Coat){ self->whole, sift_inks_get (widget, color, SIFT_EMPHASIS_PALE) };
  if (self->chosen != NULL)
    coats[n_coats++] =
        (Coat){ self->chosen, lit != NULL ? sift_inks_get (widget, color, SIFT_EMPHASIS_MUTED) : strong,
                self->is_in_range };
  n_unlit_coats = n_coats;
  if (lit != NULL)
    coats[n_coats++] = (Coat){ lit, sift_inks_get (widget, color, SIFT_EMPHASIS_LIT), self->is_in_range };

  for (int x = get_column (self, lifetime.start_ns), last = get_column (self, lifetime.end_ns);
       is_task && x <= last; x++)
    sift_raster_fill_column (&self->raster, x, self->floor, self->raster.height, strong.alive);
  for (guint i = 0; i < n_coats && self->track->thread != SIFT_NONE; i++)
    paint_waits (self, &coats[i]);
  if (parts & SIFT_PAINT_SAMPLES && self->whole->waited != NULL)
    paint_waits_as_cost (self, coats, n_coats);
  else if (parts & SIFT_PAINT_SAMPLES)
    paint_samples (self, coats, n_coats);
  for (guint i = 0; i < n_unlit_coats && parts & SIFT_PAINT_TRACEPOINTS; i++)
    paint_tracepoints (self, &coats[i]);
  if (is_task)
    paint_renames (self, &strong);
  if (parts & SIFT_PAINT_LOSSES)
    paint_losses (self, &strong);
}

void
sift_paint_track (GtkWidget *widget,
                  GtkSnapshot *snapshot,
                  SiftTimeAxis *axis,
                  const SiftTimeScale *scale,
                  const SiftTrack *track,
                  SiftPaintParts parts,
                  int y,
                  int height)
{
  int density = gtk_widget_get_scale_factor (widget);
  int margin = RENAME_RADIUS * density;
  const SiftLayer *whole = sift_time_axis_get_whole (axis);
  Painter self = {
    .axis = axis,
    .track = track,
    .index = whole->selection->index,
    .lane = sift_track_get_lane (track),
    .whole = whole,
    .chosen = sift_time_axis_get_chosen (axis),
    .scale = { scale->span, 0, scale->width * density },
    .n_columns = (guint) (scale->width * density),
    .floor = (height - sift_track_is_task (track)) * density,
  };
  SiftSpan lifetime = sift_track_is_task (track)
                          ? sift_task_get_lifetime (sift_track_get_task (track), self.index)
                          : scale->span;

  if (lifetime.start_ns > scale->span.end_ns || lifetime.end_ns < scale->span.start_ns)
    return;
  /* Most processes of a whole machine live for a few columns. */
  self.raster =
      sift_raster_begin (MAX (get_column (&self, lifetime.start_ns) - margin, 0),
                         MIN (get_column (&self, lifetime.end_ns) + margin + 1, (int) self.n_columns),
                         height * density, density);
  if (!(parts & SIFT_PAINT_TIMELESS))
    self.is_in_range = find_columns_in_range (&self, sift_time_axis_get_session (axis));
  paint_parts (&self, widget, parts, lifetime);
  sift_raster_end (&self.raster, widget, snapshot, scale->x, y);
  g_free (self.is_in_range);
}
