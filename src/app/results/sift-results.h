/* The place for the views of the selection's stacks. Until there is something to show, it says why not. */

#pragma once

#include <adwaita.h>

#include "app/session/sift-session.h"

#define SIFT_TYPE_RESULTS (sift_results_get_type ())
G_DECLARE_FINAL_TYPE (SiftResults, sift_results, SIFT, RESULTS, AdwBin)

/* Call it once, before the widget is shown. */
void sift_results_attach (SiftResults *self, SiftSession *session);
