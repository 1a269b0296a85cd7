/* The names, order and types of columns are those of perf's export-to-sqlite.py. Ours come after them. */

#include "export/sift-sqlite-schema.h"

#define SAMPLE_COLUMNS                                                                                       \
  "evsel_id, machine_id, thread_id, comm_id, thread_comm_id, dso_id, symbol_id, sym_offset, ip, time, cpu, " \
  "period, call_path_id"
#define ACCESS_COLUMNS "to_ip, to_dso_id, to_symbol_id, to_sym_offset, weight, transaction_, data_src"

const SiftSqlInsert sift_sqlite_inserts[SIFT_N_TABLES] = {
  [SIFT_TABLE_EVENTS] = { "selected_events", "name", 0, 1 },
  [SIFT_TABLE_THREADS] = { "threads", "machine_id, process_id, pid, tid", 4 },
  [SIFT_TABLE_COMMS] = { "comms", "c_thread_id, c_time, exec_flag, comm", 3, 1 },
  [SIFT_TABLE_COMM_THREADS] = { "comm_threads", "comm_id, thread_id", 2 },
  [SIFT_TABLE_DSOS] = { "dsos", "machine_id, short_name, long_name, build_id", 1, 3 },
  [SIFT_TABLE_SYMBOLS] = { "symbols", "dso_id, sym_start, sym_end, name, full_name", 3, 2 },
  [SIFT_TABLE_CALL_PATHS] = { "call_paths", "parent_id, symbol_id, ip", 3 },
  [SIFT_TABLE_SAMPLES] = { "samples", SAMPLE_COLUMNS, 13 },
  [SIFT_TABLE_SAMPLES_WITH_ACCESS] = { "samples", SAMPLE_COLUMNS ", " ACCESS_COLUMNS, 20 },
  [SIFT_TABLE_SWITCHES] = { "context_switches",
                            "machine_id, time, cpu, thread_out_id, comm_out_id, thread_in_id, comm_in_id, "
                            "flags",
                            8 },
  [SIFT_TABLE_WAITS] = { "waits",
                         "thread_id, comm_id, thread_comm_id, time, duration, cpu, preempted, call_path_id",
                         8 },
};

#define TABLE(name) "CREATE TABLE " name " (id integer NOT NULL PRIMARY KEY,"

