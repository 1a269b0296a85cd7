#include "symbols/sift-dwarf-text.h"

#include <dwarf.h>

#include "symbols/sift-demangle.h"
#include "symbols/sift-dwarf-die.h"
#include "symbols/sift-dwarf-lines.h"
#include "symbols/sift-dwarf-spelling.h"

/* Older headers lack these. */
#define LANGUAGE_CXX_17 0x2a
#define LANGUAGE_CXX_20 0x2b
#define LANGUAGE_C17 0x2c

typedef struct
{
  const char *name;
  const char *stem; /* as in SiftPlace */
} Function;

struct _SiftDwarfText
{
  SiftNames *names;
  SiftDwarfTree *tree;
  GHashTable *paths;     /* libdw's string → ours */
  GHashTable *functions; /* the address of a function's DIE → Function */

  Dwarf_CU *unit; /* the last that was asked for a line */
  guint64 dropped_end;
  GArray *covered_lines;
};

SiftDwarfText *
sift_dwarf_text_new (SiftNames *names)
{
  SiftDwarfText *self = g_new0 (SiftDwarfText, 1);

  self->names = names;
  self->covered_lines = sift_array_new (SiftLineSpan);
  self->tree = sift_dwarf_tree_new ();
  self->paths = g_hash_table_new (NULL, NULL);
  self->functions = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  return self;
}

void
sift_dwarf_text_free (SiftDwarfText *self)
{
  sift_dwarf_tree_free (self->tree);
  g_hash_table_unref (self->paths);
  g_hash_table_unref (self->functions);
  g_array_unref (self->covered_lines);
  g_free (self);
}

/* -ffile-prefix-map can make the unit's @folder relative, such as "./build". A path that begins as it does
 * was mapped too, or libdw has already put the folder before it. */
static gboolean
is_relative_to (const char *path, const char *folder)
{
  gsize length = strcspn (folder, "/");

  return *path != '/' && (*folder == '/' || strncmp (path, folder, length) != 0 || path[length] != '/');
}

static const char *
complete_path (SiftDwarfText *self, Dwarf_Die *unit, const char *path)
{
  const char *complete = g_hash_table_lookup (self->paths, path);
  const char *folder;

  if (path == NULL || complete != NULL)
    return complete;
  folder = sift_dwarf_get_string (unit, DW_AT_comp_dir);
  complete = sift_names_keep (self->names, folder != NULL && is_relative_to (path, folder)
                                               ? g_build_filename (folder, path, NULL)
                                               : g_strdup (path));
  g_hash_table_insert (self->paths, (gpointer) path, (gpointer) complete);
  return complete;
}

/* A file's number counts in the unit that holds the attribute, which need not be the unit of @die. */
static const char *
get_file (SiftDwarfText *self, Dwarf_Die *die, guint name)
{
  Dwarf_Attribute attribute;
  Dwarf_Files *files;
  Dwarf_Half version;
  Dwarf_Word number;
  Dwarf_Die unit;

  if (dwarf_formudata (sift_dwarf_find_attribute (die, name, &attribute), &number) != 0 ||
      dwarf_cu_die (attribute.cu, &unit, &version, NULL, NULL, NULL, NULL, NULL) == NULL ||
      (number == 0 && version < 5) || dwarf_getsrcfiles (&unit, &files, NULL) != 0)
    return NULL;
  return complete_path (self, &unit, dwarf_filesrc (files, number, NULL, NULL));
}

/* The unit that declares a function knows best, because LTO mixes languages. dwz's partial units have none.
 */
static int
get_language (Dwarf_Die *scope)
{
  Dwarf_Die declaration = sift_dwarf_find_declaration (*scope);
  Dwarf_Die unit;
  int language = dwarf_srclang (dwarf_diecu (&declaration, &unit, NULL, NULL));

  return language > 0 ? language : dwarf_srclang (dwarf_diecu (scope, &unit, NULL, NULL));
}

static gboolean
is_c (int language)
{
  return language == DW_LANG_C89 || language == DW_LANG_C || language == DW_LANG_C99 ||
         language == DW_LANG_C11 || language == LANGUAGE_C17;
}

