/* The code of a listing. Its binary is found as it was for the stacks, by the same checks. */

#include "config.h"

#include "annotate/sift-listing-private.h"

#include <glib/gi18n-lib.h>

#include "annotate/sift-slots.h"
#include "util/sift-bus-guard.h"

/* A frame with the function in it, and the symbol that it lies in. */
typedef struct
{
  const SiftFunction *holder;
  gboolean is_inlined;
  guint32 frame;
} Sighting;

/* The sightings in one symbol, and its code. */
typedef struct
{
  const Sighting *sightings;
  guint n_sightings;
  GArray *pieces;
  guint first_name; /* each piece has two addresses in the SiftNames: its own, and its target */
} Holder;

static int
compare_sightings (gconstpointer pointer_a, gconstpointer pointer_b)
{
  const Sighting *a = pointer_a;
  const Sighting *b = pointer_b;

  if (a->holder->binary != b->holder->binary)
    return SIFT_COMPARE (a->holder->binary, b->holder->binary);
  return a->is_inlined != b->is_inlined ? a->is_inlined - b->is_inlined
                                        : SIFT_COMPARE (a->holder->elf_addr, b->holder->elf_addr);
}

static GArray *
list_sightings (const SiftListing *listing)
{
  const SiftStackSet *stacks = listing->stacks;
  GArray *sightings = sift_array_new (Sighting);

  for (guint32 frame = 0; frame < stacks->frames->len; frame++)
    if (listing->frame_holds_it[frame])
      {
        const SiftFunction *holder =
            sift_stack_set_get_real_function (stacks, sift_stack_set_get_frame (stacks, frame)->site);
        gboolean is_inlined =
            strcmp (sift_stack_set_get_text (stacks, holder->name), listing->function->name) != 0;

        sift_array_add (sightings, &(Sighting){ holder, is_inlined, frame });
      }
  g_array_sort (sightings, compare_sightings);
  return sightings;
}

static GArray *
list_anchors (const SiftLister *self, const Holder *holder, const SiftElf *elf)
{
  GArray *anchors = sift_array_new (SiftAnchor);
  guint64 mask = elf->header.e_machine == EM_ARM ? ~(guint64) 1 : G_MAXUINT64;

  for (guint i = 0; i < holder->n_sightings; i++)
    {
      const SiftFrame *frame = sift_stack_set_get_frame (self->listing->stacks, holder->sightings[i].frame);

      sift_array_add (anchors, &(SiftAnchor){ (frame->elf_addr + (frame->is_return_address ? 1 : 0)) & mask,
                                              !frame->is_return_address });
    }
  return anchors;
}

static const char *
keep (const SiftLister *self, const char *text)
{
  g_autofree char *valid = text != NULL && *text != '\0' ? g_utf8_make_valid (text, -1) : NULL;

  return valid != NULL ? g_string_chunk_insert_const (self->listing->strings, valid) : NULL;
}

static const SiftPlace *
get_place (const SiftNames *names, const SiftNamedAddress *address, guint depth)
{
  return sift_array_at (names->places, SiftPlace, address->first_place + depth);
}

static const char *
name_target (const SiftLister *self, const SiftNames *names, const SiftNamedAddress *target)
{
  const char *name = get_place (names, target, target->n_places - 1)->function;
  g_autofree char *text = NULL;

  if (target->elf_addr == 0 || name == NULL || target->symbol_size == 0)
    return NULL;
  if (target->elf_addr != target->symbol_addr)
    text = g_strdup_printf ("%s+0x%" G_GINT64_MODIFIER "x", name, target->elf_addr - target->symbol_addr);
  return keep (self, text != NULL ? text : name);
}

/* FALSE if the function is not at @address. */
static gboolean
place_instruction (SiftLister *self,
                   const SiftNames *names,
                   const SiftNamedAddress *address,
                   gboolean is_inlined,
                   SiftListedInstruction *instruction)
{
  const SiftPlace *innermost = get_place (names, address, 0);

  for (guint depth = 0; depth < address->n_places; depth++)
    {
      const SiftPlace *place = get_place (names, address, depth);

      if ((is_inlined || depth + 1 < address->n_places) &&
          g_strcmp0 (keep (self, place->function), self->listing->function->name) != 0)
        continue;
      instruction->line = sift_lister_add_line (self, place->file, place->line);
      if (depth > 0)
        {
          instruction->inlined = keep (self, innermost->function);
          instruction->inlined_file = keep (self, innermost->file);
          instruction->inlined_line = innermost->line;
        }
      return TRUE;
    }
  return FALSE;
}

