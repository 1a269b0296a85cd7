engine_sources += files(
  'sift-perfparser-decoder.c',
  'sift-perfparser-encoder.c',
  'sift-perfparser-features.c',
  'sift-perfparser-fields.c',
)
