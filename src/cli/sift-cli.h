/* What the two programs share of the command line. Nothing here needs a display. */

#pragma once

#include "model/sift-filter.h"
#include "symbols/sift-symbol-paths.h"

typedef enum
{
  SIFT_EXIT_SUCCESS = 0,
  SIFT_EXIT_FAILURE = 1,
  SIFT_EXIT_USAGE = 2,
  SIFT_EXIT_REGRESSION = 3,
} SiftExit;

typedef struct
{
  SiftFilter *filter;
  char *bad_time; /* a mistake in the filter that is best told with the recording's own times, or NULL */
  SiftSymbolPaths *paths;
  char *baseline; /* for the window: the recording to compare with, or NULL */
  guint n_jobs;   /* 0 is one per CPU */
  gboolean verbose;
  gboolean strict;
} SiftOptions;

/* Sets up the locale and translations. Call it first. */
void sift_cli_init (void);

SiftOptions *sift_options_new (void);
SiftOptions *sift_options_copy (const SiftOptions *self);
void sift_options_free (SiftOptions *self);
/* Adds the flags that fill @self, which must outlive @context: FILTER, PATHS, --jobs, --verbose and --strict.
 */
void sift_options_add_to_context (SiftOptions *self, GOptionContext *context);

/* Parses @arguments, leaving the program's name and the words that are not flags.
 * On a mistake it says so on standard error and returns FALSE. On --help it prints that and exits. */
gboolean sift_cli_parse (GOptionContext *context, GStrv *arguments);
/* Prints one line on standard error, after the program's name, and returns @status. */
SiftExit sift_cli_complain (SiftExit status, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Prints on standard output. A write that fails is a failure. */
SiftExit sift_cli_print (const char *text);

/* All of the export command: reads @input, writes @output, and says what happened. */
SiftExit sift_cli_export (const SiftOptions *options, const char *input, const char *output);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftOptions, sift_options_free)
