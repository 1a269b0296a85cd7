#include "app/session/sift-zoom.h"

#include <math.h>

/* About a nanosecond a pixel. */
#define MIN_LENGTH_NS 2000

/* A call of sift_zoom_in_on(). */
typedef struct
{
  SiftSpan view_before;
  guint64 length_after_ns;
} Jump;

struct _SiftZoom
{
  GObject parent_instance;
  SiftSpan whole;
  SiftSpan view;
  GArray *jumps;
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE (SiftZoom, sift_zoom, G_TYPE_OBJECT)

static void
sift_zoom_finalize (GObject *object)
{
  g_array_unref (SIFT_ZOOM (object)->jumps);
  G_OBJECT_CLASS (sift_zoom_parent_class)->finalize (object);
}

static void
sift_zoom_class_init (SiftZoomClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sift_zoom_finalize;
  changed_signal =
      g_signal_new ("changed", SIFT_TYPE_ZOOM, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
sift_zoom_init (SiftZoom *self)
{
  self->jumps = sift_array_new (Jump);
}

SiftZoom *
sift_zoom_new (SiftSpan whole)
{
  SiftZoom *self = g_object_new (SIFT_TYPE_ZOOM, NULL);

  self->whole = self->view = whole;
  return self;
}

SiftSpan
sift_zoom_get_whole (SiftZoom *self)
{
  return self->whole;
}

SiftSpan
sift_zoom_get_view (SiftZoom *self)
{
  return self->view;
}

gboolean
sift_zoom_is_zoomed (SiftZoom *self)
{
  return sift_span_get_length (self->view) < sift_span_get_length (self->whole);
}

gboolean
sift_zoom_can_zoom_in (SiftZoom *self)
{
  return sift_span_get_length (self->view) > MIN_LENGTH_NS;
}

/* @value as a whole number from 0 to @limit. */
static guint64
round_within (double value, guint64 limit)
{
  return value >= (double) limit ? limit : (guint64) round (MAX (value, 0));
}

/* The view gets about @length_ns, with the time @offset_ns after the recording's start at @anchor. */
static void
place (SiftZoom *self, double length_ns, double offset_ns, double anchor)
{
  guint64 whole_ns = sift_span_get_length (self->whole);
  guint64 view_ns = round_within (MAX (length_ns, MIN_LENGTH_NS), whole_ns);
  guint64 start_ns =
      self->whole.start_ns + round_within (offset_ns - anchor * (double) view_ns, whole_ns - view_ns);

  if (start_ns == self->view.start_ns && start_ns + view_ns == self->view.end_ns)
    return;
  self->view = (SiftSpan){ start_ns, start_ns + view_ns };
  if (!sift_zoom_is_zoomed (self))
    g_array_set_size (self->jumps, 0);
  g_signal_emit (self, changed_signal, 0);
}

static double
get_offset (SiftZoom *self, SiftSpan span, double anchor)
{
  return (double) (span.start_ns - self->whole.start_ns) + anchor * (double) sift_span_get_length (span);
}

void
sift_zoom_show (SiftZoom *self, SiftSpan span)
{
  span = sift_span_clamp (span, self->whole);
  place (self, (double) sift_span_get_length (span), get_offset (self, span, 0.5), 0.5);
}

void
sift_zoom_in_on (SiftZoom *self, SiftSpan span)
{
  SiftSpan before = self->view;

  sift_zoom_show (self, span);
  if (sift_zoom_is_zoomed (self))
    sift_array_add (self->jumps, &(Jump){ before, sift_span_get_length (self->view) });
}

void
sift_zoom_out (SiftZoom *self)
{
  guint64 length_ns = sift_span_get_length (self->view);

  while (self->jumps->len > 0)
    {
      Jump jump = g_array_index (self->jumps, Jump, self->jumps->len - 1);

      if (length_ns < jump.length_after_ns)
        {
          sift_zoom_scale (self, MAX (0.5, (double) length_ns / (double) jump.length_after_ns), 0.5);
          return;
        }
      g_array_set_size (self->jumps, self->jumps->len - 1);
      if (sift_span_get_length (jump.view_before) > length_ns)
        {
          sift_zoom_show (self, jump.view_before);
          return;
        }
    }
  sift_zoom_scale (self, 0.5, 0.5);
}

void
sift_zoom_reset (SiftZoom *self)
{
  sift_zoom_show (self, self->whole);
}

void
sift_zoom_scale (SiftZoom *self, double factor, double anchor)
{
  place (self, (double) sift_span_get_length (self->view) / factor, get_offset (self, self->view, anchor),
         anchor);
}

void
sift_zoom_pan (SiftZoom *self, double fraction)
{
  place (self, (double) sift_span_get_length (self->view), get_offset (self, self->view, fraction), 0);
}

void
sift_zoom_reveal (SiftZoom *self, guint64 time_ns)
{
  double length_ns = (double) sift_span_get_length (self->view);
  double offset_ns = get_offset (self, sift_span_clamp ((SiftSpan){ time_ns, time_ns }, self->whole), 0);

  if (offset_ns < get_offset (self, self->view, 0.1))
    place (self, length_ns, offset_ns, 0.1);
  else if (offset_ns > get_offset (self, self->view, 0.9))
    place (self, length_ns, offset_ns, 0.9);
}
