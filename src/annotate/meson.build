engine_sources += files(
  'sift-annotation.c',
  'sift-disassembly.c',
  'sift-function-costs.c',
  'sift-listing-code.c',
  'sift-listing.c',
  'sift-mode-map.c',
  'sift-slots.c',
  'sift-source-file.c',
)
