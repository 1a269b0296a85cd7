#include "config.h"

#include "annotate/sift-listing-private.h"

#include <glib/gi18n-lib.h>

#include "analysis/sift-shorten.h"
#include "import/sift-wanted.h"
#include "util/sift-text.h"

#define MNEMONIC_WIDTH 7

static guint32
add_file (SiftLister *self, const char *path)
{
  gpointer known = g_hash_table_lookup (self->file_of_path, path);
  g_autofree char *moved = NULL;
  g_autofree char *name = NULL;

  if (known != NULL)
    return GPOINTER_TO_UINT (known) - 1;
  /* The stack set's paths have been moved and made valid already, and the binary's have not. */
  moved = sift_symbol_paths_find_source (self->options->paths, path);
  name = g_utf8_make_valid (moved != NULL ? moved : path, -1);
  if ((known = g_hash_table_lookup (self->file_of_path, name)) == NULL)
    {
      g_ptr_array_add (self->listing->files,
                       sift_source_file_read (moved != NULL ? moved : path, self->options->paths));
      known = GUINT_TO_POINTER (self->listing->files->len);
      g_hash_table_insert (self->file_of_path, g_steal_pointer (&name), known);
    }
  g_hash_table_insert (self->file_of_path, g_strdup (path), known);
  return GPOINTER_TO_UINT (known) - 1;
}

guint32
sift_lister_add_line (SiftLister *self, const char *path, guint32 number)
{
  if (path == NULL || *path == '\0' || number == 0)
    return SIFT_NONE;
  return sift_interner_add (self->lines, &(SiftListedLine){ add_file (self, path), number },
                            sizeof (SiftListedLine));
}

static void
add_sites (SiftLister *self)
{
  SiftListing *listing = self->listing;
  const SiftStackSet *stacks = listing->stacks;
  guint32 n_sites = sift_interner_get_count (stacks->sites);

  listing->line_of_site = g_new (guint32, (gsize) n_sites + 1);
  for (guint32 i = 0; i < n_sites; i++)
    {
      const SiftSite *site = sift_stack_set_get_site (stacks, i);
      const SiftFunction *function = sift_stack_set_get_function (stacks, site->function);

      listing->line_of_site[i] = SIFT_NONE;
      if (!listing->is_function[site->function])
        continue;
      listing->line_of_site[i] =
          sift_lister_add_line (self, sift_stack_set_get_text (stacks, site->file), site->line);
      if (function->file == site->file)
        sift_lister_add_line (self, sift_stack_set_get_text (stacks, function->file), function->line);
    }
}

static int
compare_lines (const SiftListing *self, const SiftListedLine *a, const SiftListedLine *b)
{
  return a->file == b->file ? SIFT_COMPARE (a->number, b->number)
                            : strcmp (sift_listing_get_file (self, a->file)->path,
                                      sift_listing_get_file (self, b->file)->path);
}

static int
compare_lines_with_data (gconstpointer a, gconstpointer b, gpointer self)
{
  return compare_lines (self, a, b);
}

guint32
sift_listing_find_line (const SiftListing *self, guint32 file, guint32 number)
{
  guint low = 0;
  guint high = self->lines->len;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;
      int order =
          compare_lines (self, sift_listing_get_line (self, middle), &(SiftListedLine){ file, number });

      if (order == 0)
        return middle;
      if (order < 0)
        low = middle + 1;
      else
        high = middle;
    }
  return SIFT_NONE;
}

static void
renumber (const SiftLister *self, guint32 *id)
{
  const SiftListedLine *line = *id != SIFT_NONE ? sift_interner_get (self->lines, *id, NULL) : NULL;

  if (line != NULL)
    *id = sift_listing_find_line (self->listing, line->file, line->number);
}

static void
sort_lines (const SiftLister *self)
{
  SiftListing *listing = self->listing;

  for (guint32 i = 0; i < sift_interner_get_count (self->lines); i++)
    sift_array_add (listing->lines, sift_interner_get (self->lines, i, NULL));
  g_array_sort_with_data (listing->lines, compare_lines_with_data, listing);
  for (guint32 i = 0; i < sift_interner_get_count (listing->stacks->sites); i++)
    renumber (self, &listing->line_of_site[i]);
  for (guint i = 0; i < listing->instructions->len; i++)
    renumber (self, &g_array_index (listing->instructions, SiftListedInstruction, i).line);
}

static void
judge_files (const SiftLister *self)
{
  const SiftListing *listing = self->listing;

  for (guint i = listing->lines->len; i-- > 0;)
    {
      const SiftListedLine *line = sift_listing_get_line (listing, i);
      SiftSourceFile *file = listing->files->pdata[line->file];

      if (file->found_path == NULL || file->doubt != NULL)
        continue;
      if (line->number > file->lines->len)
        file->doubt = g_strdup_printf (_ ("%s has no line %u, so it is not the file that was compiled; check "
                                          "out the version that was built"),
                                       file->path, line->number);
      else if (file->modified_ns > self->built_ns)
        file->doubt = g_strdup_printf (_ ("%s is newer than the binary, so costs may stand at the wrong "
                                          "lines; check out the version that was built, or record again"),
                                       file->path);
    }
}

