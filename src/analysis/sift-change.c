/* The test is the likelihood-ratio (G) test. Unlike a z-test it also holds for rows of a few samples, and for
 * sides of very different sizes. docs/compare.md has it for users. */

#include "config.h"

#include "analysis/sift-change.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "util/sift-text.h"

/* Chance gets past it once in 10,000 times: χ² with one degree of freedom. */
#define LEAST_G 15.137
/* Two changes are as large as each other if the smaller is this part of the larger. */
#define ECHO_RATIO 0.8
/* A cost has held if it has changed by less than this factor, as a busy machine can make it. */
#define STEADY_FACTOR 1.5

/* The part of G for two counts, of which the first is expected to be @part of their sum. */
static double
measure_surprise (double first, double second, double part)
{
  double sum = first + second;

  return 2 * ((first > 0 ? first * log (first / (sum * part)) : 0) +
              (second > 0 ? second * log (second / (sum * (1 - part))) : 0));
}

static gboolean
is_noise (const SiftChange *self, const SiftScale *scale)
{
  const double *n = scale->n_draws;
  double before = self->shares[SIFT_BEFORE] * n[SIFT_BEFORE];
  double after = self->shares[SIFT_AFTER] * n[SIFT_AFTER];
  double part, rates[SIFT_N_SIDES];

  if (scale->totals[SIFT_BEFORE] == 0 || scale->totals[SIFT_AFTER] == 0)
    return TRUE;
  if (!scale->is_absolute)
    {
      part = n[SIFT_BEFORE] / (n[SIFT_BEFORE] + n[SIFT_AFTER]);
      return measure_surprise (before, after, part) +
                 measure_surprise (n[SIFT_BEFORE] - before, n[SIFT_AFTER] - after, part) <
             LEAST_G;
    }
  for (SiftSide side = 0; side < SIFT_N_SIDES; side++)
    rates[side] = n[side] / (double) scale->totals[side];
  return measure_surprise (before, after, rates[SIFT_BEFORE] / (rates[SIFT_BEFORE] + rates[SIFT_AFTER])) <
         LEAST_G;
}

SiftChange
sift_change_measure (const SiftScale *scale, guint64 before, guint64 after)
{
  SiftChange self = { { before, after } };
  guint64 larger = MAX (scale->totals[SIFT_BEFORE], scale->totals[SIFT_AFTER]);

  for (SiftSide side = 0; side < SIFT_N_SIDES; side++)
    self.shares[side] = (double) self.costs[side] / (double) MAX (scale->totals[side], 1);
  self.amount = scale->is_absolute ? ((double) after - (double) before) / (double) MAX (larger, 1)
                                   : self.shares[SIFT_AFTER] - self.shares[SIFT_BEFORE];
  self.is_noise = is_noise (&self, scale);
  return self;
}

int
sift_change_compare (const SiftChange *a, const SiftChange *b)
{
  int order;

  if ((order = SIFT_COMPARE (a->is_noise, b->is_noise)) == 0 &&
      (order = SIFT_COMPARE (fabs (b->amount), fabs (a->amount))) == 0 &&
      (order = SIFT_COMPARE (b->amount, a->amount)) == 0)
    order = SIFT_COMPARE (b->costs[SIFT_AFTER], a->costs[SIFT_AFTER]);
  return order;
}

/* At least 1, whichever way the cost went. */
static double
get_factor (const SiftChange *self)
{
  return (double) MAX (self->costs[SIFT_BEFORE], self->costs[SIFT_AFTER]) /
         (double) MAX (MIN (self->costs[SIFT_BEFORE], self->costs[SIFT_AFTER]), 1);
}

gboolean
sift_change_is_echo (const SiftChange *first, const SiftChange *second, const SiftScale *scale)
{
  return !scale->is_absolute && first->is_noise == second->is_noise && first->amount * second->amount < 0 &&
         fabs (second->amount) >= ECHO_RATIO * fabs (first->amount) &&
         get_factor (first) < MIN (STEADY_FACTOR, get_factor (second));
}

