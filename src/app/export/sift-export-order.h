/* All that decides an export's bytes and where they go. Change only one that no worker has. */

#pragma once

#include "app/session/sift-session.h"
#include "export/sift-export.h"

typedef struct
{
  SiftOverview *overview;
  SiftFilter *filter;
  SiftSymbolPaths *paths;
  SiftStackSet *stacks; /* built with those paths, though perhaps for other rows; or NULL */
  SiftExportOptions options;
  char *path; /* NULL until it is chosen */
} SiftExportOrder;

SiftExportOrder *sift_export_order_new (SiftSession *session, SiftFilter *filter);
SiftExportOrder *sift_export_order_copy (const SiftExportOrder *self);
void sift_export_order_free (SiftExportOrder *self);

/* A call of perfsift-cli that reads the same samples with the same names. */
char *sift_dup_command_line (const char *command,
                             const SiftOverview *overview,
                             SiftFilter *filter,
                             const SiftSymbolPaths *paths);
/* The call of perfsift-cli that writes the same, for a shell in any folder. */
char *sift_export_order_dup_command (const SiftExportOrder *self);

/* These two are for a worker. The first gives what the filter keeps, as far as the index can tell. The second
 * gives what it keeps of that in the end, and builds the stacks if it needs others. */
SiftSelection *sift_export_order_select (const SiftExportOrder *self);
SiftSelection *sift_export_order_refine (SiftExportOrder *self,
                                         SiftSelection *selection,
                                         SiftProgress *progress,
                                         GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftExportOrder, sift_export_order_free)
