/* Spends its time in main > outer > [middle] > [inner] > leaf > [mix], where [] is inlined. */

#include "chain.h"

volatile unsigned long sink;

INLINE void
inner (unsigned long n_rounds)
{
  leaf (n_rounds);
  sink++;
}

INLINE void
middle (unsigned long n_rounds)
{
  inner (n_rounds + 1);
  sink += 2;
}

__attribute__ ((noinline)) void
outer (unsigned long n_rounds)
{
  middle (n_rounds * 2);
  sink += 3;
}

int
main (int argc, char **argv)
{
  outer (2000000UL * (unsigned long) argc);
  sink += 4;
  return 0;
}
