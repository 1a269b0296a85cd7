/* A frame in `inner`, which is inlined into `outer`, is this chain of locations. Only entries have symbols.
 *
 *   address and line ─► entry of inner ─► call site's line ─► entry of outer
 *
 * Entries and call sites have address 0, or hotspot would count the address once for each of them. */

#include "export/sift-perfparser-tables.h"

#include "perfparser/sift-perfparser-encoder.h"
#include "util/sift-id-table.h"

struct _SiftPerfparserTables
{
  const SiftIndex *index;
  const SiftStackSet *stacks;
  SiftHotspotVersion version;
  GString *out;

  SiftInterner *strings;
  SiftIdTable *string_of_text; /* by the stack set's id: plus one */
  gint32 n_locations;
  SiftIdTable *location_of_call;  /* by site */
  SiftIdTable *location_of_entry; /* by a function and the site that it is inlined at */
  GArray *calls;
};

SiftPerfparserTables *
sift_perfparser_tables_new (const SiftSelection *selection,
                            const SiftStackSet *stacks,
                            SiftHotspotVersion version,
                            GString *out)
{
  SiftPerfparserTables *self = g_new0 (SiftPerfparserTables, 1);

  self->index = selection->index;
  self->stacks = stacks;
  self->version = version;
  self->out = out;
  self->strings = sift_interner_new ();
  self->string_of_text =
      sift_id_table_new_for (sizeof (gint32), sift_interner_get_count (stacks->strings), selection->n_rows);
  self->location_of_call =
      sift_id_table_new_for (sizeof (gint32), sift_interner_get_count (stacks->sites), selection->n_rows);
  self->location_of_entry = sift_id_table_new (sizeof (gint32));
  self->calls = sift_array_new (guint32);
  /* Later readers take the string that this dialect's symbols lack to be number 0. */
  if (version == SIFT_HOTSPOT_1_3)
    sift_perfparser_tables_use_string (self, "");
  return self;
}

void
sift_perfparser_tables_free (SiftPerfparserTables *self)
{
  sift_interner_free (self->strings);
  sift_id_table_free (self->string_of_text);
  sift_id_table_free (self->location_of_call);
  sift_id_table_free (self->location_of_entry);
  g_array_unref (self->calls);
  g_free (self);
}

gint32
sift_perfparser_tables_use_string (SiftPerfparserTables *self, const char *text)
{
  guint32 n_written = sift_interner_get_count (self->strings);
  guint32 id = sift_interner_add (self->strings, text, strlen (text));

  if (id == n_written)
    sift_perfparser_put_string (self->out, (gint32) id, text);
  return (gint32) id;
}

static gint32
use_if_known (SiftPerfparserTables *self, const char *text)
{
  return *text != '\0' ? sift_perfparser_tables_use_string (self, text) : -1;
}

static gint32
use_text (SiftPerfparserTables *self, guint32 text)
{
  gint32 *id_plus_one = sift_id_table_get (self->string_of_text, text);

  if (*id_plus_one == 0)
    *id_plus_one = use_if_known (self, sift_stack_set_get_text (self->stacks, text)) + 1;
  return *id_plus_one - 1;
}

static gint32
add_location (SiftPerfparserTables *self, guint64 elf_addr, guint32 file, guint32 line, gint32 parent)
{
  SiftPerfparserLocation location = { self->n_locations++, elf_addr, use_text (self, file),
                                      line != 0 ? (gint32) line : -1, parent };

  sift_perfparser_put_location (self->out, self->version, &location);
  return location.id;
}

static void
add_symbol (SiftPerfparserTables *self, gint32 location, guint32 site)
{
  const SiftFunction *function =
      sift_stack_set_get_function (self->stacks, sift_stack_set_get_site (self->stacks, site)->function);
  /* Inlined code has the extent of the real function, so that hotspot can disassemble it. */
  const SiftFunction *real = sift_stack_set_get_real_function (self->stacks, site);
  const SiftBinary *binary = sift_index_get_binary (self->index, function->binary);
  SiftPerfparserSymbol symbol = { location, .is_kernel = sift_binary_is_in_kernel (binary),
                                  .elf_addr = real->elf_addr, .size = real->size,
                                  .is_inlined =
                                      sift_stack_set_get_site (self->stacks, site)->inlined_at != SIFT_NONE };

  symbol.name = use_text (self, function->name);
  symbol.binary_name = use_if_known (self, sift_index_get_binary_name (self->index, function->binary));
  symbol.path = use_if_known (self, sift_index_get_text (self->index, binary->path));
  if (self->version != SIFT_HOTSPOT_1_3)
    symbol.found_path =
        use_text (self, sift_stack_set_get_outcome (self->stacks, function->binary)->found_file);
  sift_perfparser_put_symbol (self->out, self->version, &symbol);
}

static inline gint32 *
find (SiftIdTable *locations, guint64 id)
{
  return sift_id_table_get (locations, id);
}

/* A new location for a place in the site's function. The call that it is inlined at must be written. */
static gint32
add_place (SiftPerfparserTables *self, guint64 elf_addr, guint32 id)
{
  const SiftSite *site = sift_stack_set_get_site (self->stacks, id);
  const SiftFunction *function = sift_stack_set_get_function (self->stacks, site->function);
  guint64 entry = sift_id_pair (site->function, site->inlined_at);

  if (!sift_id_table_has (self->location_of_entry, entry))
    {
      gint32 call = site->inlined_at != SIFT_NONE ? *find (self->location_of_call, site->inlined_at) : -1;
      gint32 location = -1;

      if (function->name != 0 || function->binary != 0 || call != -1)
        add_symbol (self, location = add_location (self, 0, function->file, function->line, call), id);
      *find (self->location_of_entry, entry) = location;
    }
  return add_location (self, elf_addr, site->file, site->line, *find (self->location_of_entry, entry));
}

static gint32
add_frame (SiftPerfparserTables *self, const SiftFrame *frame)
{
  GArray *calls = g_array_set_size (self->calls, 0);

  for (guint32 site = sift_stack_set_get_site (self->stacks, frame->site)->inlined_at;
       site != SIFT_NONE && !sift_id_table_has (self->location_of_call, site);
       site = sift_stack_set_get_site (self->stacks, site)->inlined_at)
    sift_array_add (calls, &site);
  for (guint i = calls->len; i-- > 0;)
    {
      guint32 site = g_array_index (calls, guint32, i);
      gint32 location = add_place (self, 0, site);

      *find (self->location_of_call, site) = location;
    }
  return add_place (self, frame->elf_addr, frame->site);
}

void
sift_perfparser_tables_use_stack (SiftPerfparserTables *self, SiftPerfparserUsage *usage, SiftStack stack)
{
  for (guint32 i = 0; i < stack.depth; i++)
    {
      gint32 *location_plus_one = find (usage->frames, stack.frames[i]);

      if (*location_plus_one == 0)
        *location_plus_one = add_frame (self, sift_stack_set_get_frame (self->stacks, stack.frames[i])) + 1;
    }
}
