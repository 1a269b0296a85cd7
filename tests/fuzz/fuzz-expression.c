/* The bytes are an architecture, a mask of known registers, and then operations of 3 or 18 bytes. They serve
 * as the registers and the stack too. */

#include "fuzz.h"
#include "unwind/sift-expression.h"

void
fuzz_expression (const guint8 *bytes, gsize size)
{
  static const char *const arches[] = { "x86_64", "i686", "aarch64", "armv7l" };
  SiftCursor input = sift_cursor_make (bytes, size, FALSE);
  g_autoptr (GArray) ops = sift_array_new (Dwarf_Op);
  guint8 choice = sift_cursor_u8 (&input);
  SiftMachine machine = { sift_arch_find (arches[choice % 4], 2 - choice % 2, 0), .stack = input };
  SiftCursor registers;
  guint64 result;

  g_assert_nonnull (machine.arch);
  machine.known = sift_cursor_u64 (&input);
  registers = input;
  for (guint i = 0; i < SIFT_MAX_REGISTERS; i++)
    machine.registers[i] = sift_cursor_u64 (&registers);
  while (sift_cursor_remaining (&input) > 0 && !input.overrun)
    {
      Dwarf_Op op = { sift_cursor_u8 (&input) };

      op.number = sift_cursor_u8 (&input);
      op.number2 = op.number == 0xff ? sift_cursor_u64 (&input) : sift_cursor_u8 (&input);
      op.number = op.number == 0xff ? sift_cursor_u64 (&input) : op.number;
      g_array_append_val (ops, op);
    }
  if (sift_expression_evaluate ((const Dwarf_Op *) ops->data, ops->len, &machine, choice, &result))
    g_assert_cmpuint (result, <=, machine.arch->word_mask);
}
