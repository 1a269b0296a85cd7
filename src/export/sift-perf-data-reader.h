/* Gets a plan's samples. A plain recording is read just where they are. A compressed one can only be read
 * from its start: one file unpacks it as it goes, and the parts of a split share a spool of the selected
 * samples. */

#pragma once

#include "export/sift-perf-data-plan.h"
#include "perfdata/sift-perf-sample.h"

/* Fills the spool of `log`. Start it with the first two members. */
typedef struct
{
  SiftLog *log;
  GString *pending;
  guint64 n_written;
} SiftSpooler;

gboolean sift_spooler_open (SiftSpooler *self, GError **error);
/* Sets the offset and size of @row. */
void sift_spooler_add (SiftSpooler *self,
                       const SiftPerfRecord *record,
                       const SiftPerfSample *sample,
                       SiftLogRow *row);
/* Writes what is pending if that is much, or @is_last. */
gboolean sift_spooler_drain (SiftSpooler *self, gboolean is_last, GError **error);

typedef struct _SiftSampleReader SiftSampleReader;

SiftSampleReader *sift_sample_reader_new (const SiftLog *log, const SiftPlan *plan, SiftProgress *progress);
void sift_sample_reader_free (SiftSampleReader *self);

/* Lends the record of step number @i until the next call, which must not be for an earlier step. @error is
 * not optional. */
gboolean sift_sample_reader_get (SiftSampleReader *self,
                                 guint i,
                                 SiftPerfRecord *record,
                                 SiftPerfSample *sample,
                                 GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftSampleReader, sift_sample_reader_free)
