/* Fills `dsos`, `symbols` and `call_paths` as their rows are first needed. */

#pragma once

#include "export/sift-sqlite-database.h"

typedef struct _SiftSqlCode SiftSqlCode;

/* A stack, and the sampled address that is its leaf. */
typedef struct
{
  guint32 call_path;
  guint32 dso;
  guint32 symbol;
  gint64 sym_offset;
} SiftSqlPlace;

SiftSqlCode *sift_sql_code_new (SiftDatabase *database, const SiftWriting *writing);
void sift_sql_code_free (SiftSqlCode *self);

/* @row of the index may be SIFT_NONE. */
SiftSqlPlace sift_sql_code_use_row (SiftSqlCode *self, guint32 row);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftSqlCode, sift_sql_code_free)
