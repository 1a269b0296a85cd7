#include "record/sift-event-list.h"

#define MODIFIERS "ukhIGHpPSDWebR"

/* The length up to the first of @ends that is not among an event's terms, nor in a group if @skips_groups. */
static gsize
measure (const char *text, const char *ends, gboolean skips_groups)
{
  gboolean is_in_terms = FALSE, is_in_group = FALSE;
  gsize length = 0;

  for (; text[length] != '\0'; length++)
    if (text[length] == '/' && (is_in_terms || !g_str_has_prefix (text, "mem:")))
      is_in_terms = !is_in_terms;
    else if (skips_groups && strchr ("{}", text[length]) != NULL)
      is_in_group = text[length] == '{';
    else if (!is_in_terms && !is_in_group && strchr (ends, text[length]) != NULL)
      break;
  return length;
}

GStrv
sift_event_list_split (const char *list)
{
  g_autoptr (GStrvBuilder) events = g_strv_builder_new ();

  while (*(list += strspn (list, ", ")) != '\0')
    {
      g_autofree char *event = g_strndup (list, measure (list, ", ", TRUE));

      g_strv_builder_add (events, event);
      list += strlen (event);
    }
  return g_strv_builder_end (events);
}

char *
sift_event_list_toggle (const char *list, const char *event)
{
  g_auto (GStrv) before = sift_event_list_split (list);
  g_autoptr (GPtrArray) after = g_ptr_array_new ();

  for (char **each = before; *each != NULL; each++)
    if (strcmp (*each, event) != 0)
      g_ptr_array_add (after, *each);
  if (after->len == g_strv_length (before))
    g_ptr_array_add (after, (gpointer) event);
  g_ptr_array_add (after, NULL);
  return g_strjoinv (",", (char **) after->pdata);
}

/* A breakpoint counts as one too: each hit matters. */
static gboolean
is_tracepoint (const char *event)
{
  const char *rest = event + strcspn (event, ":/");

  return *rest == ':' && rest[1 + strspn (rest + 1, MODIFIERS)] != '\0';
}

static void
append_with_rate (GString *list, const char *event, guint rate_hz)
{
  int length = (int) strcspn (event, ":/");
  const char *rest = event + length;

  if (length == 0 || is_tracepoint (event) || strstr (rest, "freq=") != NULL ||
      strstr (rest, "period=") != NULL)
    g_string_append (list, event);
  else if (*rest == '/')
    g_string_append_printf (list, "%.*s/freq=%u%s%s", length, event, rate_hz, rest[1] == '/' ? "" : ",",
                            rest + 1);
  else
    g_string_append_printf (list, "%.*s/freq=%u/%s", length, event, rate_hz, rest + (*rest == ':'));
}

/* Takes the next event, or a group's modifiers, or nothing, from *@list. */
static char *
take_event (const char **list)
{
  char *event = g_strndup (*list, measure (*list, "{}, ", FALSE));

  *list += strlen (event);
  return event;
}

gboolean
sift_event_list_has_tracepoint (const char *list)
{
  while (*(list += strspn (list, "{}, ")) != '\0')
    {
      g_autofree char *event = take_event (&list);

      if (is_tracepoint (event))
        return TRUE;
    }
  return FALSE;
}

char *
sift_event_list_dup_with_rate (const char *list, guint rate_hz)
{
  GString *rated = g_string_new (NULL);

  while (*list != '\0')
    {
      g_autofree char *event = take_event (&list);

      append_with_rate (rated, event, rate_hz);
      if (*list != '\0')
        g_string_append_c (rated, *list++);
    }
  return g_string_free (rated, FALSE);
}
