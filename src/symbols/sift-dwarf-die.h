/* Attributes and references of DIEs. Use these instead of libdw's dwarf_formref_die(), dwarf_diename() and
 * dwarf_attr_integrate(), which look for the target of DWARF 5's DW_FORM_ref_sup in the wrong file. */

#pragma once

#include <elfutils/libdw.h>

#include "util/sift-common.h"

/* The DIE that @attribute refers to. NULL if there is none, or if @attribute is NULL. */
Dwarf_Die *sift_dwarf_resolve (const Dwarf_Attribute *attribute, Dwarf_Die *result);
/* The DIE that stands where the source declares @die's function or type. */
Dwarf_Die sift_dwarf_find_declaration (Dwarf_Die die);

/* These look in @die, and then on the way to its declaration. They give NULL or 0 for what is missing. */
Dwarf_Attribute *sift_dwarf_find_attribute (const Dwarf_Die *die, guint name, Dwarf_Attribute *result);
gboolean sift_dwarf_has_attribute (const Dwarf_Die *die, guint name);
const char *sift_dwarf_get_string (const Dwarf_Die *die, guint name);
guint sift_dwarf_get_number (const Dwarf_Die *die, guint name);
const char *sift_dwarf_get_name (const Dwarf_Die *die);
