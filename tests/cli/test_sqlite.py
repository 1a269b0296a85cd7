"""The database answers queries as that of perf's export-to-sqlite.py does, but for what docs/sqlite.md lists."""

import glob
import os
import resource
import signal
import sqlite3
import subprocess
from collections import Counter

import pytest

from support import cli, perf, perfdata, plain
from support.perfdata import IN_USER, Builder, Event

TABLES = ["selected_events", "machines", "threads", "comms", "comm_threads", "dsos", "symbols", "branch_types",
          "call_paths", "samples", "context_switches"]
VIEWS = [f"{name}_view" for name in TABLES if name not in ("selected_events", "comms", "branch_types")]
WITH_SWITCHES = [Event(flags=(*Event.flags, perfdata.CONTEXT_SWITCH))]
SWITCHES = "SELECT time, cpu, pid_out, tid_out, comm_out, pid_in, tid_in, comm_in, flags FROM context_switches_view"


class Database:
    def __init__(self, path):
        self.path, self.connection = path, sqlite3.connect(path)

    def __call__(self, query):
        return self.connection.execute(query).fetchall()

    def column(self, query):
        return [value for (value,) in self(query)]

    def stacks(self, table="samples", what="name"):
        """For each row, `what` of the symbols of its call path, leaf first."""
        paths = {id_: (parent, step) for id_, parent, *step in self(
            f"SELECT p.id, parent_id, {what} FROM call_paths p JOIN symbols s ON s.id = symbol_id"
            " JOIN dsos d ON d.id = dso_id")}

        def walk(path):
            while path > 1:
                path, step = paths[path]
                yield step[0] if len(step) == 1 else tuple(step)

        return [list(walk(path)) for path in self.column(f"SELECT call_path_id FROM {table} WHERE id > 0")]


def export(recording, folder, *flags):
    path = folder / f"ours-{len(list(folder.glob('ours-*')))}.db"
    cli.run("export", recording, "-o", path, *flags)
    database = Database(path)
    assert database("PRAGMA integrity_check") == [("ok",)]
    return database


def export_with_perf(recording, folder):
    scripts = glob.glob("/usr/lib*/perf-core/scripts/python/export-to-sqlite.py")
    if not scripts or not glob.glob("/usr/lib*/python3*/*-packages/PySide2/QtSql.*so"):
        pytest.skip("perf's export-to-sqlite.py, or the PySide2 that it needs, is not installed")

    def run_script(path, *flags):
        # The Python inside perf takes its modules from beside the first python3 on PATH.
        perf.run("script", *flags, "-f", "-i", recording, "-s", scripts[0], path, "all", "calls", "callchains",
                 env={**os.environ, "QT_QPA_PLATFORM": "offscreen", "PATH": f"/usr/bin:{os.environ['PATH']}"})
        return Database(path)

    database = run_script(folder / "perf.db")
    if not database("SELECT 1 FROM symbols WHERE name = 'serve()'"):
        return database
    # This perf prints parameters too.
    database = run_script(folder / "perf-mangled.db", "--no-demangle")
    names = perf.demangle(name for name, in database("SELECT name FROM symbols"))
    with sqlite3.connect(database.path) as connection:
        connection.executemany("UPDATE symbols SET name = ? WHERE name = ?", [(names[name], name) for name in names])
    return database


def export_both(recording, folder):
    return export(recording, folder), export_with_perf(recording, folder)


