#include "analysis/sift-ledger.h"

#include "util/sift-text.h"

#define FNV_PRIME G_GUINT64_CONSTANT (0x100000001b3)
/* A hot path that is spread over ever more callees ends at this part of its first step's cost. */
#define HOT_PATH_THINNING 20

/* A line that waits for its turn. */
typedef struct
{
  SiftLedgerLine line;
  gboolean is_hot;
} Pending;

typedef struct
{
  SiftLedger *ledger;
  const SiftLedgerWish *wish;
  guint place;     /* of the event that it is sorted by */
  GArray *pending; /* the next one is last */
  guint64 least_hot_cost;
  gboolean goes_by_change;
} Writer;

static guint64
mix (guint64 id, const char *text)
{
  for (; text != NULL && *text != '\0'; text++)
    id = (id ^ (guchar) *text) * FNV_PRIME;
  return (id ^ (id >> 32)) * FNV_PRIME;
}

static guint64
make_id (guint64 parent, const SiftEntry *entry)
{
  guint64 id = mix (mix (mix (parent, entry->value.name), entry->value.path), entry->remark);

  return mix (mix (id + (guint64) entry->value.number, NULL) + entry->key, NULL) | 2;
}

static guint64
get_cost (const Writer *writer, const SiftEntry *entry)
{
  const SiftCosts *costs = &entry->costs[writer->place];

  return writer->wish->order.column == SIFT_LEDGER_BY_SELF ? costs->self : costs->inclusive;
}

static int
compare_costs (const Writer *writer, const SiftEntry *a, const SiftEntry *b)
{
  int order = SIFT_COMPARE (get_cost (writer, b), get_cost (writer, a));

  for (guint i = 0; order == 0 && i < writer->ledger->book->events->len; i++)
    if ((order = SIFT_COMPARE (b->costs[i].inclusive, a->costs[i].inclusive)) == 0)
      order = SIFT_COMPARE (b->costs[i].self, a->costs[i].self);
  return order;
}

static const char *
get_binary_name (const SiftEntry *entry)
{
  return entry->value.path != NULL ? sift_path_get_name (entry->value.path) : "";
}

static int
compare_names (const SiftEntry *a, const SiftEntry *b)
{
  int order = g_strcmp0 (a->remark, b->remark);

  if (order == 0 && (order = sift_key_value_compare (&a->value, &b->value)) == 0)
    order = g_strcmp0 (a->value.path, b->value.path);
  return order;
}

static SiftChange
get_change (const Writer *writer, const SiftEntry *entry)
{
  return sift_book_get_change (writer->ledger->book, entry,
                               writer->wish->order.column == SIFT_LEDGER_BY_INCLUSIVE);
}

/* A change takes logarithms, so it is measured once for each entry. */
typedef struct
{
  SiftEntry *entry;
  SiftChange change;
} Contender;

static int
compare_contenders (gconstpointer pointer_a, gconstpointer pointer_b, gpointer data)
{
  const Writer *writer = data;
  const Contender *a = pointer_a;
  const Contender *b = pointer_b;
  SiftLedgerColumn column = writer->wish->order.column;
  int order =
      column == SIFT_LEDGER_BY_BINARY ? strcmp (get_binary_name (a->entry), get_binary_name (b->entry)) : 0;

  /* A caller that has held may have callees that have not, so the large ones stay at the top. */
  if (order == 0 && writer->goes_by_change &&
      !(column == SIFT_LEDGER_BY_INCLUSIVE && a->change.is_noise && b->change.is_noise))
    order = sift_change_compare (&a->change, &b->change);
  if (order == 0 && column != SIFT_LEDGER_BY_NAME)
    order = compare_costs (writer, a->entry, b->entry);
  if (order == 0)
    order = compare_names (a->entry, b->entry);
  return writer->wish->order.is_reversed ? -order : order;
}

static void
sort_entries (Writer *writer, GPtrArray *entries)
{
  const SiftLedgerOrder *order = &writer->wish->order;
  g_autofree Contender *all = g_new0 (Contender, (gsize) entries->len + 1);
  gboolean has_echo;

  for (guint i = 0; i < entries->len; i++)
    {
      all[i].entry = entries->pdata[i];
      if (writer->goes_by_change)
        all[i].change = get_change (writer, all[i].entry);
    }
  g_qsort_with_data (all, (int) entries->len, sizeof *all, compare_contenders, writer);
  has_echo = writer->goes_by_change && !order->is_reversed && entries->len > 1 &&
             (order->column == SIFT_LEDGER_BY_SELF || !all[0].change.is_noise) &&
             sift_change_is_echo (&all[0].change, &all[1].change, writer->ledger->book->scale);
  for (guint i = 0; i < entries->len; i++)
    entries->pdata[i] = all[has_echo && i < 2 ? 1 - i : i].entry;
}

/* NULL if more of @parent's cost is its own than any child's, or the path has grown too thin. Among children
 * that are sorted by their changes, a real change leads. */
