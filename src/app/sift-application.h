#pragma once

#include <adwaita.h>

#include "cli/sift-cli.h"

#define SIFT_TYPE_APPLICATION (sift_application_get_type ())
G_DECLARE_FINAL_TYPE (SiftApplication, sift_application, SIFT, APPLICATION, AdwApplication)

/* When it runs, it opens a window for each of @paths, or an empty one. Both arguments must outlive it. */
SiftApplication *sift_application_new (const SiftOptions *options, char **paths);
