#pragma once

#include "app/session/sift-overview.h"

/* A filter's term in a few printable words, such as "myApp (4711)", "not grep" or "1.50 – 3.00 s". */
char *sift_term_dup_label (const SiftTerm *term, const SiftOverview *overview);
