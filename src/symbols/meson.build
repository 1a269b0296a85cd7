engine_sources += files(
  'sift-symbol-paths.c',
)
