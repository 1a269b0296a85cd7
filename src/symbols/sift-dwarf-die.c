#include "symbols/sift-dwarf-die.h"

#include <dwarf.h>

/* Broken DWARF can have cycles. */
#define MAX_REFERENCES 16

Dwarf_Die *
sift_dwarf_resolve (const Dwarf_Attribute *attribute, Dwarf_Die *result)
{
  Dwarf_Attribute copy;
  guint8 offset_size;
  Dwarf_Die unit;

  if (attribute == NULL)
    return NULL;
  copy = *attribute;
  /* GNU's form means the same, and has the size of the unit's offsets. */
  if (copy.form == DW_FORM_ref_sup4 || copy.form == DW_FORM_ref_sup8)
    {
      if (dwarf_cu_die (copy.cu, &unit, NULL, NULL, NULL, &offset_size, NULL, NULL) == NULL ||
          offset_size != (copy.form == DW_FORM_ref_sup4 ? 4 : 8))
        return NULL;
      copy.form = DW_FORM_GNU_ref_alt;
    }
  return dwarf_formref_die (&copy, result);
}

static Dwarf_Attribute *
find_link (Dwarf_Die *die, Dwarf_Attribute *result)
{
  return dwarf_attr (die, DW_AT_abstract_origin, result) != NULL
             ? result
             : dwarf_attr (die, DW_AT_specification, result);
}

Dwarf_Die
sift_dwarf_find_declaration (Dwarf_Die die)
{
  Dwarf_Attribute link;
  Dwarf_Die next;

  for (guint i = 0; i < MAX_REFERENCES && sift_dwarf_resolve (find_link (&die, &link), &next) != NULL; i++)
    die = next;
  return die;
}

Dwarf_Attribute *
sift_dwarf_find_attribute (const Dwarf_Die *die, guint name, Dwarf_Attribute *result)
{
  Dwarf_Die at = *die;
  Dwarf_Attribute link;

  for (guint i = 0; i < MAX_REFERENCES; i++)
    {
      if (dwarf_attr (&at, name, result) != NULL)
        return result;
      /* Without a link to follow, libdw only turns from a split unit to its skeleton. */
      if (find_link (&at, &link) == NULL)
        return dwarf_attr_integrate (&at, name, result);
      if (sift_dwarf_resolve (&link, &at) == NULL)
        break;
    }
  return NULL;
}

gboolean
sift_dwarf_has_attribute (const Dwarf_Die *die, guint name)
{
  Dwarf_Attribute attribute;

  return sift_dwarf_find_attribute (die, name, &attribute) != NULL;
}

const char *
sift_dwarf_get_string (const Dwarf_Die *die, guint name)
{
  Dwarf_Attribute attribute;

  return dwarf_formstring (sift_dwarf_find_attribute (die, name, &attribute));
}

guint
sift_dwarf_get_number (const Dwarf_Die *die, guint name)
{
  Dwarf_Attribute attribute;
  Dwarf_Word number;

  return dwarf_formudata (sift_dwarf_find_attribute (die, name, &attribute), &number) == 0 ? (guint) number
                                                                                           : 0;
}

const char *
sift_dwarf_get_name (const Dwarf_Die *die)
{
  return sift_dwarf_get_string (die, DW_AT_name);
}
