#pragma once

#include "app/flame/sift-flame-painter.h"
#include "export/sift-output.h"

/* Writes @scene under @title, a summary and a legend, on any thread. */
gboolean sift_flame_write_png (SiftOutput *output,
                               const char *title,
                               const SiftFlameScene *scene,
                               const PangoFontDescription *font,
                               GError **error);
