#include "symbols/sift-demangle.h"

/* Or libiberty.h declares a basename() that clashes with glibc's. */
#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

char *
sift_demangle (const char *symbol)
{
  g_autofree char *bare = g_strndup (symbol, strcspn (symbol, "@"));
  char *plain = g_str_has_prefix (bare, "_D") ? dlang_demangle (bare, DMGL_PARAMS)
                                              : cplus_demangle (bare, DMGL_AUTO | DMGL_PARAMS | DMGL_ANSI);
  char *name =
      g_strconcat (plain != NULL ? plain : bare, g_str_has_suffix (symbol, "@plt") ? "@plt" : "", NULL);

  free (plain);
  return name;
}
