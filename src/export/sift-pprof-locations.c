/* All processes share a frame, so each binary has one mapping: the place where it was first loaded. */

#include "export/sift-pprof-locations.h"

#include "util/sift-id-table.h"
#include "util/sift-text.h"

typedef struct
{
  Pprof__Mapping message;
  guint32 n_locations;
} Mapping;

struct _SiftPprofLocations
{
  SiftPprofStream *stream;
  const SiftIndex *index;
  const SiftStackSet *stacks;

  /* These three are numbered like the profile's tables, less 1. */
  SiftIdTable *frames;
  SiftInterner *functions;
  SiftIdTable *binaries; /* Mapping */
};

SiftPprofLocations *
sift_pprof_locations_new (SiftPprofStream *stream, const SiftWriting *writing)
{
  SiftPprofLocations *self = g_new (SiftPprofLocations, 1);

  *self = (SiftPprofLocations){ stream, writing->selection->index, writing->stacks };
  self->frames = sift_id_table_new (0);
  self->functions = sift_interner_new ();
  self->binaries = sift_id_table_new (sizeof (Mapping));
  return self;
}

void
sift_pprof_locations_free (SiftPprofLocations *self)
{
  sift_id_table_free (self->frames);
  sift_interner_free (self->functions);
  sift_id_table_free (self->binaries);
  g_free (self);
}

static Pprof__Mapping
describe_binary (SiftPprofLocations *self, guint32 number)
{
  const SiftBinary *binary = sift_index_get_binary (self->index, number);
  g_autofree char *build_id =
      sift_build_id_to_string (sift_stack_set_get_build_id (self->stacks, self->index, number));
  /* pprof finds how far the kernel was moved by the symbol that follows its name. */
  g_autofree char *path = g_strconcat (sift_index_get_text (self->index, binary->path),
                                       sift_index_get_text (self->index, binary->reference_name), NULL);
  Pprof__Mapping mapping = PPROF__MAPPING__INIT;

  mapping.id = self->binaries->count;
  mapping.path_text = sift_pprof_stream_use_text (self->stream, path);
  mapping.build_id_text = sift_pprof_stream_use_text (self->stream, build_id);
  mapping.start = binary->code.start;
  /* A .perfparser file has no maps. To pprof, one of all memory means that addresses are the binary's own. */
  mapping.end = binary->code.end != 0 ? binary->code.end : G_MAXUINT64;
  if (binary->kind == SIFT_BINARY_KERNEL)
    mapping.file_offset = binary->reference_addr;
  else if (binary->kind == SIFT_BINARY_FILE)
    mapping.file_offset = binary->code.file_offset;
  /* Otherwise pprof would name its addresses after whatever file has that path now. */
  mapping.has_functions = *build_id == '\0';
  return mapping;
}

static Pprof__Mapping *
use_mapping (SiftPprofLocations *self, guint32 binary)
{
  Mapping *mapping = sift_id_table_get (self->binaries, binary);

  if (mapping->n_locations++ == 0)
    mapping->message = describe_binary (self, binary);
  return &mapping->message;
}

/* The address of @frame, for which it widens @mapping if the binary has code outside its first map. */
static guint64
place_frame (Pprof__Mapping *mapping, const SiftBinary *binary, const SiftFrame *frame)
{
  guint64 address = binary->code.end == 0 || binary->kind == SIFT_BINARY_ANONYMOUS
                        ? frame->elf_addr
                        : frame->file_offset - binary->code.file_offset + binary->code.start;

  if (address < mapping->start)
    {
      mapping->file_offset -= MIN (mapping->file_offset, mapping->start - address);
      mapping->start = address;
    }
  mapping->end = MAX (mapping->end, address + 1);
  return address;
}

/* A line has no file of its own, so a function is written once for each file that its code is in. It gets no
 * system name, because pprof would then cut its parameters and template arguments and so merge overloads. */
