#include "symbols/sift-dwarf-text.h"

#include <dwarf.h>

#include "symbols/sift-demangle.h"

#define MAX_REFERENCES 16

struct _SiftDwarfText
{
  SiftNames *names;
  GHashTable *paths;     /* libdw's string → ours */
  GHashTable *functions; /* the address of a function's DIE → its name */
};

SiftDwarfText *
sift_dwarf_text_new (SiftNames *names)
{
  SiftDwarfText *self = g_new0 (SiftDwarfText, 1);

  self->names = names;
  self->paths = g_hash_table_new (NULL, NULL);
  self->functions = g_hash_table_new (NULL, NULL);
  return self;
}

void
sift_dwarf_text_free (SiftDwarfText *self)
{
  g_hash_table_unref (self->paths);
  g_hash_table_unref (self->functions);
  g_free (self);
}

static const char *
get_string (Dwarf_Die *die, guint name)
{
  Dwarf_Attribute attribute;

  return dwarf_formstring (dwarf_attr_integrate (die, name, &attribute));
}

static guint
get_number (Dwarf_Die *die, guint name)
{
  Dwarf_Attribute attribute;
  Dwarf_Word number;

  return dwarf_formudata (dwarf_attr_integrate (die, name, &attribute), &number) == 0 ? (guint) number : 0;
}

static const char *
complete_path (SiftDwarfText *self, Dwarf_Die *unit, const char *path)
{
  const char *complete = g_hash_table_lookup (self->paths, path);
  const char *folder;

  if (path == NULL || complete != NULL)
    return complete;
  folder = get_string (unit, DW_AT_comp_dir);
  complete = sift_names_keep (self->names, *path != '/' && folder != NULL && *folder == '/'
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

  if (dwarf_formudata (dwarf_attr_integrate (die, name, &attribute), &number) != 0 ||
      dwarf_cu_die (attribute.cu, &unit, &version, NULL, NULL, NULL, NULL, NULL) == NULL ||
      (number == 0 && version < 5) || dwarf_getsrcfiles (&unit, &files, NULL) != 0)
    return NULL;
  return complete_path (self, &unit, dwarf_filesrc (files, number, NULL, NULL));
}

/* The DIE that stands where the source declares the function. */
static Dwarf_Die
find_declaration (Dwarf_Die die)
{
  Dwarf_Attribute attribute;
  Dwarf_Die next;

  for (guint i = 0; i < MAX_REFERENCES; i++, die = next)
    if (dwarf_formref_die (dwarf_attr (&die, DW_AT_abstract_origin, &attribute), &next) == NULL &&
        dwarf_formref_die (dwarf_attr (&die, DW_AT_specification, &attribute), &next) == NULL)
      break;
  return die;
}

/* Replaces @parent with the child that is @wanted or holds it. DIEs lie in the order of a walk. */
static gboolean
descend_towards (Dwarf_Die *parent, const Dwarf_Die *wanted)
{
  Dwarf_Die next;

  if (dwarf_child (parent, parent) != 0)
    return FALSE;
  while (dwarf_siblingof (parent, &next) == 0 && (char *) next.addr <= (char *) wanted->addr)
    *parent = next;
  return TRUE;
}

static void
append_enclosing_names (GString *name, Dwarf_Die *declaration)
{
  Dwarf_Die scope;
  int language;

  if (dwarf_diecu (declaration, &scope, NULL, NULL) == NULL)
    return;
  language = dwarf_srclang (&scope);
  if (language == DW_LANG_C89 || language == DW_LANG_C || language == DW_LANG_C99 || language == DW_LANG_C11)
    return;

  while (descend_towards (&scope, declaration) && scope.addr != declaration->addr)
    {
      const char *part = dwarf_diename (&scope);

      if (part == NULL && dwarf_tag (&scope) == DW_TAG_namespace)
        part = "(anonymous namespace)";
      if (part != NULL)
        g_string_append_printf (name, "%s::", part);
    }
}

/* Functions that cannot be linked to, such as static ones, have no mangled name. */
static char *
make_function_name (Dwarf_Die *scope, Dwarf_Die *declaration)
{
  const char *mangled = get_string (scope, DW_AT_linkage_name);
  const char *bare = get_string (scope, DW_AT_name);
  GString *name;

  if (mangled == NULL)
    mangled = get_string (scope, DW_AT_MIPS_linkage_name);
  /* In C it is only an assembler name, like "__GI_memcpy". */
  if (mangled != NULL && (bare == NULL || (mangled[0] == '_' && g_ascii_isupper (mangled[1]))))
    return sift_demangle (mangled);

  name = g_string_new (NULL);
  if (bare != NULL)
    {
      append_enclosing_names (name, declaration);
      g_string_append (name, bare);
    }
  return g_string_free (name, FALSE);
}

void
sift_dwarf_text_get_function (SiftDwarfText *self, Dwarf_Die *scope, SiftPlace *place)
{
  Dwarf_Die declaration = find_declaration (*scope);
  Dwarf_Attribute attribute;
  Dwarf_Die origin;

  /* Several origins can share a declaration and differ in name, as the variants of a constructor do. */
  if (dwarf_formref_die (dwarf_attr (scope, DW_AT_abstract_origin, &attribute), &origin) == NULL)
    origin = *scope;
  place->function = g_hash_table_lookup (self->functions, origin.addr);
  if (place->function == NULL)
    {
      place->function = sift_names_keep (self->names, make_function_name (&origin, &declaration));
      g_hash_table_insert (self->functions, origin.addr, (gpointer) place->function);
    }
  place->declared_in = get_file (self, scope, DW_AT_decl_file);
  place->declared_at = get_number (scope, DW_AT_decl_line);
}

void
sift_dwarf_text_get_line (SiftDwarfText *self, Dwarf_Die *unit, guint64 elf_addr, SiftPlace *place)
{
  Dwarf_Line *row = dwarf_getsrc_die (unit, elf_addr);
  int line = 0;

  if (row == NULL || dwarf_lineno (row, &line) != 0)
    return;
  place->file = complete_path (self, unit, dwarf_linesrc (row, NULL, NULL));
  place->line = (guint) MAX (line, 0);
}

void
sift_dwarf_text_get_call_site (SiftDwarfText *self, Dwarf_Die *inlined, SiftPlace *place)
{
  place->file = get_file (self, inlined, DW_AT_call_file);
  place->line = get_number (inlined, DW_AT_call_line);
}
