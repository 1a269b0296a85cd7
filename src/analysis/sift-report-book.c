#include "analysis/sift-report-book.h"

#include "analysis/sift-name-search.h"
#include "analysis/sift-report.h"
#include "util/sift-id-table.h"

typedef struct
{
  const SiftReportRow *row;
  guint column;
  gboolean is_below_match;
} Source;

typedef struct
{
  SiftBook book;
  SiftSelection *selections[SIFT_N_SIDES]; /* without a comparison, only the later */
  SiftScale scale;
  GArray *keys;
  SiftReport *report;
  GArray *roots;          /* Source */
  SiftNameSearch *search; /* or NULL */
  GHashTable *task_names; /* by the key's place and the id */
} ReportBook;

static const SiftKeyValue *
get_value (const SiftReportRow *row)
{
  return row->values[row->first_key];
}

static const char *
get_task_name (const ReportBook *self, const SiftReportRow *row)
{
  guint64 id = sift_id_pair (row->first_key, (guint32) get_value (row)->number);

  return g_hash_table_lookup (self->task_names, &id);
}

static gboolean
is_match (const ReportBook *self, const SiftReportRow *row)
{
  g_autofree char *text = self->search != NULL ? sift_key_value_to_string (get_value (row)) : NULL;
  const char *name = text != NULL ? get_task_name (self, row) : NULL;

  return text != NULL && (sift_name_search_finds (self->search, text) ||
                          (name != NULL && sift_name_search_finds (self->search, name)));
}

/* It recurses once for each key at most. */
static gboolean
holds_match (const ReportBook *self, const SiftReportRow *row)
{
  for (guint i = 0; i < row->n_children; i++)
    if (is_match (self, row->children[i]) || holds_match (self, row->children[i]))
      return TRUE;
  return FALSE;
}

static SiftEntry *
add_entry (const ReportBook *self, const SiftReportRow *row, GPtrArray *entries)
{
  SiftKey key = g_array_index (self->keys, SiftKey, row->first_key);
  SiftEntry *entry = sift_book_add_entry (&self->book, entries, key, *get_value (row));

  for (guint i = 0; key == SIFT_KEY_SYMBOL && i < row->first_key; i++)
    if (g_array_index (self->keys, SiftKey, i) == SIFT_KEY_DSO)
      entry->value.path = row->values[i]->path;
  entry->remark = get_task_name (self, row);
  entry->is_match = is_match (self, row);
  entry->sources = sift_array_new (Source);
  return entry;
}

static void
add_source (SiftEntry *entry, Source source)
{
  entry->costs[source.column].self += source.row->period;
  entry->costs[source.column].inclusive += source.row->inclusive;
  entry->has_children |= source.row->n_children > 0;
  entry->opens_itself |= !source.is_below_match;
  sift_array_add (entry->sources, &source);
}

/* An entry that is on the way to a match in one column has its costs in all. So the first pass makes the
 * entries, and the second fills them. */
static void
list_rows (const SiftBook *book, const SiftEntry *parent, GPtrArray *entries)
{
  const ReportBook *self = (const ReportBook *) book;
  const GArray *sources = parent != NULL ? parent->sources : self->roots;
  g_autoptr (SiftIdTable) by_value = sift_id_table_new (sizeof (SiftEntry *));

  for (guint i = 0; i < 2 * sources->len; i++)
    {
      const Source *source = sift_array_at (sources, Source, i % sources->len);

      for (guint j = 0; j < source->row->n_children; j++)
        {
          const SiftReportRow *row = source->row->children[j];
          Source own = { row, source->column, source->is_below_match || is_match (self, row) };
          /* A report keeps each value once. */
          SiftEntry **entry = sift_id_table_get (by_value, (guintptr) get_value (row));

          if (i >= sources->len && *entry != NULL)
            add_source (*entry, own);
          else if (i < sources->len && *entry == NULL && (own.is_below_match || holds_match (self, row)))
            *entry = add_entry (self, row, entries);
        }
    }
  if (entries->len == 1 && self->search == NULL)
    ((SiftEntry *) entries->pdata[0])->opens_itself = TRUE;
}

static void
clear_book (SiftBook *book)
{
  ReportBook *self = (ReportBook *) book;

  g_hash_table_unref (self->task_names);
  g_clear_pointer (&self->search, sift_name_search_free);
  g_array_unref (self->roots);
  g_clear_pointer (&self->report, sift_report_free);
  g_array_unref (self->keys);
  for (SiftSide side = 0; side < SIFT_N_SIDES; side++)
    g_clear_pointer (&self->selections[side], sift_selection_unref);
}

