engine_sources += files(
  'sift-arch.c',
  'sift-expression.c',
  'sift-machine.c',
  'sift-rule.c',
)
