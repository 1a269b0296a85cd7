#include "analysis/sift-shorten.h"

#include "model/sift-function-name.h"
#include "util/sift-text.h"

#define ELLIPSIS "…"
#define LONG_NAME 72

/* The end of as much of @text as fits. A character keeps its combining marks, here and below. */
static const char *
find_end_of_head (const char *text, guint width)
{
  for (guint used = 0; *text != '\0' && (used += sift_count_cells_of_character (text)) <= width;)
    text = g_utf8_next_char (text);
  return text;
}

static const char *
find_tail (const char *text, guint width)
{
  guint left = sift_count_cells (text);

  for (; *text != '\0' && (left > width || sift_count_cells_of_character (text) == 0);
       text = g_utf8_next_char (text))
    left -= sift_count_cells_of_character (text);
  return text;
}

/* With the mark before it. A part of a line's or a worker's number would pass for another number. */
static guint
measure_last_number (const char *name)
{
  gsize length = strlen (name);
  guint n_digits = 0;

  while (n_digits < length && g_ascii_isdigit (name[length - 1 - n_digits]))
    n_digits++;
  return n_digits > 0 ? n_digits + 1 : 0;
}

static char *
cut_middle (const char *name, guint width)
{
  guint room = width - 1;
  guint tail_width = room / 3;
  const char *tail;

  if (sift_count_cells (name) <= width)
    return g_strdup (name);
  if (*name == '/')
    tail_width = room;
  else if (measure_last_number (name) <= room)
    tail_width = MAX (tail_width, measure_last_number (name));
  tail = find_tail (name, tail_width);
  return g_strdup_printf ("%.*s" ELLIPSIS "%s",
                          (int) (find_end_of_head (name, room - sift_count_cells (tail)) - name), name, tail);
}

char *
sift_shorten_name (const char *name, guint width)
{
  const char *suffix = g_str_has_suffix (name, ".so") ? strrchr (name, '.') : g_strrstr (name, ".so.");
  g_autofree char *stem = NULL;
  guint stem_width;

  if (suffix == NULL || *name == '/' || sift_count_cells (name) <= width)
    return cut_middle (name, width);
  stem = g_strndup (name, (gsize) (suffix - name));
  if ((stem_width = sift_count_cells (stem)) >= width)
    return cut_middle (stem, width);
  return g_strconcat (stem, stem_width + strlen (".so") < width ? ".so" : "", ELLIPSIS, NULL);
}

/* The signs of "operator<<" and "->" are no brackets. */
static gsize
measure_token (const char *at)
{
  if (*at == 'o' && g_str_has_prefix (at, "operator"))
    return strlen ("operator") + strspn (at + strlen ("operator"), "<>=-");
  return at[0] == '-' && at[1] == '>' ? 2 : 1;
}

/* The bracket that closes the one at @at, or NULL. */
static const char *
find_closing (const char *at, const char *brackets)
{
  for (guint depth = 0; *at != '\0'; at += measure_token (at))
    if ((depth += (guint) ((*at == brackets[0]) - (*at == brackets[1]))) == 0)
      return at;
  return NULL;
}

/* Empties the @brackets that lie within @n_kept others. One that starts a word holds a name, not arguments:
 * "(anonymous namespace)", Go's "http.(*Server)" or Rust's "<T as Trait>". */
static void
fold (GString *name, const char *brackets, guint n_kept)
{
  g_autofree char *whole = g_strdup (name->str);
  guint depth = 0;

  g_string_truncate (name, 0);
  for (const char *at = whole; *at != '\0';)
    {
      gboolean opens = *at == brackets[0];
      gboolean starts_word = at == whole || strchr (":.", at[-1]) != NULL;
      const char *closing = opens && depth >= n_kept && !starts_word ? find_closing (at, brackets) : NULL;
      gsize length = measure_token (at);

      if (closing != NULL && closing > at + 2)
        {
          g_string_append_printf (name, "%c" ELLIPSIS "%c", *at, *closing);
          at = closing + 1;
          continue;
        }
      if (opens)
        depth++;
      else if (*at == brackets[1] && depth > 0)
        depth--;
      g_string_append_len (name, at, (gssize) length);
      at += length;
    }
}

static void
fold_nested_arguments (GString *name)
{
  fold (name, "<>", 1);
}

/* Without parameters, a space is part of the name, as in "JS:<anonymous> app.js:12". */
static void
drop_return_type (GString *name)
{
  const char *rest = sift_function_name_skip_return_type (name->str);

  if (strchr (rest, '(') != NULL)
    g_string_erase (name, 0, rest - name->str);
}

/* Rust's "<Type as Trait>::method" becomes "Type::method". */
static void
drop_trait (GString *name)
{
  const char *closing = *name->str == '<' ? find_closing (name->str, "<>") : NULL;
  const char *trait = closing != NULL ? g_strrstr_len (name->str, closing - name->str, " as ") : NULL;

  if (trait != NULL)
    g_string_erase (g_string_erase (name, trait - name->str, closing + 1 - trait), 0, 1);
}

static void
fold_parameters (GString *name)
{
  fold (name, "()", 0);
}

static void
fold_arguments (GString *name)
{
  fold (name, "<>", 0);
}

static void
drop_parameters (GString *name)
{
  g_autofree char *bare = sift_function_name_dup_without_parameters (name->str);

  if (bare != NULL)
    g_string_assign (name, bare);
}

/* A lambda and its call operator say nothing without the function that they are in. */
static char *
drop_scopes (const char *name, guint width)
{
  guint left = sift_count_cells (name);
  const char *start = name;

  for (const char *at = name; *at != '\0';
       left -= sift_count_cells_of_character (at), at = g_utf8_next_char (at))
    {
      if (g_str_has_prefix (at, "::{") || g_str_has_prefix (at, "::operator"))
        break;
      if (g_str_has_prefix (at, "::") || *at == '/')
        start = at;
      if (start == at && left < width)
        break;
    }
  return g_strconcat (start > name ? ELLIPSIS : "", start, NULL);
}

char *
sift_shorten_function (const char *name, guint width)
{
  static void (*const steps[]) (GString *) = {
    fold_nested_arguments, drop_return_type, drop_trait, fold_parameters, fold_arguments, drop_parameters,
  };
  g_autoptr (GString) shorter = g_string_new (name);
  g_autofree char *inner = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (steps) && sift_count_cells (shorter->str) > width; i++)
    steps[i](shorter);
  if (sift_count_cells (shorter->str) <= width)
    return g_strdup (shorter->str);
  inner = drop_scopes (shorter->str, width);
  if (sift_count_cells (inner) > width && g_str_has_prefix (inner, ELLIPSIS "::"))
    return cut_middle (inner + strlen (ELLIPSIS "::"), width);
  return cut_middle (inner, width);
}

char *
sift_fold_function (const char *name, guint width)
{
  g_autoptr (GString) folded = g_string_new (name);

  if (sift_count_cells (folded->str) > LONG_NAME)
    fold_nested_arguments (folded);
  if (sift_count_cells (folded->str) > LONG_NAME)
    fold_arguments (folded);
  return sift_shorten_function (folded->str, width);
}
