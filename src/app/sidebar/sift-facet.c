#include "app/sidebar/sift-facet.h"

#include "analysis/sift-report.h"
#include "app/session/sift-search.h"
#include "app/session/sift-slice.h"
#include "model/sift-pattern.h"

/* The key of its entries, and another that is about the same. */
static const SiftKey own_keys[SIFT_N_FACETS][2] = {
  [SIFT_FACET_TIME] = { SIFT_KEY_TIME, SIFT_KEY_TIME },
  [SIFT_FACET_EVENTS] = { SIFT_KEY_EVENT, SIFT_KEY_EVENT },
  [SIFT_FACET_CPUS] = { SIFT_KEY_CPU, SIFT_KEY_SOCKET },
  [SIFT_FACET_BINARIES] = { SIFT_KEY_DSO, SIFT_KEY_DSO },
  [SIFT_FACET_SYMBOLS] = { SIFT_KEY_SYMBOL, SIFT_KEY_SYMBOL_PART },
};

gboolean
sift_facet_is_supported (SiftFacetKind kind, const SiftIndex *index)
{
  guint n_events = index->waits->len > 0;

  for (guint32 event = 0; event < index->events->len; event++)
    n_events += sift_index_get_event (index, event)->n_samples > 0;
  switch (kind)
    {
    case SIFT_FACET_TIME:
      return !index->lacks_times && index->last_activity_ns > index->first_sample_ns;
    case SIFT_FACET_EVENTS:
      return n_events > 1;
    case SIFT_FACET_CPUS:
      return index->has_cpus;
    default:
      return index->rows.count > 0 && index->binaries->len > 1;
    }
}

gboolean
sift_facet_owns_key (SiftFacetKind kind, SiftKey key)
{
  return key == own_keys[kind][0] || key == own_keys[kind][1];
}

SiftFilter *
sift_facet_copy_other_terms (SiftFacetKind kind, SiftFilter *filter)
{
  SiftFilter *copy = sift_filter_copy (filter);

  sift_filter_remove_key (copy, own_keys[kind][0]);
  sift_filter_remove_key (copy, own_keys[kind][1]);
  return copy;
}

SiftFacet *
sift_facet_new (SiftFacetKind kind,
                SiftOverview *overview,
                SiftFilter *filter,
                SiftStackSet *stacks,
                guint32 event,
                const char *search)
{
  SiftFacet *self = g_atomic_rc_box_new0 (SiftFacet);

  self->kind = kind;
  self->overview = sift_overview_ref (overview);
  /* The entries for time are the filter's own ranges. */
  self->filter = kind == SIFT_FACET_TIME ? g_object_ref (filter) : sift_facet_copy_other_terms (kind, filter);
  self->stacks = stacks != NULL ? sift_stack_set_ref (stacks) : NULL;
  self->event = event;
  self->search = g_strstrip (g_strdup (search));
  return self;
}

gboolean
sift_facet_equal (const SiftFacet *self, const SiftFacet *other)
{
  return self->kind == other->kind && self->stacks == other->stacks && self->event == other->event &&
         strcmp (self->search, other->search) == 0 && sift_filter_equal (self->filter, other->filter);
}

static SiftFacetEntry *
add_entry (SiftFacet *self, SiftKey key, SiftKeyValue value, guint32 event, guint32 parent)
{
  if (parent != SIFT_NONE)
    sift_facet_get_entry (self, parent)->n_parts++;
  return sift_facet_get_entry (
      self, sift_array_add (self->entries, &(SiftFacetEntry){ key, value, parent, .event = event }));
}

static void
add_cost (SiftFacet *self, SiftFacetEntry *entry, guint64 cost, guint64 count)
{
  entry->cost += cost;
  entry->count += count;
  if (entry->parent != SIFT_NONE)
    {
      sift_facet_get_entry (self, entry->parent)->cost += cost;
      sift_facet_get_entry (self, entry->parent)->count += count;
    }
}

static double
divide (guint64 part, guint64 whole)
{
  return whole > 0 ? (double) part / (double) whole : 0;
}

static void
share_out (SiftFacet *self, guint64 total)
{
  for (guint i = 0; i < self->entries->len; i++)
    sift_facet_get_entry (self, i)->share = divide (sift_facet_get_entry (self, i)->cost, total);
}

