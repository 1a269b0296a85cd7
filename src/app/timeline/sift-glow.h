/* The samples and waits that have the spotlight's function in their stacks, found on a worker among those
 * that the filter lets through, time aside. It emits "changed" when they, or the function, are others. */

#pragma once

#include "app/session/sift-session.h"

#define SIFT_TYPE_GLOW (sift_glow_get_type ())
G_DECLARE_FINAL_TYPE (SiftGlow, sift_glow, SIFT, GLOW, GObject)

SiftGlow *sift_glow_new (SiftSession *session);

/* Both are NULL while nothing is lit. They belong together, and may be a moment behind the spotlight. */
SiftLayer *sift_glow_get_layer (SiftGlow *self);
const SiftFunctionKey *sift_glow_get_function (SiftGlow *self);
