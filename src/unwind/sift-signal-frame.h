/* The registers that the kernel saves on the stack before it calls a signal handler. The handler returns to a
 * trampoline, whose unwind tables are often missing or describe only some of them. */

#pragma once

#include "unwind/sift-code.h"
#include "unwind/sift-machine.h"

/* Whether @elf_addr is an instruction of a trampoline. */
gboolean sift_signal_frame_is_trampoline (const SiftCode *code, guint64 elf_addr);

/* If a signal frame is at the stack pointer, turns @machine into the interrupted frame. */
gboolean sift_signal_frame_leave (SiftMachine *machine);
