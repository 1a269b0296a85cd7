#pragma once

#include <elfutils/libdw.h>

#include "unwind/sift-machine.h"

/* Evaluates a DWARF expression of the kind that unwind tables hold for PLT stubs, signal frames and realigned
 * stacks. It has no jumps, so it always ends. FALSE if it is of another kind, or needs what @machine lacks.
 */
gboolean sift_expression_evaluate (const Dwarf_Op *ops,
                                   gsize n_ops,
                                   SiftMachine *machine,
                                   guint64 cfa,
                                   guint64 *result);
