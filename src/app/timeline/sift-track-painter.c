#include "app/timeline/sift-track-painter.h"

#include <math.h>

#include "app/sift-compat.h"
#include "app/widgets/sift-widgets.h"

#define LABEL_PADDING 12
#define THREAD_INDENT 12
#define GRAPH_PADDING 3
#define GRAPH_HEIGHT (SIFT_TRACK_HEIGHT - 2 * GRAPH_PADDING)
#define MIN_BAR_HEIGHT 2
#define PALE 0.22F
#define DIM 0.55F
/* So many of the costliest processes are asked how high a bar can get. */
#define N_REFERENCE_PROCESSES 8

struct _SiftTrackPainter
{
  GtkWidget *widget;
  GtkSnapshot *snapshot;
  const SiftOverview *overview;
  const SiftSlice *slice; /* NULL at first */
  SiftTimeScale scale;
  GdkRGBA ink;

  guint n_bars;
  guint64 *costs;    /* room for one graph */
  guint64 full_cost; /* of a bar that fills its track; the same for all, so that tracks can be compared */
};

static guint64
fill_costs (SiftTrackPainter *self, const SiftActivity *activity, SiftTask task)
{
  return sift_activity_fill (activity, task.key, task.id, self->scale.span, self->costs, self->n_bars);
}

static void
choose_bars (SiftTrackPainter *self)
{
  const SiftIndex *index = self->overview->index;
  const SiftTaskCosts *costs = self->overview->costs;
  guint n_threads = MIN (index->processes->len, N_REFERENCE_PROCESSES);
  guint32 busiest[N_REFERENCE_PROCESSES];
  guint32 n_samples = 0;

  for (guint i = 0; i < n_threads; i++)
    {
      busiest[i] =
          costs->ranked_threads[sift_index_get_process (index, costs->ranked_processes[i])->first_thread];
      n_samples = MAX (n_samples, costs->of_thread[busiest[i]].n_samples);
    }
  self->n_bars = sift_time_scale_count_bars (&self->scale, n_samples);
  self->costs = g_new (guint64, self->n_bars);
  for (guint i = 0; i < n_threads; i++)
    {
      guint64 peak = fill_costs (self, self->overview->activity, sift_task_for_thread (busiest[i]));

      self->full_cost = MAX (self->full_cost, peak);
    }
}

SiftTrackPainter *
sift_track_painter_new (GtkWidget *widget, GtkSnapshot *snapshot, SiftSession *session)
{
  SiftTrackPainter *self = g_new0 (SiftTrackPainter, 1);

  self->widget = widget;
  self->snapshot = snapshot;
  self->overview = sift_session_get_overview (session);
  self->slice = sift_session_get_slice (session);
  self->scale = sift_time_scale_fit (sift_overview_get_span (self->overview), gtk_widget_get_width (widget));
  self->ink = sift_compat_get_text_color (widget);
  choose_bars (self);
  return self;
}

void
sift_track_painter_free (SiftTrackPainter *self)
{
  g_free (self->costs);
  g_free (self);
}

static void
paint_rule (SiftTrackPainter *self, GdkRGBA color, double from_x, double to_x, int y)
{
  gtk_snapshot_append_color (self->snapshot, &color,
                             &GRAPHENE_RECT_INIT ((float) from_x, (float) y, (float) (to_x - from_x), 1));
}

static void
paint_text (SiftTrackPainter *self, PangoLayout *layout, GdkRGBA color, int x, int baseline)
{
  int top = baseline - PANGO_PIXELS (pango_layout_get_baseline (layout));

  gtk_snapshot_save (self->snapshot);
  gtk_snapshot_translate (self->snapshot, &GRAPHENE_POINT_INIT ((float) x, (float) top));
  gtk_snapshot_append_layout (self->snapshot, layout, &color);
  gtk_snapshot_restore (self->snapshot);
}

/* Takes @style. */
static PangoLayout *
lay_out (SiftTrackPainter *self, const char *text, PangoAttribute *style)
{
  PangoLayout *layout = gtk_widget_create_pango_layout (self->widget, text);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  pango_attr_list_insert (attributes, style);
  pango_layout_set_attributes (layout, attributes);
  pango_layout_set_single_paragraph_mode (layout, TRUE);
  return layout;
}

