/* Finds the file of a recorded kernel module. Each returns NULL if there is none, and gives @finding its
 * trouble if a file was refused. */

#pragma once

#include "symbols/sift-locator.h"
#include "symbols/sift-module.h"

typedef struct
{
  const char *path; /* or a name like "[snd_hda]" */
  SiftBuildId build_id;
  guint64 start; /* of its map */
  guint64 end;
  const SiftSymbolTable *listed; /* what a list of symbols has there, or NULL */
  gboolean kernel_is_running;
} SiftWantedModule;

/* One with DWARF if there is any. */
SiftModule *sift_find_module (const SiftLocator *locator,
                              const SiftWantedModule *wanted,
                              SiftFinding *finding);
/* The same from archives and debuginfod, which can take long. */
SiftModule *sift_fetch_module (const SiftLocator *locator,
                               const SiftWantedModule *wanted,
                               SiftFinding *finding);
