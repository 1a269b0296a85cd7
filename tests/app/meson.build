test_recording = static_library('test-recording', 'sift-test-recording.c', dependencies: engine_dep)

window_tests = {'activity': 'engine', 'compare': 'engine', 'ledger': 'engine'}
if build_gui
  window_tests += {'session': 'app', 'sidebar': 'app', 'ticks': 'app', 'timeline-geometry': 'app'}
  window_tests += {'export-choices': 'app'}
  window_tests += {'flame': 'app'}
  window_tests += {'summary': 'app', 'table-geometry': 'app'}
endif

foreach name, suite : window_tests
  test(
    name,
    executable(
      'test-' + name,
      'test-' + name + '.c',
      link_with: test_recording,
      dependencies: suite == 'app' ? [app_logic_dep, cli_dep] : engine_dep,
    ),
    env: {'SIFT_EXAMPLE': meson.project_source_root() / 'data/example.perfparser'},
    suite: suite,
    protocol: 'tap',
  )
endforeach
