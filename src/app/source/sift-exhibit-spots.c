/* The ways through an exhibit, and what to say of its places. */

#include "config.h"

#include "app/source/sift-exhibit.h"

#include <glib/gi18n-lib.h>

#include "util/sift-text.h"

#define NOWHERE ((SiftCodeSpot){ 0, SIFT_NONE })

static gboolean
is_code (const SiftExhibit *self, SiftCodeSpot spot)
{
  return spot.page == sift_exhibit_get_code_page (self);
}

static SiftCodeRow
get_row (const SiftExhibit *self, SiftCodeSpot spot)
{
  const SiftCodePage *page = sift_exhibit_get_page (self, spot.page);

  return spot.row < page->rows->len ? *sift_code_page_get_row (page, spot.row)
                                    : (SiftCodeRow){ SIFT_NONE, SIFT_NONE };
}

static SiftCodeSpot
find_item (const SiftExhibit *self, gboolean is_instruction, guint32 item)
{
  SiftCodeSpot spot = { is_instruction ? sift_exhibit_get_code_page (self)
                                       : sift_listing_get_line (self->book->listing, item)->file };

  for (; spot.row < sift_exhibit_get_page (self, spot.page)->rows->len; spot.row++)
    if (get_row (self, spot).item == item)
      return spot;
  return NOWHERE;
}

SiftCosts
sift_exhibit_get_costs (const SiftExhibit *self, SiftCodeSpot spot)
{
  guint32 item = get_row (self, spot).item;

  if (item == SIFT_NONE)
    return (SiftCosts){ 0 };
  return (is_code (self, spot) ? self->annotation->instructions : self->annotation->lines)[item];
}

SiftCodeSpot
sift_exhibit_step_by_heat (const SiftExhibit *self, SiftCodeSpot spot, int direction)
{
  const SiftListing *listing = self->book->listing;
  g_autoptr (GArray) ranked =
      is_code (self, spot) ? sift_costs_rank (self->annotation->instructions, listing->instructions->len)
                           : sift_costs_rank (self->annotation->lines, listing->lines->len);
  guint32 item = get_row (self, spot).item;
  guint rank = 0;

  while (rank < ranked->len && g_array_index (ranked, guint32, rank) != item)
    rank++;
  rank = rank < ranked->len && direction != 0 ? rank + (guint) direction : 0;
  return rank < ranked->len ? find_item (self, is_code (self, spot), g_array_index (ranked, guint32, rank))
                            : NOWHERE;
}

SiftCodeSpot
sift_exhibit_find_hottest (const SiftExhibit *self, guint32 page)
{
  SiftCodeSpot best = { page, SIFT_NONE };

  for (SiftCodeSpot spot = { page }; spot.row < sift_exhibit_get_page (self, page)->rows->len; spot.row++)
    if (get_row (self, spot).item != SIFT_NONE &&
        (best.row == SIFT_NONE ||
         sift_exhibit_get_costs (self, spot).inclusive > sift_exhibit_get_costs (self, best).inclusive))
      best = spot;
  return best;
}

SiftCodeSpot
sift_exhibit_find_start (const SiftExhibit *self, guint32 number)
{
  const SiftListing *listing = self->book->listing;
  SiftCodeSpot hottest = sift_exhibit_step_by_heat (self, NOWHERE, 0);

  for (guint i = 0; i < self->annotation->files->len; i++)
    {
      guint32 line =
          sift_listing_find_line (listing, g_array_index (self->annotation->files, guint32, i), number);

      if (line != SIFT_NONE)
        return find_item (self, FALSE, line);
    }
  return hottest.row != SIFT_NONE ? hottest : sift_exhibit_find_hottest (self, 0);
}

SiftCodeSpot
sift_exhibit_find_mate (const SiftExhibit *self, SiftCodeSpot spot)
{
  const SiftListing *listing = self->book->listing;
  const SiftCosts *costs = self->annotation->instructions;
  guint32 line = get_row (self, spot).line;
  guint32 best = SIFT_NONE;

  if (line == SIFT_NONE)
    return NOWHERE;
  if (is_code (self, spot))
    return find_item (self, FALSE, line);
  for (guint32 i = 0; i < listing->instructions->len; i++)
    if (sift_listing_get_instruction (listing, i)->line == line &&
        (best == SIFT_NONE || costs[i].inclusive > costs[best].inclusive))
      best = i;
  return best != SIFT_NONE ? find_item (self, TRUE, best) : NOWHERE;
}

static const SiftListedInstruction *
get_instruction (const SiftExhibit *self, SiftCodeSpot spot)
{
  guint32 item = is_code (self, spot) ? get_row (self, spot).item : SIFT_NONE;

  return item != SIFT_NONE ? sift_listing_get_instruction (self->book->listing, item) : NULL;
}

SiftCodeSpot
sift_exhibit_find_jump (const SiftExhibit *self, SiftCodeSpot spot)
{
  const SiftListedInstruction *instruction = get_instruction (self, spot);

  if (instruction == NULL)
    return NOWHERE;
  spot.row = sift_code_page_find_place (sift_exhibit_get_page (self, spot.page), instruction->piece.target);
  return spot;
}

