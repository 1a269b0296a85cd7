/* The tables and views of the database. docs/sqlite.md says what their columns mean. */

#pragma once

#include "util/sift-common.h"

/* In `machines`. */
#define SIFT_SQL_HOST 1
/* In `call_paths`: the parent of every outermost frame. */
#define SIFT_SQL_ROOT_PATH 1

typedef enum
{
  SIFT_TABLE_EVENTS,
  SIFT_TABLE_THREADS,
  SIFT_TABLE_COMMS,
  SIFT_TABLE_COMM_THREADS,
  SIFT_TABLE_DSOS,
  SIFT_TABLE_SYMBOLS,
  SIFT_TABLE_CALL_PATHS,
  SIFT_TABLE_SAMPLES,
  SIFT_TABLE_SAMPLES_WITH_ACCESS, /* the same table with more columns given. A database uses one of the two */
  SIFT_TABLE_SWITCHES,
  SIFT_TABLE_WAITS,
  SIFT_N_TABLES
} SiftSqlTable;

/* The columns that a new row is given, numbers first. The others have their defaults. */
typedef struct
{
  const char *name;
  const char *columns;
  guint n_numbers;
  guint n_texts;
} SiftSqlInsert;

extern const SiftSqlInsert sift_sqlite_inserts[SIFT_N_TABLES];
/* Makes the tables, their placeholders and the views. */
extern const char sift_sqlite_schema[];
