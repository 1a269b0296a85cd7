/* Opens, runs and closes each library that it is given, and fails unless they all get the same address. */

#include <dlfcn.h>
#include <stddef.h>

int
main (int argc, char **argv)
{
  void (*previous) (void) = NULL;

  for (int i = 1; i < argc; i++)
    {
      void *library = dlopen (argv[i], RTLD_NOW);
      void (*run) (void) = (void (*) (void)) dlsym (library, "run");

      if (run == NULL || (previous != NULL && run != previous))
        return 1;
      run ();
      previous = run;
      dlclose (library);
    }
  return 0;
}
