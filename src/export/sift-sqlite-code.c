#include "export/sift-sqlite-code.h"

#include "model/sift-function-name.h"
#include "util/sift-id-table.h"

/* What perf calls the symbol that it makes up for each address without a name. */
#define UNNAMED "unknown"

typedef struct
{
  gint64 start;
  gint64 end;
  guint32 dso;
  guint32 name;
} Symbol;

/* A frame's run of `steps`: its innermost inlined function first, and the real one last. */
typedef struct
{
  guint32 first;
  guint32 count;
} Steps;

struct _SiftSqlCode
{
  SiftDatabase *database;
  const SiftIndex *index;
  const SiftStackSet *stacks;
  const SiftPerfFile *file;
  gboolean shows_inlined;

  /* These three are numbered like their tables, less 1. */
  SiftInterner *dsos;
  SiftInterner *symbols;
  SiftIdTable *paths;

  SiftIdTable *frames; /* Steps */
  GArray *steps;       /* guint32: symbols */
  SiftIdTable *places; /* SiftSqlPlace, by stack and whether its event lacks chains */
};

static guint32
use_path (SiftSqlCode *self, guint32 parent, guint32 symbol)
{
  guint32 id = sift_id_table_add (self->paths, sift_id_pair (parent, symbol)) + 1;

  /* perf gives an address only where it has no symbol, and the stack set keeps no unmapped ones. */
  if (id == sift_database_get_next_id (self->database, SIFT_TABLE_CALL_PATHS))
    sift_database_add (self->database, SIFT_TABLE_CALL_PATHS,
                       (gint64[]){ parent, symbol, symbol == 0 && parent != 0 ? SIFT_SQL_NULL : 0 }, NULL);
  return id;
}

SiftSqlCode *
sift_sql_code_new (SiftDatabase *database, const SiftWriting *writing)
{
  const SiftPerfFile *file = writing->perf_file;
  SiftSqlCode *self = g_new (SiftSqlCode, 1);

  *self = (SiftSqlCode){ database, writing->selection->index, writing->stacks, file, file == NULL };
  /* perf looks for inlined functions only in stacks that it unwinds itself. */
  for (guint32 i = 0; file != NULL && i < file->events->len; i++)
    self->shows_inlined |=
        (sift_perf_file_get_event (file, i)->attr.sample_type & PERF_SAMPLE_STACK_USER) != 0;
  self->dsos = sift_interner_new ();
  self->symbols = sift_interner_new ();
  self->paths = sift_id_table_new (0);
  self->frames = sift_id_table_new (sizeof (Steps));
  self->steps = sift_array_new (guint32);
  self->places = sift_id_table_new (sizeof (SiftSqlPlace));
  use_path (self, 0, 0);
  return self;
}

void
sift_sql_code_free (SiftSqlCode *self)
{
  sift_interner_free (self->dsos);
  sift_interner_free (self->symbols);
  sift_id_table_free (self->paths);
  sift_id_table_free (self->frames);
  g_array_unref (self->steps);
  sift_id_table_free (self->places);
  g_free (self);
}

static char *
dup_short_name (const SiftIndex *index, const SiftBinary *binary)
{
  g_autofree char *module = NULL;

  if (binary->kind != SIFT_BINARY_MODULE)
    return g_strdup (sift_index_get_text (index, binary->name));
  module = sift_dup_module_name (sift_index_get_text (index, binary->path));
  return g_strdup_printf ("[%s]", module);
}

/* The index also tells binaries apart by their inodes, which the table has no column for. */
static guint32
use_dso (SiftSqlCode *self, guint32 number)
{
  const SiftBinary *binary = sift_index_get_binary (self->index, number);
  struct
  {
    SiftBuildId build_id;
    guint32 path;
  } key = { *sift_stack_set_get_build_id (self->stacks, self->index, number), binary->path };
  guint32 id = number != 0 ? sift_interner_add (self->dsos, &key, sizeof key) + 1 : 0;

  if (id == sift_database_get_next_id (self->database, SIFT_TABLE_DSOS))
    {
      g_autofree char *name = dup_short_name (self->index, binary);
      g_autofree char *build_id = sift_build_id_to_string (&key.build_id);

      sift_database_add (self->database, SIFT_TABLE_DSOS, (gint64[]){ SIFT_SQL_HOST },
                         (const char *[]){ name, sift_index_get_text (self->index, binary->path), build_id });
    }
  return id;
}

static void
add_symbol (SiftSqlCode *self, const Symbol *symbol, SiftBinaryKind kind)
{
  const char *full_name = sift_stack_set_get_text (self->stacks, symbol->name);
  /* A runtime's names for its generated code are not mangled, so perf leaves them whole. */
  g_autofree char *bare =
      kind != SIFT_BINARY_ANONYMOUS ? sift_function_name_dup_without_parameters (full_name) : NULL;
  const char *texts[] = { bare != NULL ? sift_function_name_skip_return_type (bare) : full_name, full_name };

  sift_database_add (self->database, SIFT_TABLE_SYMBOLS,
                     (gint64[]){ symbol->dso, symbol->start, symbol->end },
                     symbol->name != 0 ? texts : (const char *[]){ UNNAMED, NULL });
}