static SiftFacetEntry
weigh_span (const SiftSelection *selection, guint32 event, SiftSpan span)
{
  const SiftRows *rows = &selection->index->rows;
  gboolean is_of_waits = event >= selection->index->events->len;
  SiftFacetEntry sum = { 0 };

  for (guint32 i = 0;
       !is_of_waits && i < selection->n_rows && rows->time_ns[selection->rows[i]] <= span.end_ns; i++)
    if (rows->event[selection->rows[i]] == event && rows->time_ns[selection->rows[i]] >= span.start_ns)
      {
        sum.cost += rows->cost[selection->rows[i]];
        sum.count++;
      }
  for (guint i = 0; is_of_waits && i < selection->waits->len; i++)
    {
      const SiftWaitPiece *piece = sift_selection_get_piece (selection, i);
      guint64 length_ns =
          sift_span_get_length (sift_span_clamp (span, (SiftSpan){ piece->start_ns, piece->end_ns }));

      if (!sift_index_is_wait_of (selection->index, sift_index_get_wait (selection->index, piece->wait),
                                  event))
        continue;
      sum.cost += length_ns;
      sum.count += length_ns > 0;
    }
  return sum;
}

static int
compare_ranges (gconstpointer a, gconstpointer b)
{
  const SiftKeyValue *first = &((const SiftFacetEntry *) a)->value;
  const SiftKeyValue *second = &((const SiftFacetEntry *) b)->value;

  return first->number != second->number ? SIFT_COMPARE (first->number, second->number)
                                         : strcmp (first->name, second->name);
}

static void
count_ranges (SiftFacet *self, const SiftSelection *selection, guint32 event)
{
  for (guint i = 0; i < sift_filter_get_n_terms (self->filter); i++)
    {
      const SiftTerm *term = sift_filter_get_term (self->filter, i);
      SiftFacetEntry sum;
      SiftSpan span;

      if (term->key != SIFT_KEY_TIME)
        continue;
      span = sift_time_range_resolve (&term->range, selection->index);
      sum = weigh_span (selection, event, span);
      add_cost (self,
                add_entry (self, SIFT_KEY_TIME,
                           (SiftKeyValue){ TRUE, term->item, (gint64) MIN (span.start_ns, G_MAXINT64) },
                           event, SIFT_NONE),
                sum.cost, sum.count);
    }
  g_array_sort (self->entries, compare_ranges);
  share_out (self, weigh_span (selection, event, (SiftSpan){ 0, G_MAXUINT64 }).cost);
}

static guint32
add_event (SiftFacet *self, guint32 event, guint32 parent)
{
  add_entry (self, SIFT_KEY_EVENT,
             sift_key_get_info (SIFT_KEY_EVENT)->get (self->overview->index, NULL, event), event, parent);
  return self->entries->len - 1;
}

/* Events have different units, so their bars compare counts of samples, and those of waits their times. */
static void
count_events (SiftFacet *self, const SiftSelection *selection)
{
  const SiftIndex *index = selection->index;
  g_autofree guint32 *places = g_new0 (guint32, sift_scope_count_ids (SIFT_SCOPE_EVENT, index));
  guint32 *of_kind = places + index->events->len;
  gboolean has_kinds = index->waits->len > 0 && sift_index_get_wait (index, 0)->kind != SIFT_WAIT_UNTOLD;

  for (guint32 event = 0; event < index->events->len; event++)
    if (sift_index_get_event (index, event)->n_samples > 0)
      places[event] = add_event (self, event, SIFT_NONE);
  if (index->waits->len > 0)
    of_kind[SIFT_WAIT_UNTOLD] =
        add_event (self, sift_index_get_wait_event (index, SIFT_WAIT_UNTOLD), SIFT_NONE);
  for (SiftWaitKind kind = 0; kind < SIFT_WAIT_UNTOLD; kind++)
    of_kind[kind] = has_kinds
                        ? add_event (self, sift_index_get_wait_event (index, kind), of_kind[SIFT_WAIT_UNTOLD])
                        : of_kind[SIFT_WAIT_UNTOLD];

  for (guint32 i = 0; i < selection->n_rows; i++)
    add_cost (self, sift_facet_get_entry (self, places[index->rows.event[selection->rows[i]]]),
              index->rows.cost[selection->rows[i]], 1);
  for (guint i = 0; i < selection->waits->len; i++)
    {
      const SiftWaitPiece *piece = sift_selection_get_piece (selection, i);

      add_cost (self, sift_facet_get_entry (self, of_kind[sift_index_get_wait (index, piece->wait)->kind]),
                piece->end_ns - piece->start_ns, 1);
    }
  for (guint i = 0; i < self->entries->len; i++)
    {
      SiftFacetEntry *entry = sift_facet_get_entry (self, i);

      entry->share = entry->event < index->events->len
                         ? divide (entry->count, selection->n_rows)
                         : divide (entry->cost, sift_facet_get_entry (self, of_kind[SIFT_WAIT_UNTOLD])->cost);
    }
}

