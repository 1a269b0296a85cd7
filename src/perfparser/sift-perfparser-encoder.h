/* Appends the events of a .perfparser stream to a buffer. Those that differ between dialects take one. */

#pragma once

#include "perfparser/sift-perfparser-event.h"

void sift_perfparser_put_header (GString *out);
void sift_perfparser_put_string (GString *out, gint32 id, const char *text);
void sift_perfparser_put_location (GString *out,
                                   SiftHotspotVersion version,
                                   const SiftPerfparserLocation *location);
void sift_perfparser_put_symbol (GString *out,
                                 SiftHotspotVersion version,
                                 const SiftPerfparserSymbol *symbol);
void sift_perfparser_put_attribute (GString *out, const SiftPerfparserAttribute *attribute);
void sift_perfparser_put_thread_start (GString *out, const SiftPerfparserStamp *stamp, gint32 parent_pid);
void sift_perfparser_put_thread_end (GString *out, const SiftPerfparserStamp *stamp);
void sift_perfparser_put_command (GString *out, const SiftPerfparserStamp *stamp, gint32 name);
void sift_perfparser_put_switch (GString *out, const SiftPerfparserStamp *stamp, gboolean is_out);
void sift_perfparser_put_loss (GString *out,
                               SiftHotspotVersion version,
                               const SiftPerfparserStamp *stamp,
                               guint64 n_lost);
void sift_perfparser_put_sample (GString *out,
                                 const SiftPerfparserStamp *stamp,
                                 const gint32 *locations,
                                 guint32 n_locations,
                                 const SiftPerfparserCost *costs,
                                 guint32 n_costs);

/* The parts of an event, for those that are written elsewhere. Beginning gives what ending needs. */
gsize sift_perfparser_begin_event (GString *out, SiftPerfparserType type);
void sift_perfparser_end_event (GString *out, gsize start);
void sift_perfparser_put_u32 (GString *out, guint32 value);
void sift_perfparser_put_u64 (GString *out, guint64 value);
void sift_perfparser_put_bytes (GString *out, gconstpointer bytes, gsize size);
