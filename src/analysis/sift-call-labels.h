/* What the nodes of a call tree stand for. A function is a name in a binary, so inlined code has one label
 * wherever it was inlined, and all that is unknown in a binary has one too. */

#pragma once

#include "analysis/sift-function-key.h"
#include "model/sift-keys.h"

typedef enum
{
  SIFT_CALL_ROOT,
  SIFT_CALL_GROUP,    /* a value of the key that the tree is grouped by */
  SIFT_CALL_NO_STACK, /* in place of the frames of samples or waits that have none */
  SIFT_CALL_FUNCTION,
} SiftCallRole;

/* Its strings are lent by the index or the stack set. */
typedef struct
{
  SiftCallRole role;
  const char *name; /* empty if it is not known; NULL for a group that is only a number */
  gint64 number;
  const SiftIndex *index; /* NULL unless it is a function's. The sides of a comparison have two */
  guint32 binary;         /* of that index, or 0 */
} SiftCallLabel;

/* Empty if it has none. */
const char *sift_call_label_get_binary_name (const SiftCallLabel *self);
/* Its name, and its binary's path, which is empty if it has none. */
SiftFunctionKey sift_call_label_get_function (const SiftCallLabel *self);
/* As printable text. A function without a name is its binary in brackets. */
char *sift_call_label_dup_text (const SiftCallLabel *self);
/* A copy of the SiftCallLabels @labels, by role, name, number and binary. @places becomes a new array of
 * where each went. */
GArray *sift_call_label_sort_all (const GArray *labels, guint32 **places);

/* Numbers labels as they are met. The root's is 0. */
typedef struct _SiftCallLabels SiftCallLabels;

SiftCallLabels *sift_call_labels_new (const SiftIndex *index,
                                      const SiftStackSet *stacks,
                                      gboolean ignores_binaries);
void sift_call_labels_free (SiftCallLabels *self);

/* @id is a function of the stack set. */
guint32 sift_call_labels_add_function (SiftCallLabels *self, guint32 id);
/* @id is of the scope of @key, which is the same in every call. */
guint32 sift_call_labels_add_group (SiftCallLabels *self, SiftKey key, guint32 id);
/* SIFT_NONE if @id was never added. */
guint32 sift_call_labels_find_group (const SiftCallLabels *self, guint32 id);
/* As sift_call_label_sort_all(). */
GArray *sift_call_labels_sort (const SiftCallLabels *self, guint32 **places);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftCallLabels, sift_call_labels_free)