static guint32
find_instruction (const SiftListing *listing, const SiftListedPart *part, guint64 elf_addr)
{
  guint32 low = part->first;
  guint32 high = part->first + part->n_instructions;

  while (low < high)
    {
      guint32 middle = low + (high - low) / 2;
      const SiftPiece *piece = &sift_listing_get_instruction (listing, middle)->piece;

      if (elf_addr - piece->elf_addr < piece->size)
        return middle;
      if (piece->elf_addr < elf_addr)
        low = middle + 1;
      else
        high = middle;
    }
  return SIFT_NONE;
}

static void
place_frames (SiftLister *self, const Holder *holder, const SiftListedPart *part, const SiftElf *elf)
{
  SiftListing *listing = self->listing;
  const SiftFunction *symbol = holder->sightings->holder;
  gboolean is_in_kernel = sift_binary_is_in_kernel (sift_index_get_binary (self->index, symbol->binary));

  for (guint i = 0; i < holder->n_sightings; i++)
    {
      guint32 id = holder->sightings[i].frame;
      const SiftFrame *frame = sift_stack_set_get_frame (listing->stacks, id);
      /* The kernel's callers keep their return addresses, and Thumb's lie one byte further on. */
      gboolean is_past_call = frame->is_return_address ? elf->header.e_machine == EM_ARM
                                                       : is_in_kernel && frame->elf_addr > symbol->elf_addr;

      listing->instruction_of_leaf[id] = find_instruction (listing, part, frame->elf_addr);
      listing->instruction_of_caller[id] =
          find_instruction (listing, part, frame->elf_addr - (is_past_call ? 1 : 0));
    }
}

static void
add_part (SiftLister *self,
          const Holder *holder,
          const SiftNames *names,
          SiftSlots *slots,
          const SiftElf *elf)
{
  SiftListing *listing = self->listing;
  const Sighting *first = holder->sightings;
  SiftListedPart part = { .first = listing->instructions->len };

  if (first->is_inlined)
    part.holder = sift_stack_set_get_text (listing->stacks, first->holder->name);
  for (guint i = 0; i < holder->pieces->len; i++)
    {
      const SiftNamedAddress *address =
          sift_array_at (names->addresses, SiftNamedAddress, holder->first_name + 2 * i);
      SiftListedInstruction instruction = { g_array_index (holder->pieces, SiftPiece, i), SIFT_NONE };
      g_autofree char *import = sift_slots_dup_name (slots, instruction.piece.slot);

      if (!place_instruction (self, names, address, first->is_inlined, &instruction))
        continue;
      instruction.target_name = import != NULL ? keep (self, import) : name_target (self, names, address + 1);
      sift_array_add (listing->instructions, &instruction);
      part.n_instructions++;
    }
  if (part.n_instructions > 0)
    sift_array_add (listing->parts, &part);
  place_frames (self, holder, &part, elf);
}

static void
clear_holder (gpointer holder)
{
  g_array_unref (((Holder *) holder)->pieces);
}

static GArray *
decode_holders (SiftLister *self,
                SiftDisassembler *disassembler,
                const SiftElf *elf,
                const Sighting *sightings,
                guint n_sightings)
{
  GArray *holders = sift_array_new (Holder);

  g_array_set_clear_func (holders, clear_holder);
  for (guint first = 0, end = 0; first < n_sightings; first = end)
    {
      const SiftFunction *symbol = sightings[first].holder;
      g_autoptr (GArray) anchors = NULL;
      Holder holder = { sightings + first };

      while (end < n_sightings && compare_sightings (&sightings[first], &sightings[end]) == 0)
        end++;
      holder.n_sightings = end - first;
      anchors = list_anchors (self, &holder, elf);
      if (symbol->size > 0 && (holder.pieces = sift_disassembler_run (disassembler, symbol->elf_addr,
                                                                      symbol->size, anchors)) != NULL)
        sift_array_add (holders, &holder);
    }
  return holders;
}

