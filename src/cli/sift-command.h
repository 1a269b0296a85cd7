/* The commands of perfsift-cli. */

#pragma once

#include "cli/sift-job.h"

/* Each gets the program's name, and then the words after its own. */
SiftExit sift_command_info (GStrv *arguments);
SiftExit sift_command_threads (GStrv *arguments);
SiftExit sift_command_report (GStrv *arguments);
SiftExit sift_command_diff (GStrv *arguments);
SiftExit sift_command_annotate (GStrv *arguments);
SiftExit sift_command_samples (GStrv *arguments);
SiftExit sift_command_export (GStrv *arguments);

/* Parses a command's own @entries, the shared flags and FILE. Returns FILE, or NULL after a complaint. */
char *sift_command_parse (GStrv *arguments,
                          const char *usage,
                          const char *summary,
                          const GOptionEntry *entries,
                          SiftOptions *options);
/* The same for a command that takes one more word after FILE. *@last_word stays NULL if it is missing. */
char *sift_command_parse_with_word (GStrv *arguments,
                                    const char *usage,
                                    const char *summary,
                                    const GOptionEntry *entries,
                                    SiftOptions *options,
                                    char **last_word);

/* Says on standard error why the job's selection is empty, if it is. */
void sift_command_explain_if_empty (const SiftJob *job);

char *sift_command_make_json (GVariant *value, gboolean is_pretty);
/* Prints @value, which it takes if it is floating, as JSON. */
SiftExit sift_command_print_json (GVariant *value);
/* Adds @notice to a list of facts. @side is NULL, or the side of a comparison that it is about. */
void sift_command_add_notice (GVariantBuilder *list, const SiftDiagnostic *notice, const char *side);
/* The job's notices as a floating list of facts. */
GVariant *sift_command_describe_notices (const SiftJob *job);
