#include "symbols/sift-symbol-table.h"

#include "symbols/sift-eh-index.h"
#include "util/sift-sort.h"

#define VERSION_HIDDEN 0x8000

struct _SiftSymbolTable
{
  GArray *symbols; /* once finished: by address, and the best name of each address last */
  guint32 *outer;  /* for each, the nearest earlier one that ends later, or SIFT_NONE */
  GPtrArray *texts;
};

SiftSymbolTable *
sift_symbol_table_new (void)
{
  SiftSymbolTable *self = g_new0 (SiftSymbolTable, 1);

  self->symbols = sift_array_new (SiftSymbol);
  self->texts = g_ptr_array_new_with_free_func (g_free);
  return self;
}

void
sift_symbol_table_free (SiftSymbolTable *self)
{
  g_array_unref (self->symbols);
  g_free (self->outer);
  g_ptr_array_unref (self->texts);
  g_free (self);
}

void
sift_symbol_table_add (SiftSymbolTable *self, const SiftSymbol *symbol)
{
  sift_array_add (self->symbols, symbol);
}

char *
sift_symbol_table_keep (SiftSymbolTable *self, char *text)
{
  g_ptr_array_add (self->texts, text);
  return text;
}

/* One symbol section of a file. */
typedef struct
{
  const SiftElf *elf;
  gboolean has_only_exports;
  Elf_Data *versions; /* or NULL */
  SiftEhIndex functions;
} Source;

/* How far a symbol without a size may reach, if its section has @n_left bytes from there. Among exports
 * alone, the next symbol is no bound, because any number of functions may lie before it. */
static guint64
find_reach (const Source *source, guint64 addr, guint64 n_left)
{
  guint64 size = sift_eh_index_find_size (&source->functions, addr);

  if (size > 0)
    return MIN (size, n_left);
  return source->has_only_exports ? 1 : n_left;
}

/* .symtab has the version in the name, after "@@" if it is the current one. */
static gboolean
is_obsolete (const Source *source, int number, const char *name)
{
  const char *mark = strchr (name, '@');
  GElf_Versym version;

  if (gelf_getversym (source->versions, number, &version) != NULL)
    return (version & VERSION_HIDDEN) != 0;
  return mark != NULL && mark[1] != '@';
}

static void
add_elf_symbol (SiftSymbolTable *self,
                const Source *source,
                int number,
                const GElf_Sym *entry,
                const char *name)
{
  const SiftElf *elf = source->elf;
  guint type = GELF_ST_TYPE (entry->st_info);
  guint binding = GELF_ST_BIND (entry->st_info);
  SiftSymbol symbol = { .addr = entry->st_value, .size = entry->st_size, .name = name };
  GElf_Shdr home;

  /* Names that start with $ only mark where ARM's instruction sets change. */
  if ((type != STT_FUNC && type != STT_GNU_IFUNC && type != STT_NOTYPE) || name == NULL || *name == '\0' ||
      *name == '$' || entry->st_shndx == SHN_UNDEF)
    return;
  if (elf->header.e_machine == EM_ARM)
    symbol.addr &= ~(guint64) 1;
  /* A kernel module's symbols count from their sections. */
  if (elf->header.e_type == ET_REL && gelf_getshdr (elf_getscn (elf->elf, entry->st_shndx), &home) != NULL)
    symbol.addr += home.sh_addr;

  if (type == STT_NOTYPE || symbol.size == 0)
    {
      if (gelf_getshdr (elf_getscn (elf->elf, entry->st_shndx), &home) == NULL ||
          !(home.sh_flags & SHF_EXECINSTR) || symbol.addr - home.sh_addr >= home.sh_size)
        return;
      symbol.is_open_ended = symbol.size == 0;
      if (symbol.is_open_ended)
        symbol.size = find_reach (source, symbol.addr, home.sh_addr + home.sh_size - symbol.addr);
    }
  symbol.is_obsolete = is_obsolete (source, number, name);
  symbol.binding = binding == STB_WEAK    ? SIFT_BINDING_WEAK
                   : binding == STB_LOCAL ? SIFT_BINDING_LOCAL
                                          : SIFT_BINDING_GLOBAL;
  sift_symbol_table_add (self, &symbol);
}

void
sift_symbol_table_add_elf (SiftSymbolTable *self, const SiftElf *elf)
{
  Source source = { .elf = elf, .functions = sift_eh_index_make (elf) };

  for (Elf_Scn *section = NULL; (section = elf_nextscn (elf->elf, section)) != NULL;)
    {
      GElf_Shdr header;
      GElf_Sym entry;
      Elf_Data *data;

      if (gelf_getshdr (section, &header) == NULL ||
          (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM) ||
          (data = elf_getdata (section, NULL)) == NULL)
        continue;
      source.has_only_exports = header.sh_type == SHT_DYNSYM;
      source.versions = source.has_only_exports
                            ? elf_getdata (sift_elf_find_section (elf, ".gnu.version", NULL), NULL)
                            : NULL;
      for (int i = 0; gelf_getsym (data, i, &entry) != NULL; i++)
        add_elf_symbol (self, &source, i, &entry, elf_strptr (elf->elf, header.sh_link, entry.st_name));
    }
}

