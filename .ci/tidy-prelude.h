/* clang-tidy reads this before each file. GLib gives every type five inline functions for g_autoptr and its
 * kin, and walking the thousands that GIO and GTK have takes the checks longer than all else. Here they are
 * only declared. */

#include <glib.h>

#undef _GLIB_DEFINE_AUTOPTR_CLEANUP_FUNCS
#define _GLIB_DEFINE_AUTOPTR_CLEANUP_FUNCS(Type, Parent, cleanup)                                            \
  typedef Type *_GLIB_AUTOPTR_TYPENAME (Type);                                                               \
  void _GLIB_AUTOPTR_FUNC_NAME (Type) (Type **);
