foreach name : ['record-plan', 'record-run']
  test(
    name,
    executable(f'test-@name@', f'test-@name@.c', dependencies: engine_dep),
    protocol: 'tap',
    suite: 'engine',
    timeout: 120,
    env: {'DEBUGINFOD_URLS': ''},
  )
endforeach