static SiftKeyValue
get_socket (const SiftIndex *index, guint32 cpu)
{
  return sift_key_get_info (SIFT_KEY_SOCKET)->get (index, NULL, cpu);
}

static int
compare_cpus (gconstpointer a, gconstpointer b, gpointer index)
{
  SiftKeyValue first = get_socket (index, *(const guint32 *) a);
  SiftKeyValue second = get_socket (index, *(const guint32 *) b);

  return sift_key_value_compare (&first, &second);
}

/* Every CPU with a sample or wait in the file, under its socket. Returns the entry for each CPU's number. */
static guint32 *
list_cpus (SiftFacet *self, guint32 event)
{
  const SiftIndex *index = self->overview->index;
  guint32 *places = g_new0 (guint32, SIFT_CPU_UNKNOWN + 1);
  g_autoptr (GArray) cpus = sift_array_new (guint32);
  guint32 parent = SIFT_NONE;

  for (guint32 row = 0; row < index->rows.count; row++)
    places[index->rows.cpu[row]] = TRUE;
  for (guint i = 0; i < index->waits->len; i++)
    places[sift_index_get_wait (index, i)->cpu] = TRUE;
  for (guint32 cpu = 0; cpu <= SIFT_CPU_UNKNOWN; cpu++)
    g_array_append_vals (cpus, &cpu, places[cpu]);
  g_array_sort_with_data (cpus, compare_cpus, (gpointer) index);
  for (guint i = 0; i < cpus->len; i++)
    {
      guint32 cpu = g_array_index (cpus, guint32, i);
      SiftKeyValue socket = get_socket (index, cpu);

      if (!socket.is_known)
        parent = SIFT_NONE;
      else if (parent == SIFT_NONE || sift_facet_get_entry (self, parent)->value.number != socket.number)
        {
          parent = self->entries->len;
          add_entry (self, SIFT_KEY_SOCKET, socket, event, SIFT_NONE);
        }
      places[cpu] = self->entries->len;
      add_entry (self, SIFT_KEY_CPU, (SiftKeyValue){ cpu != SIFT_CPU_UNKNOWN, .number = cpu }, event, parent);
    }
  return places;
}

static int
compare_entries (gconstpointer pointer_a, gconstpointer pointer_b)
{
  const SiftFacetEntry *a = pointer_a;
  const SiftFacetEntry *b = pointer_b;

  return a->cost != b->cost ? SIFT_COMPARE (b->cost, a->cost) : sift_key_value_compare (&a->value, &b->value);
}

static SiftSelection *
select_waits_of (const SiftSelection *selection, guint32 event)
{
  g_autoptr (GArray) waits = sift_array_new (SiftWaitPiece);

  for (guint i = 0; i < selection->waits->len; i++)
    if (sift_index_is_wait_of (
            selection->index,
            sift_index_get_wait (selection->index, sift_selection_get_piece (selection, i)->wait), event))
      sift_array_add (waits, sift_selection_get_piece (selection, i));
  return sift_selection_new_part (selection, NULL, 0, waits, (SiftSpan){ 0, G_MAXUINT64 });
}

