#include "config.h"

#include "cli/sift-annotation-output.h"

#include <glib/gi18n-lib.h>

#include "cli/sift-table.h"
#include "util/sift-text.h"

#define TAB_WIDTH 8
#define LONGEST_GAP 20 /* of lines without code that are printed */
#define NAME_WIDTH 60
/* Of the function's own inclusive cost. */
#define HOT_SHARE 0.1
#define WARM_SHARE 0.01

typedef struct
{
  const SiftAnnotation *annotation;
  const SiftListing *listing;
  const SiftAnnotatedEvent *event;
  SiftTerminal terminal;
  GString *out;
} Page;

static void
append_line (const Page *page, SiftStyle style, const char *text)
{
  g_autofree char *printable = text != NULL ? sift_dup_printable (text) : NULL;

  if (printable == NULL)
    return;
  sift_terminal_append (&page->terminal, page->out, style, printable);
  g_string_append_c (page->out, '\n');
}

static char *
format_share (const Page *page, guint64 cost)
{
  return sift_format_share ((double) cost / (double) MAX (page->event->total, 1));
}

static void
add_cost (const Page *page, SiftTable *table, guint64 cost)
{
  double share = (double) cost / (double) MAX (page->annotation->costs.inclusive, 1);
  SiftStyle heat = share >= HOT_SHARE    ? SIFT_STYLE_HOT
                   : share >= WARM_SHARE ? SIFT_STYLE_WARM
                                         : SIFT_STYLE_PLAIN;

  sift_table_take_cell (table, (SiftCell){ cost > 0 ? format_share (page, cost) : g_strdup (""), heat });
  sift_table_take (table, cost > 0 ? sift_index_format_cost (page->event->index, page->event->event, cost)
                                   : g_strdup (""));
}

static void
add_row (const Page *page, SiftTable *table, SiftCosts costs, char *place, char *text)
{
  add_cost (page, table, costs.inclusive);
  add_cost (page, table, costs.self);
  sift_table_take_cell (table, (SiftCell){ place, SIFT_STYLE_FAINT });
  sift_table_take (table, text);
}

static SiftTable *
new_table (const char *kinds, const char *const *titles)
{
  SiftTable *table = sift_table_new (kinds);
  const char *const cost_titles[] = { _ ("Inclusive"), "", _ ("Self"), "" };

  for (gsize i = 0; kinds[i] != '\0'; i++)
    sift_table_take_cell (
        table, (SiftCell){ g_strdup (i < G_N_ELEMENTS (cost_titles) ? cost_titles[i]
                                                                    : titles[i - G_N_ELEMENTS (cost_titles)]),
                           SIFT_STYLE_FAINT });
  return table;
}

static char *
expand_tabs (const char *line)
{
  GString *text = g_string_new (NULL);
  guint column = 0;

  for (const char *at = line != NULL ? line : ""; *at != '\0'; at = g_utf8_next_char (at))
    {
      guint width = *at == '\t' ? TAB_WIDTH - column % TAB_WIDTH : sift_count_cells_of_character (at);

      if (*at == '\t')
        g_string_append_printf (text, "%*s", (int) width, "");
      else
        g_string_append_unichar (text, g_utf8_get_char (at));
      column += width;
    }
  return g_strchomp (g_string_free (text, FALSE));
}

static void
add_source_line (const Page *page,
                 SiftTable *table,
                 const SiftSourceFile *file,
                 guint32 number,
                 SiftCosts costs)
{
  add_row (page, table, costs, g_strdup_printf ("%u", number),
           expand_tabs (sift_source_file_get_line (file, number)));
}

static void
append_file (const Page *page, guint32 id)
{
  const SiftSourceFile *file = sift_listing_get_file (page->listing, id);
  g_autoptr (SiftTable) table = new_table ("rrrrrl", (const char *[]){ _ ("Line"), "" });
  guint32 previous = 0;

  g_string_append_c (page->out, '\n');
  append_line (page, SIFT_STYLE_STRONG, file->found_path != NULL ? file->found_path : file->path);
  append_line (page, SIFT_STYLE_WARM, file->trouble);
  append_line (page, SIFT_STYLE_WARM, file->doubt);
  for (guint32 i = 0; i < page->listing->lines->len; i++)
    {
      const SiftListedLine *line = sift_listing_get_line (page->listing, i);
      gboolean has_text = sift_source_file_get_line (file, line->number) != NULL;

      if (line->file != id || (!has_text && page->annotation->lines[i].inclusive == 0))
        continue;
      if (previous > 0 && has_text && line->number - previous > LONGEST_GAP)
        add_row (page, table, (SiftCosts){ 0 }, g_strdup ("…"), g_strdup (""));
      else if (previous > 0 && has_text)
        while (++previous < line->number)
          add_source_line (page, table, file, previous, (SiftCosts){ 0 });
      add_source_line (page, table, file, line->number, page->annotation->lines[i]);
      previous = line->number;
    }
  if (previous > 0)
    sift_table_append_to (table, page->out, &page->terminal);
}

