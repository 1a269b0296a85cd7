#pragma once

#include "annotate/sift-listing.h"
#include "import/sift-objects.h"

/* What is needed only while a listing is made. */
typedef struct
{
  SiftListing *listing;
  SiftImport *import;
  const SiftIndex *index;
  const SiftListingOptions *options;
  SiftObjects *objects;

  GHashTable *file_of_path; /* to its place plus one */
  SiftInterner *lines;      /* SiftListedLine, in order of first sight */
  gint64 built_ns;          /* the function was compiled no later than this; since 1970 */
} SiftLister;

/* An id of `lines`, or SIFT_NONE if the place is unknown. @path may be NULL. */
guint32 sift_lister_add_line (SiftLister *self, const char *path, guint32 number);
/* Fills in all that concerns code. The lines of instructions are those ids. */
void sift_lister_add_code (SiftLister *self);