static const SiftFunctionKey *
find_function (const SiftExhibit *self, const char *name, const char *binary)
{
  for (guint i = 0; name != NULL && i < self->functions->len; i++)
    {
      const SiftFunctionKey *function = &g_array_index (self->functions, SiftFunctionCost, i).function;

      if (sift_function_key_matches (&(SiftFunctionKey){ name, binary }, function) &&
          !sift_function_key_matches (self->book->listing->function, function))
        return function;
    }
  return NULL;
}

static gboolean
is_holder (const SiftListing *listing, const char *name)
{
  for (guint i = 0; i < listing->parts->len; i++)
    if (g_strcmp0 (g_array_index (listing->parts, SiftListedPart, i).holder, name) == 0)
      return TRUE;
  return FALSE;
}

const SiftFunctionKey *
sift_exhibit_find_callee (const SiftExhibit *self, SiftCodeSpot spot)
{
  const SiftListedInstruction *instruction =
      get_instruction (self, is_code (self, spot) ? spot : sift_exhibit_find_mate (self, spot));
  const char *binary = self->book->listing->function->binary;
  const SiftFunctionKey *callee = NULL;
  g_autofree char *name = NULL;
  char *suffix;

  if (instruction == NULL)
    return NULL;
  if ((name = g_strdup (instruction->target_name)) != NULL)
    {
      gboolean is_import = g_str_has_suffix (name, "@plt");

      if ((suffix = g_strrstr (name, is_import ? "@plt" : "+0x")) != NULL)
        *suffix = '\0';
      /* A jump inside the function that this one is inlined into calls nothing. */
      if (is_import || suffix == NULL || !is_holder (self->book->listing, name))
        callee = find_function (self, name, is_import || instruction->piece.slot != 0 ? NULL : binary);
    }
  return callee != NULL ? callee : find_function (self, instruction->inlined, binary);
}

char *
sift_exhibit_describe_costs (const SiftExhibit *self, SiftCosts costs)
{
  g_autofree char *inclusive = sift_index_format_cost (self->index, self->event, costs.inclusive);
  g_autofree char *inclusive_share =
      sift_format_share ((double) costs.inclusive / (double) MAX (self->total, 1));
  g_autofree char *own = sift_index_format_cost (self->index, self->event, costs.self);
  g_autofree char *own_share = sift_format_share ((double) costs.self / (double) MAX (self->total, 1));

  if (costs.inclusive == 0)
    return g_strdup (_ ("no cost in this selection"));
  /* Translators: twice a share and an amount */
  return g_strdup_printf (_ ("%s (%s) inclusive, %s (%s) self"), inclusive_share, inclusive, own_share, own);
}

char *
sift_exhibit_describe_spot (const SiftExhibit *self, SiftCodeSpot spot)
{
  const SiftListedInstruction *instruction = get_instruction (self, spot);
  SiftCodeRow row = get_row (self, spot);
  g_autofree char *costs = sift_exhibit_describe_costs (self, sift_exhibit_get_costs (self, spot));
  g_autofree char *place = NULL;
  g_autoptr (GString) text = g_string_new (NULL);

  if (row.place == 0)
    return g_strdup ("");
  place = sift_code_page_dup_place (sift_exhibit_get_page (self, spot.page), spot.row);
  g_string_printf (text, instruction != NULL ? _ ("Address %s: %s") : _ ("Line %s: %s"), place, costs);
  if (instruction != NULL && instruction->inlined != NULL && instruction->inlined_file != NULL)
    /* Translators: a file, a line and a function */
    g_string_append_printf (text, _ (" — from %s:%u in %s"), sift_path_get_name (instruction->inlined_file),
                            instruction->inlined_line, instruction->inlined);
  return sift_dup_printable (text->str);
}

static void
add_note (GString *notes, const char *sentence)
{
  g_autofree char *printable = sentence != NULL ? sift_dup_printable (sentence) : NULL;

  if (printable != NULL)
    g_string_append_printf (notes, notes->len > 0 ? "\n%s" : "%s", printable);
}

char *
sift_exhibit_dup_notes (const SiftExhibit *self, guint32 page)
{
  const SiftListing *listing = self->book->listing;
  GString *notes = g_string_new (NULL);

  if (page == SIFT_NONE)
    {
      add_note (notes, listing->why_no_files);
      add_note (notes, listing->why_no_code);
      for (guint i = 0; i < self->annotation->notes->len; i++)
        add_note (notes, self->annotation->notes->pdata[i]);
    }
  else if (page == sift_exhibit_get_code_page (self))
    for (guint i = 0; i < listing->code_doubts->len; i++)
      add_note (notes, listing->code_doubts->pdata[i]);
  else
    {
      add_note (notes, sift_listing_get_file (listing, page)->trouble);
      add_note (notes, sift_listing_get_file (listing, page)->doubt);
    }
  return g_string_free (notes, notes->len == 0);
}
