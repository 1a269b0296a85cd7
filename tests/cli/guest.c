/* Samples itself, for machines that are only emulated. A timer's handler writes the registers and the stack
 * of whatever it interrupted to standard output. The loaded segments go to standard error.
 *
 *   main > run > outer > middle > leaf
 *   main > run > outer > in_stubs > strlen@plt, strlen
 *   main > run > outer > sized > leaf
 *   main > run > sort > qsort > compare
 *   main > run > signalled > kill > (signal frame) > on_signal > middle > leaf */

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <alloca.h>
#include <link.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <ucontext.h>
#include <unistd.h>

#define FRAME __attribute__ ((noinline, used)) static
/* qemu 7 misaligns the stack of an x86-64 signal handler. */
#ifdef __x86_64__
#define HANDLER __attribute__ ((force_align_arg_pointer))
#else
#define HANDLER
#endif
#define N_SAMPLES 600
#define CONTEXT_SIZE 512

static volatile long sink;
static volatile sig_atomic_t n_samples;
static const char *volatile text = "a";
static const char *stack_top;

static const char *
get_sp (const ucontext_t *context)
{
#if defined __x86_64__
  return (const char *) context->uc_mcontext.gregs[REG_RSP];
#elif defined __i386__
  return (const char *) context->uc_mcontext.gregs[REG_ESP];
#elif defined __aarch64__
  return (const char *) context->uc_mcontext.sp;
#else
  return (const char *) context->uc_mcontext.arm_sp;
#endif
}

static void
start_timer (void)
{
  setitimer (ITIMER_REAL, &(struct itimerval){ .it_value.tv_usec = 100 + n_samples % 97 }, NULL);
}

HANDLER static void
on_timer (int number, siginfo_t *info, void *data)
{
  static char copy[CONTEXT_SIZE];
  const ucontext_t *context = data;
  uint32_t size = (uint32_t) (stack_top - get_sp (context));

  memcpy (copy, &context->uc_mcontext, sizeof (mcontext_t) < sizeof copy ? sizeof (mcontext_t) : sizeof copy);
  if (write (1, copy, sizeof copy) < 0 || write (1, &size, sizeof size) < 0 ||
      write (1, get_sp (context), size) < 0)
    _exit (1);
  if (++n_samples < N_SAMPLES)
    start_timer ();
}

FRAME long
leaf (long value)
{
  return value * 3 + sink;
}

FRAME long
middle (long value)
{
  volatile double scale = (double) value;
  double kept = scale * 1.5;
  long sum = leaf (value);

  if (value % 3 == 0)
    return sum + 1;
  return sum + leaf (sum) + (long) kept;
}

FRAME long
in_stubs (void)
{
  return (long) (strlen (text) + strlen (text) + strlen (text));
}

FRAME long
sized (long value)
{
  volatile char *bytes = alloca ((size_t) (value % 64 + 1));

  bytes[0] = 1;
  return leaf (value) + bytes[0];
}

FRAME long
outer (long value)
{
  volatile char large[1100];

  large[value % 1000] = 1;
  return middle (value) + in_stubs () + sized (value) + large[value % 1000];
}

FRAME int
compare (const void *a, const void *b)
{
  return *(const int *) a - *(const int *) b;
}

FRAME void
sort (void)
{
  int numbers[] = { 5, 3, 8, 1, 9, 2 };

  qsort (numbers, sizeof numbers / sizeof *numbers, sizeof *numbers, compare);
  sink = numbers[0];
}

HANDLER FRAME void
on_signal (int number)
{
  for (long i = 0; i < 50; i++)
    sink = middle (i) & 1;
}

FRAME void
signalled (int number)
{
  sink = kill (getpid (), number);
}

FRAME void
run (void)
{
  for (long i = 0; n_samples < N_SAMPLES; i++)
    {
      sink = outer (i) & 1;
      if (i % 16 == 0)
        sort ();
      if (i % 128 == 0)
        signalled (i % 256 == 0 ? SIGUSR1 : SIGUSR2);
    }
}

static int
print_segments (struct dl_phdr_info *info, size_t size, void *data)
{
  for (const ElfW (Phdr) *segment = info->dlpi_phdr; segment < info->dlpi_phdr + info->dlpi_phnum; segment++)
    if (segment->p_type == PT_LOAD && segment->p_flags & PF_X)
      fprintf (stderr, "%ju %ju %ju %s\n", (uintmax_t) info->dlpi_addr + segment->p_vaddr,
               (uintmax_t) segment->p_memsz, (uintmax_t) segment->p_offset, info->dlpi_name);
  return 0;
}

int
main (int argc, char **argv)
{
  stack_top = (const char *) argv;
  dl_iterate_phdr (print_segments, NULL);
  /* The kernel lays out a signal's frame in another way with SA_SIGINFO. */
  sigaction (SIGUSR1, &(struct sigaction){ .sa_handler = on_signal }, NULL);
  sigaction (SIGUSR2, &(struct sigaction){ .sa_handler = on_signal, .sa_flags = SA_SIGINFO }, NULL);
  sigaction (SIGALRM, &(struct sigaction){ .sa_sigaction = on_timer, .sa_flags = SA_SIGINFO }, NULL);
  start_timer ();
  run ();
  return 0;
}