static SiftNames *
name_pieces (SiftObject *object, GArray *holders, SiftSlots *slots)
{
  SiftNames *names = sift_names_new ();

  for (guint i = 0; i < holders->len; i++)
    {
      Holder *holder = sift_array_at (holders, Holder, i);

      holder->first_name = names->addresses->len;
      for (guint j = 0; j < holder->pieces->len; j++)
        {
          const SiftPiece *piece = sift_array_at (holder->pieces, SiftPiece, j);

          sift_names_ask (names, piece->elf_addr);
          sift_names_ask (names,
                          piece->slot != 0 ? sift_slots_get_target (slots, piece->slot) : piece->target);
        }
    }
  sift_object_name (object, names);
  return names;
}

static char *
explain_change (const char *path)
{
  return g_strdup_printf (_ ("%s has changed since its names were read; open the recording again"), path);
}

/* NULL on success, or else why there is no code. */
static char *
add_object (SiftLister *self, SiftObject *object, const Sighting *sightings, guint n_sightings)
{
  const SiftElf *elf = sift_object_get_binary (object);
  const char *path = self->listing->function->binary;
  guint n_faults = sift_bus_guard_count_faults ();
  g_autoptr (SiftDisassembler) disassembler = NULL;
  g_autoptr (SiftSlots) slots = sift_slots_new (elf);
  g_autoptr (GArray) holders = NULL;
  g_autoptr (SiftNames) names = NULL;

  if (!sift_elf_has_code (elf))
    return g_strdup_printf (
        _ ("Only the debug file of %s was found, which has no code; point --appPath at the binary"), path);
  if ((disassembler = sift_disassembler_new (elf, sift_object_get_debug_file (object),
                                             self->options->wants_intel_syntax, self->listing->strings)) ==
      NULL)
    return g_strdup_printf (
        _ ("%s is not for x86, ARM or AArch64, whose code Perfsift can read; use objdump"), path);
  holders = decode_holders (self, disassembler, elf, sightings, n_sightings);
  if (holders->len == 0)
    return g_strdup_printf (_ ("No symbol of %s tells where this function’s code is; point --appPath at a "
                               "whole copy that is not stripped"),
                            path);
  names = name_pieces (object, holders, slots);
  if (sift_bus_guard_count_faults () != n_faults)
    return explain_change (path);
  for (guint i = 0; i < holders->len; i++)
    add_part (self, sift_array_at (holders, Holder, i), names, slots, elf);
  if (elf->path != NULL)
    self->built_ns = MIN (self->built_ns,
                          CLAMP (elf->status.st_mtim.tv_sec, 0, G_MAXUINT32) * (gint64) SIFT_NS_PER_SECOND +
                              elf->status.st_mtim.tv_nsec);
  return NULL;
}

static gboolean
is_same_build (const SiftBinaryOutcome *outcome, const SiftElf *elf)
{
  return outcome->build_id.size == 0 || sift_build_id_equal (&outcome->build_id, &elf->build_id);
}

static char *
add_kernel (SiftLister *self, const SiftBinaryOutcome *outcome, const Sighting *sightings, guint n_sightings)
{
  const char *path = sift_stack_set_get_text (self->listing->stacks, outcome->found_file);
  g_auto (SiftFinding) finding = { 0 };
  g_autoptr (SiftElf) elf = NULL;
  SiftObject *object;
  char *reason;

  if (*path == '\0')
    return g_strdup (_ ("The kernel’s code is in its vmlinux file; install its debug symbols, or pass the "
                        "file as --vmlinux"));
  if ((elf = sift_elf_open (path)) == NULL || !is_same_build (outcome, elf))
    return explain_change (path);
  object = sift_object_new (g_steal_pointer (&elf), sift_objects_get_locator (self->objects), &finding);
  if ((reason = add_object (self, object, sightings, n_sightings)) == NULL)
    g_ptr_array_add (
        self->listing->code_doubts,
        g_strdup (_ ("The kernel patches some instructions while it runs; these are vmlinux’s")));
  sift_object_free (object);
  return reason;
}

