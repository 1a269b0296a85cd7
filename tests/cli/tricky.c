/* Spends its time where unwinding needs more than a register and an offset.
 *
 *   main > in_library > clock_gettime > the vdso
 *   main > in_stubs > labs@plt
 *   main > realigned > spin
 *   main > interrupted > (signal frame) > on_alarm > spin */

#include <alloca.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define FRAME __attribute__ ((noinline, used)) static

static volatile long sink;
static volatile sig_atomic_t was_alarmed;

FRAME void
spin (void)
{
  for (long i = 0; i < 50000000; i++)
    sink += i;
}

FRAME void
in_library (void)
{
  struct timespec now;

  for (long i = 0; i < 3000000; i++)
    clock_gettime (CLOCK_MONOTONIC, &now);
  sink = now.tv_nsec;
}

FRAME void
in_stubs (void)
{
  for (long i = 0; i < 80000000; i++)
    sink = labs (i);
}

FRAME void
realigned (void)
{
  volatile char aligned[64] __attribute__ ((aligned (64)));
  volatile char *variable = alloca ((size_t) (sink & 63) + 1);

  aligned[0] = variable[0] = 1;
  spin ();
  sink = aligned[0] + variable[0];
}

FRAME void
on_alarm (int number)
{
  spin ();
  was_alarmed = 1;
}

FRAME void
interrupted (void)
{
  ualarm (1000, 0);
  while (!was_alarmed)
    sink++;
}

int
main (void)
{
  sigaction (SIGALRM, &(struct sigaction){ .sa_handler = on_alarm }, NULL);
  in_library ();
  in_stubs ();
  realigned ();
  interrupted ();
  return 0;
}
