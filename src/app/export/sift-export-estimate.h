/* How large an export will be. The real writer runs, and its bytes are counted and dropped. Where that would
 * take long, it gets a part of the samples, and the rest is reckoned. */

#pragma once

#include "app/export/sift-export-order.h"

typedef struct
{
  guint64 n_bytes;
  guint32 n_files; /* 0 unless it is split and they were all counted */
  gboolean is_rough;
  gboolean lacks_stacks; /* and so nothing is known */
  SiftStackSet *stacks;  /* that it used, or NULL */
} SiftEstimate;

/* Only if it @may_unwind does it build the stacks that @order lacks. It is cancelled through @progress. */
void sift_estimate_async (const SiftExportOrder *order,
                          gboolean may_unwind,
                          SiftProgress *progress,
                          GAsyncReadyCallback callback,
                          gpointer user_data);
SiftEstimate *sift_estimate_finish (GAsyncResult *result, GError **error);
void sift_estimate_free (SiftEstimate *self);

/* "420 kB", "Roughly 1.2 GB" or "3.1 MB in 12 files". */
char *sift_estimate_describe (const SiftEstimate *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftEstimate, sift_estimate_free)