static char *
add_binary (SiftLister *self, guint32 binary, const Sighting *sightings, guint n_sightings)
{
  const SiftBinaryOutcome *outcome = sift_stack_set_get_outcome (self->listing->stacks, binary);
  SiftBinaryKind kind = sift_index_get_binary (self->index, binary)->kind;
  const SiftDiagnostic *trouble;
  SiftObject *object;

  if (sift_import_get_perf_file (self->import) == NULL)
    return g_strdup (_ ("A .perfparser file does not tell which build of a binary ran; open the perf.data "
                        "that it was made from"));
  if (kind == SIFT_BINARY_ANONYMOUS)
    return g_strdup (_ ("This code was made at run time; record with “-k mono” and run “perf inject --jit”, "
                        "which puts it into files"));
  if (kind == SIFT_BINARY_MODULE || kind == SIFT_BINARY_KSYMBOL)
    return g_strdup (_ ("The kernel links this code when it loads it, so no file has it as it ran; use “perf "
                        "annotate” on the recorded machine"));
  for (guint i = 0; outcome->doubts != NULL && i < outcome->doubts->len; i++)
    if (((const SiftDiagnostic *) outcome->doubts->pdata[i])->cause == SIFT_CAUSE_BINARY_UNVERIFIED)
      g_ptr_array_add (self->listing->code_doubts,
                       g_strdup (((const SiftDiagnostic *) outcome->doubts->pdata[i])->message));
  if (kind == SIFT_BINARY_KERNEL)
    return add_kernel (self, outcome, sightings, n_sightings);

  object = sift_objects_get_object (self->objects, binary, &trouble);
  if (object == NULL && trouble != NULL)
    return g_strdup (trouble->message);
  if (object == NULL || !is_same_build (outcome, sift_object_get_binary (object)))
    return explain_change (self->listing->function->binary);
  return add_object (self, object, sightings, n_sightings);
}

static void
note_undecoded (SiftListing *listing)
{
  guint count = 0;

  for (guint i = 0; i < listing->instructions->len; i++)
    count += sift_listing_get_instruction (listing, i)->piece.kind == SIFT_PIECE_UNDECODED;
  if (count > 0)
    g_ptr_array_add (
        listing->code_doubts,
        g_strdup_printf (g_dngettext (GETTEXT_PACKAGE,
                                      "%u instruction is shown as bytes, since Capstone cannot "
                                      "decode it; objdump may",
                                      "%u instructions are shown as bytes, since Capstone cannot "
                                      "decode them; objdump may",
                                      count),
                         count));
}

static guint32 *
new_unplaced (guint32 n_frames)
{
  return memset (g_new (guint32, (gsize) n_frames + 1), 0xff, ((gsize) n_frames + 1) * sizeof (guint32));
}

void
sift_lister_add_code (SiftLister *self)
{
  SiftListing *listing = self->listing;
  g_autoptr (GArray) all = list_sightings (listing);
  const Sighting *sightings = (const Sighting *) all->data;

  listing->instruction_of_leaf = new_unplaced (listing->stacks->frames->len);
  listing->instruction_of_caller = new_unplaced (listing->stacks->frames->len);
  /* One path is several binaries if its file was replaced during the recording. */
  for (guint first = 0, end = 0; first < all->len; first = end)
    {
      guint32 binary = sightings[first].holder->binary;
      char *reason;

      while (end < all->len && sightings[end].holder->binary == binary)
        end++;
      if ((reason = add_binary (self, binary, sightings + first, end - first)) != NULL)
        g_ptr_array_add (listing->code_doubts, reason);
    }
  if (listing->instructions->len > 0)
    note_undecoded (listing);
  else if (listing->code_doubts->len > 0)
    listing->why_no_code = g_ptr_array_steal_index (listing->code_doubts, listing->code_doubts->len - 1);
  else
    listing->why_no_code = g_strdup (_ ("No recorded stack shows where this function’s code is"));
}
