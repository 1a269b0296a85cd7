engine_sources += files(
  'sift-arch.c',
  'sift-cfi.c',
  'sift-code.c',
  'sift-exidx.c',
  'sift-expression.c',
  'sift-instruction-aarch64.c',
  'sift-instruction-arm.c',
  'sift-instruction-x86.c',
  'sift-machine.c',
  'sift-rule.c',
  'sift-scan.c',
  'sift-signal-frame.c',
)