/* Through a report, so that the figures are the command line's. The kinds of wait that count are summed. */
static void
count_values (SiftFacet *self, SiftSelection *all, guint32 event)
{
  g_autoptr (SiftSelection) selection =
      event < all->index->events->len ? sift_selection_ref (all) : select_waits_of (all, event);
  SiftKey key = own_keys[self->kind][0];
  g_autofree guint32 *place_of_cpu = key == SIFT_KEY_CPU ? list_cpus (self, event) : NULL;
  g_autoptr (SiftInterner) values = sift_interner_new ();
  g_autoptr (GArray) keys = g_array_append_vals (sift_array_new (SiftKey), &key, 1);
  g_autoptr (SiftReport) report = sift_report_new (selection, self->stacks, &(SiftReportOptions){ keys });
  guint32 n_events = selection->index->events->len;
  guint64 total = 0;

  for (guint i = 0; i < sift_report_get_n_events (report); i++)
    {
      const SiftReportEvent *counted = sift_report_get_event (report, i);

      if (MIN (counted->event, n_events) != MIN (event, n_events))
        continue;
      total += counted->total_period;
      for (guint j = 0; j < counted->root->n_children; j++)
        {
          const SiftReportRow *row = counted->root->children[j];
          const SiftKeyValue *value = row->values[0];
          guint32 place = place_of_cpu != NULL
                              ? place_of_cpu[value->is_known ? value->number : SIFT_CPU_UNKNOWN]
                              : sift_interner_add (values, &value, sizeof (gpointer));

          if (place == self->entries->len)
            add_entry (self, key, *value, event, SIFT_NONE);
          add_cost (self, sift_facet_get_entry (self, place), row->period, row->n_samples);
        }
    }
  if (key != SIFT_KEY_CPU)
    g_array_sort (self->entries, compare_entries);
  share_out (self, total);
}

static void
find_namesakes (SiftFacet *self)
{
  const SiftIndex *index = self->overview->index;
  g_autoptr (GHashTable) paths = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) shared = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint32 binary = 1; binary < index->binaries->len; binary++)
    {
      gpointer name = (gpointer) sift_index_get_binary_name (index, binary);
      gpointer path = (gpointer) sift_index_get_text (index, sift_index_get_binary (index, binary)->path);
      gconstpointer other = g_hash_table_lookup (paths, name);

      if (other != NULL && other != path)
        g_hash_table_add (shared, name);
      g_hash_table_insert (paths, name, path);
    }
  for (guint i = 0; i < self->entries->len; i++)
    {
      SiftFacetEntry *entry = sift_facet_get_entry (self, i);

      entry->needs_path = entry->value.is_known && g_hash_table_contains (shared, entry->value.name);
    }
}

/* The others stay, since a filter that is written anew must go on naming them. */
static void
put_matches_first (SiftFacet *self)
{
  g_autofree char *item = sift_search_dup_pattern (self->search);
  g_autofree char *folded = g_utf8_casefold (item, -1);
  SiftTerm term = { own_keys[self->kind][0], SIFT_KEEP, item };
  g_autoptr (GArray) hidden = sift_array_new (SiftFacetEntry);
  guint n_kept = 0;

  self->search_is_pattern = TRUE;
  for (guint i = 0; i < self->entries->len; i++)
    {
      const SiftFacetEntry *entry = sift_facet_get_entry (self, i);
      g_autofree char *name = entry->value.is_known ? g_utf8_casefold (entry->value.name, -1) : NULL;
      gboolean is_match = name != NULL && sift_pattern_matches (folded, name);

      self->search_is_pattern &= is_match == sift_term_matches (&term, &entry->value);
      if (is_match)
        *sift_facet_get_entry (self, n_kept++) = *entry;
      else
        sift_array_add (hidden, entry);
    }
  g_array_append_vals (g_array_set_size (self->entries, n_kept), hidden->data, hidden->len);
  self->n_hidden = hidden->len;
}

void
sift_facet_count (SiftFacet *self)
{
  g_autoptr (SiftFilter) others = sift_facet_copy_other_terms (self->kind, self->filter);
  g_autoptr (SiftSelection) selection = sift_slice_select (self->overview, others, self->stacks);
  guint32 event = self->event;

  self->entries = sift_array_new (SiftFacetEntry);
  if (self->kind == SIFT_FACET_TIME)
    count_ranges (self, selection, event);
  else if (self->kind == SIFT_FACET_EVENTS)
    count_events (self, selection);
  else if (self->kind == SIFT_FACET_CPUS ||
           (self->stacks != NULL && sift_selection_is_covered (selection, self->stacks)))
    count_values (self, selection, event);
  else
    self->awaits_stacks = TRUE;
  if (self->kind == SIFT_FACET_BINARIES)
    find_namesakes (self);
  if (*self->search != '\0')
    put_matches_first (self);
}

SiftFacet *
sift_facet_ref (SiftFacet *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  SiftFacet *self = data;

  g_clear_pointer (&self->entries, g_array_unref);
  g_clear_pointer (&self->stacks, sift_stack_set_unref);
  g_object_unref (self->filter);
  sift_overview_unref (self->overview);
  g_free (self->search);
}

void
sift_facet_unref (SiftFacet *self)
{
  g_atomic_rc_box_release_full (self, clear);
}
