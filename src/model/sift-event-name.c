#include "model/sift-event-name.h"

#include <string.h>

#define MODIFIER_LETTERS "ukhIGHpPSDWebRX"

/* The colon in a tracepoint's name starts no modifiers. */
static void
move_modifiers (char *name, GString *modifiers)
{
  char *colon = strrchr (name, ':');

  if (colon == NULL || colon[1 + strspn (colon + 1, MODIFIER_LETTERS)] != '\0')
    return;
  g_string_append (modifiers, colon + 1);
  *colon = '\0';
}

void
sift_event_name_split (const char *name, char **bare, char **modifiers)
{
  g_auto (GStrv) parts = g_strsplit (name, "/", 3);
  GString *letters = g_string_new (NULL);

  if (g_strv_length (parts) < 3)
    *bare = g_strdup (name);
  else
    {
      /* Between the slashes stands the event, after a PMU; or settings, after the event. */
      gsize length = strcspn (parts[1], ",=");

      *bare = length == 0 || parts[1][length] == '=' ? g_strdup (parts[0]) : g_strndup (parts[1], length);
      g_string_append (letters, parts[2] + (*parts[2] == ':'));
    }
  move_modifiers (*bare, letters);
  *modifiers = g_string_free (letters, FALSE);
}
