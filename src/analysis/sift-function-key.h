/* A function as the views mean it: a name in a binary. So inlined code is one function wherever it was
 * inlined, and all that is unknown in a binary is one too. Being text, a key outlasts any stack set. */

#pragma once

#include "model/sift-stack-set.h"

typedef struct
{
  const char *name;   /* empty if it is not known */
  const char *binary; /* its path; empty for unmapped addresses, and NULL for any binary */
} SiftFunctionKey;

/* Its strings are lent by @index and @stacks. */
SiftFunctionKey sift_function_key_of (const SiftIndex *index,
                                      const SiftStackSet *stacks,
                                      const SiftFunction *function);
/* A copy that owns its strings, in one block for g_free(). */
SiftFunctionKey *sift_function_key_dup (const SiftFunctionKey *self);
/* Whether @other is this function, or one of them if @self names no binary. */
gboolean sift_function_key_matches (const SiftFunctionKey *self, const SiftFunctionKey *other);
/* For each function of @stacks, whether it matches. If none does, its clones do, since a comparison names
 * those after their origin. */
guint8 *sift_function_key_mark (const SiftFunctionKey *self,
                                const SiftIndex *index,
                                const SiftStackSet *stacks);
/* For each frame of @stacks, whether it is in a function that has one of those @marks, or has inlined one. */
guint8 *sift_function_key_mark_frames (const guint8 *marks, const SiftStackSet *stacks);

/* The whole name, printable. A function without a name is its binary in brackets. */
char *sift_function_key_dup_title (const SiftFunctionKey *self);
/* A translated sentence on why it has no name, or what "[truncated]" stands for. NULL for other functions. */
char *sift_function_key_explain (const SiftFunctionKey *self,
                                 const SiftIndex *index,
                                 const SiftStackSet *stacks);
/* For a tooltip: the title, the binary's path and that sentence, a line each. */
char *sift_function_key_describe (const SiftFunctionKey *self,
                                  const SiftIndex *index,
                                  const SiftStackSet *stacks);
