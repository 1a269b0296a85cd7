/* A SAMPLE record's fields. The long ones stay in the record, as cursors that are empty when it has none. */

#pragma once

#include "perfdata/sift-perf-file.h"

#define SIFT_PERF_NO_CPU G_MAXUINT32

typedef struct
{
  guint32 event;
  const SiftPerfAttr *attr;
  guint cpumode;

  guint64 ip;
  gint32 pid; /* -1 if not recorded */
  gint32 tid;
  guint64 time_ns;
  guint64 data_addr;
  guint32 cpu;
  guint64 period;

  SiftCursor counters;  /* for sift_perf_sample_next_counter() */
  SiftCursor callchain; /* u64s, innermost first, with context markers */
  SiftCursor raw;
  SiftCursor branches; /* from, to and flags, each a u64; newest first */
  guint64 regs_abi;
  SiftCursor regs;  /* a u64 for each bit of the attr's sample_regs_user */
  SiftCursor stack; /* for sift_perf_sample_get_stack() */
  SiftCursor rest;  /* the fields after that */
} SiftPerfSample;

#define SIFT_PERF_ACCESS_FIELDS                                                                              \
  (PERF_SAMPLE_ADDR | PERF_SAMPLE_WEIGHT_TYPE | PERF_SAMPLE_DATA_SRC | PERF_SAMPLE_TRANSACTION)

/* What a sample tells of the memory that it touched. Fields that it lacks are 0. */
typedef struct
{
  guint64 addr;
  guint64 weight;
  guint64 data_src;
  guint64 transaction;
} SiftPerfAccess;

/* FALSE if the record is of no known event, or shorter than its fields. */
gboolean sift_perf_sample_parse (SiftPerfSample *self,
                                 const SiftPerfFile *file,
                                 const SiftPerfRecord *record);

/* Steps through the running totals that a sample of a group's leader holds. */
gboolean sift_perf_sample_next_counter (SiftPerfSample *self, guint64 *id, guint64 *total);

/* The real part of the user stack's dump, which starts at the stack pointer. @is_full tells whether the
 * stack goes on beyond it. */
SiftCursor sift_perf_sample_get_stack (const SiftPerfSample *self, gboolean *is_full);

SiftPerfAccess sift_perf_sample_get_access (const SiftPerfSample *self);
/* The id of its control group, or 0 if it has none. */
guint64 sift_perf_sample_get_cgroup (const SiftPerfSample *self);
