#include "config.h"

#include "export/sift-sqlite-database.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <sqlite3.h>

/* Starting a statement costs more than a row does, so rows of numbers go in many at a time. Before 3.32,
 * SQLite takes no more than 999 values. */
#define ROWS_IN_BATCH 48
#define COPY_SIZE ((gsize) 256 << 10)

typedef struct
{
  sqlite3_stmt *add_one;
  sqlite3_stmt *add_batch;
  gint64 *waiting;
  guint n_waiting;
  guint32 n_rows;
} Table;

struct _SiftDatabase
{
  SiftWriting *writing;
  sqlite3 *connection;
  int spool; /* the nameless file that it is built in, or -1 if that is the output's own draft */
  Table tables[SIFT_N_TABLES];
  char *failure;
};

static void
note_failure (SiftDatabase *self, const char *reason)
{
  if (self->failure == NULL && self->spool >= 0)
    self->failure = g_strdup_printf (_ ("%s, in the temporary folder %s"), reason, g_get_tmp_dir ());
  else if (self->failure == NULL)
    self->failure = g_strdup (reason);
}

static gboolean
check (SiftDatabase *self, int status)
{
  int number = status == SQLITE_FULL ? ENOSPC : 0;

  /* sqlite3_system_errno() misses the failures of a commit. */
  if (status == SQLITE_IOERR)
    sqlite3_file_control (self->connection, NULL, SQLITE_FCNTL_LAST_ERRNO, &number);
  if (number != 0)
    note_failure (self, g_strerror (number));
  else if (status != SQLITE_OK && status != SQLITE_DONE)
    note_failure (self, sqlite3_errmsg (self->connection));
  return self->failure == NULL;
}

static gboolean
execute (SiftDatabase *self, const char *sql)
{
  return self->failure == NULL && check (self, sqlite3_exec (self->connection, sql, NULL, NULL, NULL));
}

static gboolean
report (const SiftDatabase *self, GError **error)
{
  return self->failure == NULL || sift_output_fail (self->writing->output, self->failure, error);
}

/* Nobody else knows the file, so it needs no locks, which some network file systems refuse. */
static int
open_file (SiftDatabase *self, const char *path)
{
  /* A name that starts with "file:" would be taken for a URI. */
  g_autofree char *plain = g_strconcat (g_path_is_absolute (path) ? "" : "./", path, NULL);

  g_clear_pointer (&self->connection, sqlite3_close);
  return sqlite3_open_v2 (plain, &self->connection, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, "unix-none");
}

/* SQLite can write neither to a pipe nor to a path of more than about 500 bytes. */
static void
open_draft_or_spool (SiftDatabase *self)
{
  const char *draft = sift_output_get_draft_path (self->writing->output);
  g_autoptr (GError) error = NULL;
  g_autofree char *path = NULL;

  if (draft != NULL && open_file (self, draft) == SQLITE_OK)
    return;
  if ((self->spool = g_file_open_tmp ("perfsift-XXXXXX", &path, &error)) < 0)
    {
      note_failure (self, error->message);
      return;
    }
  check (self, open_file (self, path));
  g_unlink (path);
}

