#include "app/sidebar/sift-task-list.h"

/* With no more threads than this in the file, all of them are listed from the start. */
#define FEW_THREADS 16

typedef enum
{
  FOLD_AUTOMATIC,
  FOLD_EXPANDED,
  FOLD_COLLAPSED,
} Fold;

struct _SiftTaskList
{
  GObject parent_instance;
  SiftSession *session;
  const SiftOverview *overview;
  char *needle;  /* case-folded */
  guint8 *folds; /* a Fold for each process */
  GArray *lines;
  SiftSlots *slots;
};

G_DEFINE_FINAL_TYPE (SiftTaskList, sift_task_list, G_TYPE_OBJECT)

static gboolean
thread_matches (SiftTaskList *self, guint32 thread)
{
  return strstr (g_ptr_array_index (self->overview->keywords, thread), self->needle) != NULL;
}

static void
add_process (SiftTaskList *self, guint32 process)
{
  const SiftOverview *overview = self->overview;
  const SiftProcessInfo *info = sift_index_get_process (overview->index, process);
  const guint32 *threads = sift_task_list_get_costs (self)->ranked_threads + info->first_thread;
  gboolean matches = thread_matches (self, info->main_thread);
  SiftTaskLine line = { sift_task_for_process (process),
                        .can_expand = overview->n_sampled_threads[process] > 1 };
  guint position = self->lines->len;

  if (self->folds[process] == FOLD_AUTOMATIC)
    line.is_expanded = !matches || overview->costs->n_sampled_threads <= FEW_THREADS;
  else
    line.is_expanded = self->folds[process] == FOLD_EXPANDED;
  line.is_expanded &= line.can_expand;

  sift_array_add (self->lines, &line);
  for (guint32 i = 0; i < info->n_threads; i++)
    if (overview->costs->of_thread[threads[i]].n_samples > 0 &&
        (matches || thread_matches (self, threads[i])))
      sift_array_add (self->lines, &(SiftTaskLine){ sift_task_for_thread (threads[i]) });

  if (self->lines->len == position + 1)
    g_array_set_size (self->lines, position);
  else if (!line.is_expanded)
    g_array_set_size (self->lines, position + 1);
}

static void
rebuild (SiftTaskList *self)
{
  const guint32 *ranked = sift_task_list_get_costs (self)->ranked_processes;

  g_array_set_size (self->lines, 0);
  for (guint32 i = 0; i < self->overview->index->processes->len; i++)
    add_process (self, ranked[i]);
  sift_slots_refill (self->slots, self->lines->len);
}

static void
sift_task_list_finalize (GObject *object)
{
  SiftTaskList *self = SIFT_TASK_LIST (object);

  g_object_unref (self->slots);
  g_array_unref (self->lines);
  g_free (self->folds);
  g_free (self->needle);
  g_object_unref (self->session);
  G_OBJECT_CLASS (sift_task_list_parent_class)->finalize (object);
}

static void
sift_task_list_class_init (SiftTaskListClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sift_task_list_finalize;
}

static void
sift_task_list_init (SiftTaskList *self)
{
  self->needle = g_strdup ("");
  self->lines = sift_array_new (SiftTaskLine);
  self->slots = g_object_new (SIFT_TYPE_SLOTS, NULL);
}

SiftTaskList *
sift_task_list_new (SiftSession *session)
{
  SiftTaskList *self = g_object_new (SIFT_TYPE_TASK_LIST, NULL);
  const SiftTicks *ticks = sift_session_get_ticks (session);

  self->session = g_object_ref (session);
  self->overview = sift_session_get_overview (session);
  self->folds = g_new0 (guint8, (gsize) self->overview->index->processes->len + 1);
  /* Show which threads a filter from the command line has chosen. */
  for (guint32 process = 0; process < self->overview->index->processes->len; process++)
    if (sift_ticks_get (ticks, sift_task_for_process (process)) == SIFT_TICK_MIXED)
      self->folds[process] = FOLD_EXPANDED;

  g_signal_connect_object (session, "slice-changed", G_CALLBACK (rebuild), self, G_CONNECT_SWAPPED);
  rebuild (self);
  return self;
}

SiftSession *
sift_task_list_get_session (SiftTaskList *self)
{
  return self->session;
}

SiftSlots *
sift_task_list_get_slots (SiftTaskList *self)
{
  return self->slots;
}

const SiftTaskCosts *
sift_task_list_get_costs (SiftTaskList *self)
{
  const SiftSlice *slice = sift_session_get_slice (self->session);

  return slice != NULL ? slice->offered_costs : self->overview->costs;
}

const SiftTaskLine *
sift_task_list_get_line (SiftTaskList *self, guint position)
{
  return position < self->lines->len ? sift_array_at (self->lines, SiftTaskLine, position) : NULL;
}

void
sift_task_list_search (SiftTaskList *self, const char *text)
{
  g_free (self->needle);
  self->needle = g_strstrip (g_utf8_casefold (text, -1));
  /* A process that was collapsed must not hide what is being looked for. */
  for (guint32 process = 0; process < self->overview->index->processes->len; process++)
    if (self->folds[process] == FOLD_COLLAPSED)
      self->folds[process] = FOLD_AUTOMATIC;
  rebuild (self);
}

void
sift_task_list_set_expanded (SiftTaskList *self, guint32 process, gboolean is_expanded)
{
  self->folds[process] = is_expanded ? FOLD_EXPANDED : FOLD_COLLAPSED;
  rebuild (self);
}
