/* Preloaded into perfsift, this holds a worker at a known place for as long as a test wants: while the folder
 * SIFT_TEST_GATES has a file named like one of these functions, a call of it does not return. */

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void *elf_begin (int fd, int command, void *parent);
int g_mkstemp_full (char *pattern, int flags, int mode);

static void
wait_at (const char *gate)
{
  char path[PATH_MAX];

  snprintf (path, sizeof path, "%s/%s", getenv ("SIFT_TEST_GATES"), gate);
  while (access (path, F_OK) == 0)
    usleep (10000);
}

/* Unwinding opens a binary. */
void *
elf_begin (int fd, int command, void *parent)
{
  __typeof__ (elf_begin) *real = dlsym (RTLD_NEXT, "elf_begin");

  wait_at ("elf_begin");
  return real (fd, command, parent);
}

/* An export has made its unfinished file. */
int
g_mkstemp_full (char *pattern, int flags, int mode)
{
  __typeof__ (g_mkstemp_full) *real = dlsym (RTLD_NEXT, "g_mkstemp_full");
  int fd = real (pattern, flags, mode);

  wait_at ("g_mkstemp_full");
  return fd;
}
