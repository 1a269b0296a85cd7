/* The Features event, from and to the facts of an index's header (sift-facts.h). */

#pragma once

#include "util/sift-cursor.h"

void sift_perfparser_read_features (GVariantBuilder *facts, SiftCursor payload);
/* What @facts lacks is written as empty or 0. */
void sift_perfparser_put_features (GString *out, GVariant *facts);
