#include "app/source/sift-editor-command.h"

GStrv
sift_editor_command_expand (const char *command, const char *path, guint32 line, GError **error)
{
  g_autoptr (GStrvBuilder) arguments = g_strv_builder_new ();
  g_auto (GStrv) words = NULL;
  gboolean has_path = FALSE;

  if (!g_shell_parse_argv (command, NULL, &words, error))
    return NULL;
  for (char **word = words; *word != NULL; word++)
    {
      g_autoptr (GString) argument = g_string_new (NULL);

      for (const char *at = *word; *at != '\0'; at++)
        if (*at != '%' || at[1] == '\0' || strchr ("fl%", at[1]) == NULL)
          g_string_append_c (argument, *at);
        else if (*++at == 'l')
          g_string_append_printf (argument, "%u", MAX (line, 1));
        else
          {
            g_string_append (argument, *at == 'f' ? path : "%");
            has_path |= *at == 'f';
          }
      g_strv_builder_add (arguments, argument->str);
    }
  if (!has_path)
    g_strv_builder_add (arguments, path);
  return g_strv_builder_end (arguments);
}

typedef struct
{
  guint rank; /* lower is better */
  const char *file;
  guint32 line;
} Place;

static void
consider (Place *best, Place place)
{
  int order = best->file == NULL ? -1 : SIFT_COMPARE (place.rank, best->rank);

  if (*place.file == '\0' || place.line == 0)
    return;
  if (order == 0)
    order = strcmp (place.file, best->file);
  if (order < 0 || (order == 0 && place.line < best->line))
    *best = place;
}

const char *
sift_editor_find_file (const SiftFunctionKey *function,
                       const SiftIndex *index,
                       const SiftStackSet *stacks,
                       guint32 *line)
{
  g_autofree guint8 *is_function = sift_function_key_mark (function, index, stacks);
  Place best = { 0 };

  for (guint32 i = 0; i < sift_interner_get_count (stacks->sites); i++)
    {
      const SiftSite *site = sift_stack_set_get_site (stacks, i);
      const SiftFunction *own = sift_stack_set_get_function (stacks, site->function);

      if (!is_function[site->function])
        continue;
      consider (&best, (Place){ site->line == *line ? 0 : 2, sift_stack_set_get_text (stacks, site->file),
                                site->line });
      /* A method may be declared in a header, far from its code. */
      if (own->file == site->file)
        consider (&best, (Place){ 1, sift_stack_set_get_text (stacks, own->file), own->line });
    }
  if (*line == 0)
    *line = best.line;
  return best.file;
}
