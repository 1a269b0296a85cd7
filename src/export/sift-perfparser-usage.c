#include "export/sift-perfparser-usage.h"

#define ROWS_AT_ONCE 256
#define LOOKAHEAD 8

/* Returns whether it has a new frame. */
static gboolean
use_stack (SiftPerfparserUsage *self, const SiftStackSet *stacks, guint32 id)
{
  SiftStack stack = sift_stack_set_get_stack (stacks, id);
  guint32 n_frames = self->frames->count;

  self->largest_depth = MAX (self->largest_depth, stack.depth);
  for (guint32 i = 0; i < stack.depth; i++)
    sift_id_table_add (self->frames, stack.frames[i]);
  return self->frames->count > n_frames;
}

/* New stacks are picked out first, so that they can be fetched ahead of their use. */
static void
use_rows (SiftPerfparserUsage *self,
          const SiftSelection *selection,
          const SiftStackSet *stacks,
          SiftIdTable *seen,
          guint32 first)
{
  guint32 rows[ROWS_AT_ONCE], ids[ROWS_AT_ONCE];
  guint n_new = 0;

  for (guint32 i = 0; i < MIN (ROWS_AT_ONCE, selection->n_rows - first); i++)
    {
      guint32 row = selection->rows[first + i];
      guint64 *bits = sift_id_table_get (seen, stacks->stack_of_row[row] / 64);
      guint64 bit = (guint64) 1 << stacks->stack_of_row[row] % 64;

      self->events[selection->index->rows.event[row]] = TRUE;
      rows[n_new] = row;
      ids[n_new] = stacks->stack_of_row[row];
      n_new += !(*bits & bit);
      *bits |= bit;
    }
  for (guint i = 0; i < n_new; i++)
    {
      if (i + LOOKAHEAD < n_new)
        sift_interner_prefetch (stacks->stacks, ids[i + LOOKAHEAD / 2], ids[i + LOOKAHEAD]);
      if (use_stack (self, stacks, ids[i]))
        sift_array_add (self->bringers, &rows[i]);
    }
}

SiftPerfparserUsage *
sift_perfparser_usage_new (const SiftSelection *selection, const SiftStackSet *stacks)
{
  SiftPerfparserUsage *self = g_new0 (SiftPerfparserUsage, 1);
  g_autoptr (SiftIdTable) seen = sift_id_table_new_for (
      sizeof (guint64), sift_interner_get_count (stacks->stacks) / 64 + 1, selection->n_rows);

  self->events = g_new0 (guint8, selection->index->events->len + 1);
  self->frames = sift_id_table_new_for (sizeof (gint32), stacks->frames->len, selection->n_rows);
  self->bringers = sift_array_new (guint32);
  for (guint64 first = 0; first < selection->n_rows; first += ROWS_AT_ONCE)
    use_rows (self, selection, stacks, seen, (guint32) first);
  for (guint i = 0; i < selection->waits->len; i++)
    {
      guint32 row = sift_selection_get_stack_row (selection, i);

      if (row == SIFT_NONE)
        continue;
      self->events[selection->index->rows.event[row]] = TRUE;
      use_stack (self, stacks, stacks->stack_of_row[row]);
    }
  return self;
}

void
sift_perfparser_usage_free (SiftPerfparserUsage *self)
{
  g_free (self->events);
  sift_id_table_free (self->frames);
  g_array_unref (self->bringers);
  g_free (self);
}
