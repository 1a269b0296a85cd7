engine_sources += files(
  'sift-notices.c',
  'sift-task-costs.c',
)
