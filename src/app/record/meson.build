record_logic_sources = files('sift-record-history.c', 'sift-recorder.c')
record_widget_sources = files(
  'sift-process-picker.c',
  'sift-record-dialog.c',
  'sift-record-form.c',
  'sift-record-monitor.c',
)
