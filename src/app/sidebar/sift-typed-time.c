#include "config.h"

#include "app/sidebar/sift-typed-time.h"

#include <glib/gi18n-lib.h>
#include <locale.h>

#include "app/session/sift-overview.h"
#include "util/sift-text.h"

static gboolean
parse_length (const char *text, guint64 *ns)
{
  g_autofree char *one = g_strconcat ("1", text + strspn (text, "0."), NULL);

  if (sift_duration_parse (text, ns))
    return TRUE;
  /* That refuses a length of 0, which is a fine start. */
  if (*text != '0' || strpbrk (text, "123456789") != NULL || !sift_duration_parse (one, ns))
    return FALSE;
  *ns = 0;
  return TRUE;
}

static gboolean
parse_side (SiftBound *bound, const char *typed, const SiftIndex *index, GError **error)
{
  g_autofree char *text = g_strstrip (g_strdup (typed));
  g_autofree char *seconds = NULL;
  g_autofree char *range_text = NULL;
  g_autofree char *printable = NULL;
  SiftTimeRange range;

  if (*localeconv ()->decimal_point == ',')
    g_strdelimit (text, ",", '.');
  bound->kind = SIFT_BOUND_RELATIVE;
  if (parse_length (text + (*text == '+'), &bound->value))
    return TRUE;
  seconds = g_strconcat (text, "s", NULL);
  if (*text == '-' && sift_get_active_span (index).start_ns < index->first_sample_ns &&
      (parse_length (text + 1, &bound->value) || parse_length (seconds + 1, &bound->value)))
    {
      *bound = (SiftBound){ SIFT_BOUND_ABSOLUTE,
                            index->first_sample_ns - MIN (bound->value, index->first_sample_ns) };
      return TRUE;
    }
  range_text = g_strconcat (text, ",", NULL);
  if (sift_time_range_parse (&range, range_text, NULL))
    {
      *bound = range.start;
      if (bound->kind == SIFT_BOUND_ABSOLUTE &&
          (bound->value <= index->last_activity_ns - index->first_sample_ns ||
           bound->value + SIFT_NS_PER_SECOND < sift_get_active_span (index).start_ns))
        bound->kind = SIFT_BOUND_RELATIVE;
      return TRUE;
    }
  printable = sift_dup_printable (text);
  return sift_fail (error, SIFT_ERROR_BAD_TIME, _ ("“%s” is not a time; type one like 1.5, 250 ms or 10%%"),
                    printable);
}

char *
sift_typed_time_parse (const char *from, const char *to, const SiftIndex *index, GError **error)
{
  guint64 lead_ns = index->first_sample_ns - sift_get_active_span (index).start_ns;
  g_autofree char *lead = sift_format_seconds (lead_ns);
  g_autofree char *start = g_strconcat (lead_ns > 0 ? "-" : "", lead, NULL);
  g_autofree char *end = sift_format_seconds (index->last_activity_ns - index->first_sample_ns);
  SiftTimeRange range;
  SiftSpan span;

  if (!parse_side (&range.start, from, index, error) || !parse_side (&range.end, to, index, error))
    return NULL;
  span = sift_time_range_resolve (&range, index);
  if (range.start.kind == SIFT_BOUND_OPEN && range.end.kind == SIFT_BOUND_OPEN)
    g_set_error (error, SIFT_ERROR, SIFT_ERROR_BAD_TIME, _ ("Type a start, an end, or both"));
  else if (span.start_ns > span.end_ns)
    g_set_error (error, SIFT_ERROR, SIFT_ERROR_BAD_TIME, _ ("The range ends before it starts"));
  else if (span.start_ns > index->last_activity_ns || span.end_ns < sift_get_active_span (index).start_ns)
    g_set_error (error, SIFT_ERROR, SIFT_ERROR_BAD_TIME,
                 _ ("The range is outside the recording, which runs from %s to %s s"), start, end);
  else
    return sift_time_range_to_string (&range);
  return NULL;
}

gboolean
sift_typed_time_parse_instant (const char *text, const SiftIndex *index, guint64 *time_ns, GError **error)
{
  SiftTimeRange range = { 0 };

  if (!parse_side (&range.start, text, index, error))
    return FALSE;
  *time_ns = sift_time_range_resolve (&range, index).start_ns;
  return TRUE;
}

char *
sift_typed_time_format (const SiftBound *bound)
{
  g_autofree char *number = sift_format_seconds (bound->value);

  if (bound->kind == SIFT_BOUND_OPEN)
    return g_strdup ("");
  return g_strconcat (number, bound->kind == SIFT_BOUND_PERCENT ? "%" : "", NULL);
}
