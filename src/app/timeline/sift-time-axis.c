#include "app/timeline/sift-time-axis.h"

#define MIN_LABEL_WIDTH 120
#define DEFAULT_LABEL_WIDTH 190
#define MAX_LABEL_WIDTH 480
#define N_REFERENCE_PROCESSES 8

struct _SiftTimeAxis
{
  GObject parent_instance;
  SiftSession *session;
  SiftGlow *glow;
  int label_width;

  /* The last answer, since every track asks the same. */
  double peak;
  SiftSpan peak_span;
  guint n_peak_columns;
};

static guint changed_signal;
static GParamSpec *label_width_property;

G_DEFINE_FINAL_TYPE (SiftTimeAxis, sift_time_axis, G_TYPE_OBJECT)

static void
emit_changed (SiftTimeAxis *self)
{
  self->n_peak_columns = 0;
  g_signal_emit (self, changed_signal, 0);
}

static void
set_label_width (SiftTimeAxis *self, int width)
{
  self->label_width = CLAMP (width, MIN_LABEL_WIDTH, MAX_LABEL_WIDTH);
  g_object_notify_by_pspec (G_OBJECT (self), label_width_property);
  emit_changed (self);
}

static void
sift_time_axis_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  set_label_width (SIFT_TIME_AXIS (object), g_value_get_int (value));
}

static void
sift_time_axis_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_set_int (value, SIFT_TIME_AXIS (object)->label_width);
}

static void
sift_time_axis_finalize (GObject *object)
{
  g_object_unref (SIFT_TIME_AXIS (object)->glow);
  g_object_unref (SIFT_TIME_AXIS (object)->session);
  G_OBJECT_CLASS (sift_time_axis_parent_class)->finalize (object);
}

static void
sift_time_axis_class_init (SiftTimeAxisClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->set_property = sift_time_axis_set_property;
  object_class->get_property = sift_time_axis_get_property;
  object_class->finalize = sift_time_axis_finalize;
  label_width_property =
      g_param_spec_int ("label-width", NULL, NULL, G_MININT, G_MAXINT, DEFAULT_LABEL_WIDTH,
                        G_PARAM_READWRITE | G_PARAM_EXPLICIT_NOTIFY | G_PARAM_STATIC_STRINGS);
  g_object_class_install_property (object_class, 1, label_width_property);
  changed_signal =
      g_signal_new ("changed", SIFT_TYPE_TIME_AXIS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
sift_time_axis_init (SiftTimeAxis *self)
{
  self->label_width = DEFAULT_LABEL_WIDTH;
}

SiftTimeAxis *
sift_time_axis_new (SiftSession *session)
{
  SiftTimeAxis *self = g_object_new (SIFT_TYPE_TIME_AXIS, NULL);

  self->session = g_object_ref (session);
  self->glow = sift_glow_new (session);
  g_signal_connect_object (self->glow, "changed", G_CALLBACK (emit_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "filter-changed", G_CALLBACK (emit_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "slice-changed", G_CALLBACK (emit_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (sift_session_get_zoom (session), "changed", G_CALLBACK (emit_changed), self,
                           G_CONNECT_SWAPPED);
  return self;
}

SiftSession *
sift_time_axis_get_session (SiftTimeAxis *self)
{
  return self->session;
}

SiftGlow *
sift_time_axis_get_glow (SiftTimeAxis *self)
{
  return self->glow;
}

int
sift_time_axis_get_label_width (SiftTimeAxis *self)
{
  return self->label_width;
}

void
sift_time_axis_resize_labels (SiftTimeAxis *self, int label_width, int widget_width)
{
  set_label_width (self, MIN (label_width, widget_width / 2));
}

SiftTimeScale
sift_time_axis_get_scale (SiftTimeAxis *self, int widget_width)
{
  SiftZoom *zoom = sift_session_get_zoom (self->session);

  return sift_time_scale_fit (sift_zoom_get_view (zoom),
                              sift_session_get_overview (self->session)->index->first_sample_ns,
                              self->label_width, widget_width);
}

SiftLayer *
sift_time_axis_get_whole (SiftTimeAxis *self)
{
  const SiftSlice *slice = sift_session_get_slice (self->session);

  return slice != NULL ? slice->whole : sift_session_get_overview (self->session)->whole;
}

SiftLayer *
sift_time_axis_get_chosen (SiftTimeAxis *self)
{
  const SiftSlice *slice = sift_session_get_slice (self->session);

  return slice != NULL ? slice->timeless : NULL;
}

guint64
sift_time_axis_get_interval (SiftTimeAxis *self)
{
  const SiftLayer *whole = sift_time_axis_get_whole (self);
  guint32 n_rows;

  sift_activity_get_rows (whole->samples, (SiftLane){ SIFT_LANE_ALL }, (SiftSpan){ 0, G_MAXUINT64 }, &n_rows);
  /* A clock's period says it even if no thread is ever busy. */
  if (n_rows > 0 && sift_index_event_is_time (whole->selection->index, whole->event))
    return whole->costs->total.cost / n_rows;
  return sift_activity_get_interval (whole->samples);
}

double
sift_time_axis_get_peak (SiftTimeAxis *self, SiftSpan span, guint64 spread_ns, guint n_columns)
{
  const SiftLayer *whole = sift_time_axis_get_whole (self);
  const SiftIndex *index = whole->selection->index;
  g_autofree SiftLoad *loads = NULL;

  if (n_columns == self->n_peak_columns && memcmp (&span, &self->peak_span, sizeof span) == 0)
    return self->peak;
  loads = g_new (SiftLoad, n_columns);
  self->peak = 0;
  self->peak_span = span;
  self->n_peak_columns = n_columns;
  for (guint i = 0; i < MIN (index->processes->len, N_REFERENCE_PROCESSES); i++)
    {
      const SiftProcessInfo *process = sift_index_get_process (index, whole->costs->ranked_processes[i]);
      SiftLane lane = { SIFT_LANE_THREAD, whole->costs->ranked_threads[process->first_thread] };
      double peak = sift_activity_fill (whole->samples, lane, span, spread_ns, loads, n_columns);

      self->peak = MAX (self->peak, peak);
    }
  return self->peak;
}
