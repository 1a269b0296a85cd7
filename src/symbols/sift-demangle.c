#include "symbols/sift-demangle.h"

#include <setjmp.h>

/* Or libiberty.h declares a basename() that clashes with glibc's. */
#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

/* By itself libiberty refuses C++ symbols of over 1024 bytes, to spare the stack. These take under 4 MB of
 * it. */
#define MAX_SYMBOL_LENGTH 16384
/* Back references let a name grow exponentially with its symbol. */
#define MAX_NAME_LENGTH 65536

typedef struct
{
  GString *name;
  jmp_buf when_full;
} Output;

static void
append_piece (const char *piece, size_t length, void *data)
{
  Output *output = data;

  g_string_append_len (output->name, piece, (gssize) length);
  /* The demangler has no way to be stopped, but it keeps everything on the stack. */
  if (output->name->len > MAX_NAME_LENGTH)
    longjmp (output->when_full, 1);
}

static gboolean
demangle_cxx (const char *symbol, GString *name)
{
  Output output = { .name = name };

  if (strlen (symbol) > MAX_SYMBOL_LENGTH)
    return FALSE;
  if (setjmp (output.when_full) == 0)
    return cplus_demangle_v3_callback (symbol, DMGL_PARAMS | DMGL_ANSI | DMGL_NO_RECURSE_LIMIT, append_piece,
                                       &output);
  g_string_append (name, "…");
  return TRUE;
}

static gboolean
take_name (GString *name, char *plain)
{
  if (plain == NULL)
    return FALSE;
  g_string_append (name, plain);
  free (plain);
  return TRUE;
}

static gboolean
demangle_d (const char *symbol, GString *name)
{
  g_autofree char *stem = g_strndup (symbol, strcspn (symbol, "."));
  const char *suffix = symbol + strlen (stem);

  if (!g_str_has_prefix (stem, "_D") || !take_name (name, dlang_demangle (stem, DMGL_PARAMS)))
    return FALSE;
  if (*suffix != '\0')
    g_string_append_printf (name, " [clone %s]", suffix);
  return TRUE;
}

/* These only keep static functions of different units apart, and change from build to build. */
static void
remove_unique_suffixes (char *symbol)
{
  static const char *const marks[] = { ".llvm.", ".lto_priv.", ".__uniq." };

  for (gsize i = 0; i < G_N_ELEMENTS (marks); i++)
    {
      char *start = strstr (symbol, marks[i]);
      const char *number, *rest;

      if (start == NULL)
        continue;
      number = start + strlen (marks[i]);
      rest = number + strspn (number, "0123456789");
      if (rest > number && (*rest == '\0' || *rest == '.'))
        memmove (start, rest, strlen (rest) + 1);
    }
}

char *
sift_demangle (const char *symbol)
{
  g_autofree char *bare = g_strndup (symbol, strcspn (symbol, "@"));
  GString *name = g_string_new (NULL);

  remove_unique_suffixes (bare);
  /* Rust's older symbols are valid C++ ones too. */
  if (!demangle_d (bare, name) && !take_name (name, rust_demangle (bare, DMGL_PARAMS)) &&
      !demangle_cxx (bare, name))
    g_string_assign (name, bare);
  if (g_str_has_suffix (symbol, "@plt"))
    g_string_append (name, "@plt");
  return g_string_free (name, FALSE);
}
