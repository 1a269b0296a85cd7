/* A bounds-checked reader of untrusted bytes, in either byte order and at any alignment.
 *
 * A read past the end gives zeros and sets `overrun`, which stays set. So a parser reads all of its
 * fields and asks once, and a loop over a count from the file also tests `overrun`. */

#pragma once

#include <string.h>

#include "util/sift-common.h"

typedef struct
{
  const guint8 *at;
  const guint8 *end;
  gboolean swapped;
  gboolean overrun;
} SiftCursor;

static inline SiftCursor
sift_cursor_make (gconstpointer data, gsize size, gboolean swapped)
{
  static const guint8 nothing[1];
  const guint8 *start = data != NULL ? data : nothing;

  return (SiftCursor){ .at = start, .end = start + (data != NULL ? size : 0), .swapped = swapped };
}

static inline gsize
sift_cursor_remaining (const SiftCursor *self)
{
  return (gsize) (self->end - self->at);
}

/* Steps over @n_items of @item_size bytes and lends them, or returns NULL if they are not all there. */
static inline const guint8 *
sift_cursor_consume_array (SiftCursor *self, guint64 n_items, gsize item_size)
{
  const guint8 *start = self->at;
  guint64 size;

  if (G_UNLIKELY (!g_uint64_checked_mul (&size, n_items, item_size) || size > sift_cursor_remaining (self)))
    {
      self->at = self->end;
      self->overrun = TRUE;
      return NULL;
    }
  self->at += size;
  return start;
}

static inline const guint8 *
sift_cursor_consume (SiftCursor *self, guint64 size)
{
  return sift_cursor_consume_array (self, size, 1);
}

/* Steps over @n_items of @item_size bytes and returns a cursor of just those. */
static inline SiftCursor
sift_cursor_slice (SiftCursor *self, guint64 n_items, gsize item_size)
{
  const guint8 *start = sift_cursor_consume_array (self, n_items, item_size);
  SiftCursor slice = sift_cursor_make (start, n_items * item_size, self->swapped);

  slice.overrun = start == NULL;
  return slice;
}

/* Takes the last @size bytes off, and returns a cursor of just those. */
static inline SiftCursor
sift_cursor_slice_end (SiftCursor *self, guint64 size)
{
  SiftCursor slice = *self;

  if (size > sift_cursor_remaining (self))
    return sift_cursor_slice (self, size, 1);
  self->end -= size;
  slice.at = self->end;
  return slice;
}

static inline guint8
sift_cursor_u8 (SiftCursor *self)
{
  const guint8 *byte = sift_cursor_consume (self, 1);

  return byte != NULL ? *byte : 0;
}

#define SIFT_CURSOR_DEFINE_READ(bits)                                                                        \
  static inline guint##bits sift_cursor_u##bits (SiftCursor *self)                                           \
  {                                                                                                          \
    guint##bits value = 0;                                                                                   \
    const guint8 *bytes = sift_cursor_consume (self, sizeof value);                                          \
    if (G_LIKELY (bytes != NULL))                                                                            \
      memcpy (&value, bytes, sizeof value);                                                                  \
    return self->swapped ? __builtin_bswap##bits (value) : value;                                            \
  }

SIFT_CURSOR_DEFINE_READ (16)
SIFT_CURSOR_DEFINE_READ (32)
SIFT_CURSOR_DEFINE_READ (64)

static inline guint64
sift_cursor_leb128 (SiftCursor *self, gboolean is_signed)
{
  guint64 value = 0;
  guint shift = 0;
  guint8 byte;

  do
    {
      byte = sift_cursor_u8 (self);
      value |= (guint64) (byte & 0x7f) << shift;
      shift += 7;
    }
  while (byte & 0x80 && shift < 64);
  return is_signed && byte & 0x40 && shift < 64 ? value | G_MAXUINT64 << shift : value;
}

/* Lends what remains up to its first NUL, or all of it. The result is not terminated: use @length. */
static inline const char *
sift_cursor_peek_text (const SiftCursor *self, gsize *length)
{
  *length = self->at != NULL ? strnlen ((const char *) self->at, sift_cursor_remaining (self)) : 0;
  return (const char *) self->at;
}

/* The same as a new string of valid UTF-8. */
static inline char *
sift_cursor_dup_text (const SiftCursor *self)
{
  gsize length;
  const char *text = sift_cursor_peek_text (self, &length);

  return g_utf8_make_valid (text, (gssize) length);
}

/* For masks that say which words a record has. Unless the compiler may use the CPU's instruction,
 * __builtin_popcountll() is a call. */
static inline guint64
sift_count_bits (guint64 mask)
{
  mask -= mask >> 1 & G_GUINT64_CONSTANT (0x5555555555555555);
  mask = (mask & G_GUINT64_CONSTANT (0x3333333333333333)) +
         (mask >> 2 & G_GUINT64_CONSTANT (0x3333333333333333));
  return ((mask + (mask >> 4)) & G_GUINT64_CONSTANT (0x0f0f0f0f0f0f0f0f)) *
             G_GUINT64_CONSTANT (0x0101010101010101) >>
         56;
}
