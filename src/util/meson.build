engine_sources += files(
  'sift-bus-guard.c',
  'sift-common.c',
  'sift-diagnostic.c',
  'sift-groups.c',
  'sift-id-table.c',
  'sift-interner.c',
  'sift-layout.c',
  'sift-nearest.c',
  'sift-parallel.c',
  'sift-progress.c',
  'sift-sort.c',
  'sift-text.c',
)
