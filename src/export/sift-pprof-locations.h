/* Writes a profile's locations, functions and mappings as they are first needed. */

#pragma once

#include "export/sift-pprof-stream.h"
#include "export/sift-writer.h"

typedef struct _SiftPprofLocations SiftPprofLocations;

SiftPprofLocations *sift_pprof_locations_new (SiftPprofStream *stream, const SiftWriting *writing);
void sift_pprof_locations_free (SiftPprofLocations *self);

/* @frame may be SIFT_NONE, for a location of which nothing is known. */
guint32 sift_pprof_locations_use (SiftPprofLocations *self, guint32 frame);
/* Call after the last use. */
void sift_pprof_locations_finish (SiftPprofLocations *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftPprofLocations, sift_pprof_locations_free)
