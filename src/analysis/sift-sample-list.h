/* A selection's samples and waits one by one, in time order. It never changes once made. */

#pragma once

#include "model/sift-selection.h"

/* One sample or wait. It refers only to the index, so it outlasts its list. */
typedef struct
{
  guint64 time_ns; /* these two of a wait: the start and the length of its selected part */
  guint64 cost;
  guint32 event;
  guint32 state;
  guint32 wait; /* SIFT_NONE for a sample */
  guint32 row;  /* of a wait: the sample that has its stack, or SIFT_NONE */
  guint16 cpu;
} SiftListed;

typedef struct
{
  guint32 event;           /* waits are listed if this is their kind */
  gboolean has_only_event; /* samples of other events are not */
  const char
      *search; /* as in sift-name-search.h, for a thread, a process, an event or a function of the stack */
} SiftSampleListOptions;

typedef struct _SiftSampleList SiftSampleList;

/* @selection must outlive it. */
SiftSampleList *sift_sample_list_new (const SiftSelection *selection,
                                      const SiftStackSet *stacks,
                                      const SiftSampleListOptions *options);
void sift_sample_list_free (SiftSampleList *self);

guint32 sift_sample_list_get_count (const SiftSampleList *self);
SiftListed sift_sample_list_get (const SiftSampleList *self, guint32 place);
/* These two are SIFT_NONE only if the list is empty. The first at @time_ns or later, or else the last. */
guint32 sift_sample_list_find_time (const SiftSampleList *self, guint64 time_ns);
/* The place of @listed, which may be from another list, or else that of its time. */
guint32 sift_sample_list_find (const SiftSampleList *self, const SiftListed *listed);

/* A function in a stack: a frame's real one, or one that is inlined into that. */
typedef struct
{
  guint32 frame;
  guint32 site;
} SiftStackLine;

/* The SiftStackLines of @row, leaf first. It is empty for SIFT_NONE. */
GArray *sift_stack_lines_new (const SiftStackSet *stacks, guint32 row);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftSampleList, sift_sample_list_free)
