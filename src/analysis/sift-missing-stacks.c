#include "config.h"

#include "analysis/sift-missing-stacks.h"

#include <glib/gi18n-lib.h>

static gboolean
has_caller (const SiftStackSet *stacks, guint32 row)
{
  return row != SIFT_NONE && sift_stack_set_get_stack (stacks, stacks->stack_of_row[row]).depth > 1;
}

char *
sift_missing_stacks_explain (const SiftSelection *selection, const SiftStackSet *stacks, guint32 event)
{
  if (event >= selection->index->events->len)
    {
      for (guint i = 0; i < selection->waits->len; i++)
        if (has_caller (stacks, sift_selection_get_stack_row (selection, i)))
          return NULL;
      return g_strdup (_ ("These waits have no call stacks. Record with “-e sched:sched_switch "
                          "--switch-events --call-graph dwarf”"));
    }
  for (guint32 i = 0; i < selection->n_rows; i++)
    if (selection->index->rows.event[selection->rows[i]] == event && has_caller (stacks, selection->rows[i]))
      return NULL;
  return g_strdup (_ ("These samples have no call stacks. Record with “perf record --call-graph dwarf”, or "
                      "with “-g” if the program keeps frame pointers"));
}
