/* A program to build twice. ROUNDS is the work of parse(); with TWIST, checksum() gives way to compress(). */

#include <stdio.h>
#include <stdlib.h>

#ifndef ROUNDS
#define ROUNDS 1
#endif

#define STEPS 12000000L

static volatile long sink;

#define DEFINE_WORK(name, n_steps)                                                                           \
  __attribute__ ((noinline)) static void name (long step)                                                    \
  {                                                                                                          \
    long state = sink;                                                                                       \
                                                                                                             \
    for (long i = 0; i < (n_steps); i++)                                                                     \
      state = state * state + step;                                                                          \
    sink = state;                                                                                            \
  }

DEFINE_WORK (parse, STEPS *ROUNDS)
DEFINE_WORK (render, STEPS * 2 + 1)
DEFINE_WORK (layout, STEPS + 2)
#ifdef TWIST
DEFINE_WORK (compress, STEPS / 2 + 3)
#define FINISH compress
#else
DEFINE_WORK (checksum, STEPS / 2 + 4)
#define FINISH checksum
#endif

__attribute__ ((noinline)) static void
load (void)
{
  parse (3);
  FINISH (5);
  sink++;
}

__attribute__ ((noinline)) static void
draw (void)
{
  layout (7);
  render (9);
  sink++;
}

int
main (int argc, char **argv)
{
  long n_frames = argc > 1 ? strtol (argv[1], NULL, 10) : 8;
  const char *setting = getenv ("A");

  for (long frame = 0; frame < n_frames; frame++)
    {
      load ();
      draw ();
    }
  return setting != NULL && printf ("%ld frames, A=%s\n", n_frames, setting) < 0;
}
