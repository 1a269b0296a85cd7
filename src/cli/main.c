#include "config.h"

#include <glib/gi18n-lib.h>

#include "cli/sift-command.h"
#include "cli/sift-table.h"
#include "util/sift-nearest.h"

static const struct
{
  const char *name;
  SiftExit (*run) (GStrv *arguments);
  const char *summary;
} commands[] = {
  { "info", sift_command_info, N_ ("Print the header of a recording") },
  { "threads", sift_command_threads, N_ ("List processes and threads by cost") },
  { "report", sift_command_report, N_ ("Print costs by thread, binary, function or other keys") },
  { "diff", sift_command_diff, N_ ("Compare two recordings, or two parts of one") },
  { "annotate", sift_command_annotate,
    N_ ("Print a function’s source lines and instructions with their costs") },
  { "samples", sift_command_samples, N_ ("List samples and waits one by one") },
  { "export", sift_command_export, N_ ("Write the chosen samples for hotspot, perf or another tool") },
};

static SiftExit
print_help (void)
{
  g_autoptr (SiftTable) table = sift_table_new ("ll");
  g_autofree char *list = NULL;
  g_autofree char *help = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      sift_table_take (table, g_strconcat ("  ", commands[i].name, NULL));
      sift_table_take (table, g_strdup (_ (commands[i].summary)));
    }
  sift_table_take (table, g_strdup ("  --version"));
  sift_table_take (table, g_strdup (_ ("Print the version")));
  list = sift_table_to_text (table);
  help = g_strdup_printf (_ ("Usage:\n  perfsift-cli COMMAND [FILE] [OPTION…]\n\n"
                             "Sifts a recording of Linux perf down to the part that matters.\n\n"
                             "Commands:\n%s\n"
                             "“perfsift-cli COMMAND --help” lists a command’s flags. For example:\n"
                             "  perfsift-cli export perf.data --process myApp -o myApp.perfparser\n"),
                          list);
  return sift_cli_print (help);
}

static SiftExit
complain_of_command (const char *typed)
{
  const char *names[G_N_ELEMENTS (commands) + 1] = { NULL };
  g_autofree const char **nearest = NULL;

  if (*typed == '-')
    return sift_cli_complain (SIFT_EXIT_USAGE, _ ("Name a command, such as threads or export, before “%s”"),
                              typed);
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    names[i] = commands[i].name;
  nearest = sift_find_nearest (typed, names, 1);
  return sift_cli_complain (SIFT_EXIT_USAGE,
                            _ ("“%s” is not a command; the nearest is %s, and --help lists all"), typed,
                            nearest[0]);
}

int
main (int argc, char **argv)
{
  g_auto (GStrv) arguments = NULL;
  const char *command;

  g_set_prgname ("perfsift-cli");
  sift_cli_init ();
  if (argc < 2)
    return sift_cli_complain (SIFT_EXIT_USAGE, _ ("Name a command, such as threads or export; see --help"));

  command = argv[1];
  arguments = g_strdupv (argv + 1);
  /* "help export" is "export --help". */
  if (strcmp (command, "help") == 0 && argc > 2)
    {
      command = argv[2];
      g_free (arguments[1]);
      arguments[1] = g_strdup ("--help");
    }
  if (strcmp (command, "--help") == 0 || strcmp (command, "-h") == 0 || strcmp (command, "help") == 0)
    return print_help ();
  if (strcmp (command, "--version") == 0)
    return sift_cli_print ("perfsift-cli " SIFT_VERSION "\n");
  if (strcmp (command, "report") == 0 && g_strv_contains ((const char *const *) arguments, "--header-only"))
    command = "info";

  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    if (strcmp (command, commands[i].name) == 0)
      return commands[i].run (&arguments);
  return complain_of_command (command);
}
