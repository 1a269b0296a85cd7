/* A location with a symbol stands for that function. One without stands for a place in its parent, which has
 * the symbol. Whatever lies above the symbol's location is where that function is inlined. */

#include "import/sift-perfparser-frames.h"

typedef struct
{
  guint64 elf_addr;
  guint32 file;
  guint32 line;
  guint32 parent;
  guint32 n_ancestors;
  gboolean has_symbol;
  SiftFunction symbol;
  guint32 frame; /* SIFT_NONE until a sample uses it */
  guint32 site;
} Location;

struct _SiftPerfparserFrames
{
  SiftIndex *index;
  SiftStackSet *stacks;
  GArray *strings; /* the file's id → the stack set's */
  GArray *locations;
  SiftInterner *binaries; /* path and kind, numbered like the index's */
  GArray *words;
};

SiftPerfparserFrames *
sift_perfparser_frames_new (SiftIndex *index, SiftStackSet *stacks)
{
  SiftPerfparserFrames *self = g_new0 (SiftPerfparserFrames, 1);

  self->index = index;
  self->stacks = stacks;
  self->strings = sift_array_new (guint32);
  self->locations = sift_array_new (Location);
  self->binaries = sift_interner_new ();
  self->words = sift_array_new (guint32);
  sift_interner_add (self->binaries, (guint32[2]){ 0 }, sizeof (guint32[2]));
  return self;
}

void
sift_perfparser_frames_free (SiftPerfparserFrames *self)
{
  g_array_unref (self->strings);
  g_array_unref (self->locations);
  sift_interner_free (self->binaries);
  g_array_unref (self->words);
  g_free (self);
}

gboolean
sift_perfparser_frames_add_string (SiftPerfparserFrames *self, gint32 id, SiftCursor bytes)
{
  gsize length;
  const char *text = sift_cursor_peek_text (&bytes, &length);
  guint32 string = sift_interner_add_text (self->stacks->strings, text, (gssize) length);

  return sift_array_add (self->strings, &string) == (guint32) id;
}

static guint32
find_string (SiftPerfparserFrames *self, gint32 id)
{
  if (id == -1)
    return 0;
  return (guint32) id < self->strings->len ? g_array_index (self->strings, guint32, id) : SIFT_NONE;
}

GArray *
sift_perfparser_frames_ref_strings (SiftPerfparserFrames *self)
{
  return g_array_ref (self->strings);
}

const char *
sift_perfparser_frames_get_string (SiftPerfparserFrames *self, gint32 id)
{
  guint32 string = find_string (self, id);

  return string != SIFT_NONE ? sift_stack_set_get_text (self->stacks, string) : NULL;
}

static Location *
find_location (SiftPerfparserFrames *self, guint32 id)
{
  return id < self->locations->len ? sift_array_at (self->locations, Location, id) : NULL;
}

guint32
sift_perfparser_frames_count_ancestors (SiftPerfparserFrames *self, const SiftPerfparserLocation *location)
{
  const Location *parent = find_location (self, (guint32) location->parent);

  return parent != NULL ? parent->n_ancestors + 1 : 0;
}

gboolean
sift_perfparser_frames_add_location (SiftPerfparserFrames *self, const SiftPerfparserLocation *location)
{
  Location added = {
    .elf_addr = location->elf_addr,
    .file = find_string (self, location->file),
    .line = (guint32) MAX (location->line, 0),
    .parent = (guint32) location->parent,
    .n_ancestors = sift_perfparser_frames_count_ancestors (self, location),
    .frame = SIFT_NONE,
  };

  if ((guint32) location->id != self->locations->len || added.file == SIFT_NONE ||
      (added.parent != SIFT_NONE && added.parent >= self->locations->len))
    return FALSE;
  sift_array_add (self->locations, &added);
  return TRUE;
}

