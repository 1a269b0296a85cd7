#include "config.h"

#include "app/source/sift-code-page.h"

#include <glib/gi18n-lib.h>

#include "analysis/sift-shorten.h"
#include "util/sift-text.h"

/* A text view must measure all lines before it can scroll to one, and takes seconds for a very long one. */
#define MOST_LINES_AROUND 200
#define MOST_CHARACTERS 1000
#define NAME_WIDTH 60

static SiftCodePage *
new_page (const SiftSourceFile *file)
{
  SiftCodePage page = { file, g_string_new (NULL), sift_array_new (SiftCodeRow),
                        sift_array_new (SiftCodeSpan) };

  return g_memdup2 (&page, sizeof page);
}

static void
add_row (SiftCodePage *self, SiftCodeRow row, const char *text)
{
  gboolean is_long = g_utf8_strlen (text, -1) > MOST_CHARACTERS;

  g_string_append (self->text, self->rows->len > 0 ? "\n" : "");
  g_string_append_len (self->text, text,
                       is_long ? g_utf8_offset_to_pointer (text, MOST_CHARACTERS) - text : -1);
  g_string_append (self->text, is_long ? "…" : "");
  sift_array_add (self->rows, &row);
}

static void
ink_last_row (SiftCodePage *self, gsize start, gsize end, SiftCodeInk ink)
{
  if (start < end && end <= MOST_CHARACTERS)
    sift_array_add (self->spans, &(SiftCodeSpan){ self->rows->len - 1, (guint32) start, (guint32) end, ink });
}

static void
add_aside (SiftCodePage *self, SiftCodeRow row, const char *text, SiftCodeInk ink)
{
  add_row (self, row, text);
  ink_last_row (self, 0, strlen (text), ink);
}

/* Those from @first to before @end, as far as the file has them. */
static void
add_plain_lines (SiftCodePage *self, guint64 first, guint64 end, guint64 next_with_code)
{
  gboolean is_skipping = FALSE;

  for (guint64 number = first; number < MIN (end, (guint64) self->file->lines->len + 1); number++)
    {
      gboolean is_near =
          (first > 1 && number - first < MOST_LINES_AROUND) || next_with_code - number <= MOST_LINES_AROUND;

      if (is_near)
        add_row (self, (SiftCodeRow){ SIFT_NONE, SIFT_NONE, number },
                 sift_source_file_get_line (self->file, (guint32) number));
      else if (!is_skipping)
        add_aside (self, (SiftCodeRow){ SIFT_NONE, SIFT_NONE }, "…", SIFT_INK_REMARK);
      is_skipping = !is_near;
    }
}

SiftCodePage *
sift_code_page_new_for_file (const SiftListing *listing, guint32 file)
{
  SiftCodePage *self = new_page (sift_listing_get_file (listing, file));
  g_autofree char *name = sift_dup_printable (sift_path_get_name (self->file->path));
  guint64 next = 1;

  for (guint32 i = 0; i < listing->lines->len; i++)
    {
      const SiftListedLine *line = sift_listing_get_line (listing, i);
      const char *text = sift_source_file_get_line (self->file, line->number);
      g_autofree char *stand_in = text == NULL ? g_strdup_printf ("%s:%u", name, line->number) : NULL;

      if (line->file != file)
        continue;
      add_plain_lines (self, next, line->number, line->number);
      if (text != NULL)
        add_row (self, (SiftCodeRow){ i, i, line->number }, text);
      else
        add_aside (self, (SiftCodeRow){ i, i, line->number }, stand_in, SIFT_INK_REMARK);
      next = (guint64) line->number + 1;
    }
  add_plain_lines (self, next, G_MAXUINT64, G_MAXUINT64);
  return self;
}

static void
add_instruction (SiftCodePage *self, const SiftListing *listing, guint32 id)
{
  const SiftListedInstruction *instruction = sift_listing_get_instruction (listing, id);
  g_autofree char *code = sift_listed_instruction_dup_text (instruction);
  g_autofree char *remark = sift_listed_instruction_dup_remark (instruction, NAME_WIDTH);
  g_autofree char *text = g_strconcat (code, remark, NULL);
  const char *inlined = instruction->inlined != NULL ? strstr (remark, "  # ") : NULL;
  gsize target_end = inlined != NULL ? strlen (code) + (gsize) (inlined - remark) : strlen (text);

  add_row (self, (SiftCodeRow){ id, instruction->line, instruction->piece.elf_addr }, text);
  if (instruction->piece.kind == SIFT_PIECE_INSTRUCTION)
    ink_last_row (self, 0, strlen (instruction->piece.mnemonic), SIFT_INK_MNEMONIC);
  else
    ink_last_row (self, 0, strlen (code), SIFT_INK_REMARK);
  ink_last_row (self, strlen (code), target_end, SIFT_INK_TARGET);
  ink_last_row (self, target_end, strlen (text), SIFT_INK_REMARK);
}

static void
add_heading (SiftCodePage *self, const SiftListing *listing, const SiftListedPart *part)
{
  g_autofree char *name = sift_dup_printable (part->holder != NULL ? part->holder : listing->function->name);
  g_autofree char *shorter = sift_fold_function (name, NAME_WIDTH);
  g_autofree char *text = g_strdup_printf (part->holder != NULL ? _ ("Inlined into %s") : "%s", shorter);

  if (self->rows->len > 0)
    add_row (self, (SiftCodeRow){ SIFT_NONE, SIFT_NONE }, "");
  add_aside (self, (SiftCodeRow){ SIFT_NONE, SIFT_NONE }, text, SIFT_INK_HEADING);
}

SiftCodePage *
sift_code_page_new_for_instructions (const SiftListing *listing)
{
  SiftCodePage *self = new_page (NULL);

  for (guint i = 0; i < listing->parts->len; i++)
    {
      const SiftListedPart *part = sift_array_at (listing->parts, SiftListedPart, i);

      if (part->holder != NULL || listing->parts->len > 1)
        add_heading (self, listing, part);
      for (guint32 id = part->first; id < part->first + part->n_instructions; id++)
        {
          if (id > part->first && !sift_listing_runs_on (listing, id - 1))
            add_aside (self, (SiftCodeRow){ SIFT_NONE, SIFT_NONE }, "…", SIFT_INK_REMARK);
          add_instruction (self, listing, id);
        }
    }
  return self;
}

void
sift_code_page_free (SiftCodePage *self)
{
  g_string_free (self->text, TRUE);
  g_array_unref (self->rows);
  g_array_unref (self->spans);
  g_free (self);
}

guint32
sift_code_page_find_place (const SiftCodePage *self, guint64 place)
{
  for (guint32 row = 0; place != 0 && row < self->rows->len; row++)
    if (sift_code_page_get_row (self, row)->place == place)
      return row;
  return SIFT_NONE;
}

char *
sift_code_page_dup_place (const SiftCodePage *self, guint32 row)
{
  guint64 place = sift_code_page_get_row (self, row)->place;

  if (place == 0)
    return g_strdup ("");
  return g_strdup_printf (self->file != NULL ? "%" G_GUINT64_FORMAT : "%" G_GINT64_MODIFIER "x", place);
}
