engine_sources += files(
  'sift-anonymous.c',
  'sift-export-options.c',
  'sift-export-result.c',
  'sift-export.c',
  'sift-folded-writer.c',
  'sift-output-folder.c',
  'sift-output.c',
  'sift-perfparser-preamble.c',
  'sift-perfparser-script.c',
  'sift-perfparser-tables.c',
  'sift-perfparser-threads.c',
  'sift-perfparser-writer.c',
  'sift-split.c',
  'sift-svg-writer.c',
  'sift-writer.c',
)

engine_sources += gnome.compile_resources('sift-svg-resources', 'sift-svg.gresource.xml', c_name: 'sift_svg')
