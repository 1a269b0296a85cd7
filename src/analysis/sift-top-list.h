/* What costs the most in a selection. Costs are self costs, and inlined code counts for its own function and
 * file, as in `report --inline`. */

#pragma once

#include "model/sift-selection.h"

typedef enum
{
  /* Only of waits, which all end in the scheduler: the real function nearest to that in the program itself,
   * or else in a library, or else in the kernel. */
  SIFT_TOP_WAITERS,
  SIFT_TOP_FUNCTIONS,
  SIFT_TOP_PROCESSES, /* by name */
  SIFT_TOP_BINARIES,
  SIFT_TOP_FILES,
  SIFT_N_TOP_KINDS
} SiftTopKind;

typedef struct
{
  SiftKeyValue value; /* a function's `path` is its binary's. Its strings are never NULL */
  guint64 cost;
  guint32 process;     /* of a process's name: the first that keeps it, or else that had it; or SIFT_NONE */
  guint32 n_processes; /* that have a cost under that name */
  guint32 n_renamed;   /* those of them whose last name is another */
} SiftTopEntry;

typedef struct
{
  GArray *entries[SIFT_N_TOP_KINDS]; /* SiftTopEntry: all that have a cost, the dearest first */
  guint64 total;
} SiftTopLists;

/* @selection and @stacks lend it their strings. @event may be a kind of wait. */
SiftTopLists *sift_top_lists_new (const SiftSelection *selection, const SiftStackSet *stacks, guint32 event);
void sift_top_lists_free (SiftTopLists *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftTopLists, sift_top_lists_free)
