#include "config.h"

#include "util/sift-growth.h"

#include <glib/gi18n-lib.h>

#define MAX_GROWTH 10000U
#define ALWAYS_ALLOWED ((guint64) 64 << 20)

gboolean
sift_growth_check (const char *name, guint64 n_packed, guint64 n_unpacked, GError **error)
{
  return n_unpacked <= ALWAYS_ALLOWED || n_unpacked / MAX_GROWTH <= n_packed ||
         sift_fail (error, SIFT_ERROR_LIMIT,
                    _ ("“%s” unpacks to more than %u times its size, which is the limit"), name, MAX_GROWTH);
}
