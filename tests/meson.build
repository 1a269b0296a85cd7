# The Python tests, in cli and gui, are run by build-aux/test.
subdir('engine')
subdir('fuzz')
subdir('record')
if import('fs').exists('app/meson.build')
  subdir('app')
endif

if build_gui
  executable('pinch', 'gui/pinch.c', dependencies: app_dep)
  executable('puppet', 'gui/puppet.c', dependencies: app_dep)
  executable('window-benchmark', 'benchmark/window.c', dependencies: app_dep)
endif