@pytest.fixture(scope="module")
def both(gallery, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sqlite")
    flags = [*perf.CLOCK, "-e", "page-faults", "-g", "--sample-cpu", "--switch-events"]
    return export_both(perf.record(folder / "perf.data", flags, [gallery, 0.5]), folder)


def test_tables_and_views_have_perfs_columns(both):
    ours, theirs = both
    additions = {"samples": ["thread_comm_id"], "symbols": ["full_name"]}
    for name in TABLES + VIEWS:
        found, wanted = (database(f"PRAGMA table_info({name})") for database in both)
        assert [column[1] for column in found] == [column[1] for column in wanted] + additions.get(name, [])
        if name in TABLES:
            assert [column[2] for column in found[:len(wanted)]] == [column[2] for column in wanted]
    for name in set(TABLES) - {"samples", "context_switches", "comm_threads"}:
        columns = ", ".join(column[1] for column in theirs(f"PRAGMA table_info({name})") if column[1] != "has_calls")
        assert ours(query := f"SELECT {columns} FROM {name} WHERE id = 0") == theirs(query) != []
    assert ours("SELECT count(*), min(id) FROM samples") == theirs("SELECT count(*) - 1, 1 FROM samples")


# Ids that point to other tables are compared by what they point to.
@pytest.mark.parametrize("query", [
    *(f"SELECT id, {column} FROM samples WHERE id > 0" for column in """evsel_id machine_id ip time cpu to_dso_id
      to_symbol_id to_sym_offset to_ip period weight transaction_ branch_type in_tx insn_count cyc_count
      flags""".split()),
    *(f"SELECT id, {column} FROM samples_view WHERE id > 0" for column in """time cpu pid tid command event ip_hex
      dso_short_name to_ip_hex to_symbol to_sym_offset to_dso_short_name branch_type_name in_tx insn_count cyc_count
      IPC flags""".split()),
    "SELECT id, symbol, sym_offset FROM samples_view WHERE dso_short_name = 'gallery' AND symbol NOT LIKE '%plt'",
    "SELECT * FROM selected_events",
    "SELECT * FROM machines_view",
    "SELECT t.machine_id, host_or_guest, t.pid, t.tid, p.tid FROM threads_view t JOIN threads p ON p.id = t.process_id",
    "SELECT s.id, comm, tid, c_time, exec_flag FROM samples s JOIN comms c ON c.id = comm_id"
    " JOIN threads t ON t.id = c_thread_id WHERE s.id > 0",
    "SELECT command, pid, tid FROM comm_threads_view",
    "SELECT machine_id, host_or_guest, short_name, long_name, build_id FROM dsos_view"
    " WHERE id IN (SELECT dso_id FROM samples WHERE id > 0) AND short_name != '[vdso]'",
    "SELECT name, dso, sym_start, sym_end FROM symbols_view WHERE dso = 'gallery' AND name NOT LIKE '%plt'"
    " AND id IN (SELECT symbol_id FROM samples)",
    "SELECT DISTINCT ip, symbol, parent_ip, parent_symbol FROM call_paths_view"
    " WHERE dso_short_name = 'gallery' AND parent_dso_short_name = 'gallery' AND symbol NOT LIKE '%plt'",
    SWITCHES,
    "SELECT id, machine_id, time, cpu, flags FROM context_switches",
])
def test_a_query_gives_perfs_answer(query, both):
    ours, theirs = (Counter(database(query)) for database in both)
    assert ours == theirs and ours


def test_call_paths_have_perfs_frames(both):
    def outline(database):
        # perf gives the kernel's functions, and the C library's, other names out of their aliases.
        what = "short_name, CASE WHEN short_name = 'gallery' AND name NOT LIKE '%plt' THEN name END"
        return [[step for step in stack if step[0] != "unknown"] for stack in database.stacks(what=what)]

    ours, theirs = map(outline, both)
    assert ours == theirs and max(map(len, ours)) > 3


def test_kernel_symbols_have_perfs_addresses(both):
    query = ("SELECT sym_start, sym_offset, ip - sym_start FROM samples s JOIN symbols_view y ON y.id = symbol_id"
             " WHERE dso = '[kernel.kallsyms]' ORDER BY s.id")
    ours, theirs = (database(query) for database in both)
    assert ours == theirs and any(offset > 0 for _, offset, _ in ours)


def test_what_is_not_known_is_null(both):
    ours, _ = both
    assert ours("SELECT DISTINCT binding FROM symbols_view WHERE id > 0") == [(None,)]
    assert ours("SELECT DISTINCT data_src FROM samples") == [(None,)]


def test_threads_names_are_those_of_perf_script(both):
    ours, theirs = both
    listing = perf.samples(ours.path.with_name("perf.data"))
    assert ours("SELECT comm, tid FROM samples JOIN comms c ON c.id = thread_comm_id"
                " JOIN threads t ON t.id = c_thread_id") == [(sample.comm, sample.tid) for sample in listing]
    query = "SELECT comm, tid, c_time, exec_flag FROM comms JOIN threads t ON t.id = c_thread_id"
    assert set(ours(query)) <= set(theirs(query)) and len(ours(query)) == len(set(ours(query)))


def test_a_process_is_called_as_at_its_exec_and_a_switch_names_both_threads(tmp_path):
    data = Builder(WITH_SWITCHES)
    data.comm(7, 7, "sh")
    data.sample(7, 7, 10)
    data.fork(8, 8, 7, 7, time=20)
    data.switch(7, 7, 21, is_out=True, is_preempted=True, other=(8, 8), cpu=3)
    data.switch(8, 8, 22, is_out=False, other=(7, 7), cpu=3)
    data.comm(8, 8, "subshell", time=25)
    data.sample(8, 8, 30)
    data.comm(8, 8, "sh", time=40, is_exec=True)
    data.comm(8, 8, "script", time=41)
    data.fork(8, 9, 8, 8, time=42)
    data.comm(8, 9, "worker", time=43)
    data.sample(8, 9, 50)
    data.switch(8, 9, 60, is_out=True, other=(0, 0))
    data.switch(0, 0, 61, is_out=False, other=(8, 9))
    data.switch(7, 7, 70, is_out=False, other=(99, 99), cpu=1)
    recording = data.write(tmp_path)
    ours, theirs = export_both(recording, tmp_path)
    query = "SELECT comm, c_time, exec_flag FROM samples s JOIN comms c ON c.id = {} WHERE s.id > 0"
    assert ours(query.format("comm_id")) == theirs(query.format("comm_id")) == [
        ("sh", 0, 0), ("sh", 20, 0), ("sh", 40, 1)]
    assert ours(query.format("thread_comm_id")) == [("sh", 0, 0), ("subshell", 25, 0), ("worker", 43, 0)]
    assert ours(SWITCHES) == theirs(SWITCHES) and len(ours(SWITCHES)) == 5

    alone = export(recording, tmp_path, "--pid", 7)
    assert alone(SWITCHES) == [(21, 3, 7, 7, "sh", -1, -1, "unknown", "out preempt"),
                               (70, 1, -1, -1, "unknown", 7, 7, "sh", "in")]
    assert alone.column("SELECT tid FROM threads") == [-1, 7]


@pytest.mark.parametrize("name, columns", [
    ("two-socket-mem-weight-5.17", "to_ip, to_dso_id, to_symbol_id, weight, data_src, transaction_, call_path_id"),
    ("hardware-software-3.4", "call_path_id"),
])
def test_other_machines_recordings(name, columns, shared, tmp_path):
    ours, theirs = export_both(shared / f"corpus/perf-data/{name}.data", tmp_path)
    for query in (f"SELECT time, cpu, ip, period, {columns} FROM samples WHERE id > 0",
                  "SELECT time, pid, tid, command, event, dso_short_name FROM samples_view WHERE id > 0"):
        assert Counter(ours(query)) == Counter(theirs(query)) != Counter()


def test_data_addresses_are_read_again_from_a_compressed_file(tmp_path):
    recording = perf.record(tmp_path / "perf.data", ["-e", "page-faults", "-c", "1", "-d", "-z"], ["true"])
    ours, theirs = export_both(recording, tmp_path)
    assert ours(query := "SELECT time, to_ip, data_src FROM samples WHERE id > 0") == theirs(query)
    assert len(set(ours.column("SELECT to_ip FROM samples"))) > 10
    assert ours("SELECT DISTINCT to_symbol, to_sym_offset, to_dso_short_name FROM samples_view") == [(None,) * 3]


def test_unwound_stacks_have_inlined_frames_and_perfparser_files_give_the_same(dwarf_recording, tmp_path):
    stacks = [sample["stack"] for sample in cli.samples(dwarf_recording)]
    direct, indirect = export(dwarf_recording, tmp_path), export(cli.export(dwarf_recording, tmp_path).path, tmp_path)
    assert direct.stacks(what="full_name") == stacks == indirect.stacks(what="full_name")
    assert direct(query := "SELECT time, pid, tid, event, symbol, sym_offset FROM samples_view") == indirect(query)
    assert indirect("SELECT DISTINCT ip, ip_hex FROM samples JOIN samples_view USING (id)") == [(None, None)]
    assert dict(direct("SELECT full_name, sum(period) FROM samples JOIN symbols s ON s.id = symbol_id GROUP BY 1")) == (
        cli.report(dwarf_recording, "symbol", cost="period"))


def test_a_symbols_bounds_count_from_the_start_of_its_file(tmp_path):
    program = plain.build(tmp_path / "plain", "-Wl,-Ttext-segment=0x400000")
    address, size = next((int(words[0], 16), int(words[1], 16)) for words in map(str.split, subprocess.check_output(
        ["nm", "-S", program], text=True).splitlines()) if words[-1] == "work")
    data = Builder()
    data.map(7, plain.BASE, 0x10000, str(program))
    data.sample(7, 7, 10, plain.BASE + address - 0x400000 + 2)
    assert export(data.write(tmp_path), tmp_path)(
        "SELECT name, sym_start, sym_end, sym_offset FROM samples JOIN symbols s ON s.id = symbol_id") == [
        ("work", address - 0x400000, address - 0x400000 + size, 2)]


def test_switches_follow_their_waits_into_the_parts(tmp_path):
    data = Builder(WITH_SWITCHES)
    data.comm(7, 7, "app")
    for time in (1000, 1400):
        data.sample(7, 7, time)
    data.switch(7, 7, 1050, is_out=True, is_preempted=True, cpu=1)
    data.switch(7, 7, 1210, is_out=False, cpu=2)
    data.switch(7, 7, 1250, is_out=True, cpu=2)
    data.switch(7, 7, 1260, is_out=False, cpu=2)
    recording = data.write(tmp_path)
    cli.run("export", recording, "-o", tmp_path / "parts", "--format", "sqlite", "--split-by", "time:100ns")
    parts = [Database(path) for path in sorted((tmp_path / "parts").iterdir())]
    assert [part("SELECT time, duration, cpu, preempted FROM waits") for part in parts] == [
        [(1050, 50, 1, 1)], [(1100, 100, 1, 1)], [(1200, 10, 1, 1), (1250, 10, 2, 0)], []]
    assert [part("SELECT time, cpu, flags FROM context_switches") for part in parts] == [
        [(1050, 1, 3)], [], [(1210, 2, 0), (1250, 2, 1), (1260, 2, 0)], []]
    assert export(recording, tmp_path, "--event", "off-cpu:blocked").column("SELECT time FROM context_switches") == [
        1250, 1260]
    assert export(recording, tmp_path, "--event", "cpu-clock")("SELECT * FROM context_switches") == []


def test_waits_have_their_stacks(gallery, tmp_path):
    flags = ["-e", "sched:sched_switch", "-g", "--switch-events"]
    recording = perf.record(tmp_path / "perf.data", flags, [gallery, 0.1])
    waits = export(recording, tmp_path, "--event", "off-cpu")
    listing = cli.samples(recording, "--event", "off-cpu")
    assert waits.column("SELECT duration FROM waits") == [wait["period"] for wait in listing]
    assert [stack[:1] for stack in waits.stacks("waits", "full_name")] == [wait["stack"][:1] for wait in listing]
    assert any(waits.stacks("waits")) and waits("SELECT * FROM samples") == []
    assert export(recording, tmp_path).column("SELECT time FROM samples") == [s.time for s in perf.samples(recording)]


def test_odd_names_deep_stacks_and_missing_fields(tmp_path):
    odd = "a'\"\n;<ä"
    data = Builder([Event(odd), Event("bare", fields=perfdata.IP | perfdata.TID | perfdata.IDENTIFIER)])
    data.comm(7, 7, odd)
    data.map(7, 0x1000, 0x1000, f"/none/{odd}")
    data.sample(7, 7, 10, 0x1004, chain=[IN_USER, 0x1004, *[0x1801] * 8000, 0x9999])
    data.sample(7, 7, 0, 2**64 - 1, event=1)
    database = export(data.write(tmp_path), tmp_path)
    assert database("SELECT event, command, dso_short_name, symbol, time, cpu, ip_hex FROM samples_view") == [
        (odd, odd, odd, "unknown", 10, 0, "1004"), ("bare", odd, "unknown", "unknown", -1, -1, "f" * 16)]
    assert database.stacks(what="sym_start, p.ip") == [[(4, 0), *[(0x800, 0)] * 8000, (0, None)], []]


def test_every_target_and_number_of_workers_gives_the_same_bytes(fp_recording, tmp_path):
    content = export(fp_recording, tmp_path, "-j", 1).path.read_bytes()
    spool = tmp_path / "spool"
    spool.mkdir()
    assert subprocess.check_output([cli.PROGRAM, "export", fp_recording, "--format", "sqlite", "-o", "-", "-j", "4"],
                                   env={**os.environ, "TMPDIR": spool}) == content
    for folder in ("file:x?mode=memory", "/".join(["long" * 50] * 4)):
        (tmp_path / folder).mkdir(parents=True)
        cli.run("export", fp_recording, "-o", f"{folder}/out.db", cwd=tmp_path, env={**os.environ, "TMPDIR": spool})
        assert {path.name: path.read_bytes() for path in (tmp_path / folder).iterdir()} == {"out.db": content}
    assert not list(spool.iterdir())


def test_many_rows_are_stored_on_another_thread_with_the_same_result(tmp_path):
    data = Builder()
    data.map(7, 0x1000, 0x10000, "/none/app")
    for number in range(40000):
        data.sample(7, 7, number + 1, 0x1000 + number % 9000, period=number)
    recording = data.write(tmp_path)
    database = export(recording, tmp_path, "-j", 2)
    assert database("SELECT s.id, period, sym_start FROM samples s JOIN symbols y ON y.id = symbol_id ORDER BY 1") == [
        (number + 1, number, number % 9000) for number in range(40000)]
    assert database.path.read_bytes() == export(recording, tmp_path, "-j", 1).path.read_bytes()
    assert "too large" in cli.refuse("export", recording, "-o", tmp_path / "cut.db", "-j", 2,
                                     preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (30000, 30000)))


def test_a_failure_or_an_interrupt_leaves_the_earlier_file_and_nothing_else(tmp_path):
    target = tmp_path / "out.db"
    target.write_text("earlier")
    line = cli.refuse("export", cli.EXAMPLE, "-o", target,
                      preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (30000, 30000)))
    assert str(target) in line and "too large" in line
    assert "No space left" in cli.refuse("export", cli.EXAMPLE, "--format", "sqlite", "-o", "/dev/full")

    # The database is more than a pipe holds, so the program is still writing when its first byte is read.
    with subprocess.Popen([cli.PROGRAM, "export", cli.EXAMPLE, "--format", "sqlite", "-o", "-"], bufsize=0,
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE, env={**os.environ, "TMPDIR": tmp_path},
                          preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        process.stdout.read(1)
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == -signal.SIGINT
    assert list(tmp_path.iterdir()) == [target] and target.read_text() == "earlier"
