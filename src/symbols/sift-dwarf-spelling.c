#include "symbols/sift-dwarf-spelling.h"

#include <dwarf.h>

#include "symbols/sift-dwarf-die.h"

/* Broken DWARF can have cycles. */
#define MAX_STEPS 2048
#define MAX_WRAPPERS 64

typedef struct
{
  SiftDwarfTree *tree;
  GString *text;
  gboolean is_cxx;
  guint n_steps;
} Spelling;

static void append_name (Spelling *self, Dwarf_Die *die);
static void append_type (Spelling *self, Dwarf_Die *type, const char *declarator);

static Dwarf_Die *
follow (Dwarf_Die *die, guint name, Dwarf_Die *result)
{
  Dwarf_Attribute attribute;

  return sift_dwarf_resolve (sift_dwarf_find_attribute (die, name, &attribute), result);
}

static gboolean
is_qualifier (int tag)
{
  return tag == DW_TAG_const_type || tag == DW_TAG_volatile_type || tag == DW_TAG_restrict_type;
}

static gboolean
is_record (int tag)
{
  return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type ||
         tag == DW_TAG_enumeration_type;
}

/* With -fdebug-types-section, a unit has only a stand-in for the type. */
static Dwarf_Die
find_definition (Dwarf_Die *type)
{
  Dwarf_Die definition;

  return follow (type, DW_AT_signature, &definition) != NULL ? definition : *type;
}

/* In `typedef struct { … } name`, the type is known by that name. */
static gboolean
names_its_type (Dwarf_Die *alias)
{
  Dwarf_Die type;

  if (follow (alias, DW_AT_type, &type) == NULL)
    return FALSE;
  type = find_definition (&type);
  return is_record (dwarf_tag (&type)) && sift_dwarf_get_name (&type) == NULL;
}

/* The type of @die without the outermost qualifiers, which are no part of a signature. NULL is void. */
static Dwarf_Die *
find_plain_type (Dwarf_Die *die, Dwarf_Die *result)
{
  Dwarf_Die *type = follow (die, DW_AT_type, result);

  for (guint i = 0; i < MAX_WRAPPERS && type != NULL; i++)
    {
      if (!is_qualifier (dwarf_tag (type)) && (dwarf_tag (type) != DW_TAG_typedef || names_its_type (type)))
        break;
      type = follow (type, DW_AT_type, result);
    }
  return type;
}

static void
append_parameter_list (Spelling *self, Dwarf_Die *parent, gsize start)
{
  Dwarf_Die die, type;

  for (int status = dwarf_child (parent, &die); status == 0 && self->n_steps++ < MAX_STEPS;
       status = dwarf_siblingof (&die, &die))
    {
      int tag = dwarf_tag (&die);

      if (tag == DW_TAG_GNU_formal_parameter_pack)
        append_parameter_list (self, &die, start);
      if ((tag != DW_TAG_formal_parameter && tag != DW_TAG_unspecified_parameters) ||
          sift_dwarf_has_attribute (&die, DW_AT_artificial))
        continue;
      if (self->text->len > start)
        g_string_append (self->text, ", ");
      if (tag == DW_TAG_formal_parameter)
        append_type (self, find_plain_type (&die, &type), "");
      else
        g_string_append (self->text, "...");
    }
}

static void
append_parameters (Spelling *self, Dwarf_Die *function)
{
  g_string_append_c (self->text, '(');
  append_parameter_list (self, function, self->text->len);
  g_string_append_c (self->text, ')');
}

static gboolean
find_child (Dwarf_Die *parent, int tag, Dwarf_Die *child)
{
  for (int status = dwarf_child (parent, child); status == 0; status = dwarf_siblingof (child, child))
    if (dwarf_tag (child) == tag)
      return TRUE;
  return FALSE;
}

static void
append_method_qualifiers (Spelling *self, Dwarf_Die *function)
{
  Dwarf_Die die;

  if (find_child (function, DW_TAG_formal_parameter, &die) &&
      sift_dwarf_has_attribute (&die, DW_AT_artificial) && find_plain_type (&die, &die) != NULL &&
      follow (&die, DW_AT_type, &die) != NULL && dwarf_tag (&die) == DW_TAG_const_type)
    g_string_append (self->text, " const");
  if (dwarf_hasattr (function, DW_AT_reference))
    g_string_append (self->text, " &");
  if (dwarf_hasattr (function, DW_AT_rvalue_reference))
    g_string_append (self->text, " &&");
}

/* Takes back what was appended since @start. */
static char *
cut_from (Spelling *self, gsize start)
{
  char *tail = g_strdup (self->text->str + start);

  g_string_truncate (self->text, start);
  return tail;
}

static void
append_bounds (Spelling *self, Dwarf_Die *array)
{
  Dwarf_Attribute attribute;
  Dwarf_Word last;
  Dwarf_Die die;

  for (int status = dwarf_child (array, &die); status == 0; status = dwarf_siblingof (&die, &die))
    if (dwarf_formudata (dwarf_attr (&die, DW_AT_upper_bound, &attribute), &last) == 0)
      g_string_append_printf (self->text, "[%" G_GUINT64_FORMAT "]", (guint64) last + 1);
    else
      g_string_append (self->text, "[]");
}

