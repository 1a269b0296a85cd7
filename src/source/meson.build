engine_sources += files(
  'sift-sniff.c',
  'sift-source.c',
  'sift-spool.c',
)
