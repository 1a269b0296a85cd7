#include "model/sift-stack-set.h"

static void
clear_outcome (gpointer data)
{
  g_clear_pointer (&((SiftBinaryOutcome *) data)->trouble, sift_diagnostic_free);
  g_clear_pointer (&((SiftBinaryOutcome *) data)->doubts, g_ptr_array_unref);
}

SiftMemo *
sift_atlas_memos_new (void)
{
  SiftMemo *memos = g_new0 (SiftMemo, SIFT_N_ATLASES);

  for (guint i = 0; i < SIFT_N_ATLASES; i++)
    pthread_mutex_init (&memos[i].lock, NULL);
  return memos;
}

void
sift_atlas_memos_free (SiftMemo *memos)
{
  for (guint i = 0; i < SIFT_N_ATLASES; i++)
    {
      if (memos[i].data != NULL)
        memos[i].free_data (memos[i].data);
      pthread_mutex_destroy (&memos[i].lock);
    }
  g_free (memos);
}

SiftStackSet *
sift_stack_set_new (void)
{
  SiftStackSet *self = g_atomic_rc_box_new0 (SiftStackSet);

  self->stacks = sift_interner_new ();
  self->frames = sift_array_new (SiftFrame);
  self->sites = sift_interner_new ();
  self->functions = sift_interner_new ();
  self->strings = sift_interner_new_for_text ();
  self->outcomes = sift_array_new (SiftBinaryOutcome);
  g_array_set_clear_func (self->outcomes, clear_outcome);
  self->atlases = sift_atlas_memos_new ();
  return self;
}

SiftStackSet *
sift_stack_set_ref (SiftStackSet *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  SiftStackSet *self = data;

  sift_atlas_memos_free (self->atlases);
  g_free (self->stack_of_row);
  g_free (self->branch_frames);
  sift_interner_free (self->stacks);
  g_array_unref (self->frames);
  sift_interner_free (self->sites);
  sift_interner_free (self->functions);
  sift_interner_free (self->strings);
  g_array_unref (self->outcomes);
  for (guint end = 0; end < SIFT_N_STACK_ENDS; end++)
    g_clear_pointer (&self->end_troubles[end], sift_diagnostic_free);
}

void
sift_stack_set_unref (SiftStackSet *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

SiftStack
sift_stack_set_get_stack (const SiftStackSet *self, guint32 stack)
{
  gsize size;
  const guint32 *words = sift_interner_get (self->stacks, stack, &size);

  return (SiftStack){ .frames = words + 1, .depth = (guint32) (size / sizeof *words) - 1, .end = words[0] };
}

const SiftBinaryOutcome *
sift_stack_set_get_outcome (const SiftStackSet *self, guint32 binary)
{
  static const SiftBinaryOutcome untouched;

  return binary < self->outcomes->len ? sift_array_at (self->outcomes, SiftBinaryOutcome, binary)
                                      : &untouched;
}

const SiftBuildId *
sift_stack_set_get_build_id (const SiftStackSet *self, const SiftIndex *index, guint32 binary)
{
  const SiftBuildId *recorded = &sift_index_get_binary (index, binary)->build_id;

  return recorded->size > 0 ? recorded : &sift_stack_set_get_outcome (self, binary)->build_id;
}

SiftBinaryOutcome *
sift_stack_set_edit_outcome (SiftStackSet *self, guint32 binary)
{
  if (binary >= self->outcomes->len)
    g_array_set_size (self->outcomes, binary + 1);
  return sift_array_at (self->outcomes, SiftBinaryOutcome, binary);
}

const SiftFunction *
sift_stack_set_get_real_function (const SiftStackSet *self, guint32 site)
{
  const SiftSite *outer = sift_stack_set_get_site (self, site);

  while (outer->inlined_at != SIFT_NONE)
    outer = sift_stack_set_get_site (self, outer->inlined_at);
  return sift_stack_set_get_function (self, outer->function);
}

gboolean
sift_stack_set_is_cut_mark (const SiftStackSet *self, const SiftFunction *function)
{
  return function->binary == 0 &&
         strcmp (sift_stack_set_get_text (self, function->name), SIFT_TRUNCATED) == 0;
}
