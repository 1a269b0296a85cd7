/* What the files of the window share. Each has one of its jobs:
 *
 *   sift-window.c           its pages, and loading a recording
 *   sift-window-opening.c   the ways to ask for one: the chooser, drops, recent files
 *   sift-window-exports.c   the export dialog, running exports and their toasts
 *   sift-window-paths.c     where names are looked for: preferences and "Locate…"
 *   sift-window-comparing.c choosing a baseline
 *   sift-window-recording.c "Record…" and "Record Again" */

#pragma once

#include "app/sift-recording-view.h"
#include "app/sift-window.h"
#include "app/widgets/sift-progress-view.h"
#include "app/widgets/sift-widgets.h"

struct _SiftWindow
{
  AdwApplicationWindow parent_instance;
  const SiftOptions *options;
  GSettings *settings;
  SiftFilter *next_filter;
  SiftSession *session; /* NULL until a recording is open */
  GCancellable *loading;
  char *loading_path;
  gboolean is_reloading;
  char *next_baseline;          /* the path that what is loading is to be compared with, or NULL */
  SiftRecordingView *next_view; /* or NULL */
  guint next_view_id;
  guint reveal_id;
  gboolean shows_sidebar;

  SiftSymbolPaths *located; /* the files that the user has chosen for this recording */
  guint32 sought_binary;
  GCancellable *locating;
  GObject *recorder; /* NULL until something is to be recorded */

  AdwWindowTitle *title;
  AdwSplitButton *open_button;
  GtkMenuButton *menu_button;
  GtkWidget *toasts;
  GtkStack *pages;
  AdwStatusPage *failure_page;
  AdwStatusPage *loading_page;
  SiftProgressView *loading_progress;
  AdwBin *recording_page;
  GtkWidget *drop_hint;
  GtkBox *exports;
};

/* Another window of the same run, not yet shown. */
SiftWindow *sift_window_new_beside (SiftWindow *self);
/* Shows @overview under @filter. @earlier is NULL, or a window that shows the same file, whose paths it
 * takes. */
void sift_window_show_recording (SiftWindow *self,
                                 SiftOverview *overview,
                                 SiftFilter *filter,
                                 SiftWindow *earlier);
/* Shows another run of what it shows, with the same paths, event and zoom, but no filter and no baseline. */
void sift_window_show_counterpart (SiftWindow *self, SiftOverview *overview);
void sift_window_reload (SiftWindow *self);
void sift_window_show_failure (SiftWindow *self, const char *sentence);
/* The filter with only the process at the place @process of the index, or NULL if there is none. */
SiftFilter *sift_window_dup_filter_for (SiftWindow *self, GVariant *process);

/* A new sentence on why @file, which has no path, cannot be read. */
char *sift_explain_remote_file (GFile *file);
void sift_window_class_init_opening (GtkWidgetClass *klass);
void sift_window_init_opening (SiftWindow *self);

void sift_window_class_init_exports (GtkWidgetClass *klass);

void sift_window_class_init_paths (GtkWidgetClass *klass);
void sift_window_init_paths (SiftWindow *self);
/* Those of the flags, the preferences and what was located. */
SiftSymbolPaths *sift_window_dup_paths (SiftWindow *self);

/* Opens @path, and compares it with the recording at @baseline_path. */
void sift_window_open_compared (SiftWindow *self, const char *path, const char *baseline_path);
/* Shows what that has loaded. */
void sift_window_show_compared (SiftWindow *self, SiftOverview *overview);
/* For each new session. */
void sift_window_watch_baseline (SiftWindow *self);
void sift_window_class_init_comparing (GtkWidgetClass *klass);

void sift_window_class_init_recording (GtkWidgetClass *klass);
void sift_window_init_recording (SiftWindow *self);
