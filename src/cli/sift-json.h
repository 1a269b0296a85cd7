/* JSON with many rows. There may be a million, so they are written as they are, with no tree of nodes in
 * between. A @name is NULL in a list. */

#pragma once

#include "model/sift-keys.h"

typedef struct
{
  GString *out;
  guint depth;
  gboolean is_first; /* nothing is in the innermost object or list yet */
} SiftJson;

/* Opens the outermost object. */
SiftJson sift_json_begin (void);
/* Closes it after the members of @facts, which are at least one, and gives the text. */
char *sift_json_finish (SiftJson *json, GVariant *facts);

void sift_json_enter (SiftJson *json, const char *name, char bracket);
void sift_json_leave (SiftJson *json, char bracket);
void sift_json_add_number (SiftJson *json, const char *name, guint64 number);
void sift_json_add_fraction (SiftJson *json, const char *name, double number);
/* These two write null for NULL. @text is valid UTF-8. */
void sift_json_add_literal (SiftJson *json, const char *name, const char *literal);
void sift_json_add_text (SiftJson *json, const char *name, const char *text);
/* Under the key's name, and its path if the key has those. */
void sift_json_add_value (SiftJson *json, const SiftKeyInfo *key, const SiftKeyValue *value);