static gboolean
has_symbol_at (const SiftFunction *function, const SiftFrame *frame)
{
  return (function->elf_addr != 0 || function->size != 0) && frame->elf_addr >= function->elf_addr;
}

/* perf counts a symbol's place from the start of its file. */
static guint64
get_address (const SiftSqlCode *self, const SiftFrame *frame, SiftBinaryKind kind)
{
  return self->file == NULL || kind == SIFT_BINARY_ANONYMOUS ? frame->elf_addr : frame->file_offset;
}

/* As in perf, an inlined function has the bounds of the real one that holds it. */
static guint32
use_symbol (SiftSqlCode *self, const SiftFrame *frame, guint32 name)
{
  const SiftFunction *real = sift_stack_set_get_real_function (self->stacks, frame->site);
  SiftBinaryKind kind = sift_index_get_binary (self->index, real->binary)->kind;
  guint64 address = get_address (self, frame, kind);
  Symbol symbol = { SIFT_SQL_NULL, SIFT_SQL_NULL, use_dso (self, real->binary), name };
  guint32 id;

  if (name == 0 && symbol.dso == 0)
    return 0;
  if (name == 0)
    symbol.start = symbol.end = (gint64) address;
  else if (has_symbol_at (real, frame))
    {
      address -= frame->elf_addr - real->elf_addr;
      symbol.start = (gint64) address;
      symbol.end = (gint64) (address + real->size);
    }
  id = sift_interner_add (self->symbols, &symbol, sizeof symbol) + 1;
  if (id == sift_database_get_next_id (self->database, SIFT_TABLE_SYMBOLS))
    add_symbol (self, &symbol, kind);
  return id;
}

static Steps
use_frame (SiftSqlCode *self, guint32 id)
{
  const SiftFrame *frame = sift_stack_set_get_frame (self->stacks, id);
  Steps *steps = sift_id_table_get (self->frames, id);

  if (steps->count > 0)
    return *steps;
  steps->first = self->steps->len;
  for (guint32 next = frame->site; next != SIFT_NONE;)
    {
      const SiftSite *site = sift_stack_set_get_site (self->stacks, next);
      guint32 name = sift_stack_set_get_function (self->stacks, site->function)->name;

      if ((next = site->inlined_at) == SIFT_NONE || self->shows_inlined)
        sift_array_add (self->steps, &(guint32){ use_symbol (self, frame, name) });
    }
  steps->count = self->steps->len - steps->first;
  return *steps;
}

static SiftSqlPlace
use_leaf (SiftSqlCode *self, guint32 id)
{
  const SiftFrame *frame = sift_stack_set_get_frame (self->stacks, id);
  const SiftFunction *real = sift_stack_set_get_real_function (self->stacks, frame->site);
  Steps steps = use_frame (self, id);
  SiftSqlPlace place = { .dso = use_dso (self, real->binary),
                         .symbol = g_array_index (self->steps, guint32, steps.first + steps.count - 1) };

  if (real->name != 0)
    place.sym_offset =
        has_symbol_at (real, frame) ? (gint64) (frame->elf_addr - real->elf_addr) : SIFT_SQL_NULL;
  return place;
}

static guint32
use_call_path (SiftSqlCode *self, SiftStack stack)
{
  guint32 path = SIFT_SQL_ROOT_PATH;

  for (guint32 i = stack.depth; i-- > 0;)
    {
      Steps steps = use_frame (self, stack.frames[i]);

      while (steps.count-- > 0)
        path = use_path (self, path, g_array_index (self->steps, guint32, steps.first + steps.count));
    }
  return path;
}

static gboolean
lacks_chain (const SiftSqlCode *self, guint32 row)
{
  return self->file != NULL &&
         !(sift_perf_file_get_event (self->file, self->index->rows.event[row])->attr.sample_type &
           PERF_SAMPLE_CALLCHAIN);
}

SiftSqlPlace
sift_sql_code_use_row (SiftSqlCode *self, guint32 row)
{
  guint32 n_places = self->places->count;
  SiftSqlPlace *place;
  gboolean is_bare;
  SiftStack stack;

  if (row == SIFT_NONE)
    return (SiftSqlPlace){ 0 };
  is_bare = lacks_chain (self, row);
  place = sift_id_table_get (self->places, sift_id_pair (is_bare, self->stacks->stack_of_row[row]));
  if (self->places->count == n_places)
    return *place;
  stack = sift_stack_set_get_stack (self->stacks, self->stacks->stack_of_row[row]);
  if (stack.depth > 0)
    *place = use_leaf (self, stack.frames[0]);
  if (stack.depth > (is_bare ? 1 : 0))
    place->call_path = use_call_path (self, stack);
  return *place;
}
