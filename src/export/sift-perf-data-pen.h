/* Appends numbers in the recording's byte order. An export keeps that, since only its writer knows the layout
 * of a raw field or a stack dump. */

#pragma once

#include "perfdata/sift-perf-abi.h"
#include "util/sift-cursor.h"

typedef struct
{
  GString *out;
  gboolean swapped;
} SiftPen;

/* sift_pen_uN() appends a number, and sift_pen_set_uN() overwrites the one at @offset. */
#define SIFT_PEN_DEFINE_WRITE(bits)                                                                          \
  static inline void sift_pen_set_u##bits (SiftPen self, gsize offset, guint##bits value)                    \
  {                                                                                                          \
    value = self.swapped ? __builtin_bswap##bits (value) : value;                                            \
    memcpy (self.out->str + offset, &value, sizeof value);                                                   \
  }                                                                                                          \
  static inline void sift_pen_u##bits (SiftPen self, guint##bits value)                                      \
  {                                                                                                          \
    g_string_set_size (self.out, self.out->len + sizeof value);                                              \
    sift_pen_set_u##bits (self, self.out->len - sizeof value, value);                                        \
  }

SIFT_PEN_DEFINE_WRITE (16)
SIFT_PEN_DEFINE_WRITE (32)
SIFT_PEN_DEFINE_WRITE (64)

static inline void
sift_pen_bytes (SiftPen self, gconstpointer bytes, gsize size)
{
  g_string_append_len (self.out, bytes, (gssize) size);
}

static inline void
sift_pen_copy (SiftPen self, SiftCursor bytes)
{
  sift_pen_bytes (self, bytes.at, sift_cursor_remaining (&bytes));
}

static inline void
sift_pen_zeros (SiftPen self, gsize count)
{
  g_string_set_size (self.out, self.out->len + count);
  memset (self.out->str + self.out->len - count, 0, count);
}

/* Pads what was appended since @start to whole words. */
static inline void
sift_pen_align (SiftPen self, gsize start)
{
  sift_pen_zeros (self, (start - self.out->len) % sizeof (guint64));
}

/* Returns where the record starts. */
static inline gsize
sift_pen_begin_record (SiftPen self, guint32 type, guint16 misc)
{
  sift_pen_u32 (self, type);
  sift_pen_u16 (self, misc);
  sift_pen_u16 (self, SIFT_RECORD_HEADER_SIZE);
  return self.out->len - SIFT_RECORD_HEADER_SIZE;
}

/* If the record has grown too large for its header, this takes it back and returns FALSE. */
static inline gboolean
sift_pen_end_record (SiftPen self, gsize start)
{
  gsize size = self.out->len - start;

  if (size > G_MAXUINT16)
    g_string_truncate (self.out, start);
  else
    sift_pen_set_u16 (self, start + offsetof (struct perf_event_header, size), (guint16) size);
  return size <= G_MAXUINT16;
}