static guint32
add_binary (SiftPerfparserFrames *self, const char *name, const char *path, gboolean is_kernel)
{
  guint32 text = sift_interner_add_text (self->index->strings, path, -1);
  guint32 key[2] = { text, text == 0   ? SIFT_BINARY_UNKNOWN
                           : is_kernel ? SIFT_BINARY_KERNEL
                                       : SIFT_BINARY_FILE };
  guint32 binary = sift_interner_add (self->binaries, key, sizeof key);

  if (binary == self->index->binaries->len)
    sift_array_add (self->index->binaries,
                    &(SiftBinary){ .kind = key[1],
                                   .name = sift_interner_add_text (self->index->strings, name, -1),
                                   .path = text,
                                   .raw_path = text });
  return binary;
}

gboolean
sift_perfparser_frames_add_symbol (SiftPerfparserFrames *self, const SiftPerfparserSymbol *symbol)
{
  Location *location = find_location (self, (guint32) symbol->location);
  const char *binary_name = sift_perfparser_frames_get_string (self, symbol->binary_name);
  const char *path = sift_perfparser_frames_get_string (self, symbol->path);
  guint32 found_path = find_string (self, symbol->found_path);
  guint32 name = find_string (self, symbol->name);
  guint32 binary;

  if (location == NULL || binary_name == NULL || path == NULL || found_path == SIFT_NONE || name == SIFT_NONE)
    return FALSE;
  binary = add_binary (self, *binary_name != '\0' ? binary_name : sift_path_get_name (path),
                       *path != '\0' ? path : binary_name, symbol->is_kernel);
  if (found_path != 0)
    sift_stack_set_edit_outcome (self->stacks, binary)->found_file = found_path;
  location->has_symbol = name != 0 || binary != 0;
  location->symbol =
      (SiftFunction){ .elf_addr = symbol->elf_addr, .size = symbol->size, .name = name, .binary = binary };
  return TRUE;
}

guint32
sift_perfparser_frames_add_stack (SiftPerfparserFrames *self, SiftCursor locations)
{
  guint n_words = 1 + (guint) (sift_cursor_remaining (&locations) / sizeof (guint32));
  guint32 *words = (guint32 *) g_array_set_size (self->words, n_words)->data;

  words[0] = SIFT_STACK_END_NORMAL;
  for (guint i = 1; i < n_words; i++)
    {
      Location *location = find_location (self, sift_cursor_u32 (&locations));

      if (location == NULL)
        return SIFT_NONE;
      if (location->frame == SIFT_NONE)
        location->frame = sift_array_add (self->stacks->frames,
                                          &(SiftFrame){ location->elf_addr, .is_return_address = i > 1 });
      words[i] = location->frame;
    }
  return sift_interner_add (self->stacks->stacks, words, n_words * sizeof *words);
}

static guint32
add_site (SiftPerfparserFrames *self, const Location *location)
{
  const Location *entry = location->has_symbol ? location : find_location (self, location->parent);
  const Location *caller = entry != NULL ? find_location (self, entry->parent) : NULL;
  SiftFunction function = entry != NULL ? entry->symbol : (SiftFunction){ 0 };
  SiftSite site = { .file = location->file,
                    .line = location->line,
                    .inlined_at = caller != NULL ? caller->site : SIFT_NONE };

  if (entry != NULL && entry != location)
    {
      function.file = entry->file;
      function.line = entry->line;
    }
  if (caller != NULL)
    function.elf_addr = function.size = 0;
  site.function = sift_interner_add (self->stacks->functions, &function, sizeof function);
  return sift_interner_add (self->stacks->sites, &site, sizeof site);
}

void
sift_perfparser_frames_finish (SiftPerfparserFrames *self)
{
  /* Parents come first, so their sites are ready. */
  for (guint32 id = 0; id < self->locations->len; id++)
    {
      Location *location = find_location (self, id);

      location->site = add_site (self, location);
      if (location->frame != SIFT_NONE)
        g_array_index (self->stacks->frames, SiftFrame, location->frame).site = location->site;
    }
}
