#include "model/sift-stable-name.h"

#include "model/sift-function-name.h"
#include "util/sift-text.h"

#define CLONE_MARK " [clone "
#define LINE_MARK ") at line "
#define DIGITS "0123456789"

/* The length of one suffix of a copy at the start of @text, or 0. Only known ones count: "main.func1" is a
 * closure of Go, and ".avx2" and "._omp_fn.0" are other code than their origin's. */
static gsize
measure_suffix (const char *text)
{
  static const struct
  {
    const char *word;
    gboolean needs_number;
  } kinds[] = {
    { ".constprop", TRUE }, { ".isra", TRUE },        { ".part", TRUE },        { ".clone", TRUE },
    { ".lto_priv", TRUE },  { ".llvm", TRUE },        { ".__uniq", TRUE },      { ".cold", FALSE },
    { ".argprom", FALSE },  { ".specialized", TRUE }, { ".localalias", FALSE },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (g_str_has_prefix (text, kinds[i].word))
      {
        gsize length = strlen (kinds[i].word);
        gsize n_digits = text[length] == '.' ? strspn (text + length + 1, DIGITS) : 0;

        if (n_digits > 0)
          return length + 1 + n_digits;
        return kinds[i].needs_number ? 0 : length;
      }
  return 0;
}

static const char *
skip_suffixes (const char *text)
{
  for (gsize length; (length = measure_suffix (text)) > 0;)
    text += length;
  return text;
}

/* The demangler puts each suffix into brackets of its own. */
static const char *
skip_clone_marks (const char *text)
{
  for (const char *end; g_str_has_prefix (text, CLONE_MARK); text = end + 1)
    if (*(end = skip_suffixes (text + strlen (CLONE_MARK))) != ']')
      break;
  return text;
}

gsize
sift_measure_origin (const char *name)
{
  const char *at = name + (*name != '\0');

  while (*(at += strcspn (at, ". ")) != '\0')
    {
      const char *end = *at == '.' ? skip_suffixes (at) : skip_clone_marks (at);

      if (*end == '\0')
        break;
      at = MAX (end, at + 1);
    }
  return (gsize) (at - name);
}

/* Generated code is named after its process. */
static gsize
measure_generated (const char *name)
{
  static const char *const forms[][2] = { { "perf-", ".map" }, { "jitted-", ".so" } };

  for (gsize i = 0; i < G_N_ELEMENTS (forms); i++)
    {
      gsize length = strlen (forms[i][0]);

      if (g_str_has_prefix (name, forms[i][0]) && g_ascii_isdigit (name[length]) &&
          strcmp (name + length + strspn (name + length, DIGITS "-"), forms[i][1]) == 0)
        return length;
    }
  return 0;
}

static gsize
measure_binary (const char *name)
{
  gsize length = strlen (name) - (g_str_has_suffix (name, SIFT_DELETED) ? strlen (SIFT_DELETED) : 0);
  const char *version = g_strrstr_len (name, (gssize) length, ".so.");

  /* hotspot keeps the name of the kernel's map, which ends in a symbol. */
  if (g_str_has_prefix (name, SIFT_KERNEL_NAME))
    return strlen (SIFT_KERNEL_NAME);
  if (measure_generated (name) > 0)
    return measure_generated (name);
  if (version == NULL)
    return length;
  version += strlen (".so.");
  /* The first number stays, since another is another library, and a program may load both. */
  if (g_ascii_isdigit (*version) && version + strspn (version, DIGITS ".") == name + length)
    return (gsize) (version - name) + strspn (version, DIGITS);
  return length;
}

/* "{lambda(int) at line 13}" */
static void
remove_lines_of_lambdas (GString *name)
{
  for (const char *at = name->str; (at = strstr (at, LINE_MARK)) != NULL; at++)
    {
      gsize length = strlen (LINE_MARK) + strspn (at + strlen (LINE_MARK), DIGITS);

      if (at[length] == '}')
        g_string_erase (name, at + 1 - name->str, (gssize) length - 1);
    }
}

/* V8 calls a function "JS:*hot /src/a.js:12:3", with a mark for the tier that compiled it. */
static void
remove_place_in_script (GString *name)
{
  static const char *const prefixes[] = { "JS:", "LazyCompile:", "Function:" };

  for (gsize i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (g_str_has_prefix (name->str, prefixes[i]) && name->str[strlen (prefixes[i])] != ':')
      {
        gsize start = strlen (prefixes[i]);

        g_string_erase (name, (gssize) start, (gssize) strspn (name->str + start, "*~^+'"));
        for (const char *colon; (colon = strrchr (name->str + start, ':')) != NULL && colon[1] != '\0' &&
                                colon[1 + strspn (colon + 1, DIGITS)] == '\0';)
          g_string_truncate (name, (gsize) (colon - name->str));
      }
}

char *
sift_stable_name_dup (SiftKeyType type, const char *name)
{
  GString *stable;

  if (type != SIFT_KEY_TYPE_FUNCTION)
    return g_strndup (name, type == SIFT_KEY_TYPE_BINARY ? measure_binary (name) : strlen (name));
  stable = g_string_new_len (name, (gssize) sift_measure_origin (name));
  remove_lines_of_lambdas (stable);
  remove_place_in_script (stable);
  return g_string_free (stable, FALSE);
}

const char *
sift_stable_name_get_key (SiftKeyType type, const char *stable_name)
{
  const char *key = type == SIFT_KEY_TYPE_FUNCTION ? sift_function_name_skip_return_type (stable_name) : "";

  /* Names of other languages have spaces and angle brackets too, as Rust's "<T as Trait>::f" has. */
  return strchr (key, '<') != NULL && strchr (key, '(') != NULL ? key : stable_name;
}

gboolean
sift_stable_names_are_equal (SiftKeyType type, const char *a, const char *b)
{
  g_autofree char *stable_a = sift_stable_name_dup (type, a);
  g_autofree char *stable_b = sift_stable_name_dup (type, b);

  return strcmp (sift_stable_name_get_key (type, stable_a), sift_stable_name_get_key (type, stable_b)) == 0;
}
