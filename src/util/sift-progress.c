#include "util/sift-progress.h"

#include <stdatomic.h>

struct _SiftProgress
{
  GCancellable *cancellable;
  _Atomic (const char *) phase;
  _Atomic guint64 total;
  _Atomic guint64 done;
};

SiftProgress *
sift_progress_new (GCancellable *cancellable)
{
  SiftProgress *self = g_atomic_rc_box_new0 (SiftProgress);

  g_set_object (&self->cancellable, cancellable);
  return self;
}

SiftProgress *
sift_progress_ref (SiftProgress *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  g_clear_object (&((SiftProgress *) data)->cancellable);
}

void
sift_progress_unref (SiftProgress *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

const char *
sift_progress_get_phase (SiftProgress *self)
{
  return self->phase;
}

double
sift_progress_get_fraction (SiftProgress *self)
{
  guint64 total = self->total;
  guint64 done = self->done;

  return total > 0 ? (double) MIN (done, total) / (double) total : -1;
}

void
sift_progress_begin (SiftProgress *self, const char *phase, guint64 total)
{
  if (self == NULL)
    return;
  self->done = 0;
  self->total = total;
  self->phase = phase;
}

gboolean
sift_progress_advance (SiftProgress *self, guint64 amount, GError **error)
{
  if (self == NULL)
    return TRUE;
  self->done += amount;
  return !g_cancellable_set_error_if_cancelled (self->cancellable, error);
}

GCancellable *
sift_progress_get_cancellable (SiftProgress *self)
{
  return self != NULL ? self->cancellable : NULL;
}
