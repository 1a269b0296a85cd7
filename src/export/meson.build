engine_sources += files(
  'sift-export.c',
  'sift-output.c',
  'sift-perfparser-preamble.c',
  'sift-perfparser-script.c',
  'sift-perfparser-tables.c',
  'sift-perfparser-threads.c',
  'sift-perfparser-writer.c',
)
