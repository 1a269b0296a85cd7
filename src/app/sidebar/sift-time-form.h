/* Two entries for a range of time. They follow the filter while it keeps one range. */

#pragma once

#include <gtk/gtk.h>

#include "app/session/sift-session.h"

#define SIFT_TYPE_TIME_FORM (sift_time_form_get_type ())
G_DECLARE_FINAL_TYPE (SiftTimeForm, sift_time_form, SIFT, TIME_FORM, GtkBox)

GtkWidget *sift_time_form_new (SiftSession *session);
