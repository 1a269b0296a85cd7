/* The one table of the things that samples can be told apart by. Filters, their flags and help text, and
 * reports are all made from it, so a new key is a new row here. */

#pragma once

#include "model/sift-stack-set.h"

typedef enum
{
  SIFT_KEY_PROCESS,
  SIFT_KEY_PID,
  SIFT_KEY_TID,
  SIFT_KEY_WITH_CHILDREN,
  SIFT_KEY_COMM,
  SIFT_KEY_EVENT,
  SIFT_KEY_TIME,
  SIFT_KEY_CPU,
  SIFT_KEY_SOCKET,
  SIFT_KEY_DSO,
  SIFT_KEY_SYMBOL,
  SIFT_KEY_SYMBOL_PART,
  SIFT_KEY_STACK_DSO,
  SIFT_KEY_STACK_SYMBOL,
  SIFT_KEY_STACK_DSO_ALL,
  SIFT_KEY_STACK_SYMBOL_ALL,
  SIFT_KEY_SRCFILE,
  SIFT_KEY_SRCLINE,
  SIFT_KEY_DSO_FROM,
  SIFT_KEY_DSO_TO,
  SIFT_KEY_SYMBOL_FROM,
  SIFT_KEY_SYMBOL_TO,
  SIFT_N_KEYS
} SiftKey;

/* What a key's value depends on. All samples with the same one of these have the same value. */
typedef enum
{
  SIFT_SCOPE_STATE, /* a SiftTaskState */
  SIFT_SCOPE_EVENT, /* an event, or a kind of wait: see sift_index_get_event_name() */
  SIFT_SCOPE_CPU,
  SIFT_SCOPE_FRAME, /* of the sampled address, or SIFT_NONE. These three are sites of a stack set */
  SIFT_SCOPE_BRANCH_FROM,
  SIFT_SCOPE_BRANCH_TO,
  SIFT_N_SCOPES,
  SIFT_SCOPE_STACK = SIFT_N_SCOPES, /* these two are only for filters: any function in the stack */
  SIFT_SCOPE_TIME,
} SiftScope;

static inline gboolean
sift_scope_needs_stacks (SiftScope scope)
{
  return scope >= SIFT_SCOPE_FRAME && scope <= SIFT_SCOPE_STACK;
}

static inline gboolean
sift_scope_is_of_branch (SiftScope scope)
{
  return scope == SIFT_SCOPE_BRANCH_FROM || scope == SIFT_SCOPE_BRANCH_TO;
}

/* For the three scopes that the index decides. */
guint32 sift_scope_count_ids (SiftScope scope, const SiftIndex *index);

/* What its values are, and so how a filter's items for it are written. */
typedef enum
{
  SIFT_KEY_TYPE_NAME,          /* matched exactly or by a pattern, like the next four */
  SIFT_KEY_TYPE_BINARY,        /* by its file name or path */
  SIFT_KEY_TYPE_FUNCTION,      /* with or without its parameters */
  SIFT_KEY_TYPE_FUNCTION_PART, /* anywhere in the name */
  SIFT_KEY_TYPE_EVENT,         /* commas between its slashes belong to it */
  SIFT_KEY_TYPE_TASK_ID,       /* ID, or ID@N for one lifetime */
  SIFT_KEY_TYPE_NUMBER,        /* N, or N-M */
  SIFT_KEY_TYPE_TIME,
  SIFT_KEY_TYPE_SWITCH, /* it has no items and no opposite */
} SiftKeyType;

static inline gboolean
sift_key_type_is_name (SiftKeyType type)
{
  return type <= SIFT_KEY_TYPE_EVENT;
}

/* Its strings are lent by the index or the stack set. */
typedef struct
{
  gboolean is_known;
  const char *name; /* NULL for a number */
  gint64 number;    /* with a name, a line in that file, or 0 */
  guint32 lifetime;
  const char *path;       /* of a name that is a file's */
  const char *aliases[2]; /* further names that a filter matches, or NULL */
  gboolean is_mark;       /* not a name from the recording, so no wildcard finds it */
} SiftKeyValue;

typedef struct
{
  const char *name;  /* in --sort and JSON; NULL if reports are not grouped by it */
  const char *title; /* of a column; not yet translated, like the help below */
  SiftKeyType type;
  SiftScope scope;
  gboolean has_path;
  gboolean picks_tasks; /* in a filter, such keys are alternatives to one another */
  gboolean wants_all;   /* each of its items must match, not just one */
  /* @id is of the key's scope. @stacks may be NULL unless that is a site. Keys that are only for filters may
   * lack it. */
  SiftKeyValue (*get) (const SiftIndex *index, const SiftStackSet *stacks, guint32 id);

  const char *flag; /* without dashes; the opposite has "exclude-" before it. NULL if it is no filter */
  const char *placeholder;
  const char *keep_help;
  const char *drop_help;
} SiftKeyInfo;

const SiftKeyInfo *sift_key_get_info (SiftKey key);

/* The value that a key of binaries or functions has for @function itself, even if that is inlined. */
SiftKeyValue sift_key_get_of_function (SiftKey key,
                                       const SiftIndex *index,
                                       const SiftStackSet *stacks,
                                       const SiftFunction *function);
/* Every way in which a filter's item may name @value, which is known. */
GStrv sift_key_list_spellings (SiftKey key, const SiftKeyValue *value);
/* Those of a function that tell it from its clones, where its name does. */
GStrv sift_function_list_spellings (const char *name);

/* Appends the keys of a comma-separated @list, like "comm,dso", to @parsed, unless it has them. */
gboolean sift_keys_parse (const char *list, GArray *parsed, GError **error);

/* A total order, in which what is unknown comes last. Aliases and lifetimes do not count. */
int sift_key_value_compare (const SiftKeyValue *a, const SiftKeyValue *b);
/* As text, such as "main.c:12". NULL if it is unknown. */
char *sift_key_value_to_string (const SiftKeyValue *self);
