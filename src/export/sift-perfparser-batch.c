#include "export/sift-perfparser-batch.h"

#define LOOKAHEAD 12

typedef struct
{
  gsize offset;
  SiftPerfparserStamp stamp;
  guint32 stack;
  guint costs_end;
} Sample;

void
sift_perfparser_batch_begin (SiftPerfparserBatch *self)
{
  if (self->between == NULL)
    *self = (SiftPerfparserBatch){ g_string_new (NULL), sift_array_new (Sample),
                                   sift_array_new (SiftPerfparserCost), .bytes = g_string_new (NULL) };
  g_string_truncate (self->between, 0);
  g_string_truncate (self->bytes, 0);
  self->n_samples = self->n_costs = 0;
}

void
sift_perfparser_batch_clear (SiftPerfparserBatch *self)
{
  if (self->between == NULL)
    return;
  g_string_free (self->between, TRUE);
  g_array_unref (self->samples);
  g_array_unref (self->costs);
  g_string_free (self->bytes, TRUE);
}

void
sift_perfparser_batch_add_cost (SiftPerfparserBatch *self, SiftPerfparserCost cost)
{
  if (G_UNLIKELY (self->n_costs == self->costs->len))
    g_array_set_size (self->costs, 2 * self->n_costs + 1);
  g_array_index (self->costs, SiftPerfparserCost, self->n_costs++) = cost;
}

void
sift_perfparser_batch_add_sample (SiftPerfparserBatch *self,
                                  gsize offset,
                                  const SiftPerfparserStamp *stamp,
                                  guint32 stack)
{
  if (G_UNLIKELY (self->n_samples == self->samples->len))
    g_array_set_size (self->samples, 2 * self->n_samples + 1);
  g_array_index (self->samples, Sample, self->n_samples++) = (Sample){ offset, *stamp, stack, self->n_costs };
}

void
sift_perfparser_batch_encode (SiftPerfparserBatch *self,
                              const SiftStackSet *stacks,
                              const SiftPerfparserUsage *usage)
{
  const Sample *samples = (const Sample *) self->samples->data;
  g_autofree gint32 *locations = g_new (gint32, (gsize) usage->largest_depth + 1);
  gsize offset = 0;
  guint first_cost = 0;

  for (guint i = 0; i < self->n_samples; i++)
    {
      SiftStack stack = sift_stack_set_get_stack (stacks, samples[i].stack);
      guint n_costs = samples[i].costs_end - first_cost;

      if (i + LOOKAHEAD < self->n_samples)
        sift_interner_prefetch (stacks->stacks, samples[i + LOOKAHEAD / 2].stack,
                                samples[i + LOOKAHEAD].stack);
      if (samples[i].offset > offset)
        g_string_append_len (self->bytes, self->between->str + offset, (gssize) (samples[i].offset - offset));
      for (guint32 j = 0; j < stack.depth; j++)
        locations[j] = sift_perfparser_usage_get_location (usage, stack.frames[j]);
      sift_perfparser_put_sample (
          self->bytes, &samples[i].stamp, locations, stack.depth,
          n_costs > 0 ? sift_array_at (self->costs, SiftPerfparserCost, first_cost) : NULL, n_costs);
      offset = samples[i].offset;
      first_cost = samples[i].costs_end;
    }
  g_string_append_len (self->bytes, self->between->str + offset, (gssize) (self->between->len - offset));
}
