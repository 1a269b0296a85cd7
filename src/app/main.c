#include "config.h"

#include <glib/gi18n-lib.h>

#include "app/preferences/sift-preferences.h"
#include "app/sift-application.h"

static SiftExit
export_without_window (const SiftOptions *options, char **paths, const char *target)
{
  if (g_strv_length (paths) > 1)
    return sift_cli_complain (SIFT_EXIT_USAGE, _ ("--exportTo takes one recording, but %u were given"),
                              g_strv_length (paths));
  return sift_cli_export (options, paths[0] != NULL ? paths[0] : "perf.data", target);
}

static SiftExit
show_windows (const SiftOptions *options, char **paths)
{
  g_autoptr (SiftApplication) application = NULL;

  sift_servers_reserve ();
  if (!gtk_init_check ())
    return sift_cli_complain (SIFT_EXIT_FAILURE,
                              _ ("There is no display to open a window on; --exportTo and perfsift-cli "
                                 "work without one"));
  application = sift_application_new (options, paths);
  return g_application_run (G_APPLICATION (application), 0, NULL) == 0 ? SIFT_EXIT_SUCCESS
                                                                       : SIFT_EXIT_FAILURE;
}

int
main (int argc, char **argv)
{
  g_auto (GStrv) arguments = g_strdupv (argv);
  g_autoptr (SiftOptions) options = sift_options_new ();
  g_autoptr (GOptionContext) context = NULL;
  g_autofree char *target = NULL;
  gboolean wants_version = FALSE;
  const GOptionEntry entries[] = {
    { "exportTo", 0, 0, G_OPTION_ARG_FILENAME, &target,
      N_ ("Export one recording for hotspot, with no window (also --export-to)"), N_ ("OUT") },
    { "export-to", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME, &target },
    { "baseline", 0, 0, G_OPTION_ARG_FILENAME, &options->baseline, N_ ("Compare with this earlier recording"),
      N_ ("FILE") },
    { "version", 0, 0, G_OPTION_ARG_NONE, &wants_version, N_ ("Print the version") },
    G_OPTION_ENTRY_NULL,
  };

  sift_cli_init ();
  g_set_prgname ("perfsift");
  g_set_application_name (_ ("Perfsift"));

  context = g_option_context_new (_ ("[FILE…]"));
  g_option_context_set_summary (context, _ ("Opens a window for each perf.data or .perfparser file, with the "
                                            "filter applied."));
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  sift_options_add_to_context (options, context);
  if (!sift_cli_parse (context, &arguments))
    return SIFT_EXIT_USAGE;

  if (wants_version)
    {
      g_print ("perfsift %s\n", SIFT_VERSION);
      return SIFT_EXIT_SUCCESS;
    }
  if (options->baseline != NULL && (target != NULL || arguments[1] == NULL))
    return sift_cli_complain (
        SIFT_EXIT_USAGE, _ ("--baseline needs a recording to show in a window; “perfsift-cli diff” compares "
                            "without one"));
  if (target != NULL)
    return export_without_window (options, arguments + 1, target);
  if (options->bad_time != NULL)
    return sift_cli_complain (SIFT_EXIT_USAGE, "%s", options->bad_time);
  return show_windows (options, arguments + 1);
}
