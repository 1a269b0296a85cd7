#include "config.h"

#include "record/sift-typed-command.h"

#include <glib/gi18n-lib.h>
#include <unistd.h>

#include "util/sift-text.h"

#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

static gboolean
is_assignment (const char *word)
{
  gsize length = strspn (word, NAME_CHARACTERS);

  return length > 0 && !g_ascii_isdigit (*word) && word[length] == '=';
}

static gboolean
is_one_of (char character, const char *set)
{
  return character != '\0' && strchr (set, character) != NULL;
}

/* The length of what a shell would replace at @at even inside double quotes, or 0. */
static gsize
measure_substitution (const char *at)
{
  if (*at == '$' && is_one_of (at[1], NAME_CHARACTERS))
    return 1 + strspn (at + 1, NAME_CHARACTERS);
  if (*at == '$' && is_one_of (at[1], "({@*#?$!-"))
    return 2;
  return *at == '`';
}

/* Likewise outside of quotes, in the word that starts at @word. */
static gsize
measure_syntax (const char *word, const char *at)
{
  if (is_one_of (*at, "|&;<>"))
    return strspn (at, "|&;<>");
  if (is_one_of (*at, "()*?[\n") || (*at == '$' && is_one_of (at[1], "'\"")) || (*at == '#' && at == word))
    return 1;
  if (*at == '~' && at == word)
    return 1 + strspn (at + 1, NAME_CHARACTERS);
  if (*at == '{' && g_regex_match_simple ("^\\{[^\\s}]*(,|\\.\\.)[^\\s}]*\\}", at, G_REGEX_RAW, 0))
    return 1;
  return measure_substitution (at);
}

static gboolean
is_home (const char *word, const char *at)
{
  return *at == '~' && (at[1] == '\0' || is_one_of (at[1], "/: \t")) &&
         (at == word || (is_assignment (word) && is_one_of (at[-1], "=:")));
}

static gboolean
refuse_syntax (const char *at, gsize length, GError **error)
{
  g_autofree char *syntax = g_strndup (at, length);
  g_autofree char *printable = sift_dup_printable (syntax);

  return sift_fail (error, SIFT_ERROR_USAGE,
                    _ ("“%s” needs a shell, and none is run; put it in single quotes to pass it on as it is, "
                       "or record sh -c '…'"),
                    printable);
}

/* Copies @text to @plain with the home folder spelt out. */
static gboolean
check_syntax (const char *text, GString *plain, GError **error)
{
  g_autofree char *home = g_shell_quote (g_get_home_dir ());
  const char *word = text;
  char quote = '\0';

  for (const char *at = text; *at != '\0'; at++)
    {
      gsize length = quote == '\0' ? measure_syntax (word, at) : quote == '"' ? measure_substitution (at) : 0;

      if (quote == '\0' && is_home (word, at))
        {
          g_string_append (plain, home);
          continue;
        }
      if (length > 0)
        return refuse_syntax (at, length, error);

      /* GLib takes it for a comment after any space, even one with a backslash. */
      if (*at == '#' && quote == '\0')
        g_string_append_c (plain, '\\');
      g_string_append_c (plain, *at);
      if (*at == '\\' && quote != '\'' && at[1] != '\0')
        g_string_append_c (plain, *++at);
      else if (*at == quote)
        quote = '\0';
      else if (quote == '\0' && is_one_of (*at, "'\""))
        quote = *at;
      else if (quote == '\0' && is_one_of (*at, " \t"))
        word = at + 1;
    }
  return TRUE;
}

GStrv
sift_split_command (const char *text, GError **error)
{
  g_autoptr (GString) plain = g_string_new (NULL);
  GStrv words = NULL;

  if (text[strspn (text, " \t")] == '\0')
    return g_new0 (char *, 1);
  if (!check_syntax (text, plain, error))
    return NULL;
  if (!g_shell_parse_argv (plain->str, NULL, &words, NULL))
    g_set_error (error, SIFT_ERROR, SIFT_ERROR_USAGE, _ ("A quote is not closed, or a backslash comes last"));
  return words;
}

guint
sift_count_assignments (char **words)
{
  guint count = 0;

  while (words[count] != NULL && is_assignment (words[count]))
    count++;
  return count;
}

static char *
dup_path_from (const char *folder, const char *path)
{
  return g_path_is_absolute (path) ? g_strdup (path) : g_build_filename (folder, path, NULL);
}

static gboolean
can_be_run (const char *path)
{
  return g_file_test (path, G_FILE_TEST_IS_REGULAR) && access (path, X_OK) == 0;
}

static char *
search_path (const char *name, const char *list, const char *folder)
{
  g_auto (GStrv) places = g_strsplit (list != NULL ? list : "/bin:/usr/bin", ":", -1);

  for (char **place = places; *place != NULL; place++)
    {
      g_autofree char *absolute = dup_path_from (folder, *place);
      g_autofree char *path = g_build_filename (absolute, name, NULL);

      if (can_be_run (path))
        return g_steal_pointer (&path);
    }
  return NULL;
}

char *
sift_find_program (char **words, const char *folder, GError **error)
{
  guint n_assignments = sift_count_assignments (words);
  const char *name = words[n_assignments];
  const char *list = g_getenv ("PATH");
  gboolean is_path = strchr (name, '/') != NULL;
  g_autofree char *printable = sift_dup_printable (name);
  g_autofree char *path = dup_path_from (folder, name);
  char *found = NULL;

  for (guint i = 0; i < n_assignments; i++)
    if (g_str_has_prefix (words[i], "PATH="))
      list = words[i] + strlen ("PATH=");
  if (is_path && can_be_run (path))
    return g_steal_pointer (&path);
  if (!is_path && (found = search_path (name, list, folder)) != NULL)
    return found;

  if (!is_path && can_be_run (path))
    g_set_error (error, SIFT_ERROR, SIFT_ERROR_USAGE,
                 _ ("“%s” is not in PATH; for the one in the working folder, put ./ before it"), printable);
  else if (is_path && g_file_test (path, G_FILE_TEST_EXISTS))
    g_set_error (error, SIFT_ERROR, SIFT_ERROR_USAGE, _ ("“%s” is not an executable file"), printable);
  else
    g_set_error (error, SIFT_ERROR, SIFT_ERROR_USAGE, _ ("There is no program “%s”"), printable);
  return NULL;
}

char *
sift_dup_typed_folder (const char *text)
{
  if (strcmp (text, "~") == 0 || g_str_has_prefix (text, "~/"))
    return g_build_filename (g_get_home_dir (), text + 1, NULL);
  return *text == '\0' ? g_get_current_dir () : sift_dup_absolute_path (text);
}
