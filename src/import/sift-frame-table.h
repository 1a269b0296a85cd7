/* Numbers frames from 0, in order of first sight. It is asked for every frame of every sample, so an answer
 * costs one miss of the CPU's cache, where a SiftInterner's costs three. */

#pragma once

#include "import/sift-frame-key.h"

typedef struct
{
  guint64 file_offset;
  guint32 binary_and_role;
  guint32 frame_plus_one;
} SiftFrameSlot;

typedef struct
{
  GArray *keys;         /* SiftFrameKey, by frame */
  SiftFrameSlot *slots; /* open addressing, at most half full */
  gsize mask;
} SiftFrameTable;

void sift_frame_table_init (SiftFrameTable *self);
void sift_frame_table_clear (SiftFrameTable *self);

/* These two are private. */
guint32 sift_frame_table_insert (SiftFrameTable *self, SiftFrameKey key);

static inline SiftFrameSlot *
sift_frame_table_probe (const SiftFrameTable *self, guint64 file_offset, guint32 binary_and_role)
{
  gsize i =
      (gsize) ((file_offset + ((guint64) binary_and_role << 24)) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15) >>
               32);

  for (;; i++)
    {
      SiftFrameSlot *slot = &self->slots[i & self->mask];

      if ((slot->file_offset == file_offset && slot->binary_and_role == binary_and_role) ||
          slot->frame_plus_one == 0)
        return slot;
    }
}

static inline guint32
sift_frame_table_add (SiftFrameTable *self, SiftFrameKey key)
{
  guint32 frame_plus_one =
      sift_frame_table_probe (self, key.file_offset, key.binary << 2 | key.role)->frame_plus_one;

  return G_LIKELY (frame_plus_one != 0) ? frame_plus_one - 1 : sift_frame_table_insert (self, key);
}
