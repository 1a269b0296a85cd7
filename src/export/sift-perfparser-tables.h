/* The strings, locations and symbols of one .perfparser export. Each is written just before its first use and
 * numbered in that order, so the file holds nothing that it does not need, whatever ids the stack set has. */

#pragma once

#include "export/sift-perfparser-usage.h"
#include "perfparser/sift-perfparser-event.h"

typedef struct _SiftPerfparserTables SiftPerfparserTables;

/* It appends to @out, which has the stream's header. */
SiftPerfparserTables *sift_perfparser_tables_new (const SiftSelection *selection,
                                                  const SiftStackSet *stacks,
                                                  SiftHotspotVersion version,
                                                  GString *out);
void sift_perfparser_tables_free (SiftPerfparserTables *self);

gint32 sift_perfparser_tables_use_string (SiftPerfparserTables *self, const char *text);
/* Writes the locations that @stack still lacks, and notes them in @usage. */
void sift_perfparser_tables_use_stack (SiftPerfparserTables *self,
                                       SiftPerfparserUsage *usage,
                                       SiftStack stack);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftPerfparserTables, sift_perfparser_tables_free)
