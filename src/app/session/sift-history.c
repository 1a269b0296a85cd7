#include "app/session/sift-history.h"

struct _SiftHistory
{
  GPtrArray *filters;
  guint present;
};

SiftHistory *
sift_history_new (SiftFilter *first)
{
  SiftHistory *self = g_new0 (SiftHistory, 1);

  self->filters = g_ptr_array_new_with_free_func (g_object_unref);
  g_ptr_array_add (self->filters, sift_filter_new ());
  sift_history_push (self, first);
  return self;
}

void
sift_history_free (SiftHistory *self)
{
  g_ptr_array_unref (self->filters);
  g_free (self);
}

SiftFilter *
sift_history_get (const SiftHistory *self)
{
  return g_ptr_array_index (self->filters, self->present);
}

void
sift_history_push (SiftHistory *self, SiftFilter *filter)
{
  if (sift_filter_equal (filter, sift_history_get (self)))
    return;
  g_object_ref (filter);
  g_ptr_array_set_size (self->filters, (int) ++self->present);
  g_ptr_array_add (self->filters, filter);
}

gboolean
sift_history_can_step (const SiftHistory *self, int direction)
{
  return direction < 0 ? self->present > 0 : self->present + 1 < self->filters->len;
}

void
sift_history_step (SiftHistory *self, int direction)
{
  if (sift_history_can_step (self, direction))
    self->present += direction;
}
