<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/perfsift/Perfsift">
    <file>style.css</file>
    <file>bars/sift-filter-bar.ui</file>
    <file>bars/sift-saved-popover.ui</file>
    <file>bars/sift-status-bar.ui</file>
    <file>compare/sift-compare-bar.ui</file>
    <file>export/sift-export-dialog.ui</file>
    <file>export/sift-export-form.ui</file>
    <file>export/sift-export-row.ui</file>
    <file>flame/sift-flame-view.ui</file>
    <file>notices/sift-notice-list.ui</file>
    <file>sift-results.ui</file>
    <file>samples/sift-sample-pane.ui</file>
    <file>samples/sift-samples-view.ui</file>
    <file>sidebar/sift-section.ui</file>
    <file>sidebar/sift-sidebar.ui</file>
    <file>sidebar/sift-time-form.ui</file>
    <file>sift-recording-view.ui</file>
    <file>sift-window.ui</file>
    <file>source/sift-code-pane.ui</file>
    <file>source/sift-function-picker.ui</file>
    <file>source/sift-source-view.ui</file>
    <file>start/sift-start-page.ui</file>
    <file>summary/sift-figure-tile.ui</file>
    <file>summary/sift-summary-view.ui</file>
    <file>summary/sift-top-row.ui</file>
    <file>table/sift-table-view.ui</file>
    <file>timeline/sift-time-canvas.ui</file>
    <file>timeline/sift-timeline.ui</file>
    <file>widgets/sift-progress-view.ui</file>
    <file alias="icons/scalable/apps/io.github.perfsift.Perfsift.svg">icons/hicolor/scalable/apps/io.github.perfsift.Perfsift.svg</file>
  </gresource>
</gresources>
