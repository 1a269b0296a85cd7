/* Reads the events of a .perfparser file of any dialect, one by one. */

#pragma once

#include "perfparser/sift-perfparser-event.h"
#include "source/sift-source.h"

/* Which members count depends on the type. Cursors are lent until the next event. */
typedef struct
{
  SiftPerfparserType type;
  guint64 offset;
  SiftPerfparserStamp stamp;

  gint32 parent_pid; /* THREAD_START */
  gint32 name;       /* COMMAND; the id of a STRING */
  guint64 n_lost;
  gboolean is_switch_out;
  SiftPerfparserLocation location;
  SiftPerfparserSymbol symbol;
  SiftPerfparserAttribute attribute;
  SiftCursor bytes;  /* STRING, FEATURES; the fields of a TRACEPOINT_SAMPLE */
  SiftCursor frames; /* of a sample: location ids as u32, leaf first */
  SiftCursor costs;  /* for sift_perfparser_next_cost() */
} SiftPerfparserEvent;

/* Start it with just the source. */
typedef struct
{
  const SiftSource *source;
  SiftView view;
  guint64 offset;
  gboolean is_damaged; /* at `offset` */
} SiftPerfparserDecoder;

/* FALSE without @error is the end of what is usable. */
gboolean sift_perfparser_decoder_next (SiftPerfparserDecoder *self,
                                       SiftPerfparserEvent *event,
                                       GError **error);
void sift_perfparser_decoder_clear (SiftPerfparserDecoder *self);

gboolean sift_perfparser_next_cost (SiftCursor *costs, SiftPerfparserCost *cost);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SiftPerfparserDecoder, sift_perfparser_decoder_clear)
