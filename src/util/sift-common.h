/* What every part of Perfsift shares: the "no id" value, the error domain and GArray shorthands. */

#pragma once

#include <gio/gio.h>

/* In place of an index into a table: there is none. */
#define SIFT_NONE G_MAXUINT32

/* What perf calls the kernel as a binary. */
#define SIFT_KERNEL_NAME "[kernel.kallsyms]"

#define SIFT_BYTE_ORDER_MARK "\xef\xbb\xbf"

#define SIFT_NS_PER_SECOND G_GUINT64_CONSTANT (1000000000)

/* The message of every error is one translated sentence for the user, without a full stop. */
#define SIFT_ERROR (sift_error_quark ())

typedef enum
{
  SIFT_ERROR_UNREADABLE,
  SIFT_ERROR_FOREIGN,
  SIFT_ERROR_DAMAGED,
  SIFT_ERROR_LIMIT,
  SIFT_ERROR_BAD_FILTER,
  SIFT_ERROR_BAD_TIME,
  SIFT_ERROR_USAGE,
  SIFT_ERROR_NOTHING_SELECTED,
  SIFT_ERROR_UNWRITABLE,
} SiftError;

GQuark sift_error_quark (void);

/* Sets @error and returns FALSE, so that a failure is one statement. */
#define sift_fail(error, code, ...) (g_set_error ((error), SIFT_ERROR, (code), __VA_ARGS__), FALSE)

#define sift_array_new(Type) g_array_new (FALSE, TRUE, sizeof (Type))
#define sift_array_at(array, Type, i) (&g_array_index ((array), Type, (i)))

/* Appends a copy of *@item and returns its index. */
static inline guint32
sift_array_add (GArray *array, gconstpointer item)
{
  g_array_append_vals (array, item, 1);
  return array->len - 1;
}

/* For comparison functions: negative, zero or positive. */
#define SIFT_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
