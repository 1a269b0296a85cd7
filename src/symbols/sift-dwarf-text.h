/* The names, files and lines that DWARF entries stand for. Strings are made once, and live in a SiftNames. */

#pragma once

#include <elfutils/libdw.h>

#include "symbols/sift-names.h"

typedef struct _SiftDwarfText SiftDwarfText;

SiftDwarfText *sift_dwarf_text_new (SiftNames *names);
void sift_dwarf_text_free (SiftDwarfText *self);

/* Sets the place's function, and where that is declared. */
void sift_dwarf_text_get_function (SiftDwarfText *self, Dwarf_Die *scope, SiftPlace *place);
/* These two set its file and line. */
void sift_dwarf_text_get_line (SiftDwarfText *self, Dwarf_Die *unit, guint64 elf_addr, SiftPlace *place);
void sift_dwarf_text_get_call_site (SiftDwarfText *self, Dwarf_Die *inlined, SiftPlace *place);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftDwarfText, sift_dwarf_text_free)
