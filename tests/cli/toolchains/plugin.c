/* A library for loader.c. -Dbusy=NAME renames its busy function. */

static volatile long sink;

void run (void);

/* An export without a size, which the busy function follows. */
__asm__(".text\n.globl sizeless\nsizeless:\n.cfi_startproc\nnop\nret\n.cfi_endproc");

__attribute__ ((noinline)) static void
busy (void)
{
  for (long i = 0; i < 8000000; i++)
    sink += i;
}

void
run (void)
{
  busy ();
  sink++;
}
