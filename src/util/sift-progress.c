#include "util/sift-progress.h"

#include <stdatomic.h>

typedef struct
{
  _Atomic (const char *) text;
  _Atomic guint64 total;
  _Atomic guint64 done;
} Phase;

struct _SiftProgress
{
  GCancellable *cancellable;
  Phase main;
  Phase aside;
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
  const char *aside = self->aside.text;

  return aside != NULL ? aside : self->main.text;
}

double
sift_progress_get_fraction (SiftProgress *self)
{
  Phase *shown = self->aside.text != NULL ? &self->aside : &self->main;
  guint64 total = shown->total;
  guint64 done = shown->done;

  return total > 0 ? (double) MIN (done, total) / (double) total : -1;
}

void
sift_progress_begin (SiftProgress *self, const char *phase, guint64 total)
{
  if (self == NULL)
    return;
  self->main.done = 0;
  self->main.total = total;
  self->main.text = phase;
}

void
sift_progress_set_aside (SiftProgress *self, const char *phase, guint64 done, guint64 total)
{
  if (self == NULL)
    return;
  self->aside.done = done;
  self->aside.total = total;
  self->aside.text = phase;
}

gboolean
sift_progress_advance (SiftProgress *self, guint64 amount, GError **error)
{
  if (self == NULL)
    return TRUE;
  self->main.done += amount;
  return !g_cancellable_set_error_if_cancelled (self->cancellable, error);
}

GCancellable *
sift_progress_get_cancellable (SiftProgress *self)
{
  return self != NULL ? self->cancellable : NULL;
}
