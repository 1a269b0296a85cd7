#pragma once

#include "util/sift-common.h"

/* @symbol as its source spells it, with parameters, and without an ELF version or the number that LTO gives
 * a static function. "@plt" stays, and so does the mark of a clone, such as ".cold". */
char *sift_demangle (const char *symbol);
