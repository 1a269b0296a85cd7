#include "app/timeline/sift-inks.h"

#include "app/sift-compat.h"
#include "app/widgets/sift-widgets.h"

#define PALE 0.25F

static GdkRGBA
mix (GdkRGBA a, GdkRGBA b, float share_of_b)
{
  return (GdkRGBA){ a.red + (b.red - a.red) * share_of_b, a.green + (b.green - a.green) * share_of_b,
                    a.blue + (b.blue - a.blue) * share_of_b, 1 };
}

SiftInks
sift_inks_get (GtkWidget *widget, guint32 color, gboolean is_selected)
{
  static const GdkRGBA black = { 0, 0, 0, 1 };
  static const GdkRGBA slate = { 0.53F, 0.6F, 0.69F, 1 };
  static const GdkRGBA amber = { 0.85F, 0.6F, 0.25F, 1 };
  float strength = is_selected ? 1 : PALE;
  GdkRGBA ink = sift_fade (sift_compat_get_text_color (widget), strength);
  GdkRGBA user = color != SIFT_NONE ? sift_get_process_color (widget, color) : slate;

  return (SiftInks){
    .tones = { [SIFT_TONE_USER] = sift_pixel_from_color (sift_fade (user, strength)),
               [SIFT_TONE_KERNEL] = sift_pixel_from_color (sift_fade (mix (user, black, 0.42F), strength)),
               [SIFT_TONE_IDLE] = sift_pixel_from_color (sift_fade (slate, 0.22F * strength)) },
    .alive = sift_pixel_from_color (sift_fade (user, 0.45F)),
    .blocked = sift_pixel_from_color (sift_fade (ink, is_selected ? 0.1F : 0.16F)),
    .preempted = sift_pixel_from_color (sift_fade (amber, 0.26F * strength)),
    .stripe = sift_pixel_from_color (sift_fade (amber, 0.5F * strength)),
    .mark = sift_pixel_from_color (sift_fade (ink, 0.6F)),
    .loss = sift_pixel_from_color (sift_compat_get_named_color (widget, "error_color")),
  };
}
