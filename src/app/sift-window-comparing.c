#include "config.h"

#include "app/sift-window-private.h"

void
sift_window_open_compared (SiftWindow *self, const char *path, const char *baseline_path)
{
  sift_window_open (self, path);
}
