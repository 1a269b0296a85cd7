executable(
  'fuzz',
  ['fuzz.c', 'fuzz-binary.c', 'fuzz-expression.c', 'fuzz-filter.c', 'fuzz-jit.c', 'fuzz-recording.c'],
  get_option('fuzzer') ? [] : ['replay.c'],
  link_args: get_option('fuzzer') ? ['-fsanitize=fuzzer'] : [],
  dependencies: engine_dep,
)
