record_sources = files(
  'sift-event-list.c',
  'sift-live-process.c',
  'sift-output-log.c',
  'sift-perf-abilities.c',
  'sift-record-advice.c',
  'sift-record-choices.c',
  'sift-record-file.c',
  'sift-record-plan.c',
  'sift-record-run.c',
  'sift-typed-command.c',
)
