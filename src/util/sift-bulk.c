#include "util/sift-bulk.h"

#include <sys/mman.h>
#include <unistd.h>

#define HUGE_PAGE_SIZE ((gsize) 2 << 20)

gpointer
sift_bulk_advise (gpointer memory, gsize size)
{
  /* Advice for less than the whole mapping would split it, and realloc() could no longer move it. */
  if (size >= 2 * HUGE_PAGE_SIZE)
    {
      gsize before = (guintptr) memory % (gsize) sysconf (_SC_PAGESIZE);

      madvise ((guint8 *) memory - before, before + size, MADV_HUGEPAGE);
    }
  return memory;
}
