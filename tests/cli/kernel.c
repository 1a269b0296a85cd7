/* Stands in for a kernel or, with -DMODULE, a module. It never runs. -DOTHER makes another build of it. */

#ifndef RELEASE
#define RELEASE "9.9.9-test"
#endif
#if __has_attribute(noipa)
#define APART __attribute__ ((noipa))
#else
#define APART __attribute__ ((noinline))
#endif

void work (void), outer (void), halt (void), quit (void), bystander (void);

volatile int counter;

#ifdef OTHER
APART void
newcomer (void)
{
  counter = counter * 7 + counter * 11;
  counter = counter * 13 + counter * 17;
}
#endif

APART void
work (void)
{
  counter++; /* in work */
}

static inline __attribute__ ((always_inline)) void
middle (void)
{
  work (); /* in middle */
}

APART void
outer (void)
{
  middle (); /* in outer */
  counter--;
}

APART __attribute__ ((noreturn)) void
halt (void)
{
  for (;;)
    counter = 0;
}

/* Its call returns to the first byte of the next function. */
APART void
quit (void)
{
  halt ();
}

APART void
bystander (void)
{
  counter = 1;
}

#ifdef MODULE
APART __attribute__ ((section (".init.text"))) void
set_up (void)
{
  counter = 2;
}

APART __attribute__ ((section (".text.unlikely"), aligned (256))) void
rare (void)
{
  counter = 3; /* in rare */
}

APART __attribute__ ((section (".exit.text"))) void
tear_down (void)
{
  counter = 4;
}

__attribute__ ((section (".modinfo"))) const char magic[] = "vermagic=" RELEASE " SMP mod_unload ";
#else
const char linux_banner[] = "Linux version " RELEASE " (nobody@nowhere)";
#endif
