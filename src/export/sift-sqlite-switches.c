/* A switch has a thread and a time, but no event or stack. So where a filter or a split goes by more than
 * those two, switches follow the waits that they begin and end. */

#include "export/sift-sqlite-switches.h"

enum
{
  FLAG_OUT = 1 << 0,
  FLAG_PREEMPTED = 1 << 1,
};

/* The first at @time_ns or later. */
static guint32
find_time (const GArray *switches, guint64 time_ns)
{
  guint32 low = 0;

  for (guint32 high = switches->len; low < high;)
    {
      guint32 middle = low + (high - low) / 2;

      if (g_array_index (switches, SiftSwitch, middle).time_ns < time_ns)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

static gboolean
admits (const SiftSelection *selection, guint32 state)
{
  return state != SIFT_NONE && selection->admits_state[state];
}

static gboolean
goes_by_task_and_time (const SiftWriting *writing)
{
  SiftFilter *filter = writing->selection->filter;

  for (guint i = 0; i < sift_filter_get_n_terms (filter); i++)
    {
      SiftScope scope = sift_key_get_info (sift_filter_get_term (filter, i)->key)->scope;

      if (scope != SIFT_SCOPE_STATE && scope != SIFT_SCOPE_TIME)
        return FALSE;
    }
  return writing->options->split_by == SIFT_SPLIT_NONE;
}

static void
choose_by_task_and_time (const SiftSelection *selection, GArray *chosen)
{
  const GArray *switches = selection->index->switches;

  for (guint n = 0; n < selection->spans->len; n++)
    {
      const SiftSpan *span = sift_array_at (selection->spans, SiftSpan, n);

      for (guint32 i = find_time (switches, span->start_ns); i < switches->len; i++)
        {
          const SiftSwitch *found = sift_array_at (switches, SiftSwitch, i);

          if (found->time_ns > span->end_ns)
            break;
          if (admits (selection, found->state != SIFT_NONE ? found->state : found->other_state))
            g_array_append_val (chosen, i);
        }
    }
}

/* A wait at an edge of the recording has no switch there. */
static void
choose_edge (const SiftIndex *index, const SiftWait *wait, gboolean is_out, GArray *chosen)
{
  guint32 thread = sift_index_get_state (index, wait->state)->thread;
  guint64 time_ns = is_out ? wait->start_ns : wait->end_ns;

  for (guint32 i = find_time (index->switches, time_ns); i < index->switches->len; i++)
    {
      const SiftSwitch *found = sift_array_at (index->switches, SiftSwitch, i);

      if (found->time_ns != time_ns)
        return;
      if (found->is_out == is_out && found->state != SIFT_NONE &&
          sift_index_get_state (index, found->state)->thread == thread)
        {
          g_array_append_val (chosen, i);
          return;
        }
    }
}

static int
compare_ids (gconstpointer a, gconstpointer b)
{
  return SIFT_COMPARE (*(const guint32 *) a, *(const guint32 *) b);
}

static void
choose_by_waits (const SiftSelection *selection, GArray *chosen)
{
  for (guint i = 0; i < selection->waits->len; i++)
    {
      const SiftWaitPiece *piece = sift_selection_get_piece (selection, i);
      const SiftWait *wait = sift_index_get_wait (selection->index, piece->wait);

      if (piece->start_ns == wait->start_ns)
        choose_edge (selection->index, wait, TRUE, chosen);
      if (piece->end_ns == wait->end_ns)
        choose_edge (selection->index, wait, FALSE, chosen);
    }
  g_array_sort (chosen, compare_ids);
}

static void
add_switch (SiftDatabase *database,
            SiftSqlTasks *tasks,
            const SiftSelection *selection,
            const SiftSwitch *added)
{
  SiftSqlTask nobody = { 0 };
  SiftSqlTask own = added->state != SIFT_NONE ? sift_sql_tasks_use (tasks, added->state) : nobody;
  SiftSqlTask other =
      admits (selection, added->other_state) ? sift_sql_tasks_use (tasks, added->other_state) : nobody;
  SiftSqlTask going = added->is_out ? own : other;
  SiftSqlTask coming = added->is_out ? other : own;
  gint64 flags = added->is_out ? FLAG_OUT | (added->is_preempted ? FLAG_PREEMPTED : 0) : 0;

  sift_database_add (database, SIFT_TABLE_SWITCHES,
                     (gint64[]){ SIFT_SQL_HOST, (gint64) added->time_ns, sift_sql_cpu (added->cpu),
                                 going.thread, going.comm, coming.thread, coming.comm, flags },
                     NULL);
}

gboolean
sift_sql_switches_write (SiftDatabase *database,
                         SiftSqlTasks *tasks,
                         const SiftWriting *writing,
                         GError **error)
{
  const SiftSelection *selection = writing->selection;
  g_autoptr (GArray) chosen = sift_array_new (guint32);

  if (goes_by_task_and_time (writing))
    choose_by_task_and_time (selection, chosen);
  else
    choose_by_waits (selection, chosen);
  for (guint i = 0; i < chosen->len; i++)
    {
      if (i % 1024 == 0 && !sift_progress_advance (writing->progress, 0, error))
        return FALSE;
      add_switch (database, tasks, selection,
                  sift_array_at (selection->index->switches, SiftSwitch, g_array_index (chosen, guint32, i)));
    }
  return TRUE;
}
