#include "app/timeline/sift-glow.h"

#include "app/session/sift-work.h"

/* It never changes once a worker has filled in `found`. */
typedef struct
{
  SiftFunctionKey *function;
  SiftLayer *among;
  SiftStackSet *stacks;
  SiftLayer *found;
} Search;

struct _SiftGlow
{
  GObject parent_instance;
  SiftSession *session;
  GCancellable *searching;
  Search *asked; /* these two may be NULL */
  Search *answered;
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE (SiftGlow, sift_glow, G_TYPE_OBJECT)

static void
clear_search (gpointer data)
{
  Search *search = data;

  g_clear_pointer (&search->found, sift_layer_unref);
  sift_stack_set_unref (search->stacks);
  sift_layer_unref (search->among);
  g_free (search->function);
}

static void
unref_search (gpointer search)
{
  g_atomic_rc_box_release_full (search, clear_search);
}

static guint8 *
mark_stacks (const Search *search)
{
  const SiftStackSet *stacks = search->stacks;
  g_autofree guint8 *functions =
      sift_function_key_mark (search->function, search->among->selection->index, stacks);
  g_autofree guint8 *frames = sift_function_key_mark_frames (functions, stacks);
  guint32 n_stacks = sift_interner_get_count (stacks->stacks);
  guint8 *marks = g_new0 (guint8, (gsize) n_stacks + 1);

  for (guint32 id = 0; id < n_stacks; id++)
    {
      SiftStack stack = sift_stack_set_get_stack (stacks, id);

      for (guint32 i = 0; i < stack.depth && !marks[id]; i++)
        marks[id] = frames[stack.frames[i]];
    }
  return marks;
}

static gboolean
is_marked (const Search *search, const guint8 *marks, guint32 row)
{
  guint32 stack = row != SIFT_NONE ? search->stacks->stack_of_row[row] : SIFT_NONE;

  return stack != SIFT_NONE && marks[stack];
}

static gpointer
run_search (gpointer input, GError **error)
{
  Search *search = input;
  const SiftSelection *among = search->among->selection;
  g_autofree guint8 *marks = mark_stacks (search);
  g_autofree guint32 *rows = g_new (guint32, (gsize) among->n_rows + 1);
  g_autoptr (GArray) waits = sift_array_new (SiftWaitPiece);
  g_autoptr (SiftSelection) found = NULL;
  guint32 n_rows = 0;

  for (guint32 i = 0; i < among->n_rows; i++)
    if (among->index->rows.event[among->rows[i]] == search->among->event &&
        is_marked (search, marks, among->rows[i]))
      rows[n_rows++] = among->rows[i];
  for (guint i = 0; i < among->waits->len; i++)
    if (is_marked (search, marks, sift_selection_get_stack_row (among, i)))
      sift_array_add (waits, sift_selection_get_piece (among, i));
  found = sift_selection_new_part (among, rows, n_rows, waits, (SiftSpan){ 0, G_MAXUINT64 });
  search->found = sift_layer_new (found, search->among->event);
  return g_atomic_rc_box_acquire (search);
}

/* Takes @answer, which may be NULL. */
static void
show (SiftGlow *self, Search *answer)
{
  Search *earlier = self->answered;

  self->answered = answer;
  if (answer != earlier)
    g_signal_emit (self, changed_signal, 0);
  if (earlier != NULL)
    sift_work_discard (earlier, unref_search);
}

static void
on_searched (GObject *source, GAsyncResult *result, gpointer self)
{
  Search *answer = sift_work_finish (result, NULL);

  if (answer != NULL)
    show (self, answer);
}

static void
search_anew (SiftGlow *self)
{
  static const SiftWork work = { run_search, unref_search, unref_search };
  const SiftFunctionKey *function = sift_spotlight_get_function (sift_session_get_spotlight (self->session));
  SiftStackSet *stacks = sift_session_get_stacks (self->session);

  sift_work_stop (&self->searching);
  g_clear_pointer (&self->asked, unref_search);
  if (function == NULL || stacks == NULL)
    {
      show (self, NULL);
      return;
    }
  self->asked = g_atomic_rc_box_new (Search);
  *self->asked = (Search){ sift_function_key_dup (function),
                           sift_layer_ref (sift_session_get_slice (self->session)->timeless),
                           sift_stack_set_ref (stacks) };
  sift_work_async (&work, g_atomic_rc_box_acquire (self->asked), sift_work_renew (&self->searching),
                   on_searched, self);
}

/* A dragged range changes neither the layer nor the stacks, and so costs nothing here. */
static void
follow_session (SiftGlow *self)
{
  const SiftSlice *slice = sift_session_get_slice (self->session);

  if (self->answered != NULL && self->answered->among != slice->timeless)
    show (self, NULL);
  if (self->asked == NULL || self->asked->among != slice->timeless ||
      self->asked->stacks != sift_session_get_stacks (self->session))
    search_anew (self);
}

static void
sift_glow_finalize (GObject *object)
{
  SiftGlow *self = SIFT_GLOW (object);

  sift_work_stop (&self->searching);
  g_clear_pointer (&self->asked, unref_search);
  g_clear_pointer (&self->answered, unref_search);
  g_object_unref (self->session);
  G_OBJECT_CLASS (sift_glow_parent_class)->finalize (object);
}

static void
sift_glow_class_init (SiftGlowClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sift_glow_finalize;
  changed_signal =
      g_signal_new ("changed", SIFT_TYPE_GLOW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
sift_glow_init (SiftGlow *self)
{
}

SiftGlow *
sift_glow_new (SiftSession *session)
{
  SiftGlow *self = g_object_new (SIFT_TYPE_GLOW, NULL);

  self->session = g_object_ref (session);
  g_signal_connect_object (session, "stacks-changed", G_CALLBACK (follow_session), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (sift_session_get_spotlight (session), "function-changed", G_CALLBACK (search_anew),
                           self, G_CONNECT_SWAPPED);
  search_anew (self);
  return self;
}

SiftLayer *
sift_glow_get_layer (SiftGlow *self)
{
  return self->answered != NULL ? self->answered->found : NULL;
}

const SiftFunctionKey *
sift_glow_get_function (SiftGlow *self)
{
  return self->answered != NULL ? self->answered->function : NULL;
}
