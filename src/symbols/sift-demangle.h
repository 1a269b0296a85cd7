#pragma once

#include "util/sift-common.h"

/* @symbol as its source spells it, with parameters and without an ELF version. "@plt" stays. */
char *sift_demangle (const char *symbol);
