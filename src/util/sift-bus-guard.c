#include "util/sift-bus-guard.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

static atomic_uint n_faults;
static gsize page_size;

static void
on_bus_error (int number, siginfo_t *info, void *context)
{
  void *page = (void *) ((guintptr) info->si_addr & ~(page_size - 1));

  n_faults++;
  if (info->si_code != BUS_ADRERR || mmap (page, page_size, PROT_READ | PROT_WRITE,
                                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == MAP_FAILED)
    {
      (void) signal (SIGBUS, SIG_DFL);
      (void) raise (SIGBUS);
    }
}

static void
install (void)
{
  struct sigaction action = { .sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO };

  page_size = (gsize) sysconf (_SC_PAGESIZE);
  sigaction (SIGBUS, &action, NULL);
}

guint
sift_bus_guard_count_faults (void)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;

  pthread_once (&once, install);
  return n_faults;
}
