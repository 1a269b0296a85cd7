/* Two functions that a linker can fold into one, and one that GCC clones and splits into hot and cold. */

#include <stdlib.h>

volatile int sink;

void twin (void);
void twin_with_a_longer_name (void);

__attribute__ ((noinline)) void
twin (void)
{
  sink = 1;
}

__attribute__ ((noinline)) void
twin_with_a_longer_name (void)
{
  sink = 1;
}

static inline __attribute__ ((always_inline)) void
give_up (void)
{
  sink = 2;
  abort ();
}

__attribute__ ((noinline)) static void
check (int limit)
{
  if (sink > limit)
    give_up ();
}

int
main (void)
{
  twin ();
  twin_with_a_longer_name ();
  check (5);
  return 0;
}
