foreach name : ['address-spaces', 'call-tree', 'corpus', 'filter', 'import', 'symbols', 'unwind', 'util']
  test(
    name,
    executable(f'test-@name@', f'test-@name@.c', dependencies: engine_dep),
    protocol: 'tap',
    suite: 'engine',
    timeout: 120,
    env: {
      'DEBUGINFOD_URLS': '',
      'G_DEBUG': 'gc-friendly',
      'SIFT_CORPUS': meson.project_source_root() / '..' / 'shared' / 'corpus' / 'perf-data',
      'SIFT_EXAMPLE': meson.project_source_root() / 'data' / 'example.perfparser',
    },
  )
endforeach
