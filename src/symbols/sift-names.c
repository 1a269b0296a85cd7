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

/* NULL if the code at @copy_addr has other names too, as when a linker folds equal functions into one. */
static char *
name_after_copy (const SiftSymbolTable *symbols, guint64 copy_addr, const char *stem)
{
  const SiftSymbol *symbol = sift_symbol_table_find (symbols, copy_addr);
  g_autofree char *agreed = NULL;

  for (; symbol != NULL && symbol->addr == copy_addr; symbol = sift_symbol_table_get_alias (symbols, symbol))
    {
      g_autofree char *name = sift_demangle (symbol->name);
      char *clone_mark = strstr (name, " [clone ");

      if (clone_mark != NULL)
        *clone_mark = '\0';
      if (strstr (name, stem) == NULL || (agreed != NULL && !g_str_equal (agreed, name)))
        return NULL;
      if (agreed == NULL)
        agreed = g_steal_pointer (&name);
    }
  return g_steal_pointer (&agreed);
}

static void
name_inlined_functions (SiftNames *self, const SiftSymbolTable *symbols, guint64 shift)
{
  g_autoptr (GHashTable) known = g_hash_table_new (NULL, NULL); /* stem → the last place with it */

  for (guint i = 0; i < self->places->len; i++)
    {
      SiftPlace *place = sift_array_at (self->places, SiftPlace, i);
      const SiftPlace *earlier;
      char *name;

      if (place->copy_addr == 0)
        continue;
      earlier = g_hash_table_lookup (known, place->stem);
      if (earlier != NULL && earlier->copy_addr == place->copy_addr)
        place->function = earlier->function;
      else if ((name = name_after_copy (symbols, place->copy_addr + shift, place->stem)) != NULL)
        place->function = sift_names_keep (self, name);
      g_hash_table_insert (known, (gpointer) place->stem, place);
    }
}

/* Equal functions that were folded into one leave their symbols, and the lines of only one of them. That one,
 * @described, gives the name, unless it is merely the inner name of an exported function. */
static char *
choose_name (const SiftSymbolTable *symbols, const SiftSymbol *best, const char *described)
{
  const SiftSymbol *alias = best;

  while (described != NULL && (alias = sift_symbol_table_get_alias (symbols, alias)) != NULL)
    {
      g_autofree char *name = sift_demangle (alias->name);
      gboolean is_mangled = !g_str_has_prefix (alias->name, name);

      if (g_str_equal (name, described) && (is_mangled || sift_symbol_compare_rank (alias, best) == 0))
        return g_steal_pointer (&name);
    }
  return sift_demangle (best->name);
}

void
sift_names_apply_symbols (SiftNames *self, const SiftSymbolTable *symbols, guint64 shift)
{
  const SiftSymbol *previous = NULL;
  const char *name = NULL;

  if (symbols != NULL)
    name_inlined_functions (self, symbols, shift);
  for (guint i = 0; i < self->addresses->len; i++)
    {
      SiftNamedAddress *address = sift_array_at (self->addresses, SiftNamedAddress, i);
      const SiftSymbol *symbol =
          symbols != NULL ? sift_symbol_table_find (symbols, address->elf_addr + shift) : NULL;
      SiftPlace *place;

      if (address->n_places == 0)
        {
          address->first_place = sift_array_add (self->places, &(SiftPlace){ 0 });
          address->n_places = 1;
        }
      if (symbol == NULL)
        continue;
      place = sift_array_at (self->places, SiftPlace, address->first_place + address->n_places - 1);
      if (symbol != previous)
        name = sift_names_keep (self, choose_name (symbols, symbol, place->function));
      previous = symbol;
      address->symbol_addr = symbol->addr - shift;
      address->symbol_size = symbol->size;
      place->function = name;
    }
}
