#pragma once

#include "util/sift-common.h"

/* An index's @header as lines of printable text. They keep the labels of `perf report --header-only -I`,
 * untranslated, so that people and scripts find what they know. */
char *sift_header_to_text (GVariant *header);