/* "malloc" beats "__libc_malloc", and "free" beats "cfree". */
int
sift_symbol_compare_rank (const SiftSymbol *a, const SiftSymbol *b)
{
  gsize a_underscores = strspn (a->name, "_");
  gsize b_underscores = strspn (b->name, "_");

  if (a->binding != b->binding)
    return SIFT_COMPARE (a->binding, b->binding);
  if (a_underscores != b_underscores)
    return SIFT_COMPARE (b_underscores, a_underscores);
  return b->is_obsolete - a->is_obsolete;
}

/* Among bare labels, as the kernel's are, the last is the function and the earlier ones mark where sections
 * begin. Of names of equal rank, perf takes the longest. */
static gboolean
is_better_alias (const SiftSymbol *later, const SiftSymbol *earlier)
{
  int order;

  if (later->is_open_ended || earlier->is_open_ended)
    return earlier->is_open_ended;
  order = sift_symbol_compare_rank (later, earlier);
  return order != 0 ? order > 0 : strlen (later->name) > strlen (earlier->name);
}

/* The first symbol to hold @addr, of number @id and those outside it. None of them may start after @addr. */
static guint32
find_holder (const SiftSymbolTable *self, guint32 id, guint64 addr)
{
  const SiftSymbol *symbols = (const SiftSymbol *) self->symbols->data;

  while (id != SIFT_NONE && addr - symbols[id].addr >= symbols[id].size)
    id = self->outer[id];
  return id;
}

static guint32
get_last (const SiftSymbolTable *self)
{
  return self->symbols->len > 0 ? self->symbols->len - 1 : SIFT_NONE;
}

static void
append_symbol (SiftSymbolTable *self, SiftSymbol symbol, guint64 room)
{
  if (symbol.is_open_ended)
    symbol.size = MIN (symbol.size, room);
  self->outer[self->symbols->len] = find_holder (self, get_last (self), symbol.addr + symbol.size);
  sift_array_add (self->symbols, &symbol);
}

/* Appends the symbols of one address, from which there are @room bytes to the next. */
static void
append_aliases (SiftSymbolTable *self,
                const SiftSymbol *symbols,
                const guint32 *ids,
                guint n_ids,
                guint64 room)
{
  const SiftSymbol *best = &symbols[ids[0]];

  for (guint i = 1; i < n_ids; i++)
    if (is_better_alias (&symbols[ids[i]], best))
      best = &symbols[ids[i]];
  /* A label inside a function does not end it. */
  if (best->is_open_ended && find_holder (self, get_last (self), best->addr) != SIFT_NONE)
    return;
  for (guint i = 0; i < n_ids; i++)
    if (&symbols[ids[i]] != best && symbols[ids[i]].is_open_ended == best->is_open_ended)
      append_symbol (self, symbols[ids[i]], room);
  append_symbol (self, *best, room);
}

void
sift_symbol_table_finish (SiftSymbolTable *self)
{
  g_autoptr (GArray) unsorted = self->symbols;
  g_autofree guint32 *order = sift_new_indices (unsorted->len);
  g_autofree guint64 *addrs = g_new (guint64, unsorted->len + 1);

  for (guint i = 0; i < unsorted->len; i++)
    addrs[i] = g_array_index (unsorted, SiftSymbol, i).addr;
  sift_sort_indices (order, unsorted->len, addrs);

  self->symbols = g_array_sized_new (FALSE, FALSE, sizeof (SiftSymbol), unsorted->len);
  self->outer = g_new (guint32, unsorted->len + 1);
  for (guint first = 0, next = 0; first < unsorted->len; first = next)
    {
      guint64 addr = addrs[order[first]];

      while (next < unsorted->len && addrs[order[next]] == addr)
        next++;
      append_aliases (self, (const SiftSymbol *) unsorted->data, order + first, next - first,
                      next < unsorted->len ? addrs[order[next]] - addr : G_MAXUINT64);
    }
}

const SiftSymbol *
sift_symbol_table_get_all (const SiftSymbolTable *self, gsize *n_symbols)
{
  *n_symbols = self->symbols->len;
  return (const SiftSymbol *) self->symbols->data;
}

const SiftSymbol *
sift_symbol_table_find (const SiftSymbolTable *self, guint64 addr)
{
  const SiftSymbol *symbols = (const SiftSymbol *) self->symbols->data;
  guint low = 0;
  guint high = self->symbols->len;
  guint32 id;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (symbols[middle].addr <= addr)
        low = middle + 1;
      else
        high = middle;
    }
  id = low > 0 ? find_holder (self, low - 1, addr) : SIFT_NONE;
  return id != SIFT_NONE ? &symbols[id] : NULL;
}

const SiftSymbol *
sift_symbol_table_get_alias (const SiftSymbolTable *self, const SiftSymbol *symbol)
{
  return symbol > (const SiftSymbol *) self->symbols->data && symbol[-1].addr == symbol->addr ? symbol - 1
                                                                                              : NULL;
}
