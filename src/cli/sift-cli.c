/* Starting up, parsing and complaining. */

#include "config.h"

#include "cli/sift-cli.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>

#include "util/sift-nearby.h"
#include "util/sift-nearest.h"
#include "util/sift-text.h"

void
sift_cli_init (void)
{
  g_autofree char *catalogues = sift_find_nearby (".", "../../po", "../share/locale");

  (void) setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, catalogues != NULL ? catalogues : SIFT_LOCALEDIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);

  /* These would end us in the middle of a write. Ignored, they make it fail, and we clean up and say why. */
  (void) signal (SIGPIPE, SIG_IGN);
  (void) signal (SIGXFSZ, SIG_IGN);
}

SiftExit
sift_cli_complain (SiftExit status, const char *format, ...)
{
  g_autofree char *message = NULL;
  g_autofree char *printable = NULL;
  va_list arguments;

  va_start (arguments, format);
  message = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  printable = sift_dup_printable (message);
  (void) fprintf (stderr, "%s: %s\n", g_get_prgname (), printable);
  return status;
}

SiftExit
sift_cli_print (const char *text)
{
  if (fputs (text, stdout) == EOF || fflush (stdout) != 0)
    return errno == EPIPE ? SIFT_EXIT_FAILURE
                          : sift_cli_complain (SIFT_EXIT_FAILURE, _ ("Cannot write “%s”: %s"),
                                               _ ("standard output"), g_strerror (errno));
  return SIFT_EXIT_SUCCESS;
}

static gboolean
asks_for_help (GStrv arguments)
{
  for (char **argument = arguments; *argument != NULL && strcmp (*argument, "--") != 0; argument++)
    if (strcmp (*argument, "--help") == 0 || strcmp (*argument, "-h") == 0 ||
        strcmp (*argument, "--help-all") == 0)
      return TRUE;
  return FALSE;
}

/* One of GOption's own texts, which GLib's catalogues translate. */
static const char *
borrow_text (const char *text)
{
  return g_dgettext ("glib20", text);
}

/* GOption puts the flags straight after the program's name, where perfsift-cli wants its command. */
G_NORETURN static void
print_help_and_exit (GOptionContext *context)
{
  g_autoptr (GString) help = g_string_new (NULL);
  g_autofree char *original = g_option_context_get_help (context, FALSE, NULL);
  g_autofree char *flags = g_strconcat (" ", borrow_text ("[OPTION…]"), NULL);
  const char *start = strstr (original, flags);

  g_string_append (help, original);
  if (start != NULL)
    {
      g_string_insert (help, start - original + (gssize) strcspn (start, "\n"), flags);
      g_string_erase (help, start - original, (gssize) strlen (flags));
    }
  _exit ((int) sift_cli_print (help->str));
}

/* GOption tells neither which word it did not know nor which flags there are, but its texts hold both. */
static void
complain_of_flag (GOptionContext *context, const char *message)
{
  g_autofree char *help = g_option_context_get_help (context, FALSE, NULL);
  g_auto (GStrv) words = g_strsplit_set (help, " =,;()\n", -1);
  g_autoptr (GPtrArray) flags = g_ptr_array_new ();
  const char *start = strstr (message, " -");
  g_autofree char *typed = start != NULL ? g_strndup (start + 1, strcspn (start + 1, "= ")) : g_strdup ("");
  g_autofree char *dashed = g_strconcat ("--", typed + strspn (typed, "-"), NULL);
  g_autofree const char **nearest = NULL;

  for (char **word = words; *word != NULL; word++)
    if (g_str_has_prefix (*word, "--"))
      g_ptr_array_add (flags, *word);
  g_ptr_array_add (flags, NULL);
  nearest = sift_find_nearest (dashed, (const char *const *) flags->pdata, 1);
  sift_cli_complain (SIFT_EXIT_USAGE, _ ("%s; the nearest is %s, and --help lists all"), message, nearest[0]);
}

/* GOption would take --children=no for --children. Its help has a "=" after the flags that take a value. */
static gboolean
check_switches (GOptionContext *context, GStrv arguments)
{
  g_autofree char *help = g_option_context_get_help (context, FALSE, NULL);

  for (char **argument = arguments; *argument != NULL && strcmp (*argument, "--") != 0; argument++)
    if (g_str_has_prefix (*argument, "--") && strchr (*argument, '=') != NULL)
      {
        g_autofree char *flag = g_strndup (*argument, strcspn (*argument, "="));
        g_autofree char *entry = g_strconcat (" ", flag, "  ", NULL);

        if (strstr (help, entry) == NULL)
          continue;
        sift_cli_complain (SIFT_EXIT_USAGE, _ ("--%s takes no value"), flag + strlen ("--"));
        return FALSE;
      }
  return TRUE;
}

gboolean
sift_cli_parse (GOptionContext *context, GStrv *arguments)
{
  g_autoptr (GError) error = NULL;
  gboolean wants_help = FALSE;
  const GOptionEntry entries[] = {
    { "help", 'h', 0, G_OPTION_ARG_NONE, &wants_help, borrow_text ("Show help options") },
    { NULL },
  };

  /* GOption's own --help would hide the filter's flags behind a second one. */
  g_option_context_set_help_enabled (context, FALSE);
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (asks_for_help (*arguments))
    print_help_and_exit (context);
  if (!check_switches (context, *arguments))
    return FALSE;
  if (!g_option_context_parse_strv (context, arguments, &error))
    {
      if (g_error_matches (error, G_OPTION_ERROR, G_OPTION_ERROR_UNKNOWN_OPTION))
        complain_of_flag (context, error->message);
      else
        sift_cli_complain (SIFT_EXIT_USAGE, "%s", error->message);
      return FALSE;
    }
  /* As in -vh. */
  if (wants_help)
    print_help_and_exit (context);

  /* GOption leaves "--" in place when a later word starts with a dash. */
  for (char **argument = *arguments; *argument != NULL; argument++)
    if (strcmp (*argument, "--") == 0)
      {
        g_free (*argument);
        memmove (argument, argument + 1, (g_strv_length (argument + 1) + 1) * sizeof *argument);
        break;
      }
  return TRUE;
}
