#include "symbols/sift-symbol-table.h"

#include "util/sift-sort.h"

struct _SiftSymbolTable
{
  GArray *symbols;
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

static void
add_elf_symbol (SiftSymbolTable *self, const SiftElf *elf, const GElf_Sym *entry, const char *name)
{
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

  if (type == STT_NOTYPE || symbol.size == 0)
    {
      if (gelf_getshdr (elf_getscn (elf->elf, entry->st_shndx), &home) == NULL ||
          !(home.sh_flags & SHF_EXECINSTR) || symbol.addr - home.sh_addr >= home.sh_size)
        return;
      symbol.is_open_ended = symbol.size == 0;
      if (symbol.is_open_ended)
        symbol.size = home.sh_addr + home.sh_size - symbol.addr;
    }
  symbol.binding = binding == STB_WEAK    ? SIFT_BINDING_WEAK
                   : binding == STB_LOCAL ? SIFT_BINDING_LOCAL
                                          : SIFT_BINDING_GLOBAL;
  sift_symbol_table_add (self, &symbol);
}

void
sift_symbol_table_add_elf (SiftSymbolTable *self, const SiftElf *elf)
{
  for (Elf_Scn *section = NULL; (section = elf_nextscn (elf->elf, section)) != NULL;)
    {
      GElf_Shdr header;
      GElf_Sym entry;
      Elf_Data *data;

      if (gelf_getshdr (section, &header) == NULL ||
          (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM) ||
          (data = elf_getdata (section, NULL)) == NULL)
        continue;
      for (int i = 0; gelf_getsym (data, i, &entry) != NULL; i++)
        add_elf_symbol (self, elf, &entry, elf_strptr (elf->elf, header.sh_link, entry.st_name));
    }
}

/* Of several names for one address, "malloc" beats "__libc_malloc". Among bare labels, as the kernel's are,
 * the last is the function and the earlier ones mark where sections begin. */
static gboolean
is_better_alias (const SiftSymbol *later, const SiftSymbol *earlier)
{
  gsize later_underscores = strspn (later->name, "_");
  gsize earlier_underscores = strspn (earlier->name, "_");

  if (later->is_open_ended || earlier->is_open_ended)
    return earlier->is_open_ended;
  if (later->binding != earlier->binding)
    return later->binding > earlier->binding;
  if (later_underscores != earlier_underscores)
    return later_underscores < earlier_underscores;
  return strlen (later->name) > strlen (earlier->name);
}

void
sift_symbol_table_finish (SiftSymbolTable *self)
{
  g_autoptr (GArray) unsorted = self->symbols;
  g_autofree guint32 *order = sift_new_indices (unsorted->len);
  g_autofree guint64 *addrs = g_new (guint64, unsorted->len + 1);
  SiftSymbol *last = NULL;

  for (guint i = 0; i < unsorted->len; i++)
    addrs[i] = g_array_index (unsorted, SiftSymbol, i).addr;
  sift_sort_indices (order, unsorted->len, addrs);

  self->symbols = g_array_sized_new (FALSE, FALSE, sizeof (SiftSymbol), unsorted->len);
  for (guint i = 0; i < unsorted->len; i++)
    {
      const SiftSymbol *symbol = sift_array_at (unsorted, SiftSymbol, order[i]);

      if (last != NULL && symbol->addr == last->addr)
        {
          if (is_better_alias (symbol, last))
            *last = *symbol;
          continue;
        }
      if (last != NULL && last->is_open_ended)
        last->size = MIN (last->size, symbol->addr - last->addr);
      /* A label inside a function does not end it. */
      if (last != NULL && symbol->is_open_ended && symbol->addr - last->addr < last->size)
        continue;
      sift_array_add (self->symbols, symbol);
      last = sift_array_at (self->symbols, SiftSymbol, self->symbols->len - 1);
    }
}

const SiftSymbol *
sift_symbol_table_find (const SiftSymbolTable *self, guint64 addr)
{
  const SiftSymbol *symbols = (const SiftSymbol *) self->symbols->data;
  guint low = 0;
  guint high = self->symbols->len;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (symbols[middle].addr <= addr)
        low = middle + 1;
      else
        high = middle;
    }
  return low > 0 && addr - symbols[low - 1].addr < symbols[low - 1].size ? &symbols[low - 1] : NULL;
}
