/* Opens source files with the preferred command, or else in the default application. Failure is an alert. */

#pragma once

#include <gtk/gtk.h>

#include "annotate/sift-source-file.h"
#include "app/session/sift-session.h"

void sift_editor_open_file (GtkWidget *widget, const SiftSourceFile *file, guint32 line);
/* @target is that of results.open-in-editor. */
void sift_editor_open_function (GtkWidget *widget, SiftSession *session, GVariant *target);
