#pragma once

#include "symbols/sift-symbol-table.h"

/* Adds the functions that the entry points of @vdso jump to, under the entry points' names. */
void sift_symbol_table_add_vdso_bodies (SiftSymbolTable *self, const SiftElf *vdso);
