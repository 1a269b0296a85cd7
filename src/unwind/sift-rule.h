/* How to get from the frame at one address to its caller. Tables and code are read once per address, and the
 * answer is kept as a few offsets, so a step costs a handful of loads. */

#pragma once

#include "symbols/sift-object.h"
#include "unwind/sift-machine.h"
#include "unwind/sift-recipe.h"
#include "util/sift-interner.h"

/* Set in a file offset that is a return address minus 1, and not an instruction's own. */
#define SIFT_OFFSET_IS_OF_CALLER ((guint64) 1 << 63)

/* Those before SIFT_RULE_INFERRED can be trusted. */
typedef enum
{
  SIFT_RULE_EXACT,        /* the tables say so */
  SIFT_RULE_SIGNAL_TABLE, /* they do, and the "caller" is the very instruction that a signal interrupted */
  SIFT_RULE_TRAMPOLINE,   /* the same without tables */
  SIFT_RULE_ROOT,         /* there is no caller */
  SIFT_RULE_OTHER_STACK,  /* the caller may be on a stack that no dump holds */
  SIFT_RULE_INFERRED,     /* from the code, so what it gives must be checked */
  SIFT_RULE_NONE,         /* neither tables nor code tell */
  SIFT_RULE_NO_CODE,      /* the binary is not at hand */
} SiftRuleKind;

typedef struct
{
  guint8 kind;
  guint8 can_be_returned_to; /* FALSE only if the code shows that it cannot */
  guint8 is_at_start;        /* of a process or thread, so having no caller is no failure */
  guint8 may_be_interpreter; /* it leaves by computed jumps, and may run in another function's frame */
  guint8 is_in_exec;         /* it follows the system call execve */
  guint8
      is_planted; /* a return address that no call has left: the start of a function that runs afterwards */
  guint16 has_caller_in_lr; /* and not yet, or no longer, in the chain of frame pointers */
  SiftRecipes recipes;      /* only its first `count` items are stored */
} SiftRule;

typedef enum
{
  SIFT_STEP_RETURNED,    /* the program counter is now a return address */
  SIFT_STEP_INTERRUPTED, /* it is the very instruction that a signal interrupted */
  SIFT_STEP_ENDED,       /* there is no caller */
  SIFT_STEP_FAILED,      /* there is no way to find it: see the machine's ran_past_stack */
} SiftStep;

/* The rule for a place in @object, which may be NULL. It lives as long as both @object and @store. */
const SiftRule *sift_rule_find (SiftInterner *store,
                                const SiftArch *arch,
                                SiftObject *object,
                                guint64 file_offset);

/* These turn @machine into the caller's frame. After a failure its registers mean nothing. */
SiftStep sift_rule_apply (const SiftRule *self, SiftMachine *machine);
SiftStep sift_rule_follow_frame_pointer (SiftMachine *machine);
