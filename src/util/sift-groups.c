#include "util/sift-groups.h"

void
sift_groups_init (SiftGroups *self,
                  guint32 n_groups,
                  const guint32 *keys,
                  const guint32 *items,
                  guint32 n_items)
{
  g_autofree guint32 *next = NULL;

  self->n_groups = n_groups;
  self->first = g_new0 (guint32, (gsize) n_groups + 1);
  for (guint32 i = 0; i < n_items; i++)
    if (keys[i] < n_groups)
      self->first[keys[i] + 1]++;
  for (guint32 group = 0; group < n_groups; group++)
    self->first[group + 1] += self->first[group];

  next = g_memdup2 (self->first, ((gsize) n_groups + 1) * sizeof *next);
  self->items = g_new (guint32, (gsize) self->first[n_groups] + 1);
  for (guint32 i = 0; i < n_items; i++)
    if (keys[i] < n_groups)
      self->items[next[keys[i]]++] = items != NULL ? items[i] : i;
}

void
sift_groups_clear (SiftGroups *self)
{
  g_clear_pointer (&self->first, g_free);
  g_clear_pointer (&self->items, g_free);
}