static const SiftEntry *
find_hottest (Writer *writer, const SiftEntry *parent, const GPtrArray *children)
{
  guint64 rest = parent != NULL ? get_cost (writer, parent) : 0;
  const SiftEntry *hottest = NULL;

  if (writer->goes_by_change && !writer->wish->order.is_reversed && children->len > 0 &&
      !get_change (writer, children->pdata[0]).is_noise)
    return children->pdata[0];
  for (guint i = 0; i < children->len; i++)
    {
      rest -= MIN (rest, get_cost (writer, children->pdata[i]));
      if (hottest == NULL || compare_costs (writer, children->pdata[i], hottest) < 0)
        hottest = children->pdata[i];
    }
  if (hottest != NULL && writer->least_hot_cost == 0)
    writer->least_hot_cost = get_cost (writer, hottest) / HOT_PATH_THINNING + 1;
  return hottest != NULL && get_cost (writer, hottest) >= MAX (rest, writer->least_hot_cost) ? hottest : NULL;
}

/* Returns whether it has unfolded @parent, which it does if that @is_open or the hot path goes on. */
static gboolean
add_children (Writer *writer, const Pending *parent, guint32 depth)
{
  const SiftBook *book = writer->ledger->book;
  g_autoptr (GPtrArray) children = sift_entries_new ();
  const SiftEntry *hottest;

  book->list (book, parent->line.entry, children);
  sort_entries (writer, children);
  hottest = parent->is_hot ? find_hottest (writer, parent->line.entry, children) : NULL;
  if (hottest == NULL && !parent->line.is_open)
    return FALSE;
  while (children->len > 0)
    {
      SiftEntry *entry = g_ptr_array_steal_index (children, children->len - 1);
      guint64 id = make_id (parent->line.id, entry);
      gpointer is_open;

      if (!g_hash_table_lookup_extended (writer->wish->folds, &id, NULL, &is_open))
        is_open = GINT_TO_POINTER (entry->opens_itself);
      sift_array_add (writer->pending, &(Pending){ { entry, id, depth, is_open != NULL },
                                                   entry == hottest || id == writer->wish->hot_from });
    }
  return TRUE;
}

static void
write_next (Writer *writer)
{
  Pending next = g_array_index (writer->pending, Pending, writer->pending->len - 1);
  SiftEntry *entry = next.line.entry;
  guint32 place;

  g_array_set_size (writer->pending, writer->pending->len - 1);
  next.line.is_open = entry->has_children && (next.line.is_open || next.is_hot) &&
                      add_children (writer, &next, next.line.depth + 1);
  /* Deep recursion has many at every level. */
  g_clear_pointer (&entry->sources, g_array_unref);
  place = sift_array_add (writer->ledger->lines, &next.line);
  if (next.is_hot)
    sift_array_add (writer->ledger->hot_path, &place);
}

SiftLedger *
sift_ledger_new (SiftBook *book, const SiftLedgerWish *wish, GCancellable *cancellable)
{
  g_autoptr (SiftLedger) self = g_new (SiftLedger, 1);
  g_autoptr (GArray) pending = sift_array_new (Pending);
  Writer writer = { self, wish, sift_ledger_order_get_place (&wish->order, book), pending };

  writer.goes_by_change = book->scale != NULL && wish->order.column >= SIFT_LEDGER_BY_SELF &&
                          wish->order.figure == SIFT_LEDGER_CHANGE;
  *self = (SiftLedger){ sift_book_ref (book), sift_array_new (SiftLedgerLine), sift_array_new (guint32) };
  add_children (&writer,
                &(Pending){ { NULL, SIFT_LEDGER_ROOT, 0, TRUE }, wish->hot_from == SIFT_LEDGER_ROOT }, 0);
  while (pending->len > 0 && !g_cancellable_is_cancelled (cancellable))
    write_next (&writer);
  for (guint i = 0; i < pending->len; i++)
    sift_entry_free (g_array_index (pending, Pending, i).line.entry);
  return pending->len == 0 ? g_steal_pointer (&self) : NULL;
}

void
sift_ledger_free (SiftLedger *self)
{
  for (guint32 i = 0; i < self->lines->len; i++)
    sift_entry_free (sift_ledger_get_line (self, i)->entry);
  g_array_unref (self->lines);
  g_array_unref (self->hot_path);
  sift_book_unref (self->book);
  g_free (self);
}

guint32
sift_ledger_find (const SiftLedger *self, guint64 id)
{
  for (guint32 i = 0; i < self->lines->len; i++)
    if (sift_ledger_get_line (self, i)->id == id)
      return i;
  return SIFT_NONE;
}

guint
sift_ledger_order_get_place (const SiftLedgerOrder *order, const SiftBook *book)
{
  if (book->scale != NULL)
    return order->figure == SIFT_LEDGER_BEFORE ? SIFT_BEFORE : SIFT_AFTER;
  for (guint i = 0; i < book->events->len; i++)
    if (sift_book_get_event (book, i)->event == order->event)
      return i;
  return 0;
}

GHashTable *
sift_ledger_folds_new (GHashTable *other)
{
  GHashTable *folds = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  GHashTableIter iter;
  gpointer id, is_open;

  if (other == NULL)
    return folds;
  for (g_hash_table_iter_init (&iter, other); g_hash_table_iter_next (&iter, &id, &is_open);)
    sift_ledger_folds_set (folds, *(const guint64 *) id, is_open != NULL);
  return folds;
}

void
sift_ledger_folds_set (GHashTable *folds, guint64 id, gboolean is_open)
{
  g_hash_table_insert (folds, g_memdup2 (&id, sizeof id), GINT_TO_POINTER (is_open));
}
