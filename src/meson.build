src_include = [config_include, include_directories('.', 'pch')]

engine_sources = []
subdir('util')
subdir('source')
subdir('perfdata')
subdir('perfparser')
subdir('symbols')
subdir('unwind')
subdir('model')
subdir('import')
subdir('analysis')
subdir('annotate')
subdir('export')
subdir('record')

engine_dep = declare_dependency(
  link_with: static_library(
    'sift',
    engine_sources,
    record_sources,
    c_pch: 'pch/sift-with-gio.h',
    include_directories: src_include,
    dependencies: engine_deps,
  ),
  include_directories: src_include,
  dependencies: engine_deps,
)

subdir('cli')
if build_gui
  subdir('app')
endif
