/* The second unit of chain.c. */

#include "chain.h"

#define TIMES_8(code) code code code code code code code code

INLINE void
pad (void)
{
  TIMES_8 (TIMES_8 (TIMES_8 (sink += 5; sink ^= 6; sink *= 7;)))
}

/* --gc-sections moves this to address 0, and it is long enough to reach from there over the real code. */
void
unused (void)
{
  pad ();
}

INLINE void
mix (unsigned long value)
{
  sink = sink * 31 + value;
}

__attribute__ ((noinline)) void
leaf (unsigned long n_rounds)
{
  for (unsigned long i = 0; i < n_rounds; i++)
    mix (i);
}
