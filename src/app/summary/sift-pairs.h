/* Lays its children out in two equal columns, or in one where those do not fit. A GtkFlowBox would keep the
 * Tab key from reaching what is inside them. */

#pragma once

#include <gtk/gtk.h>

#define SIFT_TYPE_PAIRS (sift_pairs_get_type ())
G_DECLARE_FINAL_TYPE (SiftPairs, sift_pairs, SIFT, PAIRS, GtkWidget)
