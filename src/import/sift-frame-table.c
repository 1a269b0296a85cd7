#include "import/sift-frame-table.h"

#define FIRST_N_SLOTS 4096

G_STATIC_ASSERT (SIFT_FRAME_TRUNCATED < 4);

void
sift_frame_table_init (SiftFrameTable *self)
{
  *self = (SiftFrameTable){ sift_array_new (SiftFrameKey), g_new0 (SiftFrameSlot, FIRST_N_SLOTS),
                            FIRST_N_SLOTS - 1 };
}

void
sift_frame_table_clear (SiftFrameTable *self)
{
  g_clear_pointer (&self->keys, g_array_unref);
  g_clear_pointer (&self->slots, g_free);
}

static void
place (SiftFrameTable *self, SiftFrameSlot slot)
{
  *sift_frame_table_probe (self, slot.file_offset, slot.binary_and_role) = slot;
}

static void
grow (SiftFrameTable *self)
{
  g_autofree SiftFrameSlot *old = self->slots;
  gsize n_old = self->mask + 1;

  self->slots = g_new0 (SiftFrameSlot, 2 * n_old);
  self->mask = 2 * n_old - 1;
  for (gsize i = 0; i < n_old; i++)
    if (old[i].frame_plus_one != 0)
      place (self, old[i]);
}

guint32
sift_frame_table_insert (SiftFrameTable *self, SiftFrameKey key)
{
  guint32 frame = sift_array_add (self->keys, &key);

  place (self, (SiftFrameSlot){ key.file_offset, key.binary << 2 | key.role, frame + 1 });
  if (self->keys->len > self->mask / 2)
    grow (self);
  return frame;
}
