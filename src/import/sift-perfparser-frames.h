/* Turns the strings, locations and symbols of a .perfparser file into a stack set's frames. */

#pragma once

#include "model/sift-stack-set.h"
#include "perfparser/sift-perfparser-event.h"

typedef struct _SiftPerfparserFrames SiftPerfparserFrames;

SiftPerfparserFrames *sift_perfparser_frames_new (SiftIndex *index, SiftStackSet *stacks);
void sift_perfparser_frames_free (SiftPerfparserFrames *self);

/* These fail, with FALSE, NULL or SIFT_NONE, on an id that is out of turn or not yet defined. */
gboolean sift_perfparser_frames_add_string (SiftPerfparserFrames *self, gint32 id, SiftCursor bytes);
gboolean sift_perfparser_frames_add_location (SiftPerfparserFrames *self,
                                              const SiftPerfparserLocation *location);
gboolean sift_perfparser_frames_add_symbol (SiftPerfparserFrames *self, const SiftPerfparserSymbol *symbol);
const char *sift_perfparser_frames_get_string (SiftPerfparserFrames *self, gint32 id);
guint32 sift_perfparser_frames_add_stack (SiftPerfparserFrames *self, SiftCursor locations);
/* For each string of the file, its guint32 text in the stack set. */
GArray *sift_perfparser_frames_ref_strings (SiftPerfparserFrames *self);

/* Call after the last of these: fills in the frames. */
void sift_perfparser_frames_finish (SiftPerfparserFrames *self);
/* Of a location that is yet to be added. */
guint32 sift_perfparser_frames_count_ancestors (SiftPerfparserFrames *self,
                                                const SiftPerfparserLocation *location);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftPerfparserFrames, sift_perfparser_frames_free)
