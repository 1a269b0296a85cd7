#include "model/sift-pattern.h"

#include <string.h>

/* Steps over one character of a pattern. A backslash at the very end stands for itself. */
static gunichar
take_character (const char **at, gboolean *is_wildcard)
{
  gboolean escaped = **at == '\\' && (*at)[1] != '\0';
  gunichar character = g_utf8_get_char (*at + escaped);

  *at = g_utf8_next_char (*at + escaped);
  *is_wildcard = !escaped && (character == '*' || character == '?');
  return character;
}

/* With @is_part, as if it had a star at each end. */
static gboolean
match (const char *pattern, const char *name, gboolean is_part)
{
  const char *after_star = is_part ? pattern : NULL;
  const char *star_took_up_to = name;

  while (*name != '\0' && !(is_part && *pattern == '\0'))
    {
      gboolean is_wildcard = FALSE;
      gunichar wanted = *pattern != '\0' ? take_character (&pattern, &is_wildcard) : 0;

      if (is_wildcard && wanted == '*')
        {
          after_star = pattern;
          star_took_up_to = name;
        }
      else if (is_wildcard || wanted == g_utf8_get_char (name))
        name = g_utf8_next_char (name);
      else if (after_star != NULL)
        {
          pattern = after_star;
          name = star_took_up_to = g_utf8_next_char (star_took_up_to);
        }
      else
        return FALSE;
    }
  return pattern[strspn (pattern, "*")] == '\0';
}

gboolean
sift_pattern_matches (const char *pattern, const char *name)
{
  return match (pattern, name, FALSE);
}

gboolean
sift_pattern_is_found_in (const char *pattern, const char *name)
{
  return match (pattern, name, TRUE);
}

char *
sift_pattern_dup_readable (const char *pattern)
{
  GString *text = g_string_new (NULL);

  while (*pattern != '\0')
    {
      gboolean is_wildcard;
      gunichar character = take_character (&pattern, &is_wildcard);

      g_string_append_unichar (text, character);
    }
  return g_string_free (text, FALSE);
}

char *
sift_pattern_strip (char *text)
{
  char *end = text;

  while (g_ascii_isspace (*text))
    end = ++text;
  for (char *at = text; *at != '\0';)
    {
      gboolean is_space = g_ascii_isspace (*at);

      at += *at == '\\' && at[1] != '\0' ? 2 : 1;
      end = is_space ? end : at;
    }
  *end = '\0';
  return text;
}

/* In a filter file, these would start a comment, another flag or a quotation. */
static gboolean
would_upset_a_line (const GString *pattern, gunichar character)
{
  if (pattern->len == 0)
    return character == '\'' || character == '"';
  if (character == '-')
    return pattern->len >= 2 && pattern->str[pattern->len - 1] == '-' &&
           g_ascii_isspace (pattern->str[pattern->len - 2]);
  return character == '#' && g_ascii_isspace (pattern->str[pattern->len - 1]);
}

static void
append_literal (GString *pattern, gunichar character, gboolean is_last)
{
  gboolean is_ascii = character < 0x80;
  gboolean would_be_trimmed = is_ascii && g_ascii_isspace (character) && (pattern->len == 0 || is_last);
  gboolean would_read_a_file = character == ':' && strcmp (pattern->str, "file") == 0;

  if (would_be_trimmed || would_read_a_file || would_upset_a_line (pattern, character) ||
      (is_ascii && strchr ("\\*?,(<\r\n", (int) character) != NULL))
    g_string_append_c (pattern, '\\');
  g_string_append_unichar (pattern, character);
}

char *
sift_pattern_escape (const char *name)
{
  GString *pattern = g_string_new (NULL);

  for (const char *at = name; *at != '\0'; at = g_utf8_next_char (at))
    append_literal (pattern, g_utf8_get_char (at), *g_utf8_next_char (at) == '\0');
  return g_string_free (pattern, FALSE);
}

char *
sift_pattern_normalize (const char *pattern)
{
  GString *normal = g_string_new (NULL);

  while (*pattern != '\0')
    {
      gboolean is_wildcard;
      gunichar character = take_character (&pattern, &is_wildcard);

      if (is_wildcard)
        g_string_append_unichar (normal, character);
      else
        append_literal (normal, character, *pattern == '\0');
    }
  return g_string_free (normal, FALSE);
}

/* The end of the bracketed text that starts at @open, or NULL if it never closes, as in "a<b". */
static const char *
skip_brackets (const char *open)
{
  char close = *open == '(' ? ')' : '>';
  guint depth = 0;

  if (*open == '/')
    return (open = strchr (open + 1, '/')) != NULL ? open + 1 : NULL;
  for (const char *at = open; *at != '\0'; at++)
    {
      if (*at == '\\' && at[1] != '\0')
        at++;
      else if (*at == *open)
        depth++;
      else if (*at == close && --depth == 0)
        return at + 1;
    }
  return NULL;
}

/* The end of a C++ operator's name at @at, if its sign would pass for a bracket or a separator; or NULL. */
static const char *
skip_operator (const char *item, const char *at)
{
  static const char *const names[] = { "operator<<", "operator<" };

  if (at > item && (g_ascii_isalnum (at[-1]) || at[-1] == '_'))
    return NULL;
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    if (g_str_has_prefix (at, names[i]))
      return at + strlen (names[i]);
  return g_str_has_prefix (at, "operator,(") ? at + strlen ("operator,") : NULL;
}

GStrv
sift_pattern_split_list (const char *list, gboolean is_of_events)
{
  GPtrArray *items = g_ptr_array_new ();
  const char *at = list;

  while (*at != '\0')
    {
      const char *start, *end;

      while (g_ascii_isspace (*at) || *at == ',')
        at++;
      for (start = end = at; *at != '\0' && *at != ',';)
        {
          const char *closed =
              *at == '(' || *at == '<' ||
                      (*at == '/' && is_of_events && !g_str_has_prefix (start, SIFT_LIST_FILE_PREFIX))
                  ? skip_brackets (at)
                  : skip_operator (start, at);
          gboolean is_space = g_ascii_isspace (*at);

          if (closed != NULL)
            at = closed;
          else
            at += *at == '\\' && at[1] != '\0' ? 2 : 1;
          if (!is_space)
            end = at;
        }
      if (end > start)
        g_ptr_array_add (items, g_strndup (start, (gsize) (end - start)));
    }
  g_ptr_array_add (items, NULL);
  return (GStrv) g_ptr_array_free (items, FALSE);
}
