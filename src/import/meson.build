engine_sources += files(
  'sift-frame-names.c',
  'sift-import.c',
  'sift-objects.c',
  'sift-perf-binaries.c',
  'sift-perf-index.c',
  'sift-perf-replay.c',
  'sift-perf-stacks.c',
  'sift-perfparser-frames.c',
  'sift-perfparser-import.c',
  'sift-tasks.c',
  'sift-unwinder.c',
)