/* What @type adds to the type that it is made from, around @declarator. NULL if it is made from none. */
static char *
extend_declarator (Spelling *self, Dwarf_Die *type, const char *declarator)
{
  gsize start = self->text->len;
  Dwarf_Die owner;

  switch (dwarf_tag (type))
    {
    case DW_TAG_typedef:
      return names_its_type (type) ? NULL : g_strdup (declarator);
    case DW_TAG_const_type:
      return g_strconcat (g_str_has_prefix (declarator, " const") ? "" : " const", declarator, NULL);
    case DW_TAG_volatile_type:
      return g_strconcat (" volatile", declarator, NULL);
    case DW_TAG_restrict_type:
      return g_strconcat (" restrict", declarator, NULL);
    case DW_TAG_pointer_type:
      return g_strconcat ("*", declarator, NULL);
    case DW_TAG_reference_type:
      return g_strconcat ("&", declarator, NULL);
    case DW_TAG_rvalue_reference_type:
      return g_strconcat ("&&", declarator, NULL);
    case DW_TAG_ptr_to_member_type:
      g_string_append_c (self->text, ' ');
      append_type (self, follow (type, DW_AT_containing_type, &owner), "::*");
      g_string_append (self->text, declarator);
      return cut_from (self, start);
    case DW_TAG_subroutine_type:
      g_string_append_printf (self->text, " (%s)", declarator + (*declarator == ' '));
      append_parameters (self, type);
      append_method_qualifiers (self, type);
      return cut_from (self, start);
    case DW_TAG_array_type:
      g_string_append_printf (self->text, " (%s) ", declarator);
      append_bounds (self, type);
      return cut_from (self, start);
    default:
      return NULL;
    }
}

static void
append_type (Spelling *self, Dwarf_Die *type, const char *declarator)
{
  g_autofree char *extended = NULL;
  Dwarf_Die inner;

  if (self->n_steps++ >= MAX_STEPS)
    return;
  if (type != NULL && (extended = extend_declarator (self, type, declarator)) != NULL)
    {
      append_type (self, follow (type, DW_AT_type, &inner), extended);
      return;
    }
  if (type != NULL)
    append_name (self, type);
  else
    g_string_append (self->text, "void");
  g_string_append (self->text, declarator);
}

static gboolean
find_lambda_body (Dwarf_Die *type, Dwarf_Die *body)
{
  for (int status = dwarf_child (type, body); status == 0; status = dwarf_siblingof (body, body))
    {
      const char *name = sift_dwarf_get_name (body);

      if (name != NULL && g_str_has_prefix (name, "operator()") && dwarf_hasattr (body, DW_AT_artificial))
        return TRUE;
    }
  return FALSE;
}

/* DWARF does not have the number by which the demangler tells a function's lambdas apart. */
static void
append_unnamed_type (Spelling *self, Dwarf_Die *type)
{
  Dwarf_Die body;
  guint line;

  if (!find_lambda_body (type, &body))
    {
      g_string_append (self->text, "{unnamed type}");
      return;
    }
  g_string_append (self->text, "{lambda");
  append_parameters (self, &body);
  if ((line = sift_dwarf_get_number (type, DW_AT_decl_line)) != 0 ||
      (line = sift_dwarf_get_number (&body, DW_AT_decl_line)) != 0)
    g_string_append_printf (self->text, " at line %u", line);
  g_string_append_c (self->text, '}');
}

/* main() and what is `extern "C"` can be linked to by the bare name. */
static gboolean
has_signature (Spelling *self, Dwarf_Die *function)
{
  return self->is_cxx && sift_dwarf_tree_has_types (self->tree, function) &&
         (!dwarf_hasattr (function, DW_AT_external) || dwarf_hasattr (function, DW_AT_linkage_name) ||
          dwarf_hasattr (function, DW_AT_MIPS_linkage_name));
}

static void
append_name (Spelling *self, Dwarf_Die *die)
{
  Dwarf_Die definition = find_definition (die);
  Dwarf_Die declaration = sift_dwarf_find_declaration (definition);
  const char *name = sift_dwarf_get_name (&definition);
  int tag = dwarf_tag (&declaration);
  gsize start = self->text->len;
  Dwarf_Die parent;

  if (self->n_steps++ >= MAX_STEPS)
    return;
  if (sift_dwarf_tree_find_parent (self->tree, &declaration, &parent))
    append_name (self, &parent);
  if (name == NULL && tag != DW_TAG_namespace && !is_record (tag))
    return;

  if (self->text->len > start)
    g_string_append (self->text, "::");
  if (name != NULL)
    g_string_append (self->text, name);
  else if (tag == DW_TAG_namespace)
    g_string_append (self->text, "(anonymous namespace)");
  else
    append_unnamed_type (self, &definition);
  if (tag == DW_TAG_subprogram && has_signature (self, &declaration))
    {
      /* The stand-in for a type declares its methods without their parameters. */
      if (!dwarf_haschildren (&declaration) && follow (die, DW_AT_abstract_origin, &declaration) == NULL)
        declaration = *die;
      append_parameters (self, &declaration);
      append_method_qualifiers (self, &declaration);
    }
}

/* GCC and the demangler have different words for these. */
static void
respell_integers (GString *text)
{
  static const char *const words[][2] = {
    { "long long unsigned int", "unsigned long long" },
    { "long unsigned int", "unsigned long" },
    { "short unsigned int", "unsigned short" },
    { "__int128 unsigned", "unsigned __int128" },
    { "long int", "long" },
    { "short int", "short" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (words); i++)
    g_string_replace (text, words[i][0], words[i][1], 0);
}

char *
sift_dwarf_spell_function (SiftDwarfTree *tree, Dwarf_Die *function, gboolean is_cxx)
{
  Spelling self = { tree, g_string_new (NULL), is_cxx, 0 };

  append_name (&self, function);
  if (self.n_steps > MAX_STEPS)
    g_string_assign (self.text, sift_dwarf_get_name (function));
  if (is_cxx)
    respell_integers (self.text);
  return g_string_free (self.text, FALSE);
}
