#pragma once

#include "app/flame/sift-flame-canvas.h"
#include "app/session/sift-analysis.h"

/* Asks where to, saves what @canvas shows now, and tells how that went. @name is the one to suggest.
 * The format follows the suffix of the chosen name, if it is ".svg" or ".png", and else that of @name. */
void sift_flame_save (SiftFlameCanvas *canvas, SiftAnalysisInput *input, const char *name);