static char *
describe_origin (const Page *page, const SiftListedInstruction *instruction)
{
  const SiftListedLine *line =
      instruction->line != SIFT_NONE ? sift_listing_get_line (page->listing, instruction->line) : NULL;

  if (line == NULL)
    return g_strdup ("");
  if (page->listing->files->len == 1)
    return g_strdup_printf ("%u", line->number);
  return g_strdup_printf (
      "%s:%u", sift_path_get_name (sift_listing_get_file (page->listing, line->file)->path), line->number);
}

static void
append_part (const Page *page, const SiftListedPart *part)
{
  g_autoptr (SiftTable) table = new_table ("rrrrrrl", (const char *[]){ _ ("Line"), _ ("Address"), "" });
  g_autofree char *title = part->holder != NULL
                               ? g_strdup_printf (_ ("Instructions inlined into %s"), part->holder)
                               : g_strdup (_ ("Instructions"));

  for (guint32 id = part->first; id < part->first + part->n_instructions; id++)
    {
      const SiftListedInstruction *instruction = sift_listing_get_instruction (page->listing, id);
      g_autofree char *text = sift_listed_instruction_dup_text (instruction);
      g_autofree char *remark = sift_listed_instruction_dup_remark (instruction, NAME_WIDTH);

      if (id > part->first && !sift_listing_runs_on (page->listing, id - 1))
        {
          add_row (page, table, (SiftCosts){ 0 }, g_strdup (""), g_strdup ("…"));
          sift_table_take (table, g_strdup (""));
        }
      add_row (page, table, page->annotation->instructions[id], describe_origin (page, instruction),
               g_strdup_printf ("%" G_GINT64_MODIFIER "x", instruction->piece.elf_addr));
      sift_table_take (table, g_strconcat (text, remark, NULL));
    }
  g_string_append_c (page->out, '\n');
  append_line (page, SIFT_STYLE_STRONG, title);
  sift_table_append_to (table, page->out, &page->terminal);
}

static void
append_heading (const Page *page)
{
  const SiftAnnotatedEvent *event = page->event;
  SiftCosts costs = page->annotation->costs;
  g_autofree char *inclusive = sift_index_format_cost (event->index, event->event, costs.inclusive);
  g_autofree char *inclusive_share = format_share (page, costs.inclusive);
  g_autofree char *own = sift_index_format_cost (event->index, event->event, costs.self);
  g_autofree char *own_share = format_share (page, costs.self);
  g_autofree char *title = g_strdup_printf (C_ ("function in binary", "%s in %s"),
                                            page->listing->function->name, page->listing->function->binary);
  /* Translators: an event, such as “cycles”, and then twice a share and an amount */
  g_autofree char *summary = g_strdup_printf (_ ("%s: %s (%s) inclusive, %s (%s) self"),
                                              sift_index_get_event_name (event->index, event->event),
                                              inclusive_share, inclusive, own_share, own);

  append_line (page, SIFT_STYLE_STRONG, title);
  append_line (page, SIFT_STYLE_PLAIN, summary);
  for (guint i = 0; i < page->annotation->notes->len; i++)
    append_line (page, SIFT_STYLE_WARM, page->annotation->notes->pdata[i]);
}

void
sift_annotation_append_text (const SiftAnnotation *self,
                             const SiftAnnotatedEvent *event,
                             const SiftTerminal *terminal,
                             GString *out)
{
  /* Code that is cut in the middle misleads, so it is never fitted to the width. */
  Page page = { self, self->listing, event, { .has_colour = terminal->has_colour }, out };

  append_heading (&page);
  append_line (&page, SIFT_STYLE_WARM, page.listing->why_no_files);
  append_line (&page, SIFT_STYLE_WARM, page.listing->why_no_code);
  for (guint i = 0; i < page.listing->code_doubts->len; i++)
    append_line (&page, SIFT_STYLE_WARM, page.listing->code_doubts->pdata[i]);
  for (guint i = 0; i < self->files->len; i++)
    append_file (&page, g_array_index (self->files, guint32, i));
  for (guint i = 0; i < page.listing->parts->len; i++)
    append_part (&page, sift_array_at (page.listing->parts, SiftListedPart, i));
}
