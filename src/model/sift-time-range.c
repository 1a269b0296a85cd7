#include "config.h"

#include "model/sift-time-range.h"

#include <glib/gi18n-lib.h>

#include "util/sift-text.h"

#define ONE SIFT_NS_PER_SECOND
#define HUNDRED_PERCENT (100 * ONE)

/* A decimal number with up to nine decimals, in billionths. A double would round perf's times. */
static gboolean
parse_billionths (const char **at, guint64 *value)
{
  guint64 whole = 0;
  guint64 fraction = 0;
  guint n_digits = 0;

  for (; g_ascii_isdigit (**at); (*at)++, n_digits++)
    if (!g_uint64_checked_mul (&whole, whole, 10) ||
        !g_uint64_checked_add (&whole, whole, (guint64) g_ascii_digit_value (**at)))
      return FALSE;
  if (**at == '.')
    {
      (*at)++;
      for (guint64 place = ONE / 10; place > 0 && g_ascii_isdigit (**at); place /= 10, (*at)++, n_digits++)
        fraction += place * (guint64) g_ascii_digit_value (**at);
    }
  return n_digits > 0 && g_uint64_checked_mul (value, whole, ONE) &&
         g_uint64_checked_add (value, *value, fraction);
}

static gboolean
parse_bound (SiftBound *bound, const char *text)
{
  *bound = (SiftBound){ SIFT_BOUND_OPEN, 0 };
  if (*text == '\0')
    return TRUE;

  bound->kind = *text == '+' ? SIFT_BOUND_RELATIVE : SIFT_BOUND_ABSOLUTE;
  text += *text == '+';
  if (!parse_billionths (&text, &bound->value))
    return FALSE;
  if (bound->kind == SIFT_BOUND_ABSOLUTE && strcmp (text + strspn (text, " "), "%") == 0)
    {
      bound->kind = SIFT_BOUND_PERCENT;
      return bound->value <= HUNDRED_PERCENT;
    }
  return *text == '\0';
}

static gboolean
is_percent_or_open (const SiftBound *bound)
{
  return bound->kind == SIFT_BOUND_PERCENT || bound->kind == SIFT_BOUND_OPEN;
}

gboolean
sift_time_range_parse (SiftTimeRange *self, const char *text, GError **error)
{
  gboolean has_comma = strchr (text, ',') != NULL;
  g_auto (GStrv) sides = g_strsplit (text, has_comma ? "," : "-", -1);

  if (g_strv_length (sides) != 2 || !parse_bound (&self->start, g_strstrip (sides[0])) ||
      !parse_bound (&self->end, g_strstrip (sides[1])) ||
      !(has_comma || (is_percent_or_open (&self->start) && is_percent_or_open (&self->end))))
    return sift_fail (error, SIFT_ERROR_BAD_TIME,
                      _ ("“%s” is not a time range; write one like 448.5,450 or +1.5,+3 or 10%%-20%%, and "
                         "repeat the flag for several"),
                      text);

  if (self->start.kind == self->end.kind && self->start.value > self->end.value)
    return sift_fail (error, SIFT_ERROR_BAD_TIME, _ ("The time range “%s” ends before it starts"), text);
  return TRUE;
}

static char *
bound_to_string (const SiftBound *bound)
{
  g_autofree char *number = sift_format_seconds (bound->value);

  if (bound->kind == SIFT_BOUND_OPEN)
    return g_strdup ("");
  return g_strconcat (bound->kind == SIFT_BOUND_RELATIVE ? "+" : "", number,
                      bound->kind == SIFT_BOUND_PERCENT ? "%" : "", NULL);
}

char *
sift_time_range_to_string (const SiftTimeRange *self)
{
  g_autofree char *start = bound_to_string (&self->start);
  g_autofree char *end = bound_to_string (&self->end);
  gboolean in_percent = self->start.kind == SIFT_BOUND_PERCENT && self->end.kind == SIFT_BOUND_PERCENT;

  return g_strconcat (start, in_percent ? "-" : ",", end, NULL);
}

static guint64
resolve_bound (const SiftBound *bound, const SiftIndex *index, guint64 if_open)
{
  guint64 length_ns = index->last_sample_ns - index->first_sample_ns;
  guint64 time_ns;

  switch (bound->kind)
    {
    case SIFT_BOUND_ABSOLUTE:
      return bound->value;
    case SIFT_BOUND_RELATIVE:
      return g_uint64_checked_add (&time_ns, index->first_sample_ns, bound->value) ? time_ns : G_MAXUINT64;
    case SIFT_BOUND_PERCENT:
      if (bound->value == HUNDRED_PERCENT)
        return index->last_sample_ns;
      return index->first_sample_ns + (guint64) ((long double) length_ns * bound->value / HUNDRED_PERCENT);
    default:
      return if_open;
    }
}

SiftSpan
sift_time_range_resolve (const SiftTimeRange *self, const SiftIndex *index)
{
  return (SiftSpan){ resolve_bound (&self->start, index, 0), resolve_bound (&self->end, index, G_MAXUINT64) };
}

char *
sift_time_range_describe_whole (const SiftIndex *index)
{
  g_autofree char *first = sift_format_seconds (index->first_sample_ns);
  g_autofree char *last = sift_format_seconds (index->last_sample_ns);
  g_autofree char *length = sift_format_seconds (index->last_sample_ns - index->first_sample_ns);

  return g_strdup_printf (_ ("the recording’s samples run from %s to %s (+0 to +%s)"), first, last, length);
}

gboolean
sift_duration_parse (const char *text, guint64 *ns)
{
  static const struct
  {
    const char *name;
    guint64 ns;
  } units[] = { { "ns", 1 },  { "us", 1000 },      { "µs", 1000 },    { "ms", 1000000 },
                { "s", ONE }, { "min", 60 * ONE }, { "m", 60 * ONE }, { "h", 3600 * ONE } };
  guint64 billionths;

  if (!parse_billionths (&text, &billionths))
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    if (strcmp (text + strspn (text, " "), units[i].name) == 0)
      {
        *ns = billionths / (ONE / MIN (units[i].ns, ONE));
        return g_uint64_checked_mul (ns, *ns, MAX (units[i].ns, ONE) / ONE) && *ns > 0;
      }
  return FALSE;
}
