#include "app/session/sift-trail.h"

struct _SiftTrail
{
  GPtrArray *places;
  guint n_behind; /* with the current one */
};

SiftTrail *
sift_trail_new (GDestroyNotify free_place)
{
  return g_memdup2 (&(SiftTrail){ g_ptr_array_new_with_free_func (free_place) }, sizeof (SiftTrail));
}

SiftTrail *
sift_trail_copy (const SiftTrail *self, GCopyFunc copy_place)
{
  return g_memdup2 (&(SiftTrail){ g_ptr_array_copy (self->places, copy_place, NULL), self->n_behind },
                    sizeof (SiftTrail));
}

void
sift_trail_free (SiftTrail *self)
{
  g_ptr_array_unref (self->places);
  g_free (self);
}

void
sift_trail_push (SiftTrail *self, gpointer place)
{
  g_ptr_array_set_size (self->places, (int) self->n_behind);
  g_ptr_array_add (self->places, place);
  self->n_behind = self->places->len;
}

gpointer
sift_trail_get (const SiftTrail *self)
{
  return self->n_behind > 0 ? self->places->pdata[self->n_behind - 1] : NULL;
}

gboolean
sift_trail_can_step (const SiftTrail *self, int direction)
{
  return direction < 0 ? self->n_behind > 1 : self->n_behind < self->places->len;
}

void
sift_trail_step (SiftTrail *self, int direction)
{
  if (sift_trail_can_step (self, direction))
    self->n_behind += (guint) direction;
}
