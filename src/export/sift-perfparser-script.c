#include "export/sift-perfparser-script.h"

#include "util/sift-id-table.h"

typedef struct
{
  gboolean is_kept;
  guint64 first_use_ns; /* the first sample or wait that needs it, and the name that it had then */
  guint32 first_name;
} Thread;

typedef struct
{
  const SiftSelection *selection;
  const SiftIndex *index;
  SiftSpan window;
  SiftIdTable *threads; /* Thread: only those that are kept */
  GArray *cues;
} Script;

static void
keep_thread (Script *script, guint32 thread, guint64 time_ns, guint32 name)
{
  Thread *kept = sift_id_table_get (script->threads, thread);

  if (!kept->is_kept || time_ns < kept->first_use_ns)
    *kept = (Thread){ TRUE, time_ns, name };
}

/* Returns its thread. */
static guint32
keep_state (Script *script, guint32 id, guint64 time_ns)
{
  const SiftTaskState *state = sift_index_get_state (script->index, id);

  keep_thread (script, state->thread, time_ns, state->name);
  keep_thread (script, sift_index_get_main_thread_of (script->index, state->thread), time_ns,
               state->process_name);
  return state->thread;
}

static guint32
add_cue (Script *script, SiftCueKind kind, guint32 thread, guint64 time_ns, guint32 what)
{
  return sift_array_add (
      script->cues,
      &(SiftCue){ CLAMP (time_ns, script->window.start_ns, script->window.end_ns), kind, thread, what });
}

/* A thread starts with the first name that the filter lets through. The name that it was born with is its
 * parent's, which only a sample or a wait can justify. */
static void
add_life (Script *script, guint32 thread)
{
  const SiftThreadInfo *info = sift_index_get_thread (script->index, thread);
  const SiftNaming *namings = sift_index_get_names_of (script->index, thread);
  const Thread *kept = sift_id_table_get (script->threads, thread);
  guint32 start =
      add_cue (script, SIFT_CUE_START, thread, MIN (info->start_ns, kept->first_use_ns), kept->first_name);
  gboolean has_first_name = FALSE;

  for (guint32 i = 0; i < info->n_names; i++)
    {
      guint32 name = sift_index_get_state (script->index, namings[i].state)->name;

      if (!sift_selection_admits_naming (script->selection, thread, i) ||
          (i == 0 && name != kept->first_name))
        continue;
      if (!has_first_name && namings[i].time_ns <= kept->first_use_ns)
        g_array_index (script->cues, SiftCue, start).what = name;
      else
        add_cue (script, SIFT_CUE_RENAME, thread, namings[i].time_ns, name);
      has_first_name = TRUE;
    }
  if (info->end_ns <= script->window.end_ns)
    add_cue (script, SIFT_CUE_END, thread, info->end_ns, 0);
}

static void
add_waits_and_losses (Script *script)
{
  const SiftSelection *selection = script->selection;

  for (guint i = 0; i < selection->waits->len; i++)
    {
      const SiftWaitPiece *piece = sift_selection_get_piece (selection, i);
      guint32 thread =
          keep_state (script, sift_index_get_wait (script->index, piece->wait)->state, piece->start_ns);

      add_cue (script, SIFT_CUE_SWITCH_OUT, thread, piece->start_ns, piece->wait);
      add_cue (script, SIFT_CUE_SWITCH_IN, thread, piece->end_ns, piece->wait);
    }
  for (guint i = 0; i < selection->losses->len; i++)
    {
      guint32 loss = g_array_index (selection->losses, guint32, i);

      add_cue (script, SIFT_CUE_LOSS, SIFT_NONE,
               g_array_index (script->index->losses, SiftLoss, loss).time_ns, loss);
    }
}

int
sift_cue_compare (gconstpointer a, gconstpointer b)
{
  const SiftCue *first = a;
  const SiftCue *second = b;

  return first->time_ns != second->time_ns ? SIFT_COMPARE (first->time_ns, second->time_ns)
                                           : SIFT_COMPARE (first->kind, second->kind);
}

/* Other threads' losses from before the first kept thread or after the last would only stretch the timeline.
 */
static void
drop_outer_losses (const Script *script)
{
  GArray *cues = script->cues;
  guint n_early = 0;
  int n_running = 0;

  for (guint i = 0; i < cues->len; i++)
    n_running += (g_array_index (cues, SiftCue, i).kind == SIFT_CUE_START) -
                 (g_array_index (cues, SiftCue, i).kind == SIFT_CUE_END);
  for (guint i = cues->len - 1; n_running == 0 && g_array_index (cues, SiftCue, i).kind == SIFT_CUE_LOSS; i--)
    {
      guint32 thread =
          g_array_index (script->index->losses, SiftLoss, g_array_index (cues, SiftCue, i).what).thread;

      if (thread != SIFT_NONE && !sift_id_table_has (script->threads, thread))
        g_array_remove_index (cues, i);
    }

  while (g_array_index (cues, SiftCue, n_early).kind == SIFT_CUE_LOSS)
    n_early++;
  g_array_remove_range (cues, 0, n_early);
}

GArray *
sift_perfparser_script_new (const SiftSelection *selection)
{
  const SiftIndex *index = selection->index;
  const SiftSpan *spans = (const SiftSpan *) selection->spans->data;
  g_autoptr (SiftIdTable) threads = sift_id_table_new (sizeof (Thread));
  g_autoptr (SiftIdTable) states = sift_id_table_new_for (0, index->states->len, selection->n_rows);
  g_autofree guint32 *order = NULL;
  SiftSpan window = { MAX (index->start_ns, spans[0].start_ns),
                      MIN (index->end_ns, spans[selection->spans->len - 1].end_ns) };
  Script script = { selection, index, window, threads, sift_array_new (SiftCue) };

  for (guint32 i = 0; i < selection->n_rows; i++)
    {
      guint32 row = selection->rows[i];
      guint32 n_seen = states->count;

      if (sift_id_table_add (states, index->rows.state[row]) == n_seen)
        keep_state (&script, index->rows.state[row], index->rows.time_ns[row]);
    }
  add_waits_and_losses (&script);
  order = sift_id_table_sort (threads);
  for (guint32 i = 0; i < threads->count; i++)
    add_life (&script, (guint32) threads->ids[order[i]]);

  /* The sort is stable, so a main thread starts before the others of its process. */
  g_array_sort (script.cues, sift_cue_compare);
  drop_outer_losses (&script);
  return script.cues;
}
