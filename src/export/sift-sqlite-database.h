/* A new database on its way to an output. Rows are only appended, and get the ids 1, 2, 3 and so on.
 * After a failure, adding does nothing, and a later check says what went wrong. */

#pragma once

#include "export/sift-sqlite-schema.h"
#include "export/sift-writer.h"

/* Among a row's numbers, this is NULL. */
#define SIFT_SQL_NULL G_MININT64

typedef struct _SiftDatabase SiftDatabase;

SiftDatabase *sift_database_new (SiftWriting *writing, GError **error);
void sift_database_free (SiftDatabase *self);

/* Takes as many @numbers and @texts as sift_sqlite_inserts says, and returns the row's id. */
guint32 sift_database_add (SiftDatabase *self,
                           SiftSqlTable table,
                           const gint64 *numbers,
                           const char *const *texts);
guint32 sift_database_get_next_id (const SiftDatabase *self, SiftSqlTable table);
/* Checks for a failure, and counts one more row or wait as done. */
gboolean sift_database_advance (SiftDatabase *self, GError **error);
/* Leaves the output ready to be committed. */
gboolean sift_database_finish (SiftDatabase *self, GError **error);

static inline gint64
sift_sql_cpu (guint16 cpu)
{
  return cpu != SIFT_CPU_UNKNOWN ? cpu : -1;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftDatabase, sift_database_free)