/* clang-format off */
const char sift_sqlite_schema[] =
  TABLE ("selected_events") " name varchar(80));"
  TABLE ("machines") " pid integer, root_dir varchar(4096));"
  TABLE ("threads") " machine_id bigint, process_id bigint, pid integer, tid integer);"
  TABLE ("comms") " comm varchar(16), c_thread_id bigint, c_time bigint, exec_flag boolean, has_calls boolean);"
  TABLE ("comm_threads") " comm_id bigint, thread_id bigint);"
  TABLE ("dsos") " machine_id bigint, short_name varchar(256), long_name varchar(4096), build_id varchar(64));"
  TABLE ("symbols") " dso_id bigint, sym_start bigint, sym_end bigint, binding integer, name varchar(2048),"
  " full_name text);"
  TABLE ("branch_types") " name varchar(80));"
  TABLE ("call_paths") " parent_id bigint, symbol_id bigint, ip bigint);"
  TABLE ("samples") " evsel_id bigint, machine_id bigint, thread_id bigint, comm_id bigint,"
  "\n  dso_id bigint, symbol_id bigint, sym_offset bigint, ip bigint, time bigint, cpu integer,"
  "\n  to_dso_id bigint DEFAULT 0, to_symbol_id bigint DEFAULT 0, to_sym_offset bigint DEFAULT 0,"
  "\n  to_ip bigint DEFAULT 0, period bigint, weight bigint DEFAULT 0, transaction_ bigint DEFAULT 0,"
  "\n  data_src bigint, branch_type integer DEFAULT 0, in_tx boolean DEFAULT 0, call_path_id bigint,"
  "\n  insn_count bigint DEFAULT 0, cyc_count bigint DEFAULT 0, flags integer DEFAULT 0, thread_comm_id bigint);"
  TABLE ("context_switches") " machine_id bigint, time bigint, cpu integer,"
  "\n  thread_out_id bigint, comm_out_id bigint, thread_in_id bigint, comm_in_id bigint, flags integer);"
  TABLE ("waits") " thread_id bigint, comm_id bigint, thread_comm_id bigint,"
  "\n  time bigint, duration bigint, cpu integer, preempted boolean, call_path_id bigint);"

  "INSERT INTO selected_events VALUES (0, 'unknown');"
  "INSERT INTO machines VALUES (0, 0, 'unknown'), (1, -1, '');"
  "INSERT INTO threads VALUES (0, 0, 0, -1, -1);"
  "INSERT INTO comms VALUES (0, 'unknown', 0, 0, 0, NULL);"
  "INSERT INTO dsos VALUES (0, 0, 'unknown', 'unknown', '');"
  "INSERT INTO symbols VALUES (0, 0, 0, 0, 0, 'unknown', NULL);"
  "INSERT INTO branch_types VALUES (0, 'no branch');"
  "INSERT INTO call_paths VALUES (0, 0, 0, 0);"

  "CREATE VIEW machines_view AS SELECT *, CASE id WHEN 0 THEN 'unknown' ELSE 'host' END AS host_or_guest"
  "\n  FROM machines;"

  "CREATE VIEW threads_view AS SELECT t.id, machine_id, host_or_guest, process_id, t.pid, tid"
  "\n  FROM threads t LEFT JOIN machines_view m ON m.id = machine_id;"

  "CREATE VIEW comm_threads_view AS SELECT comm_id, comm AS command, thread_id, pid, tid"
  "\n  FROM comm_threads LEFT JOIN comms c ON c.id = comm_id LEFT JOIN threads t ON t.id = thread_id;"

  "CREATE VIEW dsos_view AS SELECT d.id, machine_id, host_or_guest, short_name, long_name, build_id"
  "\n  FROM dsos d LEFT JOIN machines_view m ON m.id = machine_id;"

  "CREATE VIEW symbols_view AS SELECT s.id, name, short_name AS dso, dso_id, sym_start, sym_end,"
  "\n  CASE binding WHEN 0 THEN 'local' WHEN 1 THEN 'global' WHEN 2 THEN 'weak' END AS binding"
  "\n  FROM symbols s LEFT JOIN dsos d ON d.id = dso_id;"

  "CREATE VIEW call_paths_view AS SELECT"
  "\n  callee.id, CASE WHEN callee.ip NOTNULL THEN printf('%x', callee.ip) END AS ip,"
  "\n  callee.symbol_id, s.name AS symbol, s.dso_id, d.short_name AS dso_short_name,"
  "\n  callee.parent_id, CASE WHEN caller.ip NOTNULL THEN printf('%x', caller.ip) END AS parent_ip,"
  "\n  caller.symbol_id AS parent_symbol_id, ps.name AS parent_symbol, ps.dso_id AS parent_dso_id,"
  "\n  pd.short_name AS parent_dso_short_name"
  "\n  FROM call_paths callee LEFT JOIN call_paths caller ON caller.id = callee.parent_id"
  "\n  LEFT JOIN symbols s ON s.id = callee.symbol_id LEFT JOIN dsos d ON d.id = s.dso_id"
  "\n  LEFT JOIN symbols ps ON ps.id = caller.symbol_id LEFT JOIN dsos pd ON pd.id = ps.dso_id;"

  /* Subqueries, because SQLite runs every join of a view even for a sum that needs none of them. */
  "CREATE VIEW samples_view AS SELECT id, time, cpu,"
  "\n  (SELECT t.pid FROM threads t WHERE t.id = s.thread_id) AS pid,"
  "\n  (SELECT t.tid FROM threads t WHERE t.id = s.thread_id) AS tid,"
  "\n  (SELECT c.comm FROM comms c WHERE c.id = s.comm_id) AS command,"
  "\n  (SELECT e.name FROM selected_events e WHERE e.id = s.evsel_id) AS event,"
  "\n  CASE WHEN ip NOTNULL THEN printf('%x', ip) END AS ip_hex,"
  "\n  (SELECT f.name FROM symbols f WHERE f.id = s.symbol_id) AS symbol, sym_offset,"
  "\n  (SELECT d.short_name FROM dsos d WHERE d.id = s.dso_id) AS dso_short_name,"
  "\n  CASE WHEN to_ip NOTNULL THEN printf('%x', to_ip) END AS to_ip_hex,"
  "\n  (SELECT f.name FROM symbols f WHERE f.id = s.to_symbol_id) AS to_symbol, to_sym_offset,"
  "\n  (SELECT d.short_name FROM dsos d WHERE d.id = s.to_dso_id) AS to_dso_short_name,"
  "\n  'no branch' AS branch_type_name, in_tx, insn_count, cyc_count, 0.0 AS IPC, flags"
  "\n  FROM samples s;"

  "CREATE VIEW context_switches_view AS SELECT s.id, s.machine_id, time, cpu,"
  "\n  going.pid AS pid_out, going.tid AS tid_out, going_name.comm AS comm_out,"
  "\n  coming.pid AS pid_in, coming.tid AS tid_in, coming_name.comm AS comm_in,"
  "\n  CASE flags WHEN 0 THEN 'in' WHEN 1 THEN 'out' ELSE 'out preempt' END AS flags"
  "\n  FROM context_switches s"
  "\n  LEFT JOIN threads going ON going.id = thread_out_id LEFT JOIN comms going_name ON going_name.id = comm_out_id"
  "\n  LEFT JOIN threads coming ON coming.id = thread_in_id"
  "\n  LEFT JOIN comms coming_name ON coming_name.id = comm_in_id;";
/* clang-format on */
