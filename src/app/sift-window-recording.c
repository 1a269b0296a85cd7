#include "config.h"

#include "app/sift-window-private.h"

void
sift_window_class_init_recording (GtkWidgetClass *klass)
{
}

void
sift_window_init_recording (SiftWindow *self)
{
}
