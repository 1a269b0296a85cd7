#include "perfdata/sift-perf-deferred.h"

#include "util/sift-interner.h"

struct _SiftPerfDeferred
{
  SiftInterner *keys;   /* a tid and a cookie */
  GArray *chain_of_key; /* guint32 */
  SiftInterner *chains;
  gboolean swapped;
};

SiftPerfDeferred *
sift_perf_deferred_new (void)
{
  SiftPerfDeferred *self = g_new0 (SiftPerfDeferred, 1);

  self->keys = sift_interner_new ();
  self->chain_of_key = sift_array_new (guint32);
  self->chains = sift_interner_new ();
  return self;
}

void
sift_perf_deferred_free (SiftPerfDeferred *self)
{
  sift_interner_free (self->keys);
  g_array_unref (self->chain_of_key);
  sift_interner_free (self->chains);
  g_free (self);
}

void
sift_perf_deferred_add (SiftPerfDeferred *self, gint32 tid, guint64 cookie, SiftCursor chain)
{
  guint64 key[2] = { (guint32) tid, cookie };
  guint32 id = sift_interner_add (self->chains, chain.at, sift_cursor_remaining (&chain));

  self->swapped = chain.swapped;
  if (sift_interner_add (self->keys, key, sizeof key) == self->chain_of_key->len)
    g_array_append_val (self->chain_of_key, id);
}

SiftCursor
sift_perf_deferred_find (const SiftPerfDeferred *self, gint32 tid, guint64 cookie)
{
  guint64 key[2] = { (guint32) tid, cookie };
  guint32 id = sift_interner_find (self->keys, key, sizeof key);
  gsize size = 0;
  gconstpointer chain =
      id != SIFT_NONE
          ? sift_interner_get (self->chains, g_array_index (self->chain_of_key, guint32, id), &size)
          : NULL;

  return sift_cursor_make (chain, size, self->swapped);
}
