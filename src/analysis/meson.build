engine_sources += files(
  'sift-empty-selection.c',
  'sift-header-text.c',
  'sift-activity.c',
  'sift-notices.c',
  'sift-origins.c',
  'sift-report.c',
  'sift-task-costs.c',
  'sift-top-functions.c',
  'sift-unmatched.c',
)
