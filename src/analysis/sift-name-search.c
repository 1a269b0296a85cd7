#include "analysis/sift-name-search.h"

#include "model/sift-pattern.h"

struct _SiftNameSearch
{
  char *pattern;
};

static char *
fold_case (const char *text)
{
  return g_str_is_ascii (text) ? g_ascii_strdown (text, -1) : g_utf8_casefold (text, -1);
}

SiftNameSearch *
sift_name_search_new (const char *text)
{
  g_autofree char *pattern = g_strstrip (fold_case (text));

  return *pattern != '\0'
             ? g_memdup2 (&(SiftNameSearch){ g_steal_pointer (&pattern) }, sizeof (SiftNameSearch))
             : NULL;
}

void
sift_name_search_free (SiftNameSearch *self)
{
  g_free (self->pattern);
  g_free (self);
}

gboolean
sift_name_search_finds (const SiftNameSearch *self, const char *name)
{
  g_autofree char *folded = fold_case (name);

  return sift_pattern_is_found_in (self->pattern, folded);
}
