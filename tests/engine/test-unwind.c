/* Real unwind tables are tested on real recordings, in tests/cli. These are the corners that those rarely
 * hit. */

#include <dwarf.h>
#include <linux/perf_event.h>

#include "unwind/sift-expression.h"
#include "unwind/sift-rule.h"

#define STACK_ADDR 0x7000
/* In perf's numbering. */
#define BP_SP_IP (1 << 6 | 1 << 7 | 1 << 8)

static const guint64 stack[] = { 0, STACK_ADDR + 24, 0x1111, 0x9999000, 0x2222 };

static SiftMachine
make_machine (guint64 bp, guint64 ip)
{
  const guint64 regs[] = { bp, STACK_ADDR, ip };
  SiftMachine machine;

  g_assert_true (sift_machine_init (&machine, sift_arch_find ("x86_64", PERF_SAMPLE_REGS_ABI_64, BP_SP_IP),
                                    BP_SP_IP, sift_cursor_make (regs, sizeof regs, FALSE),
                                    sift_cursor_make (stack, sizeof stack, FALSE)));
  return machine;
}

static void
test_follows_frame_pointers_without_tables (void)
{
  g_autoptr (SiftInterner) store = sift_interner_new ();
  SiftMachine machine = make_machine (STACK_ADDR + 8, 0x1000);

  g_assert_cmpint (sift_rule_find (store, machine.arch, NULL, 0)->kind, ==, SIFT_RULE_NO_CODE);
  g_assert_cmpint (sift_rule_follow_frame_pointer (&machine), ==, SIFT_STEP_RETURNED);
  g_assert_cmphex (machine.registers[machine.arch->pc], ==, 0x1111);
  g_assert_cmpint (sift_rule_follow_frame_pointer (&machine), ==, SIFT_STEP_RETURNED);
  g_assert_cmphex (machine.registers[machine.arch->pc], ==, 0x2222);
  g_assert_cmpint (sift_rule_follow_frame_pointer (&machine), ==, SIFT_STEP_FAILED);
  g_assert_false (machine.ran_past_stack);

  machine = make_machine (STACK_ADDR - 64, 0x1000);
  g_assert_cmpint (sift_rule_follow_frame_pointer (&machine), ==, SIFT_STEP_FAILED);
  g_assert_false (machine.ran_past_stack);

  machine = make_machine (STACK_ADDR + sizeof stack, 0x1000);
  g_assert_cmpint (sift_rule_follow_frame_pointer (&machine), ==, SIFT_STEP_FAILED);
  g_assert_true (machine.ran_past_stack);
}

static void
test_knows_every_name_of_a_machine (void)
{
  static const char *const x86[] = { "x86_64", "amd64", "i386", "i686" };
  static const char *const arm[] = { "aarch64", "arm64", "armv7l", "armv8l" };

  for (gsize i = 0; i < G_N_ELEMENTS (x86); i++)
    {
      g_assert_cmpint (sift_arch_find (x86[i], PERF_SAMPLE_REGS_ABI_64, 0)->id, ==, SIFT_ARCH_X86_64);
      g_assert_cmpint (sift_arch_find (x86[i], PERF_SAMPLE_REGS_ABI_32, 0)->id, ==, SIFT_ARCH_I386);
      g_assert_cmpint (sift_arch_find (arm[i], PERF_SAMPLE_REGS_ABI_64, 0)->id, ==, SIFT_ARCH_AARCH64);
      g_assert_cmpint (sift_arch_find (arm[i], PERF_SAMPLE_REGS_ABI_32, 0)->id, ==, SIFT_ARCH_ARM);
    }
  g_assert_false (sift_arch_is_known ("armv7b"));
  g_assert_false (sift_arch_is_known ("riscv64"));
  g_assert_null (sift_arch_find ("", PERF_SAMPLE_REGS_ABI_32, 0xffff));
}

/* What linkers write for a PLT: from byte 11 of a stub on, it has pushed one more word. */
static void
test_evaluates_the_rule_of_a_plt (void)
{
  static const Dwarf_Op ops[] = { { DW_OP_breg7, 8 }, { DW_OP_breg16 }, { DW_OP_lit15 },
                                  { DW_OP_and },      { DW_OP_lit11 },  { DW_OP_ge },
                                  { DW_OP_lit3 },     { DW_OP_shl },    { DW_OP_plus } };

  for (guint64 ip = 0x1020; ip < 0x1030; ip++)
    {
      SiftMachine machine = make_machine (0, ip);
      guint64 cfa;

      g_assert_true (sift_expression_evaluate (ops, G_N_ELEMENTS (ops), &machine, 0, &cfa));
      g_assert_cmphex (cfa, ==, STACK_ADDR + (ip < 0x102b ? 8 : 16));
    }
}

static void
test_refuses_what_it_cannot_know (void)
{
  static const Dwarf_Op cases[][2] = {
    { { DW_OP_breg3 }, { DW_OP_nop } },       { { DW_OP_breg7, sizeof stack - 7 }, { DW_OP_deref } },
    { { DW_OP_breg7, -1 }, { DW_OP_deref } }, { { DW_OP_lit1 }, { DW_OP_plus } },
    { { DW_OP_lit1 }, { DW_OP_skip, -3 } },   { { DW_OP_lit1 }, { DW_OP_pick, 1 } },
    { { DW_OP_bregx, 1000 }, { DW_OP_nop } },
  };
  SiftMachine machine = make_machine (0, 0x1000);
  Dwarf_Op too_deep[64];
  guint64 result;

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_assert_false (sift_expression_evaluate (cases[i], 2, &machine, 0, &result));
  for (gsize i = 0; i < G_N_ELEMENTS (too_deep); i++)
    too_deep[i] = (Dwarf_Op){ DW_OP_lit1 };
  g_assert_false (sift_expression_evaluate (too_deep, G_N_ELEMENTS (too_deep), &machine, 0, &result));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/unwind/follows-frame-pointers-without-tables",
                   test_follows_frame_pointers_without_tables);
  g_test_add_func ("/unwind/evaluates-the-rule-of-a-plt", test_evaluates_the_rule_of_a_plt);
  g_test_add_func ("/unwind/refuses-what-it-cannot-know", test_refuses_what_it_cannot_know);
  g_test_add_func ("/unwind/knows-every-name-of-a-machine", test_knows_every_name_of_a_machine);
  return g_test_run ();
}