static void
paint_label (SiftTrackPainter *self, SiftTask task, int y)
{
  gboolean is_process = sift_task_is_process (task);
  gboolean is_selected = self->slice == NULL || sift_task_get_cost (task, self->slice->costs).n_samples > 0;
  g_autofree char *name_text = sift_task_dup_name (task, self->overview->index);
  g_autofree char *id_text = sift_task_dup_id (task, self->overview->index);
  g_autoptr (PangoLayout) name =
      lay_out (self, name_text, pango_attr_weight_new (is_process ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL));
  g_autoptr (PangoLayout) id = lay_out (self, id_text, pango_attr_scale_new (0.9));
  int name_x = LABEL_PADDING + (is_process ? 0 : THREAD_INDENT);
  int id_width, id_x, height, baseline;

  pango_layout_get_pixel_size (id, &id_width, NULL);
  id_x = (int) self->scale.x - LABEL_PADDING - id_width;
  /* In the middle, because it is the end that tells worker-1 from worker-2. */
  pango_layout_set_ellipsize (name, PANGO_ELLIPSIZE_MIDDLE);
  pango_layout_set_width (name, MAX (id_x - name_x - LABEL_PADDING / 2, 1) * PANGO_SCALE);
  pango_layout_get_pixel_size (name, NULL, &height);
  baseline = y + (SIFT_TRACK_HEIGHT - height) / 2 + PANGO_PIXELS (pango_layout_get_baseline (name));

  paint_text (self, name, sift_fade (self->ink, is_selected ? 1 : DIM), name_x, baseline);
  paint_text (self, id, sift_fade (self->ink, DIM), id_x, baseline);
}

static void
paint_bars (SiftTrackPainter *self, cairo_t *cr, GdkRGBA color, guint64 full_cost, int bottom)
{
  double bar_width = self->scale.width / self->n_bars;

  for (guint i = 0; i < self->n_bars; i++)
    if (self->costs[i] > 0)
      {
        double left = round (self->scale.x + i * bar_width);
        double right = round (self->scale.x + (i + 1) * bar_width);
        double height =
            MAX (round ((double) self->costs[i] / (double) full_cost * GRAPH_HEIGHT), MIN_BAR_HEIGHT);

        cairo_rectangle (cr, left, bottom - height, right - left, height);
      }
  gdk_cairo_set_source_rgba (cr, &color);
  cairo_fill (cr);
}

static void
paint_graph (SiftTrackPainter *self, SiftTask task, int y)
{
  const SiftIndex *index = self->overview->index;
  const SiftThreadInfo *life = sift_index_get_thread (index, sift_task_get_thread (task, index));
  GdkRGBA color =
      sift_get_process_color (self->widget, self->overview->colors[sift_task_get_process (task, index)]);
  int bottom = y + GRAPH_PADDING + GRAPH_HEIGHT;
  guint64 peak = fill_costs (self, self->overview->activity, task);
  /* A process with several busy threads outgrows the common scale. */
  guint64 full_cost = MAX (peak, self->full_cost);
  cairo_t *cr;

  paint_rule (self, sift_fade (color, PALE), round (sift_time_scale_get_x (&self->scale, life->start_ns)),
              round (sift_time_scale_get_x (&self->scale, life->end_ns)), bottom - 1);

  cr = gtk_snapshot_append_cairo (
      self->snapshot,
      &GRAPHENE_RECT_INIT ((float) self->scale.x, (float) y, (float) self->scale.width, SIFT_TRACK_HEIGHT));
  paint_bars (self, cr, sift_fade (color, PALE), full_cost, bottom);
  if (self->slice != NULL && fill_costs (self, self->slice->activity, task) > 0)
    paint_bars (self, cr, color, full_cost, bottom);
  cairo_destroy (cr);
}

void
sift_track_painter_paint (SiftTrackPainter *self, SiftTask task, int y)
{
  if (sift_task_is_process (task) && y > 0)
    paint_rule (self, sift_fade (self->ink, 0.08F), 0, gtk_widget_get_width (self->widget), y);
  paint_label (self, task, y);
  paint_graph (self, task, y);
}
