/* What the export dialog offers, and why not where it does not. Texts are translated and static. */

#pragma once

#include "app/session/sift-overview.h"
#include "export/sift-export-options.h"

typedef struct
{
  const char *title;
  const char *hint; /* or, if it is not possible, the reason */
  gboolean is_possible;
} SiftChoice;

/* These give the choice for each value of an enumeration, and one without a title after the last. */
typedef SiftChoice (*SiftChoiceFunc) (const SiftOverview *overview, guint value);
SiftChoice sift_choice_of_format (const SiftOverview *overview, guint format);
SiftChoice sift_choice_of_split (const SiftOverview *overview, guint key);
SiftChoice sift_choice_of_version (const SiftOverview *overview, guint version);

/* Whether these can be chosen with @format. They have no titles. */
SiftChoice sift_choice_to_compress (SiftExportFormat format);
SiftChoice sift_choice_to_anonymize (SiftExportFormat format);

/* @name with the ending that fits @options, in place of any that fits others. */
char *sift_export_fit_name (const char *name, const SiftExportOptions *options);