char *
sift_scale_format_cost (const SiftScale *self, guint64 cost)
{
  return self->counts_branches ? sift_format_count (cost)
                               : sift_index_format_cost (self->index, self->events[SIFT_AFTER], cost);
}

char *
sift_change_format_side (const SiftChange *self, const SiftScale *scale, SiftSide side)
{
  return scale->is_absolute ? sift_scale_format_cost (scale, self->costs[side])
                            : sift_format_share (self->shares[side]);
}

static const char *
get_sign (double amount)
{
  return amount == 0 ? "" : amount > 0 ? "+" : "−";
}

/* "+15.2 pp" for 0.152 */
static char *
format_points (double amount)
{
  g_autofree char *number = g_strdup_printf ("%s%.1f", get_sign (amount), fabs (amount) * 100);

  /* Translators: percentage points, the difference of two shares. Keep it short. */
  return g_strdup_printf (_ ("%s pp"), number);
}

char *
sift_change_format_amount (const SiftChange *self, const SiftScale *scale)
{
  guint64 low = MIN (self->costs[SIFT_BEFORE], self->costs[SIFT_AFTER]);
  guint64 high = MAX (self->costs[SIFT_BEFORE], self->costs[SIFT_AFTER]);
  g_autofree char *size = NULL;

  if (!scale->is_absolute)
    return format_points (self->amount);
  size = sift_scale_format_cost (scale, high - low);
  return g_strconcat (get_sign (self->amount), size, NULL);
}

const char *
sift_change_get_remark (const SiftChange *self)
{
  if (self->is_noise)
    return C_ ("a change", "noise");
  if (self->costs[SIFT_BEFORE] == 0)
    return C_ ("a change", "new");
  return self->costs[SIFT_AFTER] == 0 ? C_ ("a change", "gone") : NULL;
}

char *
sift_change_format (const SiftChange *self, const SiftScale *scale)
{
  g_autofree char *before = sift_change_format_side (self, scale, SIFT_BEFORE);
  g_autofree char *after = sift_change_format_side (self, scale, SIFT_AFTER);
  g_autofree char *amount = sift_change_format_amount (self, scale);
  g_autofree char *sides = g_strjoin (" → ", before, after, NULL);

  return g_strjoin (" · ", sides, amount, sift_change_get_remark (self), NULL);
}

char *
sift_change_describe (const SiftChange *self, const SiftScale *scale)
{
  SiftScale other = *scale;
  g_autofree char *first = sift_change_format (self, scale);
  g_autofree char *before = NULL;
  g_autofree char *after = NULL;

  other.is_absolute = !scale->is_absolute;
  before = sift_change_format_side (self, &other, SIFT_BEFORE);
  after = sift_change_format_side (self, &other, SIFT_AFTER);
  return g_strconcat (first, "\n", before, " → ", after, NULL);
}

char *
sift_scale_format_totals (const SiftScale *self)
{
  double growth = (double) self->totals[SIFT_AFTER] / (double) MAX (self->totals[SIFT_BEFORE], 1) - 1;
  g_autofree char *before = sift_scale_format_cost (self, self->totals[SIFT_BEFORE]);
  g_autofree char *after = sift_scale_format_cost (self, self->totals[SIFT_AFTER]);
  g_autofree char *share = sift_format_share (fabs (growth));

  return g_strdup_printf ("%s → %s (%s%s)", before, after, get_sign (growth), share);
}

const char *
sift_scale_describe_calm (const SiftScale *self)
{
  SiftScale of_costs = *self;

  of_costs.is_absolute = TRUE;
  if (self->is_absolute)
    return _ ("No change is beyond sampling noise");
  if (sift_change_measure (&of_costs, self->totals[SIFT_BEFORE], self->totals[SIFT_AFTER]).is_noise)
    return _ ("No share has changed beyond sampling noise");
  return _ ("The total has changed, but no share beyond sampling noise; compare costs to see where");
}
