#include "analysis/sift-sample-list.h"

#include "analysis/sift-function-key.h"
#include "analysis/sift-name-search.h"
#include "analysis/sift-notices.h"

typedef struct
{
  guint32 place; /* among the selection's rows, or its waits */
  gboolean is_wait;
} Item;

struct _SiftSampleList
{
  const SiftSelection *selection;
  Item *items;
  guint32 count;
  gboolean doubts_cpus;
};

/* What a search finds, a byte for each. */
typedef struct
{
  guint8 *events;
  guint8 *states;
  guint8 *stacks;
} Finds;

static SiftListed
describe (const SiftSelection *selection, Item item)
{
  const SiftRows *rows = &selection->index->rows;
  const SiftWaitPiece *piece;
  const SiftWait *wait;

  if (!item.is_wait)
    {
      guint32 row = selection->rows[item.place];

      return (SiftListed){ rows->time_ns[row], rows->cost[row], rows->event[row],
                           rows->state[row],   SIFT_NONE,       row,
                           rows->cpu[row] };
    }
  piece = sift_selection_get_piece (selection, item.place);
  wait = sift_index_get_wait (selection->index, piece->wait);
  return (SiftListed){ piece->start_ns,
                       piece->end_ns - piece->start_ns,
                       sift_index_get_wait_event (selection->index, wait->kind),
                       wait->state,
                       piece->wait,
                       wait->stack_row,
                       wait->cpu };
}

static guint8 *
search_stacks (const SiftNameSearch *search, const SiftIndex *index, const SiftStackSet *stacks)
{
  g_autofree guint8 *functions = g_new (guint8, (gsize) sift_interner_get_count (stacks->functions) + 1);
  guint8 *found = g_new0 (guint8, (gsize) sift_interner_get_count (stacks->stacks) + 1);
  g_autofree guint8 *frames = NULL;

  for (guint32 i = 0; i < sift_interner_get_count (stacks->functions); i++)
    {
      SiftFunctionKey key = sift_function_key_of (index, stacks, sift_stack_set_get_function (stacks, i));
      g_autofree char *title = sift_function_key_dup_title (&key);

      functions[i] = (guint8) sift_name_search_finds (search, title);
    }
  frames = sift_function_key_mark_frames (functions, stacks);
  for (guint32 id = 0; id < sift_interner_get_count (stacks->stacks); id++)
    {
      SiftStack stack = sift_stack_set_get_stack (stacks, id);

      for (guint32 i = 0; i < stack.depth && !found[id]; i++)
        found[id] = frames[stack.frames[i]];
    }
  return found;
}

static Finds
search_all (const SiftNameSearch *search, const SiftIndex *index, const SiftStackSet *stacks)
{
  guint32 n_events = sift_index_get_wait_event (index, SIFT_N_WAIT_KINDS);
  Finds finds = { g_new (guint8, n_events), g_new (guint8, (gsize) index->states->len + 1),
                  search_stacks (search, index, stacks) };

  for (guint32 event = 0; event < n_events; event++)
    {
      g_autofree char *title = sift_index_dup_event_title (index, event);

      finds.events[event] = (guint8) sift_name_search_finds (search, title);
    }
  for (guint32 i = 0; i < index->states->len; i++)
    finds.states[i] =
        sift_name_search_finds (search, sift_index_get_text (index, sift_index_get_state (index, i)->name)) ||
        sift_name_search_finds (search,
                                sift_index_get_text (index, sift_index_get_state (index, i)->process_name));
  return finds;
}

static void
keep_found (SiftSampleList *self, const SiftNameSearch *search, const SiftStackSet *stacks)
{
  Finds finds = search_all (search, self->selection->index, stacks);
  guint32 n_kept = 0;

  for (guint32 i = 0; i < self->count; i++)
    {
      SiftListed listed = sift_sample_list_get (self, i);

      if (finds.events[listed.event] || finds.states[listed.state] ||
          (listed.row != SIFT_NONE && finds.stacks[stacks->stack_of_row[listed.row]]))
        self->items[n_kept++] = self->items[i];
    }
  self->count = n_kept;
  g_free (finds.events);
  g_free (finds.states);
  g_free (finds.stacks);
}

