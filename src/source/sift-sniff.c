#include "config.h"

#include "source/sift-sniff.h"

#include <glib/gi18n-lib.h>

#define STARTS_WITH(magic) (size >= sizeof (magic) - 1 && memcmp (start, (magic), sizeof (magic) - 1) == 0)

gboolean
sift_sniff (const char *name, const guint8 *start, gsize size, SiftSourceFormat *format, GError **error)
{
  if (size == 0)
    return sift_fail (error, SIFT_ERROR_FOREIGN, _ ("“%s” is empty"), name);

  if (STARTS_WITH ("PERFILE2") || STARTS_WITH ("2ELIFREP") || STARTS_WITH ("PERFFILE"))
    *format = SIFT_FORMAT_PERF_DATA;
  else if (STARTS_WITH ("QPERFSTREAM\0"))
    *format = SIFT_FORMAT_PERFPARSER;
  else
    return sift_fail (
        error, SIFT_ERROR_FOREIGN,
        _ ("“%s” is not a recording: Perfsift reads the output of “perf record” and .perfparser files"),
        name);
  return TRUE;
}
