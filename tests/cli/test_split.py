"""--split-by: the parts add up to the whole, and each stands alone."""

import random
import resource
import stat
from collections import Counter

import pytest

from support import cli, perf, perfdata, perfparser


@pytest.fixture(scope="module")
def recording(gallery, tmp_path_factory):
    flags = [*perf.CLOCK, "-e", "page-faults", "-g", "--sample-cpu"]
    return perf.record(tmp_path_factory.mktemp("split") / "perf.data", flags, [gallery, 0.5])


def split(recording, folder, key, *flags, **options):
    cli.run("export", recording, "-o", folder, "--split-by", key, *flags, **options)
    return {path.name.removesuffix(".perfparser"): perfparser.read(path) for path in folder.iterdir()}


def tally(*profiles):
    return Counter((s.pid, s.tid, s.time, s.cpu, s.comm, tuple(s.frames), tuple(s.costs.items()))
                   for profile in profiles for s in profile.samples)


@pytest.mark.parametrize("seed", range(12))
def test_the_parts_add_up_to_the_whole(seed, recording, tmp_path):
    dice, listing = random.Random(seed), perf.samples(recording)
    slice_ms = dice.randrange(20, 200)
    key, get_value = [
        ("pid", lambda s: s.pid), ("thread", lambda s: s.tid), ("cpu", lambda s: s.cpu),
        ("event", lambda s: min(s.costs)),
        (f"time:{slice_ms}ms", lambda s: (s.time - listing[0].time) // (slice_ms * 10**6)), ("process", None)][seed % 6]
    flags = dice.sample([f"--exclude-comms={dice.choice(listing).comm}", "--time=10%-90%", "--exclude-time=40%-50%",
                         "--exclude-dsos=libc.so.6", "--stack-symbols=main,run_*", "--event=cpu-clock"], seed // 4)
    parts = split(recording, tmp_path / "parts", key, *flags)
    assert tally(*parts.values()) == tally(cli.export(recording, tmp_path, *flags))
    if get_value:
        values = [{get_value(sample) for sample in part.samples} for part in parts.values()]
        assert all(len(found) == 1 for found in values) and len(set.union(*values)) == len(parts)


def test_a_part_is_what_the_filter_for_it_gives(recording, tmp_path):
    parts = split(recording, tmp_path / "parts", "process")
    assert {"gallery", "indexer", "backup", "exif-probe"} <= parts.keys()
    assert tally(parts["exif-probe"]) == tally(cli.export(recording, tmp_path, "--process", "exif-probe"))
    assert len({sample.pid for sample in parts["exif-probe"].samples}) == 12
    assert b"indexer" not in (tmp_path / "parts/backup.perfparser").read_bytes()


def test_the_number_of_workers_changes_no_byte_and_one_line_sums_up(recording, tmp_path):
    lines = [cli.run("export", recording, "-o", f"{n}/", "--split-by", "thread", "-j", n, cwd=tmp_path).stdout
             for n in (1, 5)]
    files = {path.name: path.read_bytes() for path in (tmp_path / "1").iterdir()}
    assert files == {path.name: path.read_bytes() for path in (tmp_path / "5").iterdir()}
    listing = perf.samples(recording)
    assert lines[0].startswith(f"Wrote {len(listing)} samples of {len({s.pid for s in listing})} processes to “1/” (")
    assert lines[0].endswith(f" in {len(files)} files)\n")


def test_slices_are_half_open_and_cut_waits(tmp_path):
    data = perfdata.Builder([perfdata.Event(flags=(*perfdata.Event.flags, perfdata.CONTEXT_SWITCH))])
    data.comm(7, 7, "app")
    for time in (1000, 1099, 1100, 2000):
        data.sample(7, 7, time)
    data.switch(7, 7, 1150, is_out=True)
    data.switch(7, 7, 1310, is_out=False)
    parts = split(data.write(tmp_path), tmp_path / "parts", "time:100ns")
    assert {name: [sample.time for sample in part.samples] for name, part in parts.items()} == {
        "00-at-0s": [1000, 1099], "01-at-0.0000001s": [1100], "02-at-0.0000002s": [], "03-at-0.0000003s": [],
        "10-at-0.000001s": [2000]}
    assert [sum(wait["period"] for wait in cli.samples(path, "--event", "off-cpu"))
            for path in sorted((tmp_path / "parts").iterdir())] == [0, 50, 100, 10, 0]


def test_names_are_safe_and_never_collide(tmp_path):
    names = ["a/b", "a_b", "a b", "A_B", "..", ".", "-rf", "", "größe", "gro\u0308ße", "$(x)\n", b"\xff", "a_b~2"]
    data = perfdata.Builder()
    for pid, name in enumerate(names, 1):
        data.comm(pid, pid, name)
        data.sample(pid, pid, pid)
    parts = split(data.write(tmp_path), tmp_path / "parts", "process")
    assert {name: part.samples[0].pid for name, part in parts.items()} == {
        "a_b": 1, "a_b~2": 2, "a_b~3": 3, "A_B~4": 4, "_.": 5, "_": 6, "_rf": 7, "_~2": 8, "größe": 9,
        "gro\u0308ße~2": 10, "__x__": 11, "_~3": 12, "a_b_2": 13}


@pytest.mark.parametrize("format_", ["perfparser", "perf-data", "folded", "pprof", "svg", "sqlite"])
def test_many_parts_need_few_open_files(format_, tmp_path):
    n_parts = 3000 if format_ == "perfparser" else 300
    data = perfdata.Builder()
    for n in range(n_parts):
        data.fork(n % 200 + 2, n % 200 + 2, 1, 1, time=2 * n + 1)
        data.sample(n % 200 + 2, n % 200 + 2, 2 * n + 2)
    cli.run("export", "-", "-o", tmp_path / "parts", "--split-by", "pid", "--format", format_, "--jobs", 300,
            stdin=data.write(tmp_path).open("rb"),
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256)))
    assert len({path.name for path in (tmp_path / "parts").iterdir() if path.stat().st_size > 0}) == n_parts


def test_nothing_is_replaced_and_a_failure_leaves_nothing(recording, tmp_path):
    def refuse(target, *flags, **options):
        return cli.refuse("export", recording, "-o", target, "--split-by", *(flags or ["pid"]), **options)

    (tmp_path / "mine").write_text("precious")
    assert "not an empty folder" in refuse(tmp_path) and "not an empty folder" in refuse(tmp_path / "mine")
    assert "No such file" in refuse(tmp_path / "no/such")
    assert "name a folder" in refuse("-", status=2)
    assert "the nearest is process" in refuse(tmp_path / "new", "proces", status=2)
    assert "like 500ms" in refuse(tmp_path / "new", "time:5", status=2)
    assert f"{tmp_path}/new/gallery" in refuse(
        tmp_path / "new", "process", "-j", 1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999)))
    assert [path.name for path in tmp_path.iterdir()] == ["mine"]


def test_an_empty_folder_is_used_and_a_new_one_is_as_private_as_the_recording(recording, fp_recording, tmp_path):
    assert split(recording, tmp_path, "event").keys() == {"cpu-clock", "page-faults"}
    split(recording, tmp_path / "new", "event")
    assert {stat.S_IMODE(path.stat().st_mode) for path in [tmp_path / "new", *(tmp_path / "new").iterdir()]} == {
        0o700, 0o600}
    assert "no CPUs to split by" in cli.refuse("export", fp_recording, "-o", tmp_path / "x", "--split-by", "cpu")
