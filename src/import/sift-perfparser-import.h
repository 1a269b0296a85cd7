#pragma once

#include "model/sift-stack-set.h"
#include "source/sift-source.h"

/* Reads a .perfparser file, which gives its index and the new @stacks of all rows at once. */
SiftIndex *sift_perfparser_import (const SiftSource *source,
                                   SiftStackSet **stacks,
                                   SiftProgress *progress,
                                   GError **error);
