/* The file of a kernel module, or its debug file. It is not linked, so its code has no addresses until it is
 * laid out as the kernel did when it loaded it. */

#pragma once

#include "symbols/sift-names.h"

typedef struct
{
  SiftElf *file;
  SiftSymbolTable *functions; /* by run-time address */
  guint64 start;
  guint64 end; /* of the code whose place can be worked out; `start` if there is none */
} SiftModule;

/* Takes @file. NULL unless that is a module with symbols. */
SiftModule *sift_module_new (SiftElf *file, guint64 start);
void sift_module_free (SiftModule *self);

/* Of the kernel that it was built for. NULL if the file does not say. */
char *sift_module_dup_release (const SiftModule *self);
/* Whether its functions start just where those of @listed do. */
gboolean sift_module_agrees_with (const SiftModule *self, const SiftSymbolTable *listed);
/* Takes @self, and answers @names, which are run-time addresses. FALSE if it has DWARF that is of no use. */
gboolean sift_module_name (SiftModule *self, SiftNames *names);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftModule, sift_module_free)
