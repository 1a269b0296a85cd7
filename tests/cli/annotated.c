/* The tests find lines by the words in capitals. */

#include <stdlib.h>
#include <unistd.h>

#if __has_attribute(noipa)
#define APART __attribute__ ((noipa))
#else
#define APART __attribute__ ((noinline))
#endif

static volatile unsigned long sink;

static inline __attribute__ ((always_inline)) void
stir (unsigned long n)
{
  for (unsigned long i = 0; i < n; i++)
    sink = sink * 31 + i; /* STIR */
}

static APART void
grind (unsigned long n)
{
  stir (n); /* GRIND_STIRS */
  for (unsigned long i = 0; i < n; i++)
    sink ^= sink / (i + 1); /* GRIND */
}

static APART void
descend (int depth, unsigned long n)
{
  if (depth > 0)
    descend (depth - 1, n); /* RECUR */
  grind (n);                /* DESCEND_GRINDS */
  sink++;
}

static APART __attribute__ ((cold)) void
complain (void)
{
  sink++;
}

static APART void
split (unsigned long n)
{
  if (n % 2 == 1)
    {
      complain ();
      grind (n); /* COLD */
      complain ();
    }
  grind (n);
  sink++;
}

int
main (void)
{
  for (int round = 0; round < 10; round++)
    {
      stir (4000000);       /* MAIN_STIRS */
      descend (3, 1000000); /* MAIN_DESCENDS */
      split (1000001);
      usleep (2000); /* SLEEP */
    }
  return EXIT_SUCCESS;
}
