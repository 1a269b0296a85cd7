/* One event's perf_event_attr, from a file of any age and either byte order. */

#pragma once

#include "perfdata/sift-perf-abi.h"
#include "util/sift-cursor.h"

/* Every field is 64 bits wide here, whatever it is in the file. */
typedef struct
{
  guint64 type;
  guint64 size;
  guint64 config;
  guint64 sample_period; /* or the frequency */
  guint64 sample_type;
  guint64 read_format;
  guint64 flags; /* numbered as on a little-endian machine */
  guint64 wakeup_events;
  guint64 bp_type;
  guint64 config1;
  guint64 config2;
  guint64 branch_sample_type;
  guint64 sample_regs_user;
  guint64 sample_stack_user;
  guint64 clockid;
  guint64 sample_regs_intr;
  guint64 aux_watermark;
  guint64 sample_max_stack;
  guint64 aux_sample_size;
  guint64 sig_data;
  guint64 config3;
} SiftPerfAttr;

/* Reads an attr of its own `size`, but no further than @cursor goes. Fields that it is too old for are 0. */
void sift_perf_attr_parse (SiftPerfAttr *self, SiftCursor *cursor);

static inline gboolean
sift_perf_attr_has_flag (const SiftPerfAttr *self, guint flag)
{
  return (self->flags >> flag & 1) != 0;
}

/* The name that perf's command line has for it, for files that store none. */
char *sift_perf_attr_make_name (const SiftPerfAttr *self);
/* The fields that are not 0, as floating facts under perf's names. Masks and addresses are text. */
GVariant *sift_perf_attr_describe (const SiftPerfAttr *self);
