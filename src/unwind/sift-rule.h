/* How to get from the frame at one address to its caller. libdw is asked once per address, and the answer is
 * kept as a few offsets, so a step costs a handful of loads. */

#pragma once

#include "symbols/sift-object.h"
#include "unwind/sift-machine.h"
#include "util/sift-interner.h"

typedef struct _SiftRule SiftRule;

typedef enum
{
  SIFT_STEP_RETURNED,    /* the program counter is now a return address */
  SIFT_STEP_INTERRUPTED, /* it is the very instruction that a signal interrupted */
  SIFT_STEP_GUESSED,     /* it is a return address if the function keeps a frame pointer */
  SIFT_STEP_ENDED,       /* there is no caller, or no way to find it: see the machine's ran_past_stack */
} SiftStep;

/* The rule for a place in @object, which lives as long as both @object and @store.
 * Where there are no unwind tables, or @object is NULL, it follows the frame pointer. */
const SiftRule *sift_rule_find (SiftInterner *store,
                                const SiftArch *arch,
                                SiftObject *object,
                                guint64 file_offset);

/* Turns @machine into the caller's frame. */
SiftStep sift_rule_apply (const SiftRule *self, SiftMachine *machine);
