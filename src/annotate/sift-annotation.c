#include "config.h"

#include "annotate/sift-annotation.h"

#include <glib/gi18n-lib.h>

#include "util/sift-text.h"

#define MOST_KIN 3

typedef struct
{
  SiftCosts *costs;
  guint32 *last_stacks; /* plus one, so that recursion counts once */
  guint32 count;
} Column;

static void
charge (const Column *column, guint32 place, guint32 stack, SiftCosts costs)
{
  place = MIN (place, column->count);
  column->costs[place].self += costs.self;
  if (column->last_stacks[place] != stack + 1)
    column->costs[place].inclusive += costs.inclusive;
  column->last_stacks[place] = stack + 1;
}

static void
add_stack (SiftAnnotation *self, const Column *lines, const Column *instructions, guint32 id, guint64 cost)
{
  const SiftListing *listing = self->listing;
  SiftStack stack = sift_stack_set_get_stack (listing->stacks, id);
  gboolean holds_it = FALSE;

  for (guint32 i = 0; i < stack.depth; i++)
    {
      guint32 frame = stack.frames[i];
      SiftCosts costs = { i == 0 ? cost : 0, cost };

      if (!listing->frame_holds_it[frame])
        continue;
      holds_it = TRUE;
      charge (instructions, (i == 0 ? listing->instruction_of_leaf : listing->instruction_of_caller)[frame],
              id, costs);
      for (guint32 at = sift_stack_set_get_frame (listing->stacks, frame)->site; at != SIFT_NONE;)
        {
          const SiftSite *site = sift_stack_set_get_site (listing->stacks, at);

          if (listing->is_function[site->function])
            {
              charge (lines, listing->line_of_site[at], id, costs);
              self->costs.self += costs.self;
            }
          costs.self = 0;
          at = site->inlined_at;
        }
    }
  self->costs.inclusive += holds_it ? cost : 0;
}

static int
compare_by_costs (gconstpointer pointer_a, gconstpointer pointer_b, gpointer costs)
{
  const SiftCosts *a = (const SiftCosts *) costs + *(const guint32 *) pointer_a;
  const SiftCosts *b = (const SiftCosts *) costs + *(const guint32 *) pointer_b;

  return a->inclusive != b->inclusive ? SIFT_COMPARE (b->inclusive, a->inclusive)
                                      : SIFT_COMPARE (b->self, a->self);
}

GArray *
sift_costs_rank (const SiftCosts *costs, guint count)
{
  GArray *ranked = sift_array_new (guint32);

  for (guint32 i = 0; i < count; i++)
    if (costs[i].inclusive > 0)
      sift_array_add (ranked, &i);
  g_array_sort_with_data (ranked, compare_by_costs, (gpointer) costs);
  return ranked;
}

static GArray *
rank_files (const SiftAnnotation *self)
{
  const SiftListing *listing = self->listing;
  g_autofree SiftCosts *sums = g_new0 (SiftCosts, (gsize) listing->files->len + 1);
  GArray *files = sift_array_new (guint32);

  for (guint32 i = 0; i < listing->lines->len; i++)
    {
      guint32 file = sift_listing_get_line (listing, i)->file;

      if (i == 0 || sift_listing_get_line (listing, i - 1)->file != file)
        sift_array_add (files, &file);
      sums[file].self += self->lines[i].self;
      sums[file].inclusive += self->lines[i].inclusive;
    }
  g_array_sort_with_data (files, compare_by_costs, sums);
  return files;
}

static void
add_note (SiftAnnotation *self, const char *format, guint64 cost, guint64 total, const char *name)
{
  g_autofree char *share = sift_format_share ((double) cost / (double) total);

  if (cost > 0)
    g_ptr_array_add (self->notes, g_strdup_printf (format, share, name));
}

static void
add_notes (SiftAnnotation *self, guint64 total, const GArray *functions)
{
  const SiftListing *listing = self->listing;
  guint n_kin = 0;

  if (listing->lines->len > 0)
    add_note (self, _ ("%s is in code for which the compiler noted no line"),
              self->lines[listing->lines->len].inclusive, total, NULL);
  if (listing->instructions->len > 0)
    add_note (self, _ ("%s is at addresses whose instructions are not listed"),
              self->instructions[listing->instructions->len].inclusive, total, NULL);
  for (guint i = 0; i < functions->len && n_kin < MOST_KIN; i++)
    {
      const SiftFunctionCost *other = sift_array_at (functions, SiftFunctionCost, i);

      if (!sift_functions_are_akin (listing->function, &other->function))
        continue;
      add_note (self, _ ("%s is in %s, which the compiler made of the same source and which counts apart"),
                other->costs.inclusive, total, other->function.name);
      n_kin++;
    }
}

SiftAnnotation *
sift_annotation_new (SiftListing *listing, const guint64 *stack_costs, guint64 total, const GArray *functions)
{
  SiftAnnotation *self = g_new0 (SiftAnnotation, 1);
  g_autofree guint32 *line_stacks = g_new0 (guint32, (gsize) listing->lines->len + 1);
  g_autofree guint32 *instruction_stacks = g_new0 (guint32, (gsize) listing->instructions->len + 1);
  Column lines, instructions;

  self->listing = sift_listing_ref (listing);
  self->lines = g_new0 (SiftCosts, (gsize) listing->lines->len + 1);
  self->instructions = g_new0 (SiftCosts, (gsize) listing->instructions->len + 1);
  self->notes = g_ptr_array_new_with_free_func (g_free);
  lines = (Column){ self->lines, line_stacks, listing->lines->len };
  instructions = (Column){ self->instructions, instruction_stacks, listing->instructions->len };
  for (guint32 id = 0; id < sift_interner_get_count (listing->stacks->stacks); id++)
    if (stack_costs[id] > 0)
      add_stack (self, &lines, &instructions, id, stack_costs[id]);
  self->files = rank_files (self);
  add_notes (self, MAX (total, 1), functions);
  return self;
}

void
sift_annotation_free (SiftAnnotation *self)
{
  sift_listing_unref (self->listing);
  g_free (self->lines);
  g_free (self->instructions);
  g_array_unref (self->files);
  g_ptr_array_unref (self->notes);
  g_free (self);
}
