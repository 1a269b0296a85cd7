/* SQLite takes as long to store rows as we take to make them. So they are gathered in loads, and one load is
 * stored on another thread while the next is made. */

#include "config.h"

#include "export/sift-sqlite-database.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <pthread.h>
#include <sqlite3.h>

#include "util/sift-parallel.h"

/* Starting a statement costs more than a row does, so rows go in many at a time. Before 3.32,
 * SQLite takes no more than 999 values. */
#define ROWS_IN_BATCH 48
#define ROWS_IN_LOAD 16384
#define COPY_SIZE ((gsize) 256 << 10)

typedef struct
{
  GArray *numbers; /* gint64 */
  GPtrArray *texts;
  guint count;
} Rows;

struct _SiftDatabase
{
  SiftWriting *writing;
  guint32 n_rows[SIFT_N_TABLES];
  Rows gathered[SIFT_N_TABLES];
  guint n_gathered;
  gboolean has_failed; /* as far as the storer has told */
  gboolean is_storing;
  pthread_t storer;

  /* These are the storer's while it runs. */
  Rows load[SIFT_N_TABLES];
  sqlite3 *connection;
  sqlite3_stmt *add_one[SIFT_N_TABLES];
  sqlite3_stmt *add_batch[SIFT_N_TABLES];
  int spool; /* the nameless file that it is built in, or -1 if that is the output's own draft */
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
  for (guint i = 0; i < SIFT_N_TABLES; i++)
    {
      self->gathered[i] = (Rows){ sift_array_new (gint64), g_ptr_array_new_with_free_func (g_free) };
      self->load[i] = (Rows){ sift_array_new (gint64), g_ptr_array_new_with_free_func (g_free) };
    }
  open_draft_or_spool (self);
  /* A draft that fails is thrown away whole. */
  execute (self, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN");
  execute (self, sift_sqlite_schema);
  return report (self, error) ? g_steal_pointer (&self) : NULL;
}

static void
await_storer (SiftDatabase *self)
{
  if (self->is_storing)
    pthread_join (self->storer, NULL);
  self->is_storing = FALSE;
  self->has_failed = self->failure != NULL;
}

void
sift_database_free (SiftDatabase *self)
{
  await_storer (self);
  for (guint i = 0; i < SIFT_N_TABLES; i++)
    {
      sqlite3_finalize (self->add_one[i]);
      sqlite3_finalize (self->add_batch[i]);
      g_array_unref (self->gathered[i].numbers);
      g_ptr_array_unref (self->gathered[i].texts);
      g_array_unref (self->load[i].numbers);
      g_ptr_array_unref (self->load[i].texts);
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

/* @n_rows is a whole batch, or 1. */
static void
insert_rows (SiftDatabase *self, SiftSqlTable table, guint first, guint n_rows)
{
  const SiftSqlInsert *insert = &sift_sqlite_inserts[table];
  const Rows *rows = &self->load[table];
  sqlite3_stmt **statement = n_rows > 1 ? &self->add_batch[table] : &self->add_one[table];
  int place = 1;

  if (*statement == NULL && !prepare (self, insert, n_rows, statement))
    return;
  for (guint row = first; row < first + n_rows; row++)
    {
      for (guint i = row * insert->n_numbers; i < (row + 1) * insert->n_numbers; i++)
        if (g_array_index (rows->numbers, gint64, i) == SIFT_SQL_NULL)
          sqlite3_bind_null (*statement, place++);
        else
          sqlite3_bind_int64 (*statement, place++, g_array_index (rows->numbers, gint64, i));
      for (guint i = row * insert->n_texts; i < (row + 1) * insert->n_texts; i++)
        sqlite3_bind_text (*statement, place++, rows->texts->pdata[i], -1, SQLITE_STATIC);
    }
  check (self, sqlite3_step (*statement));
  sqlite3_reset (*statement);
}

static void *
store_load (void *data)
{
  SiftDatabase *self = data;

  for (SiftSqlTable table = 0; table < SIFT_N_TABLES; table++)
    {
      Rows *rows = &self->load[table];

      for (guint first = 0, n_rows; first < rows->count && self->failure == NULL; first += n_rows)
        {
          n_rows = rows->count - first >= ROWS_IN_BATCH ? ROWS_IN_BATCH : 1;
          insert_rows (self, table, first, n_rows);
        }
      g_array_set_size (rows->numbers, 0);
      g_ptr_array_set_size (rows->texts, 0);
      rows->count = 0;
    }
  return NULL;
}

static void
hand_over (SiftDatabase *self, gboolean may_overlap)
{
  await_storer (self);
  for (guint i = 0; i < SIFT_N_TABLES; i++)
    {
      Rows empty = self->load[i];

      self->load[i] = self->gathered[i];
      self->gathered[i] = empty;
    }
  self->n_gathered = 0;
  self->is_storing =
      may_overlap && !self->has_failed && pthread_create (&self->storer, NULL, store_load, self) == 0;
  if (!self->is_storing)
    store_load (self);
}

guint32
sift_database_add (SiftDatabase *self, SiftSqlTable table, const gint64 *numbers, const char *const *texts)
{
  Rows *rows = &self->gathered[table];

  g_array_append_vals (rows->numbers, numbers, sift_sqlite_inserts[table].n_numbers);
  for (guint i = 0; i < sift_sqlite_inserts[table].n_texts; i++)
    g_ptr_array_add (rows->texts, g_strdup (texts[i]));
  rows->count++;
  if (++self->n_gathered == ROWS_IN_LOAD)
    hand_over (self, sift_parallel_count_workers (self->writing->options->n_jobs) > 1);
  return ++self->n_rows[table];
}

guint32
sift_database_get_next_id (const SiftDatabase *self, SiftSqlTable table)
{
  return self->n_rows[table] + 1;
}

gboolean
sift_database_advance (SiftDatabase *self, GError **error)
{
  return (!self->has_failed || report (self, error)) && sift_writing_advance (self->writing, 1, error);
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
  hand_over (self, FALSE);
  execute (self, "COMMIT");
  return report (self, error) && (self->spool < 0 || copy_spool (self, error));
}
