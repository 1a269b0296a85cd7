#include "symbols/sift-names.h"

#include "symbols/sift-demangle.h"

SiftNames *
sift_names_new (void)
{
  SiftNames *self = g_new0 (SiftNames, 1);

  self->addresses = sift_array_new (SiftNamedAddress);
  self->places = sift_array_new (SiftPlace);
  self->strings = g_string_chunk_new (4096);
  return self;
}

void
sift_names_free (SiftNames *self)
{
  g_array_unref (self->addresses);
  g_array_unref (self->places);
  g_string_chunk_free (self->strings);
  g_free (self);
}

void
sift_names_ask (SiftNames *self, guint64 elf_addr)
{
  sift_array_add (self->addresses, &(SiftNamedAddress){ .elf_addr = elf_addr });
}

const char *
sift_names_keep (SiftNames *self, char *text)
{
  g_autofree char *owned = text;

  return g_string_chunk_insert (self->strings, owned);
}

void
sift_names_apply_symbols (SiftNames *self, const SiftSymbolTable *symbols, guint64 shift)
{
  const SiftSymbol *previous = NULL;
  const char *name = NULL;

  for (guint i = 0; i < self->addresses->len; i++)
    {
      SiftNamedAddress *address = sift_array_at (self->addresses, SiftNamedAddress, i);
      const SiftSymbol *symbol =
          symbols != NULL ? sift_symbol_table_find (symbols, address->elf_addr + shift) : NULL;

      if (address->n_places == 0)
        {
          address->first_place = sift_array_add (self->places, &(SiftPlace){ 0 });
          address->n_places = 1;
        }
      if (symbol == NULL)
        continue;
      if (symbol != previous)
        name = sift_names_keep (self, sift_demangle (symbol->name));
      previous = symbol;
      address->symbol_addr = symbol->addr - shift;
      address->symbol_size = symbol->size;
      g_array_index (self->places, SiftPlace, address->first_place + address->n_places - 1).function = name;
    }
}
