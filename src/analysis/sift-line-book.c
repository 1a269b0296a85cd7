#include "analysis/sift-line-book.h"

#include "analysis/sift-stack-costs.h"
#include "util/sift-id-table.h"

typedef struct
{
  SiftBook book;
  GPtrArray *entries;
} LineBook;

typedef struct
{
  SiftEntry *entry;
  guint64 last_turn; /* so that recursion counts once */
} Line;

typedef struct
{
  LineBook *book;
  const SiftStackSet *stacks;
  guint8 *is_function;
  guint8 *frame_holds_it;
  SiftIdTable *lines; /* (file, line) → Line */
  guint64 turn;
} Tally;

static void
add_site (Tally *tally, guint32 id, guint column, SiftCosts costs)
{
  const SiftSite *site = sift_stack_set_get_site (tally->stacks, id);
  const SiftBook *book = &tally->book->book;
  SiftKeyValue value = sift_key_get_info (SIFT_KEY_SRCLINE)->get (book->index, tally->stacks, id);
  Line *line = sift_id_table_get (tally->lines, value.is_known ? sift_id_pair (site->file, site->line) : 0);

  if (line->entry == NULL)
    line->entry = sift_book_add_entry (book, tally->book->entries, SIFT_KEY_SRCLINE,
                                       value.is_known ? value : (SiftKeyValue){ 0 });
  line->entry->costs[column].self += costs.self;
  if (line->last_turn != tally->turn)
    line->entry->costs[column].inclusive += costs.inclusive;
  line->last_turn = tally->turn;
}

static void
add_stack (Tally *tally, SiftStack stack, guint column, guint64 cost)
{
  tally->turn++;
  for (guint32 i = 0; i < stack.depth; i++)
    {
      guint32 innermost;

      if (!tally->frame_holds_it[stack.frames[i]])
        continue;
      innermost = sift_stack_set_get_frame (tally->stacks, stack.frames[i])->site;
      for (guint32 id = innermost; id != SIFT_NONE;
           id = sift_stack_set_get_site (tally->stacks, id)->inlined_at)
        if (tally->is_function[sift_stack_set_get_site (tally->stacks, id)->function])
          add_site (tally, id, column, (SiftCosts){ i == 0 && id == innermost ? cost : 0, cost });
    }
}

static void
list_lines (const SiftBook *book, const SiftEntry *parent, GPtrArray *entries)
{
  const LineBook *self = (const LineBook *) book;

  for (guint i = 0; i < self->entries->len; i++)
    g_ptr_array_add (entries, g_memdup2 (self->entries->pdata[i],
                                         sizeof (SiftEntry) + book->events->len * sizeof (SiftCosts)));
}

static void
clear_book (SiftBook *book)
{
  g_ptr_array_unref (((LineBook *) book)->entries);
}

SiftBook *
sift_line_book_new (const SiftSelection *selection,
                    const SiftStackSet *stacks,
                    const SiftFunctionKey *function,
                    guint32 event)
{
  g_autoptr (GArray) events = sift_book_choose_events (selection, event);
  g_autofree guint8 *is_function = sift_function_key_mark (function, selection->index, stacks);
  g_autofree guint8 *frame_holds_it = sift_function_key_mark_frames (is_function, stacks);
  g_autoptr (SiftIdTable) lines = sift_id_table_new (sizeof (Line));
  LineBook *self = sift_book_alloc (sizeof *self, selection->index);
  Tally tally = { self, stacks, is_function, frame_holds_it, lines };

  self->book.list = list_lines;
  self->book.clear = clear_book;
  self->entries = sift_entries_new ();
  g_array_set_size (self->book.events, events->len);
  for (guint column = 0; column < events->len; column++)
    {
      SiftBookEvent *own = sift_array_at (self->book.events, SiftBookEvent, column);
      g_autofree guint64 *costs = NULL;

      own->event = g_array_index (events, guint32, column);
      costs = sift_stack_costs_new (selection, stacks, own->event, &own->total);
      for (guint32 stack = 0; stack < sift_interner_get_count (stacks->stacks); stack++)
        if (costs[stack] > 0)
          add_stack (&tally, sift_stack_set_get_stack (stacks, stack), column, costs[stack]);
    }
  return &self->book;
}
