/* main > outer > middle (inlined) > WORK, for a moment or, given an argument, until it is killed. */

#ifndef WORK
#define WORK work
#endif

static volatile long sink;

__attribute__ ((noinline)) static void
WORK (void)
{
  for (long i = 0; i < 15000000; i++)
    sink += i;
}

__attribute__ ((always_inline)) static inline void
middle (void)
{
  WORK ();
  sink++;
}

__attribute__ ((noinline)) static void
outer (void)
{
  middle ();
  sink++;
}

int
main (int argc, char **argv)
{
  for (;;)
    {
      outer ();
      if (argc < 2)
        return 0;
    }
}
