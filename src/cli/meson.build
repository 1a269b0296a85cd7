cli_dep = declare_dependency(
  link_with: static_library(
    'sift-cli',
    files(
      'sift-annotation-json.c',
      'sift-annotation-text.c',
      'sift-cli.c',
      'sift-command-annotate.c',
      'sift-command-diff.c',
      'sift-command-export.c',
      'sift-command-info.c',
      'sift-command-report.c',
      'sift-command-samples.c',
      'sift-command-threads.c',
      'sift-command.c',
      'sift-diff-output.c',
      'sift-job.c',
      'sift-json.c',
      'sift-options.c',
      'sift-report-json.c',
      'sift-report-text.c',
      'sift-table.c',
      'sift-terminal.c',
      'sift-watcher.c',
    ),
    c_pch: '../pch/sift-with-gio.h',
    dependencies: engine_dep,
  ),
  dependencies: engine_dep,
)

perfsift_cli_exe = executable('perfsift-cli', 'main.c', dependencies: cli_dep, install: true)
