/* A popover that lists notices, each with its remedy. Its buttons call win.locate. */

#pragma once

#include <gtk/gtk.h>

#include "model/sift-index.h"

#define SIFT_TYPE_NOTICE_LIST (sift_notice_list_get_type ())
G_DECLARE_FINAL_TYPE (SiftNoticeList, sift_notice_list, SIFT, NOTICE_LIST, GtkPopover)

/* It keeps a reference to the SiftDiagnostics @notices. @index must outlive it. */
void sift_notice_list_set (SiftNoticeList *self, GPtrArray *notices, const SiftIndex *index);
