/* Spends its time on stacks of its own making: in a signal handler, and in a coroutine. */

#include <signal.h>
#include <ucontext.h>

static volatile long sink;
static char room[1 << 16];

static void
on_signal (int number)
{
  for (long i = 0; i < 20000000; i++)
    sink += i;
}

static void
coroutine (void)
{
  for (long i = 0; i < 20000000; i++)
    sink -= i;
}

int
main (void)
{
  ucontext_t inner, outer;

  sigaltstack (&(stack_t){ .ss_sp = room, .ss_size = sizeof room }, 0);
  sigaction (SIGUSR1, &(struct sigaction){ .sa_handler = on_signal, .sa_flags = SA_ONSTACK }, 0);
  raise (SIGUSR1);

  getcontext (&inner);
  inner.uc_stack = (stack_t){ .ss_sp = room, .ss_size = sizeof room };
  inner.uc_link = &outer;
  makecontext (&inner, coroutine, 0);
  return swapcontext (&outer, &inner);
}
