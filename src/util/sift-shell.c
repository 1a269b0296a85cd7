#include "util/sift-shell.h"

#include "util/sift-text.h"

void
sift_shell_add_word (GString *line, const char *word)
{
  static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_=,.+%@:/";
  g_autofree char *printable = sift_dup_printable (word);
  g_autofree char *quoted = g_shell_quote (word);

  g_string_append_c (line, ' ');
  if (strcmp (printable, word) == 0)
    {
      g_string_append (line, word[strspn (word, plain)] == '\0' ? word : quoted);
      return;
    }
  g_string_append (line, "$'");
  for (const char *at = word; *at != '\0'; at++)
    g_string_append_printf (line, strchr (plain, *at) != NULL ? "%c" : "\\%03o", (guchar) *at);
  g_string_append_c (line, '\'');
}
