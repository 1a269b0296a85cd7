#include "config.h"

#include "app/timeline/sift-timeline-geometry.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define MIN_LABEL_WIDTH 150
#define MAX_LABEL_WIDTH 220
#define END_MARGIN 16

#define SAMPLES_PER_BAR 8
#define MIN_BAR_WIDTH 2
#define MAX_BAR_WIDTH 6

static guint64
get_length (const SiftTimeScale *self)
{
  return self->span.end_ns - self->span.start_ns;
}

SiftTimeScale
sift_time_scale_fit (SiftSpan span, int widget_width)
{
  int x = CLAMP (widget_width / 5, MIN_LABEL_WIDTH, MAX_LABEL_WIDTH);

  return (SiftTimeScale){ span, x, MAX (widget_width - x - END_MARGIN, 1) };
}

double
sift_time_scale_get_x (const SiftTimeScale *self, guint64 time_ns)
{
  if (time_ns <= self->span.start_ns)
    return self->x;
  if (time_ns >= self->span.end_ns)
    return self->x + self->width;
  return self->x + self->width * (double) (time_ns - self->span.start_ns) / (double) get_length (self);
}

guint64
sift_time_scale_get_time (const SiftTimeScale *self, double x)
{
  double offset_ns = round ((double) get_length (self) * (x - self->x) / self->width);

  if (offset_ns >= (double) get_length (self))
    return self->span.end_ns;
  return self->span.start_ns + (guint64) MAX (offset_ns, 0);
}

static guint64
round_time (const SiftTimeScale *self, guint64 time_ns)
{
  guint64 grain_ns = 1;

  if (time_ns == self->span.end_ns)
    return time_ns;
  while ((double) grain_ns * 10 * self->width <= (double) get_length (self))
    grain_ns *= 10;
  return time_ns - (time_ns - self->span.start_ns) % grain_ns;
}

SiftSpan
sift_time_scale_select (const SiftTimeScale *self, double from_x, double to_x)
{
  return (SiftSpan){ round_time (self, sift_time_scale_get_time (self, MIN (from_x, to_x))),
                     round_time (self, sift_time_scale_get_time (self, MAX (from_x, to_x))) };
}

SiftSpan
sift_time_scale_move (const SiftTimeScale *self, SiftSpan span, double distance)
{
  guint64 start_ns = CLAMP (span.start_ns, self->span.start_ns, self->span.end_ns);
  guint64 length_ns = CLAMP (span.end_ns, start_ns, self->span.end_ns) - start_ns;

  start_ns =
      round_time (self, sift_time_scale_get_time (self, sift_time_scale_get_x (self, start_ns) + distance));
  start_ns = MIN (start_ns, self->span.end_ns - length_ns);
  return (SiftSpan){ start_ns, start_ns + length_ns };
}

guint64
sift_time_scale_get_step (const SiftTimeScale *self, double distance)
{
  double least_ns = (double) get_length (self) * distance / self->width;
  guint64 power = 1;

  while ((double) power * 5 < least_ns && power < G_MAXUINT64 / 100)
    power *= 10;
  if ((double) power >= least_ns)
    return power;
  return (double) power * 2 >= least_ns ? power * 2 : power * 5;
}

char *
sift_format_tick (guint64 offset_ns, guint64 step_ns)
{
  static const char *const formats[] = { N_ ("%.*f ns"), N_ ("%.*f µs"), N_ ("%.*f ms"), N_ ("%.*f s") };
  guint64 unit_ns = 1;
  guint unit = 0;

  /* The largest unit of which the step is at least a tenth. */
  for (; unit + 1 < G_N_ELEMENTS (formats) && step_ns >= unit_ns * 100; unit++)
    unit_ns *= 1000;
  return g_strdup_printf (_ (formats[unit]), step_ns < unit_ns && offset_ns > 0 ? 1 : 0,
                          (double) offset_ns / (double) unit_ns);
}

guint
sift_time_scale_count_bars (const SiftTimeScale *self, guint32 n_samples)
{
  double bar_width = ceil (self->width * SAMPLES_PER_BAR / MAX (n_samples, 1));

  return (guint) ceil (self->width / CLAMP (bar_width, MIN_BAR_WIDTH, MAX_BAR_WIDTH));
}

guint32
sift_find_track (double y, guint n_tracks)
{
  return y >= 0 && y < (double) n_tracks * SIFT_TRACK_HEIGHT ? (guint32) (y / SIFT_TRACK_HEIGHT) : SIFT_NONE;
}