static gboolean
is_cxx (int language)
{
  return language == DW_LANG_C_plus_plus || language == DW_LANG_C_plus_plus_03 ||
         language == DW_LANG_C_plus_plus_11 || language == DW_LANG_C_plus_plus_14 ||
         language == LANGUAGE_CXX_17 || language == LANGUAGE_CXX_20;
}

static const char *
get_mangled_name (Dwarf_Die *function)
{
  const char *name = sift_dwarf_get_string (function, DW_AT_linkage_name);

  if (name == NULL)
    name = sift_dwarf_get_string (function, DW_AT_MIPS_linkage_name);
  if (name == NULL || (name[0] == '_' && g_ascii_isupper (name[1])))
    return name;
  /* In C it is only an assembler name, like "__GI_memcpy". */
  return sift_dwarf_get_name (function) == NULL ? name : NULL;
}

static void
name_function (SiftDwarfText *self, Dwarf_Die *scope, Function *function)
{
  const char *mangled = get_mangled_name (scope);
  const char *bare = sift_dwarf_get_name (scope);
  int language;

  if (mangled != NULL)
    function->name = sift_names_keep (self->names, sift_demangle (mangled));
  else if (bare == NULL || is_c (language = get_language (scope)))
    function->name = sift_names_keep (self->names, g_strdup (bare != NULL ? bare : ""));
  else
    {
      function->name =
          sift_names_keep (self->names, sift_dwarf_spell_function (self->tree, scope, is_cxx (language)));
      function->stem = sift_names_keep (self->names, g_strndup (bare, strcspn (bare, "<")));
    }
}

void
sift_dwarf_text_get_function (SiftDwarfText *self, Dwarf_Die *scope, SiftPlace *place)
{
  Dwarf_Attribute attribute;
  Function *function;
  Dwarf_Die origin;

  /* Several origins can share a declaration and differ in name, as the variants of a constructor do. */
  if (sift_dwarf_resolve (dwarf_attr (scope, DW_AT_abstract_origin, &attribute), &origin) == NULL)
    origin = *scope;
  function = g_hash_table_lookup (self->functions, origin.addr);
  if (function == NULL)
    {
      function = g_new0 (Function, 1);
      name_function (self, scope, function);
      g_hash_table_insert (self->functions, origin.addr, function);
    }
  place->function = function->name;
  place->stem = function->stem;
  place->copy_addr = function->stem != NULL && dwarf_tag (scope) == DW_TAG_inlined_subroutine
                         ? sift_dwarf_tree_find_copy (self->tree, scope)
                         : 0;
  place->declared_in = get_file (self, scope, DW_AT_decl_file);
  place->declared_at = sift_dwarf_get_number (scope, DW_AT_decl_line);
}

static void
get_covered_line (SiftDwarfText *self, Dwarf_Die *unit, guint64 elf_addr, SiftPlace *place)
{
  Dwarf_Files *files;

  for (guint i = 0; i < self->covered_lines->len; i++)
    {
      const SiftLineSpan *span = sift_array_at (self->covered_lines, SiftLineSpan, i);

      if (span->start <= elf_addr && elf_addr < span->end && dwarf_getsrcfiles (unit, &files, NULL) == 0)
        {
          place->file = complete_path (self, unit, dwarf_filesrc (files, span->file, NULL, NULL));
          place->line = span->line;
          return;
        }
    }
}

void
sift_dwarf_text_get_line (SiftDwarfText *self, Dwarf_Die *unit, guint64 elf_addr, SiftPlace *place)
{
  Dwarf_Line *row = dwarf_getsrc_die (unit, elf_addr);
  int line = 0;

  if (unit->cu != self->unit)
    self->dropped_end = sift_dwarf_find_covered_lines (unit, self->covered_lines);
  self->unit = unit->cu;
  if (self->dropped_end > 0 && elf_addr <= self->dropped_end)
    {
      get_covered_line (self, unit, elf_addr, place);
      return;
    }
  if (row == NULL || dwarf_lineno (row, &line) != 0)
    return;
  place->file = complete_path (self, unit, dwarf_linesrc (row, NULL, NULL));
  place->line = (guint) MAX (line, 0);
}

void
sift_dwarf_text_get_call_site (SiftDwarfText *self, Dwarf_Die *inlined, SiftPlace *place)
{
  place->file = get_file (self, inlined, DW_AT_call_file);
  place->line = sift_dwarf_get_number (inlined, DW_AT_call_line);
}
