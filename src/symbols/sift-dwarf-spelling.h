/* Names for functions that have no mangled one, as GCC's with internal linkage do not. */

#pragma once

#include "symbols/sift-dwarf-tree.h"

/* @function's name with its namespaces, types and enclosing functions. If it @is_cxx, its parameters follow,
 * as near to the demangler's spelling as DWARF allows. */
char *sift_dwarf_spell_function (SiftDwarfTree *tree, Dwarf_Die *function, gboolean is_cxx);
