/* Costs as a tree whose levels are worked out only when asked for: the calls of a selection, or a report's
 * hierarchy. Each entry has a self and an inclusive cost for every event. A book never changes, and any
 * thread may read it. It borrows from the index and the stack set that it was made of. */

#pragma once

#include "analysis/sift-comparison.h"
#include "analysis/sift-function-key.h"

typedef struct
{
  guint64 self;
  guint64 inclusive;
} SiftCosts;

typedef struct
{
  SiftKey key;
  SiftKeyValue value; /* for SIFT_KEY_SYMBOL, `path` is the binary's, if it stands for just one */
  const char *remark; /* a thread's name beside its id, or NULL */
  gboolean is_inlined;
  gboolean has_children;
  gboolean is_match;     /* of the search */
  gboolean opens_itself; /* unless the user has folded it */
  GArray *sources;       /* the book's own: what it needs to list the children */
  SiftCosts costs[];     /* in the order of the book's events */
} SiftEntry;

typedef struct
{
  guint32 event;
  guint64 total; /* what shares are taken of */
} SiftBookEvent;

typedef struct _SiftBook SiftBook;

struct _SiftBook
{
  /* Adds the children of @parent, or the top entries for NULL, in any order. */
  void (*list) (const SiftBook *self, const SiftEntry *parent, GPtrArray *entries);
  void (*clear) (SiftBook *self);

  const SiftIndex *index;
  GArray *events;           /* SiftBookEvent */
  gboolean counts_branches; /* its costs are numbers of branches, whatever the event */
  const SiftScale *scale;   /* NULL unless it is of a comparison. Its two events are then the sides */
};

/* For the kinds of book: a new one of @size bytes, all zeros but for what is given. */
gpointer sift_book_alloc (gsize size, const SiftIndex *index);
SiftBook *sift_book_ref (SiftBook *self);
void sift_book_unref (SiftBook *self);

/* The guint32 events that a book of @selection has columns for: @first, then the others that are selected,
 * with the kinds of wait apart. Samples that are only there to give waits their stacks get none. */
GArray *sift_book_choose_events (const SiftSelection *selection, guint32 first);

/* Adds an entry of no cost to @entries, an array from sift_entries_new(). */
SiftEntry *sift_book_add_entry (const SiftBook *self, GPtrArray *entries, SiftKey key, SiftKeyValue value);
GPtrArray *sift_entries_new (void);
void sift_entry_free (SiftEntry *self);
/* FALSE if it is no function. */
gboolean sift_entry_get_function (const SiftEntry *self, SiftFunctionKey *function);
/* Printable. */
char *sift_entry_dup_title (const SiftEntry *self);

static inline const SiftBookEvent *
sift_book_get_event (const SiftBook *self, guint place)
{
  return sift_array_at (self->events, SiftBookEvent, place);
}

/* In a book of a comparison. */
static inline SiftChange
sift_book_get_change (const SiftBook *self, const SiftEntry *entry, gboolean is_inclusive)
{
  const SiftCosts *before = &entry->costs[SIFT_BEFORE];
  const SiftCosts *after = &entry->costs[SIFT_AFTER];

  return is_inclusive ? sift_change_measure (self->scale, before->inclusive, after->inclusive)
                      : sift_change_measure (self->scale, before->self, after->self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftBook, sift_book_unref)
