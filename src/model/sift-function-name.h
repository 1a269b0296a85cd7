/* Shorter ways in which people name a demangled function. */

#pragma once

#include "util/sift-common.h"

/* "void ns::f<int>(int) const [clone .cold]" as "void ns::f<int>", or NULL if it has no parameters. A PLT
 * stub keeps its "@plt". */
char *sift_function_name_dup_without_parameters (const char *name);
/* Lends "ns::f<int>" out of "void ns::f<int>", with or without parameters. Only templates have a return type
 * in their names, so for others it is @name. */
const char *sift_function_name_skip_return_type (const char *name);
/* "name()" for "name[abi:cxx11]()". NULL if it has no such tag. */
char *sift_function_name_dup_without_abi_tags (const char *name);
