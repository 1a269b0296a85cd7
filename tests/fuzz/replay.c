/* fuzz FILE…: runs the target on each file, in a build without libFuzzer. */

#include "fuzz.h"

int
main (int argc, char **argv)
{
  for (int i = 1; i < argc; i++)
    {
      g_autofree char *text = NULL;
      g_autofree guint8 *bytes = NULL;
      gsize size;

      g_assert_true (g_file_get_contents (argv[i], &text, &size, NULL));
      g_print ("%s\n", argv[i]);
      /* Without the zero that GLib appends, a read past the end shows. */
      bytes = g_memdup2 (text, MAX (size, 1));
      LLVMFuzzerTestOneInput (bytes, size);
    }
  return 0;
}