/* An id that was used again gets the name of its last task. */
static GHashTable *
name_tasks (const SiftIndex *index, const GArray *keys)
{
  GHashTable *names = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);

  for (guint place = 0; place < keys->len; place++)
    for (guint32 i = 0;
         sift_report_get_key (keys, place)->type == SIFT_KEY_TYPE_TASK_ID && i < index->threads->len; i++)
      {
        const SiftThreadInfo *thread = sift_index_get_thread (index, i);
        guint64 id = sift_id_pair (place, (guint32) thread->tid);

        if (g_array_index (keys, SiftKey, place) == SIFT_KEY_TID ||
            sift_index_get_main_thread_of (index, i) == i)
          g_hash_table_insert (names, g_memdup2 (&id, sizeof id),
                               (gpointer) sift_index_get_text (index, thread->name));
      }
  return names;
}

/* Which branches count depends on the keys, so the filter is applied anew. */
static SiftSelection *
select_for (SiftSelection *selection, const SiftStackSet *stacks, const GArray *keys)
{
  g_autoptr (SiftSelection) chosen = NULL;

  if (!sift_report_counts_branches (keys))
    return sift_selection_ref (selection);
  chosen = sift_selection_new (selection->recording, selection->filter);
  return sift_selection_refine (chosen, stacks, keys);
}

/* Adds the roots of @event on @side, which has @index, to the next column, and returns their total. */
static guint64
add_roots (ReportBook *self, SiftSide side, const SiftIndex *index, guint32 event)
{
  gboolean is_all_waits = event == sift_index_get_wait_event (index, SIFT_WAIT_UNTOLD);
  guint64 total = 0;

  for (guint i = 0; i < sift_report_get_n_events (self->report); i++)
    {
      const SiftReportEvent *own = sift_report_get_event (self->report, i);

      if ((self->book.scale == NULL || own->side == side) &&
          (own->event == event || (is_all_waits && own->event >= index->events->len)))
        {
          total += own->total_period;
          sift_array_add (self->roots, &(Source){ own->root, self->book.events->len, self->search == NULL });
        }
    }
  return total;
}

static ReportBook *
new_book (const SiftIndex *index, const GArray *keys, const char *search)
{
  ReportBook *self = sift_book_alloc (sizeof *self, index);

  self->book.list = list_rows;
  self->book.clear = clear_book;
  self->book.counts_branches = sift_report_counts_branches (keys);
  self->keys = g_array_copy ((GArray *) keys);
  self->roots = sift_array_new (Source);
  self->search = sift_name_search_new (search);
  self->task_names = name_tasks (index, keys);
  return self;
}

static SiftReportOptions
get_options (const ReportBook *self, GCancellable *cancellable)
{
  return (SiftReportOptions){
    self->keys,          .is_hierarchy = TRUE, .has_inclusive = !self->book.counts_branches,
    .has_inlined = TRUE, .parts_waits = TRUE,  .cancellable = cancellable
  };
}

SiftBook *
sift_report_book_new (SiftSelection *selection,
                      const SiftStackSet *stacks,
                      const GArray *keys,
                      guint32 event,
                      const char *search,
                      GCancellable *cancellable)
{
  ReportBook *self = new_book (selection->index, keys, search);
  g_autoptr (SiftBook) book = &self->book;
  SiftReportOptions options = get_options (self, cancellable);
  g_autoptr (GArray) events = NULL;

  self->selections[SIFT_AFTER] = select_for (selection, stacks, keys);
  if ((self->report = sift_report_new (self->selections[SIFT_AFTER], stacks, &options)) == NULL)
    return NULL;
  events = sift_book_choose_events (self->selections[SIFT_AFTER], event);
  for (guint i = 0; i < events->len; i++)
    {
      SiftBookEvent column = { g_array_index (events, guint32, i) };

      if ((column.total = add_roots (self, SIFT_AFTER, book->index, column.event)) > 0 || i == 0)
        sift_array_add (book->events, &column);
    }
  return g_steal_pointer (&book);
}

SiftBook *
sift_report_book_new_of_both (const SiftComparison *comparison,
                              const SiftScale *scale,
                              const GArray *keys,
                              const char *search,
                              GCancellable *cancellable)
{
  ReportBook *self = new_book (scale->index, keys, search);
  g_autoptr (SiftBook) book = &self->book;
  SiftReportOptions options = get_options (self, cancellable);
  SiftComparison own = *comparison;

  self->scale = *scale;
  self->scale.counts_branches = book->counts_branches;
  book->scale = &self->scale;
  for (SiftSide side = 0; side < SIFT_N_SIDES; side++)
    own.selections[side] = self->selections[side] = select_for (own.selections[side], own.stacks[side], keys);
  if ((self->report = sift_report_new_of_both (&own, &options)) == NULL)
    return NULL;
  for (SiftSide side = 0; side < SIFT_N_SIDES; side++)
    {
      self->scale.totals[side] = add_roots (self, side, own.selections[side]->index, scale->events[side]);
      sift_array_add (book->events, &(SiftBookEvent){ scale->events[SIFT_AFTER], self->scale.totals[side] });
    }
  return g_steal_pointer (&book);
}
