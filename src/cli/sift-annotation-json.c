#include "cli/sift-annotation-output.h"

#include "util/sift-facts.h"
#include "util/sift-text.h"

static void
add_costs (GVariantBuilder *facts, SiftCosts costs)
{
  sift_facts_add_number (facts, "period", costs.self);
  sift_facts_add_number (facts, "inclusive", costs.inclusive);
}

static void
add_address (GVariantBuilder *facts, const char *key, guint64 elf_addr)
{
  g_autofree char *text = g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", elf_addr);

  sift_facts_add_text (facts, key, elf_addr != 0 ? text : NULL);
}

static GVariant *
describe_file (const SiftAnnotation *self, guint32 id)
{
  const SiftListing *listing = self->listing;
  const SiftSourceFile *file = sift_listing_get_file (listing, id);
  g_autofree char *found_path = file->found_path != NULL ? g_utf8_make_valid (file->found_path, -1) : NULL;
  GVariantBuilder facts = SIFT_FACTS_INIT;
  GVariantBuilder lines = SIFT_FACTS_LIST_INIT;

  for (guint32 i = 0; i < listing->lines->len; i++)
    {
      const SiftListedLine *line = sift_listing_get_line (listing, i);
      GVariantBuilder item = SIFT_FACTS_INIT;

      if (line->file != id)
        continue;
      sift_facts_add_number (&item, "line", line->number);
      sift_facts_add_text (&item, "text", sift_source_file_get_line (file, line->number));
      add_costs (&item, self->lines[i]);
      g_variant_builder_add_value (&lines, g_variant_builder_end (&item));
    }
  sift_facts_add_text (&facts, "path", file->path);
  sift_facts_add_text (&facts, "found_path", found_path);
  sift_facts_add (&facts, "stale", g_variant_new_boolean (file->doubt != NULL));
  sift_facts_add (&facts, "lines", g_variant_builder_end (&lines));
  return g_variant_builder_end (&facts);
}

static GVariant *
describe_instruction (const SiftAnnotation *self, const SiftListedPart *part, guint32 id)
{
  static const char *const kinds[] = { "instruction", "data", "undecoded" };
  const SiftListing *listing = self->listing;
  const SiftListedInstruction *instruction = sift_listing_get_instruction (listing, id);
  const SiftListedLine *line =
      instruction->line != SIFT_NONE ? sift_listing_get_line (listing, instruction->line) : NULL;
  GVariantBuilder facts = SIFT_FACTS_INIT;

  add_address (&facts, "address", instruction->piece.elf_addr);
  sift_facts_add_number (&facts, "size", instruction->piece.size);
  sift_facts_add_text (&facts, "kind", kinds[instruction->piece.kind]);
  sift_facts_add_text (&facts, "mnemonic", instruction->piece.mnemonic);
  sift_facts_add_text (&facts, "operands", instruction->piece.operands);
  add_address (&facts, "target", instruction->piece.target);
  sift_facts_add_text (&facts, "target_symbol", instruction->target_name);
  sift_facts_add_text (&facts, "path",
                       line != NULL ? sift_listing_get_file (listing, line->file)->path : NULL);
  sift_facts_add_number_or_null (&facts, "line", line != NULL, line != NULL ? line->number : 0);
  sift_facts_add_text (&facts, "inlined", instruction->inlined);
  sift_facts_add_text (&facts, "inlined_into", part->holder);
  add_costs (&facts, self->instructions[id]);
  return g_variant_builder_end (&facts);
}

static void
add_note (GVariantBuilder *notes, const char *text)
{
  if (text != NULL)
    g_variant_builder_add (notes, "s", text);
}

static GVariant *
describe_notes (const SiftAnnotation *self)
{
  const SiftListing *listing = self->listing;
  GVariantBuilder notes = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_STRING_ARRAY);

  for (guint i = 0; i < self->notes->len; i++)
    add_note (&notes, self->notes->pdata[i]);
  add_note (&notes, listing->why_no_files);
  for (guint i = 0; i < self->files->len; i++)
    {
      add_note (&notes, sift_listing_get_file (listing, g_array_index (self->files, guint32, i))->trouble);
      add_note (&notes, sift_listing_get_file (listing, g_array_index (self->files, guint32, i))->doubt);
    }
  add_note (&notes, listing->why_no_code);
  for (guint i = 0; i < listing->code_doubts->len; i++)
    add_note (&notes, listing->code_doubts->pdata[i]);
  return g_variant_builder_end (&notes);
}

GVariant *
sift_annotation_describe (const SiftAnnotation *self)
{
  const SiftListing *listing = self->listing;
  GVariantBuilder facts = SIFT_FACTS_INIT;
  GVariantBuilder files = SIFT_FACTS_LIST_INIT;
  GVariantBuilder instructions = SIFT_FACTS_LIST_INIT;

  for (guint i = 0; i < self->files->len; i++)
    g_variant_builder_add_value (&files, describe_file (self, g_array_index (self->files, guint32, i)));
  for (guint i = 0; i < listing->parts->len; i++)
    {
      const SiftListedPart *part = sift_array_at (listing->parts, SiftListedPart, i);

      for (guint32 id = part->first; id < part->first + part->n_instructions; id++)
        g_variant_builder_add_value (&instructions, describe_instruction (self, part, id));
    }
  sift_facts_add_text (&facts, "symbol", listing->function->name);
  sift_facts_add_text (&facts, "dso", sift_path_get_name (listing->function->binary));
  sift_facts_add_text (&facts, "dso_path", listing->function->binary);
  add_costs (&facts, self->costs);
  sift_facts_add (&facts, "notes", describe_notes (self));
  sift_facts_add (&facts, "files", g_variant_builder_end (&files));
  sift_facts_add (&facts, "instructions", g_variant_builder_end (&instructions));
  return g_variant_builder_end (&facts);
}
