/* A list of the symbols of a kernel and its modules, like /proc/kallsyms or a System.map. Once it is read,
 * any thread may use it. */

#pragma once

#include "symbols/sift-kernel-identity.h"
#include "symbols/sift-symbol-table.h"

typedef struct
{
  char *path;
  SiftKernelMarks marks;

  char *text;
  GHashTable *parts; /* by module name, and "" for the kernel proper */
} SiftKallsyms;

/* NULL if @path shows no addresses of a kernel. Only if it cannot even be read is @error set. */
SiftKallsyms *sift_kallsyms_read (const char *path, const SiftWantedKernel *wanted, GError **error);
void sift_kallsyms_free (SiftKallsyms *self);

const SiftSymbolTable *sift_kallsyms_get_kernel (const SiftKallsyms *self);
/* NULL unless the list has the module called @name at @start. Each lands elsewhere whenever it is loaded. */
const SiftSymbolTable *sift_kallsyms_get_module (const SiftKallsyms *self, const char *name, guint64 start);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftKallsyms, sift_kallsyms_free)
