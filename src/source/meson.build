engine_sources += files(
  'sift-archive.c',
  'sift-folder.c',
  'sift-sniff.c',
  'sift-source.c',
  'sift-spool.c',
  'sift-unpack.c',
)
