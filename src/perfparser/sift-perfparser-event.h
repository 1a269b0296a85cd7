/* The events of a .perfparser stream, as far as Perfsift reads or writes them. docs/formats.md has the rules.
 * Members called `name`, `file` or `path` are ids of String events, and -1 is none. */

#pragma once

#include "util/sift-cursor.h"

#define SIFT_PERFPARSER_MAGIC "QPERFSTREAM"
#define SIFT_PERFPARSER_HEADER_SIZE 16

/* A payload is big-endian, and the size before it little-endian. */
#define SIFT_PERFPARSER_PAYLOAD_IS_SWAPPED (G_BYTE_ORDER != G_BIG_ENDIAN)

/* The dialects that can be written, the usual one first. */
typedef enum
{
  SIFT_HOTSPOT_1_4,
  SIFT_HOTSPOT_1_5,
  SIFT_HOTSPOT_1_3,
} SiftHotspotVersion;

typedef enum
{
  SIFT_PERFPARSER_THREAD_START,
  SIFT_PERFPARSER_THREAD_END,
  SIFT_PERFPARSER_COMMAND,
  SIFT_PERFPARSER_LOCATION,
  SIFT_PERFPARSER_SYMBOL,
  SIFT_PERFPARSER_STRING,
  SIFT_PERFPARSER_LOST,
  SIFT_PERFPARSER_FEATURES,
  SIFT_PERFPARSER_ERROR,
  SIFT_PERFPARSER_PROGRESS,
  SIFT_PERFPARSER_TRACEPOINT_FORMAT,
  SIFT_PERFPARSER_ATTRIBUTE,
  SIFT_PERFPARSER_CONTEXT_SWITCH,
  SIFT_PERFPARSER_SAMPLE,
  SIFT_PERFPARSER_TRACEPOINT_SAMPLE,
  SIFT_PERFPARSER_DOWNLOAD_PROGRESS,
} SiftPerfparserType;

/* Who, when and where. */
typedef struct
{
  gint32 pid;
  gint32 tid;
  guint64 time_ns;
  guint32 cpu;
} SiftPerfparserStamp;

typedef struct
{
  gint32 id;
  guint64 elf_addr;
  gint32 file;
  gint32 line;
  gint32 parent;
} SiftPerfparserLocation;

typedef struct
{
  gint32 location;
  gint32 name;
  gint32 binary_name;
  gint32 path;
  gboolean is_kernel;
  guint64 elf_addr;
  guint64 size;
  gint32 found_path;
  gboolean is_inlined; /* only written: the locations say so too */
} SiftPerfparserSymbol;

typedef struct
{
  gint32 id;
  guint32 type;
  guint64 config;
  gint32 name;
  gboolean uses_frequency;
  guint64 rate;
} SiftPerfparserAttribute;

typedef struct
{
  gint32 attribute;
  guint64 cost;
} SiftPerfparserCost;