static char *
explain_missing_files (const SiftLister *self)
{
  const SiftListing *listing = self->listing;

  for (guint32 i = 0; i < self->index->binaries->len; i++)
    {
      const SiftBinary *binary = sift_index_get_binary (self->index, i);
      const GPtrArray *doubts = sift_stack_set_get_outcome (listing->stacks, i)->doubts;

      if (strcmp (sift_index_get_text (self->index, binary->path), listing->function->binary) != 0)
        continue;
      if (sift_import_get_perf_file (self->import) == NULL)
        return g_strdup (_ ("This file has no source lines for the function; export it again where its "
                            "debug information is"));
      for (guint j = 0; doubts != NULL && j < doubts->len; j++)
        if (((const SiftDiagnostic *) doubts->pdata[j])->cause == SIFT_CAUSE_DEBUG_INFO_MISSING)
          return g_strdup (((const SiftDiagnostic *) doubts->pdata[j])->message);
      if (binary->kind == SIFT_BINARY_KERNEL)
        return g_strdup (_ ("The kernel’s source lines are in its vmlinux file; install its debug symbols, "
                            "or pass the file as --vmlinux"));
      if (binary->kind == SIFT_BINARY_ANONYMOUS || binary->kind == SIFT_BINARY_KSYMBOL)
        return g_strdup (_ ("This code was made at run time, and its maker noted no source lines"));
    }
  return g_strdup_printf (_ ("%s has no source lines for this function; build it with -g, install its debug "
                             "symbols, or point --debugPaths at them"),
                          listing->function->binary);
}

static SiftListing *
make_listing (SiftLister lister, SiftStackSet *stacks, const SiftFunctionKey *function)
{
  g_autoptr (GHashTable) file_of_path = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (SiftInterner) lines = sift_interner_new ();
  SiftListing *self = g_atomic_rc_box_new0 (SiftListing);

  self->function = sift_function_key_dup (function);
  self->stacks = sift_stack_set_ref (stacks);
  self->strings = g_string_chunk_new (4096);
  self->files = g_ptr_array_new_with_free_func ((GDestroyNotify) sift_source_file_free);
  self->lines = sift_array_new (SiftListedLine);
  self->parts = sift_array_new (SiftListedPart);
  self->instructions = sift_array_new (SiftListedInstruction);
  self->code_doubts = g_ptr_array_new_with_free_func (g_free);
  self->is_function = sift_function_key_mark (function, lister.index, stacks);
  self->frame_holds_it = sift_function_key_mark_frames (self->is_function, stacks);

  lister.listing = self;
  lister.file_of_path = file_of_path;
  lister.lines = lines;
  sift_lister_add_code (&lister);
  add_sites (&lister);
  sort_lines (&lister);
  judge_files (&lister);
  if (self->files->len == 0)
    self->why_no_files = explain_missing_files (&lister);
  return self;
}

GPtrArray *
sift_listings_new (SiftImport *import,
                   SiftStackSet *stacks,
                   const SiftFunctionKey *functions,
                   guint n_functions,
                   const SiftListingOptions *options)
{
  const SiftIndex *index = sift_recording_get_index (sift_import_get_recording (import));
  const SiftSource *source = sift_import_get_source (import);
  g_autoptr (SiftObjects) objects = sift_objects_new (index, source, options->paths, options->progress);
  gint64 recorded_ns = sift_wanted_describe_recording (index, source).finished_ns;
  SiftLister lister = { NULL,    import,  index,
                        options, objects, .built_ns = recorded_ns > 0 ? recorded_ns : G_MAXINT64 };
  GPtrArray *listings = g_ptr_array_new_with_free_func ((GDestroyNotify) sift_listing_unref);

  for (guint i = 0; i < n_functions && sift_progress_advance (options->progress, 0, NULL); i++)
    g_ptr_array_add (listings, make_listing (lister, stacks, &functions[i]));
  return listings;
}

SiftListing *
sift_listing_ref (SiftListing *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_listing (gpointer data)
{
  SiftListing *self = data;

  g_free (self->function);
  sift_stack_set_unref (self->stacks);
  g_string_chunk_free (self->strings);
  g_ptr_array_unref (self->files);
  g_array_unref (self->lines);
  g_free (self->why_no_files);
  g_array_unref (self->parts);
  g_array_unref (self->instructions);
  g_free (self->why_no_code);
  g_ptr_array_unref (self->code_doubts);
  g_free (self->is_function);
  g_free (self->frame_holds_it);
  g_free (self->line_of_site);
  g_free (self->instruction_of_leaf);
  g_free (self->instruction_of_caller);
}

void
sift_listing_unref (SiftListing *self)
{
  g_atomic_rc_box_release_full (self, clear_listing);
}

char *
sift_listed_instruction_dup_text (const SiftListedInstruction *self)
{
  return g_strchomp (g_strdup_printf ("%-*s %s", MNEMONIC_WIDTH, self->piece.mnemonic, self->piece.operands));
}

static char *
shorten (const char *name, gssize length, guint width)
{
  g_autofree char *part = length >= 0 ? g_strndup (name, (gsize) length) : g_strdup (name);
  g_autofree char *printable = sift_dup_printable (part);

  return sift_fold_function (printable, width);
}

char *
sift_listed_instruction_dup_remark (const SiftListedInstruction *self, guint width)
{
  GString *remark = g_string_new (NULL);

  if (self->target_name != NULL)
    {
      const char *offset = g_strrstr (self->target_name, "+0x");
      g_autofree char *name =
          shorten (self->target_name, offset != NULL ? offset - self->target_name : -1, width);
      g_autofree char *rest = sift_dup_printable (offset != NULL ? offset : "");

      g_string_append_printf (remark, " <%s%s>", name, rest);
    }
  if (self->inlined != NULL)
    {
      g_autofree char *name = shorten (self->inlined, -1, width);

      g_string_append_printf (remark, "  # %s", name);
    }
  return g_string_free (remark, FALSE);
}
