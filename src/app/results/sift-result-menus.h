/* The menus that all result views share, and what their entries do. These are actions of SiftResults:
 *
 *   results.filter (uus)            adds a term: a SiftKey, a SiftSense and an item
 *   results.view-callers (sms)      chooses a function, by its name and binary, and shows that view
 *   results.view-source (sms)
 *   results.open-in-editor (smsu)   a function, and one of its lines or 0
 *   results.copy (s)
 *   results.group (s)               has the spotlight's grouping as its state
 *   results.view (s)                has the name of the shown view as its state */

#pragma once

#include "app/session/sift-session.h"

GMenu *sift_result_menu_new_for_function (const SiftFunctionKey *function);
/* For a value of any key but the real function's. */
GMenu *sift_result_menu_new_for_value (SiftKey key, const SiftKeyValue *value);
GMenu *sift_result_menu_new_for_grouping (const SiftIndex *index);

/* The target of results.filter for @value, which is known, of @key, which has a flag. It is floating. */
GVariant *sift_result_menu_new_term (SiftKey key, SiftSense sense, const SiftKeyValue *value);
/* @filter with that @term. One that keeps takes the place of the terms that it would be an alternative to. */
SiftFilter *sift_result_menu_apply_term (SiftFilter *filter, GVariant *term);
