engine_sources += files(
  'sift-perf-attr.c',
  'sift-perf-bpf.c',
  'sift-perf-deferred.c',
  'sift-perf-features.c',
  'sift-perf-fetch.c',
  'sift-perf-file.c',
  'sift-perf-sample.c',
  'sift-perf-side-band.c',
  'sift-perf-stream.c',
  'sift-perf-tracing.c',
  'sift-tracepoint-format.c',
)
