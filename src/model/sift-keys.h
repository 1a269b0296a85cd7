/* The one table of the things that samples can be told apart by. Filters, their flags and their help text
 * are all made from it, so a new key is a new row here. */

#pragma once

#include "model/sift-index.h"

typedef enum
{
  SIFT_KEY_PROCESS,
  SIFT_KEY_PID,
  SIFT_KEY_TID,
  SIFT_KEY_COMM,
  SIFT_KEY_TIME,
  SIFT_N_KEYS
} SiftKey;

/* How a filter's items for a key are written and tested. */
typedef enum
{
  SIFT_KEY_TYPE_NAME,    /* a name or a pattern */
  SIFT_KEY_TYPE_TASK_ID, /* ID, or ID@N for one lifetime */
  SIFT_KEY_TYPE_TIME,    /* a range */
} SiftKeyType;

typedef struct
{
  const char *name;
  const char *alias; /* a second name that matches too, or NULL */
  gint64 id;
  guint32 lifetime;
} SiftKeyValue;

typedef struct
{
  const char *flag;        /* without dashes; the opposite has "exclude-" before it */
  const char *placeholder; /* these three are for --help, and not yet translated */
  const char *keep_help;
  const char *drop_help;
  SiftKeyType type;
  /* Keys of one group are alternatives in a filter, and all groups must hold. It is named by its first key.
   */
  SiftKey group;
  /* NULL if the value is not the same for all samples of a state. */
  SiftKeyValue (*get_for_state) (const SiftIndex *index, const SiftTaskState *state);
} SiftKeyInfo;

const SiftKeyInfo *sift_key_get_info (SiftKey key);
