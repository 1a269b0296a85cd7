#include "config.h"

#include "model/sift-filter-flags.h"

#include <glib/gi18n-lib.h>

#include "model/sift-filter-lines.h"
#include "model/sift-pattern.h"
#include "util/sift-nearest.h"
#include "util/sift-shell.h"

#define MAX_NESTING 8

/* Where flags come from. */
typedef struct
{
  const char *folder; /* that relative paths start in; NULL on the command line */
  guint depth;
} Origin;

static gboolean add_flag (SiftFilter *self,
                          const char *flag,
                          const char *value,
                          Origin origin,
                          GError **error);

const char *
sift_filter_get_flag (SiftKey key, SiftSense sense)
{
  const SiftKeyInfo *info = sift_key_get_info (key);
  g_autofree char *flag = NULL;

  if (info->flag == NULL || sense == SIFT_KEEP)
    return info->flag;
  flag = g_strconcat ("exclude-", info->flag, NULL);
  return info->type != SIFT_KEY_TYPE_SWITCH ? g_intern_string (flag) : NULL;
}

static gboolean
fail_as_unknown (const char *flag, GError **error)
{
  const char *flags[2 * SIFT_N_KEYS + 2] = { SIFT_FILTER_FILE_FLAG };
  g_autofree const char **nearest = NULL;
  guint n_flags = 1;

  for (SiftKey key = 0; key < SIFT_N_KEYS; key++)
    for (SiftSense sense = SIFT_KEEP; sense <= SIFT_EXCLUDE; sense++)
      n_flags += (flags[n_flags] = sift_filter_get_flag (key, sense)) != NULL;
  nearest = sift_find_nearest (flag, flags, 1);
  return sift_fail (error, SIFT_ERROR_BAD_FILTER, _ ("--%s is not a flag of a filter; the nearest is --%s"),
                    flag, nearest[0]);
}

/* Where @text has a space and then @mark, neither after a backslash, or NULL. */
static char *
find_after_space (char *text, const char *mark)
{
  for (char *at = text; *at != '\0'; at += *at == '\\' && at[1] != '\0' ? 2 : 1)
    if (g_ascii_isspace (*at) && g_str_has_prefix (at + 1, mark))
      return at;
  return NULL;
}

/* People paste from a shell. A name that starts with a quote is printed with a backslash. */
static char *
unquote (char *text)
{
  gsize length = strlen (text);

  if (length < 2 || (*text != '\'' && *text != '"') || strchr (text + 1, *text) != text + length - 1)
    return text;
  text[length - 1] = '\0';
  return text + 1;
}

static gboolean
add_line (SiftFilter *self, char *line, Origin origin, GError **error)
{
  char *comment = find_after_space (line, "#");
  g_autofree char *name = NULL;
  char *flag, *value;

  if (*line == '#')
    return TRUE;
  if (comment != NULL)
    *comment = '\0';
  flag = unquote (sift_pattern_strip (line));
  if (!g_str_has_prefix (flag, "--"))
    return sift_fail (error, SIFT_ERROR_BAD_FILTER, _ ("“%s” is not a flag like --process=myApp"), flag);
  if (find_after_space (flag, "--") != NULL)
    return sift_fail (error, SIFT_ERROR_BAD_FILTER, _ ("“%s” has several flags; give each a line of its own"),
                      flag);

  value = flag + strcspn (flag, "= \t");
  if (*value == '\0')
    return add_flag (self, flag + strlen ("--"), NULL, origin, error);
  name = g_strndup (flag, (gsize) (value - flag));
  value += strspn (value, " \t");
  return add_flag (self, name + strlen ("--"), unquote (sift_pattern_strip (value + (*value == '='))), origin,
                   error);
}

static gboolean
add_file (SiftFilter *self, const char *name, Origin origin, GError **error)
{
  g_autofree char *path = sift_filter_lines_find (origin.folder, name);
  g_autofree char *folder = g_path_get_dirname (path);
  g_auto (GStrv) lines = NULL;

  if (origin.depth == MAX_NESTING)
    return sift_fail (error, SIFT_ERROR_BAD_FILTER, _ ("Filter files name one another in a circle"));
  if ((lines = sift_filter_lines_read (path, error)) == NULL)
    return FALSE;
  for (guint i = 0; lines[i] != NULL; i++)
    if (*lines[i] != '\0' && !add_line (self, lines[i], (Origin){ folder, origin.depth + 1 }, error))
      return origin.depth < 2 && sift_filter_lines_blame (path, i, error);
  return TRUE;
}

static gboolean
add_flag (SiftFilter *self, const char *flag, const char *value, Origin origin, GError **error)
{
  gboolean is_file = strcmp (flag, SIFT_FILTER_FILE_FLAG) == 0;

  if (is_file && value != NULL)
    return add_file (self, value, origin, error);
  for (SiftKey key = 0; key < SIFT_N_KEYS; key++)
    for (SiftSense sense = SIFT_KEEP; sense <= SIFT_EXCLUDE; sense++)
      if (is_file || g_strcmp0 (flag, sift_filter_get_flag (key, sense)) == 0)
        {
          if (is_file || (value == NULL) != (sift_key_get_info (key)->type == SIFT_KEY_TYPE_SWITCH))
            return sift_fail (error, SIFT_ERROR_BAD_FILTER,
                              value == NULL ? _ ("--%s needs a value") : _ ("--%s takes no value"), flag);
          return sift_filter_add_from (self, key, sense, value != NULL ? value : "", origin.folder, error);
        }
  return fail_as_unknown (flag, error);
}

gboolean
sift_filter_add_flag (SiftFilter *self, const char *flag, const char *value, GError **error)
{
  return add_flag (self, flag, value, (Origin){ 0 }, error);
}

GStrv
sift_filter_to_arguments (SiftFilter *self)
{
  GPtrArray *arguments = g_ptr_array_new ();
  guint n_terms = sift_filter_get_n_terms (self);

  for (guint i = 0; i < n_terms;)
    {
      const SiftTerm *first = sift_filter_get_term (self, i++);
      SiftKeyType type = sift_key_get_info (first->key)->type;
      GString *argument =
          g_string_append (g_string_new ("--"), sift_filter_get_flag (first->key, first->sense));

      if (type != SIFT_KEY_TYPE_SWITCH)
        g_string_append_printf (argument, "=%s", first->item);
      /* In a list, the slashes of two events could pair up. */
      for (; i < n_terms && type != SIFT_KEY_TYPE_TIME && type != SIFT_KEY_TYPE_EVENT; i++)
        {
          const SiftTerm *next = sift_filter_get_term (self, i);

          if (next->key != first->key || next->sense != first->sense)
            break;
          g_string_append_printf (argument, ",%s", next->item);
        }
      g_ptr_array_add (arguments, g_string_free (argument, FALSE));
    }
  g_ptr_array_add (arguments, NULL);
  return (GStrv) g_ptr_array_free (arguments, FALSE);
}

char *
sift_filter_to_string (SiftFilter *self)
{
  g_auto (GStrv) arguments = sift_filter_to_arguments (self);
  GString *line = g_string_new (NULL);

  for (char **argument = arguments; *argument != NULL; argument++)
    sift_shell_add_word (line, *argument);
  return g_string_free (g_string_erase (line, 0, line->len > 0), FALSE);
}
