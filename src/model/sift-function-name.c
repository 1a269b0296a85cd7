#include "model/sift-function-name.h"

#include <string.h>

#define PLT_SUFFIX "@plt"
#define ABI_TAG "[abi:"

char *
sift_function_name_dup_without_parameters (const char *name)
{
  const char *close = strrchr (name, ')');
  guint depth = 0;

  /* What follows parameters is qualifiers. Scopes may have brackets too, as "(anonymous namespace)::f" has.
   */
  if (close == NULL || strchr (" @", close[1]) == NULL || strpbrk (close, ":>}") != NULL)
    return NULL;
  for (const char *at = close; at > name; at--)
    if ((depth += (guint) ((*at == ')') - (*at == '('))) == 0)
      return g_strdup_printf ("%.*s%s", (int) (at - name), name,
                              g_str_has_suffix (name, PLT_SUFFIX) ? PLT_SUFFIX : "");
  return NULL;
}

const char *
sift_function_name_skip_return_type (const char *name)
{
  const char *start = name;
  guint depth = 0;

  if (strchr (name, '<') == NULL)
    return name;
  for (const char *at = name; *at != '\0'; at++)
    {
      gboolean starts_word = at == name || at[-1] == ' ' || at[-1] == ':';

      if (depth == 0 && ((starts_word && g_str_has_prefix (at, "operator")) ||
                         (*at == '(' && !starts_word && !g_str_has_prefix (start, "decltype"))))
        break;
      if (strchr ("<([{", *at) != NULL)
        depth++;
      else if (strchr (">)]}", *at) != NULL && depth > 0)
        depth--;
      else if (*at == ' ' && depth == 0 &&
               !(at[1] == '(' && g_str_has_prefix (start, "decltype") && at == start + strlen ("decltype")))
        start = at + 1;
    }
  return start;
}

char *
sift_function_name_dup_without_abi_tags (const char *name)
{
  GString *untagged;
  const char *end;

  if (strstr (name, ABI_TAG) == NULL)
    return NULL;
  untagged = g_string_new (NULL);
  for (const char *tag; (tag = strstr (name, ABI_TAG)) != NULL && (end = strchr (tag, ']')) != NULL;
       name = end + 1)
    g_string_append_len (untagged, name, tag - name);
  return g_string_free (g_string_append (untagged, name), FALSE);
}
