/* A row for each sample and wait. The tables that they point to are filled on the way, so ids go by first
 * use. */

#include "export/sift-sqlite-accesses.h"
#include "export/sift-sqlite-code.h"
#include "export/sift-sqlite-switches.h"
#include "util/sift-id-table.h"

typedef struct
{
  const SiftWriting *writing;
  const SiftIndex *index;
  const GArray *accesses;
  SiftDatabase *database;
  SiftSqlTasks *tasks;
  SiftSqlCode *code;
  SiftIdTable *events;
} Writer;

static guint32
use_event (Writer *writer, guint32 event)
{
  guint32 id = sift_id_table_add (writer->events, event) + 1;

  if (id == sift_database_get_next_id (writer->database, SIFT_TABLE_EVENTS))
    sift_database_add (writer->database, SIFT_TABLE_EVENTS, NULL,
                       (const char *[]){ sift_index_get_event_name (writer->index, event) });
  return id;
}

static gboolean
is_page_fault (const SiftEvent *event)
{
  return event->type == PERF_TYPE_SOFTWARE &&
         (event->config == PERF_COUNT_SW_PAGE_FAULTS || event->config == PERF_COUNT_SW_PAGE_FAULTS_MIN ||
          event->config == PERF_COUNT_SW_PAGE_FAULTS_MAJ);
}

static void
add_sample (Writer *writer, guint32 row)
{
  const SiftRows *rows = &writer->index->rows;
  const SiftPerfFile *file = writer->writing->perf_file;
  guint64 fields =
      file != NULL ? sift_perf_file_get_event (file, rows->event[row])->attr.sample_type : PERF_SAMPLE_TIME;
  gboolean has_access = writer->accesses->len > 0;
  SiftPerfAccess access =
      has_access ? g_array_index (writer->accesses, SiftPerfAccess, row) : (SiftPerfAccess){ 0 };
  /* perf names the address of a page fault, and of nothing else that is sampled. */
  gint64 target =
      fields & PERF_SAMPLE_ADDR && is_page_fault (sift_index_get_event (writer->index, rows->event[row]))
          ? SIFT_SQL_NULL
          : 0;
  guint32 event = use_event (writer, rows->event[row]);
  SiftSqlTask task = sift_sql_tasks_use (writer->tasks, rows->state[row]);
  guint32 name = sift_sql_tasks_use_name (writer->tasks, rows->state[row]);
  SiftSqlPlace place = sift_sql_code_use_row (writer->code, row);
  gint64 values[] = {
    event,
    rows->mode[row] != SIFT_MODE_OTHER ? SIFT_SQL_HOST : 0,
    task.thread,
    task.comm,
    name,
    place.dso,
    place.symbol,
    place.sym_offset,
    fields & PERF_SAMPLE_IP ? (gint64) rows->address[row] : SIFT_SQL_NULL,
    fields & PERF_SAMPLE_TIME ? (gint64) rows->time_ns[row] : -1,
    sift_sql_cpu (rows->cpu[row]),
    (gint64) rows->cost[row],
    place.call_path,

    (gint64) access.addr,
    target,
    target,
    target,
    (gint64) access.weight,
    (gint64) access.transaction,
    fields & PERF_SAMPLE_DATA_SRC ? (gint64) access.data_src : SIFT_SQL_NULL,
  };

  sift_database_add (writer->database, has_access ? SIFT_TABLE_SAMPLES_WITH_ACCESS : SIFT_TABLE_SAMPLES,
                     values, NULL);
}

static void
add_wait (Writer *writer, const SiftWaitPiece *piece)
{
  const SiftWait *wait = sift_index_get_wait (writer->index, piece->wait);
  SiftSqlTask task = sift_sql_tasks_use (writer->tasks, wait->state);
  guint32 name = sift_sql_tasks_use_name (writer->tasks, wait->state);
  gint64 values[] = {
    task.thread,
    task.comm,
    name,
    (gint64) piece->start_ns,
    (gint64) (piece->end_ns - piece->start_ns),
    sift_sql_cpu (wait->cpu),
    wait->kind != SIFT_WAIT_UNTOLD ? wait->kind == SIFT_WAIT_PREEMPTED : SIFT_SQL_NULL,
    sift_sql_code_use_row (writer->code, wait->stack_row).call_path,
  };

  sift_database_add (writer->database, SIFT_TABLE_WAITS, values, NULL);
}

static gboolean
fill (SiftDatabase *database, const SiftWriting *writing, GError **error)
{
  const SiftSelection *selection = writing->selection;
  g_autoptr (SiftSqlTasks) tasks = sift_sql_tasks_new (database, writing);
  g_autoptr (SiftSqlCode) code = sift_sql_code_new (database, writing);
  g_autoptr (SiftIdTable) events = sift_id_table_new (0);
  Writer writer = { writing, selection->index, writing->shared, database, tasks, code, events };

  for (guint32 i = 0; i < selection->n_rows; i++)
    {
      add_sample (&writer, selection->rows[i]);
      if (!sift_database_advance (database, error))
        return FALSE;
    }
  for (guint i = 0; i < selection->waits->len; i++)
    {
      add_wait (&writer, sift_selection_get_piece (selection, i));
      if (!sift_database_advance (database, error))
        return FALSE;
    }
  return sift_sql_switches_write (database, tasks, writing, error);
}

static gboolean
write_file (SiftWriting *writing, GError **error)
{
  g_autoptr (SiftDatabase) database = sift_database_new (writing, error);

  return database != NULL && fill (database, writing, error) && sift_database_finish (database, error);
}

static gpointer
prepare (SiftWriting *writing, GError **error)
{
  return sift_sql_accesses_read (writing, error);
}

const SiftWriter sift_sqlite_writer = { write_file, prepare, (GDestroyNotify) g_array_unref };