static guint32
use_function (SiftPprofLocations *self, const SiftSite *site)
{
  const SiftFunction *info = sift_stack_set_get_function (self->stacks, site->function);
  guint32 key[] = { info->name, site->file, site->file == info->file ? info->line : 0 };
  guint32 n_functions = sift_interner_get_count (self->functions);
  guint32 id = sift_interner_add (self->functions, key, sizeof key) + 1;
  Pprof__Function function = PPROF__FUNCTION__INIT;
  Pprof__Profile piece = PPROF__PROFILE__INIT;

  if (id <= n_functions)
    return id;
  function.id = id;
  function.name_text =
      sift_pprof_stream_use_text (self->stream, sift_stack_set_get_text (self->stacks, key[0]));
  function.file_text =
      sift_pprof_stream_use_text (self->stream, sift_stack_set_get_text (self->stacks, key[1]));
  function.first_line = key[2];
  piece.n_functions = 1;
  piece.functions = (Pprof__Function *[]){ &function };
  sift_pprof_stream_put (self->stream, &piece);
  return id;
}

/* Pprof__Lines. An address without a name has none, and pprof then shows its binary. */
static GPtrArray *
list_lines (SiftPprofLocations *self, const SiftFrame *frame, Pprof__Mapping *mapping)
{
  GPtrArray *lines = g_ptr_array_new_with_free_func (g_free);

  for (guint32 id = frame->site; id != SIFT_NONE; id = sift_stack_set_get_site (self->stacks, id)->inlined_at)
    {
      const SiftSite *site = sift_stack_set_get_site (self->stacks, id);
      Pprof__Line line = PPROF__LINE__INIT;

      if (sift_stack_set_get_function (self->stacks, site->function)->name == 0)
        continue;
      line.function = use_function (self, site);
      line.number = site->line;
      g_ptr_array_add (lines, g_memdup2 (&line, sizeof line));
      mapping->has_functions = TRUE;
      if (site->line != 0)
        mapping->has_files = mapping->has_lines = mapping->has_inlining = TRUE;
    }
  return lines;
}

static GPtrArray *
describe_frame (SiftPprofLocations *self, const SiftFrame *frame, Pprof__Location *location)
{
  guint32 binary = sift_stack_set_get_real_function (self->stacks, frame->site)->binary;
  Pprof__Mapping nowhere = PPROF__MAPPING__INIT;
  Pprof__Mapping *mapping = binary != 0 ? use_mapping (self, binary) : &nowhere;

  location->mapping = mapping->id;
  if (binary != 0)
    location->address = place_frame (mapping, sift_index_get_binary (self->index, binary), frame);
  return list_lines (self, frame, mapping);
}

guint32
sift_pprof_locations_use (SiftPprofLocations *self, guint32 frame)
{
  guint32 n_locations = self->frames->count;
  guint32 id = sift_id_table_add (self->frames, frame) + 1;

  if (id > n_locations)
    {
      Pprof__Location location = PPROF__LOCATION__INIT;
      Pprof__Profile piece = PPROF__PROFILE__INIT;
      g_autoptr (GPtrArray) lines =
          frame != SIFT_NONE
              ? describe_frame (self, sift_stack_set_get_frame (self->stacks, frame), &location)
              : g_ptr_array_new ();

      location.id = id;
      location.n_lines = lines->len;
      location.lines = (Pprof__Line **) lines->pdata;
      piece.n_locations = 1;
      piece.locations = (Pprof__Location *[]){ &location };
      sift_pprof_stream_put (self->stream, &piece);
    }
  return id;
}

/* The place of the binary with the most locations that is no library. */
static guint32
find_program (const SiftPprofLocations *self)
{
  guint32 most = 0;
  guint32 best = 0;

  for (guint32 i = 0; i < self->binaries->count; i++)
    {
      const Mapping *mapping = sift_id_table_at (self->binaries, i);
      const SiftBinary *binary = sift_index_get_binary (self->index, (guint32) self->binaries->ids[i]);
      const char *name = sift_index_get_text (self->index, binary->name);

      if (mapping->n_locations > most && binary->kind == SIFT_BINARY_FILE && *name != '[' &&
          !sift_is_library_name (name))
        {
          most = mapping->n_locations;
          best = i;
        }
    }
  return best;
}

/* pprof takes the first mapping for the program: it is in the title, and `pprof PROGRAM FILE` replaces it. */
void
sift_pprof_locations_finish (SiftPprofLocations *self)
{
  guint32 program = find_program (self);

  for (guint32 i = 0; i < self->binaries->count; i++)
    {
      Mapping *mapping = sift_id_table_at (self->binaries, i == 0 ? program : i == program ? 0 : i);
      Pprof__Profile piece = PPROF__PROFILE__INIT;

      piece.n_mappings = 1;
      piece.mappings = (Pprof__Mapping *[]){ &mapping->message };
      sift_pprof_stream_put (self->stream, &piece);
    }
}