SiftDatabase *
sift_database_new (SiftWriting *writing, GError **error)
{
  g_autoptr (SiftDatabase) self = g_new (SiftDatabase, 1);

  *self = (SiftDatabase){ writing, .spool = -1 };
  open_draft_or_spool (self);
  /* A draft that fails is thrown away whole. */
  execute (self, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN");
  execute (self, sift_sqlite_schema);
  return report (self, error) ? g_steal_pointer (&self) : NULL;
}

void
sift_database_free (SiftDatabase *self)
{
  for (guint i = 0; i < SIFT_N_TABLES; i++)
    {
      sqlite3_finalize (self->tables[i].add_one);
      sqlite3_finalize (self->tables[i].add_batch);
      g_free (self->tables[i].waiting);
    }
  sqlite3_close (self->connection);
  if (self->spool >= 0)
    close (self->spool);
  g_free (self->failure);
  g_free (self);
}

static gboolean
prepare (SiftDatabase *self, const SiftSqlInsert *insert, guint n_rows, sqlite3_stmt **statement)
{
  g_autoptr (GString) sql = g_string_new (NULL);

  /* With FAIL, SQLite keeps nothing for undoing half a statement. */
  g_string_printf (sql, "INSERT OR FAIL INTO %s (%s) VALUES", insert->name, insert->columns);
  for (guint row = 0; row < n_rows; row++)
    {
      g_string_append (sql, row == 0 ? "(?" : ",(?");
      for (guint i = 1; i < insert->n_numbers + insert->n_texts; i++)
        g_string_append (sql, ",?");
      g_string_append_c (sql, ')');
    }
  return check (self, sqlite3_prepare_v2 (self->connection, sql->str, -1, statement, NULL));
}

/* @n_rows is a whole batch without texts, or 1. */
static void
insert_rows (SiftDatabase *self,
             SiftSqlTable table,
             guint n_rows,
             const gint64 *numbers,
             const char *const *texts)
{
  const SiftSqlInsert *insert = &sift_sqlite_inserts[table];
  sqlite3_stmt **statement = n_rows > 1 ? &self->tables[table].add_batch : &self->tables[table].add_one;
  int place = 1;

  if (self->failure != NULL || (*statement == NULL && !prepare (self, insert, n_rows, statement)))
    return;
  for (guint i = 0; i < n_rows * insert->n_numbers; i++)
    if (numbers[i] == SIFT_SQL_NULL)
      sqlite3_bind_null (*statement, place++);
    else
      sqlite3_bind_int64 (*statement, place++, numbers[i]);
  for (guint i = 0; texts != NULL && i < insert->n_texts; i++)
    sqlite3_bind_text (*statement, place++, texts[i], -1, SQLITE_STATIC);
  check (self, sqlite3_step (*statement));
  sqlite3_reset (*statement);
}

guint32
sift_database_add (SiftDatabase *self, SiftSqlTable table, const gint64 *numbers, const char *const *texts)
{
  gsize width = sift_sqlite_inserts[table].n_numbers;
  Table *rows = &self->tables[table];

  if (texts != NULL)
    {
      insert_rows (self, table, 1, numbers, texts);
      return ++rows->n_rows;
    }
  if (rows->waiting == NULL)
    rows->waiting = g_new (gint64, ROWS_IN_BATCH * width);
  memcpy (rows->waiting + rows->n_waiting * width, numbers, width * sizeof *numbers);
  if (++rows->n_waiting == ROWS_IN_BATCH)
    {
      insert_rows (self, table, ROWS_IN_BATCH, rows->waiting, NULL);
      rows->n_waiting = 0;
    }
  return ++rows->n_rows;
}

guint32
sift_database_get_next_id (const SiftDatabase *self, SiftSqlTable table)
{
  return self->tables[table].n_rows + 1;
}

gboolean
sift_database_advance (SiftDatabase *self, GError **error)
{
  return report (self, error) && sift_writing_advance (self->writing, 1, error);
}

static gboolean
copy_spool (SiftDatabase *self, GError **error)
{
  g_autofree char *bytes = g_malloc (COPY_SIZE);
  gssize size;

  while ((size = read (self->spool, bytes, COPY_SIZE)) > 0)
    {
      g_string_append_len (sift_output_get_buffer (self->writing->output), bytes, size);
      if (!sift_writing_advance (self->writing, 0, error))
        return FALSE;
    }
  if (size < 0)
    note_failure (self, g_strerror (errno));
  return report (self, error);
}

gboolean
sift_database_finish (SiftDatabase *self, GError **error)
{
  for (SiftSqlTable table = 0; table < SIFT_N_TABLES; table++)
    for (gsize i = 0; i < self->tables[table].n_waiting; i++)
      insert_rows (self, table, 1, self->tables[table].waiting + i * sift_sqlite_inserts[table].n_numbers,
                   NULL);
  execute (self, "COMMIT");
  return report (self, error) && (self->spool < 0 || copy_spool (self, error));
}
