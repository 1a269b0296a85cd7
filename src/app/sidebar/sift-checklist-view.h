/* A SiftChecklist that scrolls, with its keys and its menu. */

#pragma once

#include <gtk/gtk.h>

#include "app/sidebar/sift-checklist.h"

#define SIFT_TYPE_CHECKLIST_VIEW (sift_checklist_view_get_type ())
G_DECLARE_FINAL_TYPE (SiftChecklistView, sift_checklist_view, SIFT, CHECKLIST_VIEW, GtkWidget)

/* Call it once, before the widget is shown. */
void sift_checklist_view_attach (SiftChecklistView *self, SiftChecklist *list, const char *name);
void sift_checklist_view_scroll_to_top (SiftChecklistView *self);
/* FALSE if there is no line. */
gboolean sift_checklist_view_focus_line (SiftChecklistView *self, guint position);
/* Makes the Down key lead from a search @entry to the first line. */
void sift_checklist_view_follow (SiftChecklistView *self, GtkWidget *entry);
