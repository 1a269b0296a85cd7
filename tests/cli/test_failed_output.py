"""Whatever ends an export, in any format, the earlier file stays and nothing half-written has its name."""

import fcntl
import os
import resource
import signal
import subprocess

import pytest

from support import cli
from support.perfdata import IN_USER, Builder

EARLIER = b"an earlier export"
SUFFIXES = [".perfparser", ".perfparser.zst", ".data", ".folded", ".pb.gz", ".svg", ".db"]
every_format = pytest.mark.parametrize("suffix", SUFFIXES)


def build(n_samples):
    data = Builder()
    for number in range(n_samples):
        pid = 100 + number % 900
        if number < 900:
            data.comm(pid, pid, f"app-{pid * 7919:x}")
            data.map(pid, 0x1000, 0x100000, f"/none/{pid * 104729:x}")
        data.sample(pid, pid, 10 + number, 0x1000 + number, [IN_USER, 0x1000 + number, 0x1800], period=number)
    return data


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    return build(900).write(tmp_path_factory.mktemp("small"))


@pytest.fixture(scope="module")
def long_recording(tmp_path_factory):
    data = build(900)
    data.records += data.records[-1:] * 300_000
    return data.write(tmp_path_factory.mktemp("long"))


@pytest.fixture
def target(suffix, tmp_path):
    path = tmp_path / f"out/app{suffix}"
    path.parent.mkdir()
    path.write_bytes(EARLIER)
    return path


@pytest.fixture(autouse=True)
def temporary(tmp_path, monkeypatch):
    """TMPDIR, which must end up empty."""
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    yield
    assert os.listdir(tmp_path / "tmp") == []


def assert_untouched(target):
    assert target.read_bytes() == EARLIER and os.listdir(target.parent) == [target.name]


def limit_files(size):
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


def run_on_small_disk(folder, script, *arguments):
    """Runs a shell script that sees 8 KiB of room at `folder`, in a mount namespace of its own."""
    start = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    mount = f"mount -t tmpfs -o size=8k none '{folder}'"
    if subprocess.run([*start, mount], capture_output=True).returncode != 0:
        pytest.skip("a small disk cannot be mounted here")
    return subprocess.run([*start, f"{mount} && cd '{folder}' && {script}", "sh", cli.PROGRAM, *map(str, arguments)],
                          capture_output=True, text=True)


@every_format
def test_a_full_disk_and_a_read_only_one(target, recording):
    result = run_on_small_disk(target.parent, f'printf earlier > {target.name}; head -c 9999 /dev/zero > rest; '
                               '"$@"; echo $?; mount -o remount,ro .; "$@"; echo $?; ls -A; cat app*',
                               "export", recording, "-o", target)
    assert result.stdout.split() == ["1", "1", target.name, "rest", "earlier"]
    assert result.stderr.splitlines()[1:] == [f"perfsift-cli: Cannot write “{target}”: {reason}" for reason in (
        "No space left on device", "Read-only file system")]


@every_format
def test_a_limit_on_the_size_of_files_and_a_missing_folder(target, recording):
    assert cli.refuse("export", recording, "-o", target, **limit_files(100)).endswith(f"“{target}”: File too large")
    missing = target.parent / "none" / target.name
    assert cli.refuse("export", recording, "-o", missing).endswith(f"“{missing}”: No such file or directory")
    assert_untouched(target)


@pytest.mark.parametrize("format_", ["perfparser", "perf-data", "folded", "pprof", "svg", "sqlite"])
def test_standard_output_that_is_closed_or_full(format_, recording):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as closed, open("/dev/full", "w") as full:
        for stdout, reason in ((closed, "Broken pipe"), (full, "No space left on device")):
            line = cli.refuse("export", recording, "--format", format_, "-o", "-", stdout=stdout)
            assert line.endswith(f"“standard output”: {reason}")


def run_until(change, folder, number, *arguments):
    """The kernel sends the signal `number` when the program first makes that change in `folder`."""
    def ask_for_signal():
        if number != signal.SIGKILL:
            signal.signal(number, signal.SIG_DFL)
        watched = os.open(folder, os.O_RDONLY)
        os.set_inheritable(watched, True)
        fcntl.fcntl(watched, fcntl.F_SETSIG, number)
        fcntl.fcntl(watched, fcntl.F_NOTIFY, change)

    try:
        return cli.run(*arguments, status=-number, preexec_fn=ask_for_signal, close_fds=False).stderr
    except subprocess.SubprocessError as error:
        if "preexec_fn" not in str(error):
            raise
        pytest.skip("this kernel has no dnotify")


@pytest.mark.parametrize("suffix, number", [*((suffix, signal.SIGINT) for suffix in SUFFIXES),
                                            (".perfparser", signal.SIGTERM), (".perfparser", signal.SIGHUP)])
def test_an_interrupt(number, target, long_recording):
    message = run_until(fcntl.DN_CREATE, target.parent, number, "export", long_recording, "-o", target)
    assert message == f"perfsift-cli: Interrupted; nothing was written to “{target}”\n"
    assert_untouched(target)


@every_format
def test_a_kill_in_the_middle_of_writing(target, recording):
    run_until(fcntl.DN_MODIFY, target.parent, signal.SIGKILL, "export", recording, "-o", target)
    (draft,) = target.parent.glob(".perfsift-*")
    assert draft.stat().st_size > 0 and target.read_bytes() == EARLIER


@pytest.mark.parametrize("exists", [False, True])
def test_a_split_that_fails_says_that_it_has_no_parts(exists, long_recording, tmp_path):
    folder = tmp_path / "out/parts"
    (folder if exists else folder.parent).mkdir(parents=True)
    arguments = ["export", long_recording, "--split-by", "pid", "--pid", "100,101,999", "-o", folder]
    line = cli.refuse(*arguments, **limit_files(100_000))
    assert f"“{folder}/" in line and line.endswith("File too large; no part was kept")
    message = run_until(fcntl.DN_CREATE, folder if exists else folder.parent, signal.SIGINT, *arguments)
    assert f"nothing was written to “{folder}”" in message
    assert list(folder.parent.rglob("*")) == ([folder] if exists else [])


@every_format
def test_no_way_leads_onto_the_input(suffix, tmp_path):
    path = build(3).write(tmp_path, f"input{suffix}")
    (tmp_path / "here").symlink_to(".")
    with path.open("rb") as stdin:
        assert "is the recording itself" in cli.refuse("export", "-", "-o", tmp_path / "here" / path.name, stdin=stdin)
    with path.open("ab") as stdout:
        assert "is the recording itself" in cli.refuse("export", path, "-o", "-", stdout=stdout)
    assert path.read_bytes() == build(3).as_file()


@every_format
def test_an_export_of_a_private_recording_is_private(suffix, tmp_path):
    path = build(3).write(tmp_path)
    path.chmod(0o600)
    cli.run("export", path, "-o", tmp_path / f"new{suffix}", umask=0)
    assert (tmp_path / f"new{suffix}").stat().st_mode & 0o777 == 0o600


def test_what_one_group_may_read_is_not_opened_to_another(tmp_path):
    if os.geteuid() != 0:
        pytest.skip("only root can give a file to another group")
    path = build(3).write(tmp_path)
    path.chmod(0o640)
    for group, mode in ((os.getegid(), 0o640), (os.getegid() + 1, 0o600)):
        os.chown(path, -1, group)
        assert cli.export(path, tmp_path, umask=0).path.stat().st_mode & 0o777 == mode
