engine_sources += files(
  'sift-folder.c',
  'sift-sniff.c',
  'sift-source.c',
  'sift-spool.c',
  'sift-unpack.c',
)
