/* A thin bar for a share of the whole. It is decoration: the figure stands beside it. */

#pragma once

#include <gtk/gtk.h>

#include "util/sift-common.h"

#define SIFT_TYPE_SHARE_BAR (sift_share_bar_get_type ())
G_DECLARE_FINAL_TYPE (SiftShareBar, sift_share_bar, SIFT, SHARE_BAR, GtkWidget)

/* @color is a process's, or SIFT_NONE for the accent colour. */
void sift_share_bar_set (SiftShareBar *self, double share, guint32 color);

static inline double
sift_share_of (guint64 part, guint64 whole)
{
  return whole > 0 ? (double) part / (double) whole : 0;
}
