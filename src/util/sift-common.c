#include "util/sift-common.h"

GQuark
sift_error_quark (void)
{
  return g_quark_from_static_string ("sift-error");
}
