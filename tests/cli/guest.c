/* Is stepped through from one SIGALRM to the next, and prints its loaded segments before.
 *
 *   main > mark > raise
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
#include <unistd.h>

#define FRAME __attribute__ ((noinline, used)) static
/* qemu 7 misaligns the stack of an x86-64 signal handler. */
#ifdef __x86_64__
#define HANDLER __attribute__ ((force_align_arg_pointer))
#else
#define HANDLER
#endif

static volatile long sink;
static pid_t pid;
static const char *volatile text = "a";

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
  int numbers[] = { 5, 3, 8 };

  qsort (numbers, sizeof numbers / sizeof *numbers, sizeof *numbers, compare);
  sink = numbers[0];
}

HANDLER FRAME void
on_signal (int number)
{
  sink = middle (number) & 1;
}

FRAME void
signalled (int number)
{
  sink = kill (pid, number);
}

FRAME void
run (void)
{
  sink = outer (sink) & 1;
  sink = outer (sink | 4) & 1;
  sort ();
  signalled (SIGUSR1);
  signalled (SIGUSR2);
}

FRAME void
mark (void)
{
  sink = raise (SIGALRM);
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
  pid = getpid ();
  dl_iterate_phdr (print_segments, NULL);
  /* The kernel lays out a signal's frame in another way with SA_SIGINFO. */
  sigaction (SIGUSR1, &(struct sigaction){ .sa_handler = on_signal }, NULL);
  sigaction (SIGUSR2, &(struct sigaction){ .sa_handler = on_signal, .sa_flags = SA_SIGINFO }, NULL);
  /* One call through the lazy binder, that of strlen, is enough to step through. */
  qsort (&argc, 1, sizeof argc, compare);
  kill (pid, 0);
  mark ();
  run ();
  mark ();
  return 0;
}
