/* An entry's sources are the places where its chain occurs in the trees. Going to callees moves a place down,
 * and going to callers lengthens it upwards:
 *
 *   main ─► a ─► b ─► a ─► b        "b, called by a" occurs twice,
 *           outer  inner            and the second lies within the first, which alone counts
 */

#include "analysis/sift-call-book.h"

#include "analysis/sift-name-search.h"
#include "model/sift-stable-name.h"
#include "util/sift-id-table.h"
#include "util/sift-text.h"

typedef struct
{
  SiftCallTree *tree;
  guint32 *names; /* for each of its labels: the forest's */
} Tree;

struct _SiftCallForest
{
  const SiftIndex *index;
  GArray *trees;
  GArray *names;      /* SiftCallLabel: those of all trees, each once */
  SiftTreePair *pair; /* NULL, or it owns the trees */
};

typedef struct
{
  guint32 tree;
  guint32 inner; /* the nodes of the chain's innermost function and of its outermost */
  guint32 outer;
} Place;

typedef struct
{
  SiftBook book;
  SiftCallForest *forest;
  SiftCallOrder order;
  GArray *start;      /* the Places of the function that it is around, or NULL */
  guint8 *is_match;   /* for each name, or NULL without a search */
  GPtrArray *reaches; /* for each tree, a Reach for each node; likewise */
} CallBook;

typedef enum
{
  REACH_NONE,
  REACH_ABOVE = 1, /* a match lies below it */
  REACH_BELOW = 2, /* it is a match, or lies below one */
} Reach;

static const Tree *
get_tree (const SiftCallForest *self, guint32 tree)
{
  return sift_array_at (self->trees, Tree, tree);
}

static const SiftCallLabel *
get_name (const SiftCallForest *self, guint32 name)
{
  return sift_array_at (self->names, SiftCallLabel, name);
}

static SiftFunctionKey
get_function (const SiftCallForest *self, guint32 name)
{
  return sift_call_label_get_function (get_name (self, name));
}

static void
add_tree (SiftCallForest *self, SiftCallTree *tree, SiftInterner *identities)
{
  guint32 *names = g_new (guint32, tree->labels->len);

  for (guint32 i = 0; i < tree->labels->len; i++)
    {
      const SiftCallLabel *label = sift_call_tree_get_label (tree, i);
      /* Names are interned, so equal ones have one address. */
      guint64 identity[] = { label->role, (guintptr) label->name, (guint64) label->number,
                             label->index != NULL ? (guintptr) sift_call_label_get_function (label).binary
                                                  : 0 };

      if ((names[i] = sift_interner_add (identities, identity, sizeof identity)) == self->names->len)
        sift_array_add (self->names, label);
    }
  sift_array_add (self->trees, &(Tree){ tree, names });
}

SiftCallForest *
sift_call_forest_new (const SiftSelection *selection,
                      const SiftStackSet *stacks,
                      const SiftCallTreeOptions *options,
                      GCancellable *cancellable)
{
  g_autoptr (GArray) events = sift_book_choose_events (selection, options->event);
  g_autoptr (SiftInterner) identities = sift_interner_new ();
  g_autoptr (SiftCallForest) self = g_atomic_rc_box_new (SiftCallForest);

  *self = (SiftCallForest){ selection->index, sift_array_new (Tree), sift_array_new (SiftCallLabel) };
  for (guint i = 0; i < events->len; i++)
    {
      SiftCallTreeOptions own = { g_array_index (events, guint32, i), .is_grouped = options->is_grouped,
                                  .group_key = options->group_key };
      SiftCallTree *tree = sift_call_tree_new (selection, stacks, &own, cancellable, NULL);

      if (tree == NULL)
        return NULL;
      add_tree (self, tree, identities);
    }
  return g_steal_pointer (&self);
}

