engine_sources += files(
  'sift-demangle.c',
  'sift-dwarf-scopes.c',
  'sift-dwarf-text.c',
  'sift-elf.c',
  'sift-kallsyms.c',
  'sift-locator.c',
  'sift-names.c',
  'sift-object.c',
  'sift-plt.c',
  'sift-symbol-paths.c',
  'sift-symbol-table.c',
)
