#include "symbols/sift-demangle.h"
#include "symbols/sift-symbol-table.h"

/* The expected names are c++filt's, with -s dlang for D, but for the suffixes. */
static void
test_demangles (void)
{
  static const char *const cases[][2] = {
    { "main", "main" },
    { "f", "f" },
    { "_ZN4jpeg6decodeEPKci", "jpeg::decode(char const*, int)" },
    { "_Z3fooi.isra.0", "foo(int) [clone .isra.0]" },
    { "_Znwm@plt", "operator new(unsigned long)@plt" },
    { "memcpy@@GLIBC_2.14", "memcpy" },
    { "_ZN4core3fmt5write17h0123456789abcdefE", "core::fmt::write" },
    { "_RNvNtCs1234_7mycrate3foo3bar", "mycrate::foo::bar" },
    { "_D3std5stdio7writelnFZv", "std.stdio.writeln()" },
    { "_D3std5stdio7writelnFZv.isra.0", "std.stdio.writeln() [clone .isra.0]" },
    { "_ZL3fooi.llvm.123", "foo(int)" },
    { "foo.lto_priv.0.cold", "foo.cold" },
    { "_ZN4core3fmt5write17h0123456789abcdefE.llvm.123", "core::fmt::write" },
    { "_RNvNtCs1234_7mycrate3foo3bar.llvm.123", "mycrate::foo::bar" },
    { "_DYNAMIC", "_DYNAMIC" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *name = sift_demangle (cases[i][0]);

      g_assert_cmpstr (name, ==, cases[i][1]);
    }
}

static void
test_demangles_long_names (void)
{
  g_autofree char *word = g_strnfill (5000, 'x');
  g_autofree char *symbol = g_strconcat ("_Z5000", word, "v", NULL);
  g_autofree char *expected = g_strconcat (word, "()", NULL);
  g_autofree char *name = sift_demangle (symbol);
  g_autofree char *pointers = g_strnfill (16000, 'P');
  g_autofree char *too_deep = g_strconcat ("_Z1f", pointers, "i", NULL);
  g_autofree char *unchanged = sift_demangle (too_deep);

  g_assert_cmpstr (name, ==, expected);
  g_assert_cmpstr (unchanged, ==, too_deep);
}

static const char *
find_name (const SiftSymbolTable *table, guint64 addr)
{
  const SiftSymbol *symbol = sift_symbol_table_find (table, addr);

  return symbol != NULL ? symbol->name : NULL;
}

static void
test_an_address_gets_the_symbol_that_holds_it_or_none (void)
{
  static const SiftSymbol symbols[] = {
    { 0x300, 0x100, "label", SIFT_BINDING_GLOBAL, TRUE },
    { 0x100, 0x20, "__libc_malloc", SIFT_BINDING_GLOBAL },
    { 0x100, 0x20, "malloc", SIFT_BINDING_GLOBAL },
    { 0x100, 0x20, "old_malloc", SIFT_BINDING_GLOBAL, FALSE, TRUE },
    { 0x200, 0x40, "around", SIFT_BINDING_GLOBAL },
    { 0x210, 0x10, "nested", SIFT_BINDING_LOCAL },
    { 0x100, 0x20, "weak", SIFT_BINDING_WEAK },
    { 0x110, 0x500, "inner", SIFT_BINDING_LOCAL, TRUE },
    { 0x340, 0x10, "after", SIFT_BINDING_LOCAL },
    { 0x340, 0x100, "section", SIFT_BINDING_GLOBAL, TRUE },
  };
  g_autoptr (SiftSymbolTable) table = sift_symbol_table_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (symbols); i++)
    sift_symbol_table_add (table, &symbols[i]);
  sift_symbol_table_finish (table);

  g_assert_cmpstr (find_name (table, 0xff), ==, NULL);
  g_assert_cmpstr (find_name (table, 0x100), ==, "malloc");
  g_assert_cmpstr (find_name (table, 0x11f), ==, "malloc");
  g_assert_cmpstr (find_name (table, 0x120), ==, NULL);
  g_assert_cmpstr (find_name (table, 0x21f), ==, "nested");
  g_assert_cmpstr (find_name (table, 0x220), ==, "around");
  g_assert_cmpstr (find_name (table, 0x240), ==, NULL);
  g_assert_cmpstr (find_name (table, 0x33f), ==, "label");
  g_assert_cmpstr (find_name (table, 0x340), ==, "after");
  g_assert_cmpstr (find_name (table, 0x350), ==, NULL);
}

static void
test_only_elf_files_are_opened (void)
{
  g_autoptr (SiftElf) own = sift_elf_open ("/proc/self/exe");

  g_assert_nonnull (own);
  g_assert_cmpuint (own->segments->len, >, 0);
  g_assert_null (sift_elf_open ("/"));
  g_assert_null (sift_elf_open ("/dev/zero"));
  g_assert_null (sift_elf_open (g_getenv ("SIFT_EXAMPLE")));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/symbols/demangles", test_demangles);
  g_test_add_func ("/symbols/demangles-long-names", test_demangles_long_names);
  g_test_add_func ("/symbols/an-address-gets-its-symbol-or-none",
                   test_an_address_gets_the_symbol_that_holds_it_or_none);
  g_test_add_func ("/symbols/only-elf-files-are-opened", test_only_elf_files_are_opened);
  return g_test_run ();
}