SiftCallForest *
sift_call_forest_new_of_both (const SiftComparison *comparison,
                              const SiftScale *scale,
                              const SiftCallTreeOptions *options,
                              GCancellable *cancellable)
{
  SiftTreePair *pair = sift_tree_pair_new (
      comparison, scale,
      &(SiftCallTreeOptions){ .is_grouped = options->is_grouped, .group_key = options->group_key },
      cancellable);
  g_autoptr (SiftInterner) identities = sift_interner_new ();
  SiftCallForest *self;

  if (pair == NULL)
    return NULL;
  self = g_atomic_rc_box_new (SiftCallForest);
  *self = (SiftCallForest){ scale->index, sift_array_new (Tree), sift_array_new (SiftCallLabel), pair };
  for (SiftSide side = 0; side < SIFT_N_SIDES; side++)
    add_tree (self, pair->sides[side], identities);
  return self;
}

SiftCallForest *
sift_call_forest_ref (SiftCallForest *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_forest (gpointer data)
{
  SiftCallForest *self = data;

  for (guint32 i = 0; i < self->trees->len; i++)
    {
      if (self->pair == NULL)
        sift_call_tree_free (get_tree (self, i)->tree);
      g_free (get_tree (self, i)->names);
    }
  g_clear_pointer (&self->pair, sift_tree_pair_free);
  g_array_unref (self->trees);
  g_array_unref (self->names);
}

void
sift_call_forest_unref (SiftCallForest *self)
{
  g_atomic_rc_box_release_full (self, clear_forest);
}

/* One call of a book's list(). */
typedef struct
{
  const CallBook *book;
  GPtrArray *entries;
  SiftIdTable *by_name; /* → SiftEntry * */
} Listing;

static const SiftCallNode *
get_node (const CallBook *self, guint32 tree, guint32 node)
{
  return &get_tree (self->forest, tree)->tree->nodes[node];
}

static guint32
get_name_of (const CallBook *self, guint32 tree, guint32 node)
{
  return get_tree (self->forest, tree)->names[get_node (self, tree, node)->label];
}

static gboolean
is_function (const CallBook *self, guint32 tree, guint32 node)
{
  return get_name (self->forest, get_name_of (self, tree, node))->role == SIFT_CALL_FUNCTION;
}

static Reach
get_reach (const CallBook *self, guint32 tree, guint32 node)
{
  return self->reaches != NULL ? ((const guint8 *) self->reaches->pdata[tree])[node] : REACH_BELOW;
}

static SiftEntry *
add_entry (const Listing *listing, guint32 name)
{
  const CallBook *self = listing->book;
  const SiftCallLabel *label = get_name (self->forest, name);
  SiftKey group_key = get_tree (self->forest, 0)->tree->options.group_key;
  gboolean has_name = label->name == NULL || *label->name != '\0';
  SiftEntry *entry;

  if (label->role == SIFT_CALL_FUNCTION)
    entry = sift_book_add_entry (
        &self->book, listing->entries, SIFT_KEY_SYMBOL,
        (SiftKeyValue){ has_name, label->name, .path = get_function (self->forest, name).binary });
  else if (group_key == SIFT_KEY_TID)
    {
      entry = sift_book_add_entry (&self->book, listing->entries, group_key,
                                   (SiftKeyValue){ TRUE, .number = label->number });
      entry->remark = label->name;
    }
  else
    entry = sift_book_add_entry (&self->book, listing->entries, group_key,
                                 (SiftKeyValue){ has_name, label->name, label->number });
  entry->sources = sift_array_new (Place);
  entry->is_inlined = TRUE;
  entry->is_match = self->is_match != NULL && self->is_match[name];
  return entry;
}

/* Adds @place to the entry that is named after the node @shown. */
static void
add_place (const Listing *listing, Place place, guint32 shown)
{
  guint32 name = get_name_of (listing->book, place.tree, shown);
  SiftEntry **entry = sift_id_table_get (listing->by_name, name);

  if (*entry == NULL)
    *entry = add_entry (listing, name);
  (*entry)->is_inlined &= get_node (listing->book, place.tree, shown)->is_inlined;
  sift_array_add ((*entry)->sources, &place);
}

static void
add_callees (const Listing *listing, Place place)
{
  const CallBook *self = listing->book;
  guint32 end = get_node (self, place.tree, place.inner)->end;

  for (guint32 child = place.inner + 1; child < end; child = get_node (self, place.tree, child)->end)
    if (get_reach (self, place.tree, child) != REACH_NONE)
      add_place (listing, (Place){ place.tree, child, child }, child);
}

static void
add_descendants (const Listing *listing, Place place)
{
  const CallBook *self = listing->book;
  guint32 end = get_node (self, place.tree, place.inner)->end;

  for (guint32 node = place.inner + 1; node < end; node++)
    if (self->is_match == NULL || self->is_match[get_name_of (self, place.tree, node)])
      add_place (listing, (Place){ place.tree, node, node }, node);
}

static gboolean
has_caller (const CallBook *self, Place place)
{
  return is_function (self, place.tree, get_node (self, place.tree, place.outer)->parent);
}

static void
add_next (const Listing *listing, Place place)
{
  const CallBook *self = listing->book;

  if (self->order == SIFT_CALLS_TOP_DOWN ||
      (place.outer == 0 && get_tree (self->forest, place.tree)->tree->options.is_grouped))
    add_callees (listing, place);
  else if (!is_function (self, place.tree, place.outer))
    add_descendants (listing, place);
  else if (has_caller (self, place))
    {
      place.outer = get_node (self, place.tree, place.outer)->parent;
      add_place (listing, place, place.outer);
    }
}

static gboolean
has_next (const CallBook *self, Place place)
{
  if (self->order == SIFT_CALLS_TOP_DOWN || !is_function (self, place.tree, place.outer))
    return get_node (self, place.tree, place.inner)->end > place.inner + 1;
  return self->order == SIFT_CALLS_BOTTOM_UP && has_caller (self, place);
}

static int
compare_places (gconstpointer pointer_a, gconstpointer pointer_b)
{
  const Place *a = pointer_a;
  const Place *b = pointer_b;

  return a->tree != b->tree ? SIFT_COMPARE (a->tree, b->tree) : SIFT_COMPARE (a->inner, b->inner);
}

static void
add_up (const CallBook *self, SiftEntry *entry)
{
  Place counted = { SIFT_NONE };

  /* The callees of nested places are not in preorder. */
  if (self->order == SIFT_CALLS_TOP_DOWN && self->start != NULL)
    g_array_sort (entry->sources, compare_places);
  for (guint i = 0; i < entry->sources->len; i++)
    {
      Place place = g_array_index (entry->sources, Place, i);
      const SiftCallNode *node = get_node (self, place.tree, place.inner);

      entry->costs[place.tree].self += node->own_cost;
      if (place.tree != counted.tree || place.inner >= get_node (self, place.tree, counted.inner)->end)
        {
          entry->costs[place.tree].inclusive += node->cost;
          counted = place;
        }
      entry->has_children = entry->has_children || has_next (self, place);
      entry->opens_itself |= (self->order == SIFT_CALLS_TOP_DOWN || entry->key != SIFT_KEY_SYMBOL) &&
                             get_reach (self, place.tree, place.outer) == REACH_ABOVE;
    }
}

static void
list_calls (const SiftBook *book, const SiftEntry *parent, GPtrArray *entries)
{
  const CallBook *self = (const CallBook *) book;
  const GArray *places = parent != NULL ? parent->sources : self->start;
  g_autoptr (SiftIdTable) by_name = sift_id_table_new (sizeof (SiftEntry *));
  Listing listing = { self, entries, by_name };

  for (guint i = 0; places != NULL && i < places->len; i++)
    add_next (&listing, g_array_index (places, Place, i));
  for (guint32 tree = 0; places == NULL && tree < book->events->len; tree++)
    add_next (&listing, (Place){ tree, 0, 0 });
  for (guint i = 0; i < entries->len; i++)
    add_up (self, entries->pdata[i]);
  /* There is nothing to choose, so nobody should have to click through "_start", "main" and the like. */
  if (entries->len == 1 && self->order == SIFT_CALLS_TOP_DOWN && self->start == NULL &&
      self->is_match == NULL)
    ((SiftEntry *) entries->pdata[0])->opens_itself = TRUE;
}

static void
clear_book (SiftBook *book)
{
  CallBook *self = (CallBook *) book;

  g_clear_pointer (&self->reaches, g_ptr_array_unref);
  g_free (self->is_match);
  g_clear_pointer (&self->start, g_array_unref);
  sift_call_forest_unref (self->forest);
}

static CallBook *
new_book (SiftCallForest *forest, SiftCallOrder order)
{
  CallBook *self = sift_book_alloc (sizeof *self, forest->index);

  self->book.list = list_calls;
  self->book.clear = clear_book;
  self->forest = sift_call_forest_ref (forest);
  self->order = order;
  self->book.scale = forest->pair != NULL ? &forest->pair->scale : NULL;
  for (guint32 i = 0; i < forest->trees->len; i++)
    {
      const SiftCallTree *tree = get_tree (forest, i)->tree;

      sift_array_add (self->book.events, &(SiftBookEvent){ tree->options.event, tree->nodes[0].cost });
    }
  return self;
}

static guint8 *
find_reaches (const CallBook *self, guint32 tree)
{
  guint32 n_nodes = get_tree (self->forest, tree)->tree->n_nodes;
  guint8 *reaches = g_new0 (guint8, n_nodes);

  for (guint32 node = 1; node < n_nodes; node++)
    if (self->is_match[get_name_of (self, tree, node)] ||
        reaches[get_node (self, tree, node)->parent] == REACH_BELOW)
      reaches[node] = REACH_BELOW;
  for (guint32 node = n_nodes - 1; node > 0; node--)
    if (reaches[node] != REACH_NONE && reaches[get_node (self, tree, node)->parent] == REACH_NONE)
      reaches[get_node (self, tree, node)->parent] = REACH_ABOVE;
  return reaches;
}

SiftBook *
sift_call_book_new (SiftCallForest *forest, SiftCallOrder order, const char *search)
{
  g_autoptr (SiftNameSearch) wanted = sift_name_search_new (search);
  CallBook *self = new_book (forest, order);

  if (wanted == NULL)
    return &self->book;
  self->is_match = g_new0 (guint8, forest->names->len);
  for (guint32 i = 0; i < forest->names->len; i++)
    if (get_name (forest, i)->role == SIFT_CALL_FUNCTION)
      self->is_match[i] =
          sift_name_search_finds (wanted, get_name (forest, i)->name) ||
          sift_name_search_finds (wanted, sift_call_label_get_binary_name (get_name (forest, i)));
  self->reaches = g_ptr_array_new_with_free_func (g_free);
  for (guint32 tree = 0; tree < forest->trees->len; tree++)
    g_ptr_array_add (self->reaches, find_reaches (self, tree));
  return &self->book;
}

static gboolean
is_named (const SiftCallForest *self, guint32 name, const SiftFunctionKey *function)
{
  SiftFunctionKey own = get_function (self, name);

  if (get_name (self, name)->role != SIFT_CALL_FUNCTION)
    return FALSE;
  if (self->pair == NULL)
    return sift_function_key_matches (function, &own);
  return sift_stable_names_are_equal (SIFT_KEY_TYPE_FUNCTION, function->name, own.name) &&
         (function->binary == NULL || (self->pair->ignores_binaries && *own.name != '\0') ||
          sift_stable_names_are_equal (SIFT_KEY_TYPE_BINARY, sift_path_get_name (function->binary),
                                       sift_path_get_name (own.binary)));
}

SiftBook *
sift_call_book_new_around (SiftCallForest *forest, SiftCallOrder order, const SiftFunctionKey *function)
{
  g_autofree guint8 *is_it = g_new0 (guint8, forest->names->len);
  CallBook *self = new_book (forest, order);

  for (guint32 i = 0; i < forest->names->len; i++)
    is_it[i] = (guint8) is_named (forest, i, function);
  self->start = sift_array_new (Place);
  for (guint32 tree = 0; tree < forest->trees->len; tree++)
    for (guint32 node = 1; node < get_tree (forest, tree)->tree->n_nodes; node++)
      if (is_it[get_name_of (self, tree, node)])
        sift_array_add (self->start, &(Place){ tree, node, node });
  return &self->book;
}
