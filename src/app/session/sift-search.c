#include "app/session/sift-search.h"

#include "model/sift-pattern.h"

static gboolean
has_match (const char *keywords, const char *needle)
{
  g_auto (GStrv) words = NULL;

  if (strpbrk (needle, "*?") == NULL)
    return strstr (keywords, needle) != NULL;
  words = g_strsplit (keywords, "\n", -1);
  for (char **word = words; *word != NULL; word++)
    if (**word != '\0' && sift_pattern_matches (needle, *word))
      return TRUE;
  return FALSE;
}

guint8 *
sift_search_threads (const SiftOverview *overview, const char *text)
{
  const SiftIndex *index = overview->index;
  g_autofree char *needle = g_strstrip (g_utf8_casefold (text, -1));
  guint8 *matches;

  if (*needle == '\0')
    return NULL;
  matches = g_new0 (guint8, (gsize) index->threads->len + 1);
  for (guint32 thread = 0; thread < index->threads->len; thread++)
    if (has_match (g_ptr_array_index (overview->keywords, thread), needle))
      matches[thread] = SIFT_MATCH_THREAD;
  for (guint32 thread = 0; thread < index->threads->len; thread++)
    if (matches[sift_index_get_main_thread_of (index, thread)] != SIFT_MATCH_NONE)
      matches[thread] = SIFT_MATCH_PROCESS;
  return matches;
}
