/* The kernel's records other than samples: what happened to tasks and their maps. */

#pragma once

#include "perfdata/sift-perf-file.h"
#include "util/sift-build-id.h"

typedef enum
{
  SIFT_SIDE_BAND_OTHER,
  SIFT_SIDE_BAND_FORK,
  SIFT_SIDE_BAND_COMM,
  SIFT_SIDE_BAND_EXIT,
  SIFT_SIDE_BAND_MAP,
  SIFT_SIDE_BAND_KSYMBOL,
  SIFT_SIDE_BAND_LOST,
  SIFT_SIDE_BAND_LOST_SAMPLES,
  SIFT_SIDE_BAND_THROTTLE,
  SIFT_SIDE_BAND_SWITCH,
  SIFT_SIDE_BAND_DEFERRED_CHAIN,
  SIFT_SIDE_BAND_CGROUP,
} SiftSideBandKind;

typedef struct
{
  SiftSideBandKind kind;
  guint cpumode;
  guint64 time_ns; /* 0 if it has none, like those that perf makes up for tasks that were already running */
  gint32 pid;
  gint32 tid;
  guint32 cpu; /* G_MAXUINT32 if it has none */

  gint32 parent_pid; /* FORK */
  gint32 parent_tid;
  gboolean is_made_up; /* FORK: the child has not got the parent's maps */
  gboolean is_exec;    /* COMM */
  SiftCursor name;     /* COMM, MAP, KSYMBOL, CGROUP: text that the record lends */

  guint64 start; /* MAP, KSYMBOL */
  guint64 length;
  guint64 file_offset;
  gboolean is_executable; /* of a KSYMBOL: it comes, and does not go */
  gboolean is_huge_page;
  guint64 device;
  guint64 inode;
  guint64 generation;
  SiftBuildId build_id;

  guint64 n_lost;
  gboolean is_switch_out;
  gboolean is_preempted;
  gint32 other_pid; /* SWITCH: who comes or goes in its place; -1 if it does not say */
  gint32 other_tid;
  guint64 cookie; /* DEFERRED_CHAIN */
  SiftCursor chain;
  guint64 id; /* of a CGROUP, or of the program that a BPF event is about */

  guint64 trailer_fields; /* the PERF_SAMPLE_ bits of the words that end the record */
} SiftPerfSideBand;

/* FALSE if the record is shorter than its fields. */
gboolean sift_perf_side_band_parse (SiftPerfSideBand *self,
                                    const SiftPerfFile *file,
                                    const SiftPerfRecord *record);

typedef struct
{
  SiftBuildId id;
  guint cpumode;
  SiftCursor path;
} SiftPerfBuildId;

/* Steps through the content of SIFT_FEATURE_BUILD_ID. */
gboolean sift_perf_build_id_next (SiftPerfBuildId *self, SiftCursor *feature);
