#include "app/timeline/sift-inks.h"

#include "app/widgets/sift-compat.h"
#include "app/widgets/sift-widgets.h"

static const GdkRGBA black = { 0, 0, 0, 1 };

static GdkRGBA
mix (GdkRGBA a, GdkRGBA b, float share_of_b)
{
  return (GdkRGBA){ a.red + (b.red - a.red) * share_of_b, a.green + (b.green - a.green) * share_of_b,
                    a.blue + (b.blue - a.blue) * share_of_b, 1 };
}

/* It stands out from the muted colours by its lightness too, for eyes that cannot tell its hue. */
static SiftInks
get_lit_inks (void)
{
  static const GdkRGBA on_light = { 0.78F, 0.0F, 0.52F, 1 };
  static const GdkRGBA on_dark = { 1.0F, 0.45F, 0.85F, 1 };
  GdkRGBA lit = adw_style_manager_get_dark (adw_style_manager_get_default ()) ? on_dark : on_light;

  return (SiftInks){
    .tones = { [SIFT_TONE_USER] = sift_pixel_from_color (lit),
               [SIFT_TONE_KERNEL] = sift_pixel_from_color (mix (lit, black, 0.25F)),
               [SIFT_TONE_IDLE] = sift_pixel_from_color (sift_fade (lit, 0.5F)) },
    .blocked = sift_pixel_from_color (sift_fade (lit, 0.35F)),
    .preempted = sift_pixel_from_color (sift_fade (lit, 0.25F)),
    .stripe = sift_pixel_from_color (sift_fade (lit, 0.6F)),
  };
}

SiftInks
sift_inks_get (GtkWidget *widget, guint32 color, SiftEmphasis emphasis)
{
  static const float strengths[] = { [SIFT_EMPHASIS_PALE] = 0.25F,
                                     [SIFT_EMPHASIS_MUTED] = 0.45F,
                                     [SIFT_EMPHASIS_STRONG] = 1,
                                     [SIFT_EMPHASIS_LIT] = 1 };
  static const GdkRGBA slate = { 0.53F, 0.6F, 0.69F, 1 };
  static const GdkRGBA amber = { 0.85F, 0.6F, 0.25F, 1 };
  float strength = strengths[emphasis];
  GdkRGBA ink = sift_fade (sift_compat_get_text_color (widget), strength);
  GdkRGBA user = color != SIFT_NONE ? sift_get_process_color (widget, color) : slate;

  if (emphasis == SIFT_EMPHASIS_LIT)
    return get_lit_inks ();
  return (SiftInks){
    .tones = { [SIFT_TONE_USER] = sift_pixel_from_color (sift_fade (user, strength)),
               [SIFT_TONE_KERNEL] = sift_pixel_from_color (sift_fade (mix (user, black, 0.42F), strength)),
               [SIFT_TONE_IDLE] = sift_pixel_from_color (sift_fade (slate, 0.22F * strength)) },
    .alive = sift_pixel_from_color (sift_fade (user, 0.45F)),
    .blocked = sift_pixel_from_color (sift_fade (ink, emphasis == SIFT_EMPHASIS_STRONG ? 0.1F : 0.16F)),
    .preempted = sift_pixel_from_color (sift_fade (amber, 0.26F * strength)),
    .stripe = sift_pixel_from_color (sift_fade (amber, 0.5F * strength)),
    .mark = sift_pixel_from_color (sift_fade (ink, 0.6F)),
    .loss = sift_pixel_from_color (sift_compat_get_named_color (widget, "error_color")),
  };
}
