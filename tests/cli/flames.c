/* Stacks that perf and Perfsift name alike: no start-up code, no inlining, and two names for the thread. */

#include <sys/prctl.h>
#include <unistd.h>

void _start (void);

static volatile unsigned long sink;

static void
spin (unsigned long n_rounds)
{
  for (unsigned long i = 0; i < n_rounds; i++)
    sink += i;
}

static void
branch (int depth)
{
  spin (300000);
  for (int i = 0; i < 2 && depth > 0; i++)
    branch (depth - 1);
}

void
_start (void)
{
  branch (6);
  prctl (PR_SET_NAME, "second half");
  branch (0);
  branch (5);
  _exit (0);
}
