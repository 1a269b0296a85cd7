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

char *
sift_search_dup_pattern (const char *text)
{
  g_autofree char *typed = g_strstrip (g_strdup (text));
  g_autofree char *literal = sift_pattern_escape (typed);

  return strpbrk (typed, "*?") != NULL ? sift_pattern_normalize (typed)
                                       : g_strconcat ("*", literal, "*", NULL);
}

static void
add_filter (GPtrArray *filters, SiftKey key, const char *item)
{
  g_autoptr (SiftFilter) filter = sift_filter_new ();

  if (sift_filter_add (filter, key, SIFT_KEEP, item, NULL))
    g_ptr_array_add (filters, g_steal_pointer (&filter));
}

GPtrArray *
sift_search_list_filters (const char *text)
{
  static const SiftKey keys[] = { SIFT_KEY_PROCESS, SIFT_KEY_COMM };
  g_autofree char *typed = g_strstrip (g_strdup (text));
  g_autofree char *name = sift_pattern_escape (typed);
  g_autofree char *pattern = sift_search_dup_pattern (typed);
  GPtrArray *filters = g_ptr_array_new_with_free_func (g_object_unref);

  for (gsize i = 0; i < G_N_ELEMENTS (keys) && *typed != '\0'; i++)
    {
      if (strpbrk (typed, "*?") == NULL)
        add_filter (filters, keys[i], name);
      add_filter (filters, keys[i], pattern);
    }
  return filters;
}