SiftSampleList *
sift_sample_list_new (const SiftSelection *selection,
                      const SiftStackSet *stacks,
                      const SiftSampleListOptions *options)
{
  const SiftIndex *index = selection->index;
  g_autoptr (SiftNameSearch) search = options->search != NULL ? sift_name_search_new (options->search) : NULL;
  guint32 n_waits = options->event >= index->events->len ? selection->waits->len : 0;
  SiftSampleList *self = g_new (SiftSampleList, 1);

  *self = (SiftSampleList){ selection, g_new (Item, (gsize) selection->n_rows + n_waits + 1),
                            .doubts_cpus = sift_notices_doubt_cpus (index) };
  for (guint32 row = 0, wait = 0; row < selection->n_rows || wait < n_waits;)
    if (wait == n_waits ||
        (row < selection->n_rows &&
         index->rows.time_ns[selection->rows[row]] <= sift_selection_get_piece (selection, wait)->start_ns))
      {
        if (!options->has_only_event || index->rows.event[selection->rows[row]] == options->event)
          self->items[self->count++] = (Item){ row, FALSE };
        row++;
      }
    else
      {
        if (sift_index_is_wait_of (
                index, sift_index_get_wait (index, sift_selection_get_piece (selection, wait)->wait),
                options->event))
          self->items[self->count++] = (Item){ wait, TRUE };
        wait++;
      }
  if (search != NULL)
    keep_found (self, search, stacks);
  return self;
}

void
sift_sample_list_free (SiftSampleList *self)
{
  g_free (self->items);
  g_free (self);
}

guint32
sift_sample_list_get_count (const SiftSampleList *self)
{
  return self->count;
}

SiftListed
sift_sample_list_get (const SiftSampleList *self, guint32 place)
{
  SiftListed listed = describe (self->selection, self->items[place]);

  if (self->doubts_cpus)
    listed.cpu = SIFT_CPU_UNKNOWN;
  return listed;
}

guint32
sift_sample_list_find_time (const SiftSampleList *self, guint64 time_ns)
{
  guint32 low = 0;

  if (self->count == 0)
    return SIFT_NONE;
  for (guint32 high = self->count - 1; low < high;)
    {
      guint32 middle = low + (high - low) / 2;

      if (sift_sample_list_get (self, middle).time_ns < time_ns)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

guint32
sift_sample_list_find (const SiftSampleList *self, const SiftListed *listed)
{
  const SiftWait *wait =
      listed->wait != SIFT_NONE ? sift_index_get_wait (self->selection->index, listed->wait) : NULL;
  /* Another filter may clip a wait anywhere, and to several parts. */
  SiftSpan span = wait != NULL ? (SiftSpan){ wait->start_ns, wait->end_ns }
                               : (SiftSpan){ listed->time_ns, listed->time_ns };
  guint32 found = SIFT_NONE;

  for (guint32 i = sift_sample_list_find_time (self, span.start_ns); i < self->count; i++)
    {
      SiftListed other = sift_sample_list_get (self, i);

      if (other.time_ns > (found != SIFT_NONE ? listed->time_ns : span.end_ns))
        break;
      if (other.wait == listed->wait && other.row == listed->row)
        found = i;
    }
  return found != SIFT_NONE ? found : sift_sample_list_find_time (self, listed->time_ns);
}

GArray *
sift_stack_lines_new (const SiftStackSet *stacks, guint32 row)
{
  SiftStack stack =
      row != SIFT_NONE ? sift_stack_set_get_stack (stacks, stacks->stack_of_row[row]) : (SiftStack){ 0 };
  GArray *lines = sift_array_new (SiftStackLine);

  for (guint32 i = 0; i < stack.depth; i++)
    for (guint32 site = sift_stack_set_get_frame (stacks, stack.frames[i])->site; site != SIFT_NONE;
         site = sift_stack_set_get_site (stacks, site)->inlined_at)
      sift_array_add (lines, &(SiftStackLine){ stack.frames[i], site });
  return lines;
}
