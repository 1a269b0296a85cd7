#include "config.h"

#include "app/timeline/sift-timeline-geometry.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* Beyond so many steps from the origin, labels of ticks get too long. */
#define MAX_STEPS_FROM_BASE 300

static guint64
get_length (const SiftTimeScale *self)
{
  return sift_span_get_length (self->span);
}

SiftTimeScale
sift_time_scale_fit (SiftSpan span, guint64 origin_ns, int label_width, int widget_width)
{
  int x = label_width + SIFT_START_MARGIN;

  return (SiftTimeScale){ span, x, MAX (widget_width - x - SIFT_END_MARGIN, 1), origin_ns };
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

SiftSpan
sift_time_scale_get_span_at (const SiftTimeScale *self, double x, double reach)
{
  return (SiftSpan){ sift_time_scale_get_time (self, x - reach), sift_time_scale_get_time (self, x + reach) };
}

/* The largest power of ten that is no more than a pixel. */
static guint64
get_grain (const SiftTimeScale *self)
{
  guint64 grain_ns = 1;

  while ((double) grain_ns * 10 * self->width <= (double) get_length (self))
    grain_ns *= 10;
  return grain_ns;
}

guint64
sift_time_scale_get_phase (const SiftTimeScale *self, guint64 time_ns, guint64 step_ns)
{
  return time_ns >= self->origin_ns ? (time_ns - self->origin_ns) % step_ns
                                    : (step_ns - (self->origin_ns - time_ns) % step_ns) % step_ns;
}

/* Towards the origin, so that it stays in the recording. */
static guint64
round_time (const SiftTimeScale *self, guint64 time_ns)
{
  if (time_ns < self->origin_ns)
    return time_ns == self->span.start_ns ? time_ns
                                          : time_ns + (self->origin_ns - time_ns) % get_grain (self);
  return time_ns == self->span.end_ns ? time_ns : time_ns - (time_ns - self->origin_ns) % get_grain (self);
}

SiftSpan
sift_time_scale_select (const SiftTimeScale *self, double from_x, double to_x)
{
  return (SiftSpan){ round_time (self, sift_time_scale_get_time (self, MIN (from_x, to_x))),
                     round_time (self, sift_time_scale_get_time (self, MAX (from_x, to_x))) };
}

SiftSpan
sift_time_scale_move (const SiftTimeScale *self, SiftSpan span, double distance, SiftSpan bounds)
{
  guint64 shift_ns =
      (guint64) MIN (round (fabs (distance) * (double) get_length (self) / self->width), 0x1p62);

  span = sift_span_clamp (span, bounds);
  shift_ns -= shift_ns % get_grain (self);
  shift_ns = MIN (shift_ns, distance < 0 ? span.start_ns - bounds.start_ns : bounds.end_ns - span.end_ns);
  return distance < 0 ? (SiftSpan){ span.start_ns - shift_ns, span.end_ns - shift_ns }
                      : (SiftSpan){ span.start_ns + shift_ns, span.end_ns + shift_ns };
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
sift_format_tick (double offset_ns, guint64 step_ns)
{
  static const char *const formats[] = { N_ ("%s ns"), N_ ("%s µs"), N_ ("%s ms"), N_ ("%s s") };
  guint64 unit_ns = 1;
  guint unit = 0;
  g_autofree char *number = NULL;

  /* The largest unit of which the step is at least a tenth. */
  for (; unit + 1 < G_N_ELEMENTS (formats) && step_ns >= unit_ns * 100; unit++)
    unit_ns *= 1000;
  number = sift_format_offset (offset_ns / (double) unit_ns, step_ns < unit_ns && offset_ns != 0 ? 1 : 0);
  return g_strdup_printf (_ (formats[unit]), number);
}

double
sift_time_scale_get_base (const SiftTimeScale *self, guint64 step_ns)
{
  double offset_ns = sift_time_since (self->span.start_ns, self->origin_ns);
  guint64 power = 1;

  if (fabs (offset_ns) / (double) step_ns < MAX_STEPS_FROM_BASE)
    return 0;
  while (power < get_length (self) && power < G_MAXUINT64 / 10)
    power *= 10;
  return offset_ns - (double) sift_time_scale_get_phase (self, self->span.start_ns, power);
}

char *
sift_format_instant (double offset_ns, guint64 grain_ns)
{
  g_autofree char *number = NULL;
  int decimals = 0;

  for (guint64 digit_ns = SIFT_NS_PER_SECOND; digit_ns > MAX (grain_ns, 1); digit_ns /= 10)
    decimals++;
  number = sift_format_offset (offset_ns / SIFT_NS_PER_SECOND, decimals);
  return g_strdup_printf (_ ("%s s"), number);
}
