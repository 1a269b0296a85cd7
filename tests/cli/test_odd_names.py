"""Names stay text, in everything that the command line writes."""

import gzip
import io
import json
import os
import sqlite3
import tarfile
import unicodedata
from xml.etree import ElementTree

import pytest

from support import cli, odd_names
from support.perfdata import build_two_threads

N_SAMPLES = 10 * len(odd_names.NAMES)
VALID_NAMES = {name.decode() for name in odd_names.NAMES if name.decode(errors="replace").encode() == name}


@pytest.fixture(scope="module")
def arguments(tmp_path_factory):
    folder = tmp_path_factory.mktemp("odd")
    return [odd_names.write(folder), "--appPath", folder]


@pytest.fixture(autouse=True)
def nothing_is_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    assert not (tmp_path / "ran").exists()


def run_to_bytes(*arguments):
    """Reading it as text would turn a carriage return into a line break."""
    with open("output", "w+b") as output:
        cli.run(*arguments, stdout=output, stderr=output)
        output.seek(0)
        return output.read()


def assert_cannot_steer(output):
    assert not {character for character in output.decode() if character != "\n" and (
        unicodedata.category(character) in ("Cc", "Zl", "Zp") or unicodedata.bidirectional(character) == "RLO")}


@pytest.mark.parametrize("command", [["info"], ["threads"], ["samples"], ["report", "--children"],
                                     ["report", "--hierarchy", "--sort", "process,dso,sym"], ["annotate"],
                                     ["report", "--process", "nothing"]], ids=" ".join)
def test_text_is_valid_and_cannot_steer_a_terminal_and_json_has_it_whole(command, arguments):
    symbol = ["f*"] if command == ["annotate"] else []
    output = run_to_bytes(*command, *arguments, *symbol, "--verbose")
    assert_cannot_steer(output)
    assert b"\\x1b]0;x" in output or "nothing" in command
    text = cli.run(*command, *arguments, *symbol, "--json").stdout
    assert "\x1b" not in text
    assert [json.loads(line) for line in text.split("\n")[:-1]] if command == ["samples"] else json.loads(text)


def test_json_and_perfparser_keep_every_valid_name(arguments, tmp_path):
    assert VALID_NAMES < {thread["comm"] for thread in cli.ask("threads", *arguments)["threads"]}
    assert VALID_NAMES < {sample.comm for sample in cli.export(arguments[0], tmp_path, *arguments[1:]).samples}


def test_folded_stacks_have_a_line_and_three_names_for_each_thread(arguments):
    cli.run("export", *arguments, "-o", "out.folded")
    with open("out.folded", "rb") as file:
        content = file.read()
    assert_cannot_steer(content)
    stacks = [line.rsplit(" ", 1) for line in content.decode().splitlines()]
    assert [(stack.count(";"), count) for stack, count in stacks] == [(2, "10")] * len(odd_names.NAMES)


def test_an_svg_has_no_element_that_a_name_made(arguments):
    cli.run("export", *arguments, "-o", "odd.svg")
    cli.run("export", cli.EXAMPLE, "-o", "usual.svg")
    odd, usual = ([element.tag for element in ElementTree.parse(name).iter()] for name in ("odd.svg", "usual.svg"))
    script = "{http://www.w3.org/2000/svg}script"
    assert set(odd) <= set(usual) and odd.count(script) == usual.count(script)
    assert "f]]></script>_x" in "".join(ElementTree.parse("odd.svg").getroot().itertext())


def test_sqlite_and_pprof_hold_them_as_values(arguments):
    cli.run("export", *arguments, "-o", "out.db")
    database = sqlite3.connect("out.db")
    assert VALID_NAMES < {name for (name,) in database.execute("select comm from comms")}
    assert database.execute("select count(*) from samples where id > 0").fetchone() == (N_SAMPLES,)
    cli.run("export", *arguments, "-o", "out.pb.gz")
    with gzip.open("out.pb.gz") as file:
        content = file.read()
    assert all(name.encode() in content for name in VALID_NAMES) and b"\xff\xc3(" not in content


@pytest.mark.parametrize("key", ["process", "thread", "event"])
def test_parts_stay_in_their_folder_under_plain_names(key, arguments, tmp_path):
    (tmp_path / "a/b").mkdir(parents=True)
    cli.run("export", *arguments, "--split-by", key, "-o", "a/b/parts")
    parts = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert len(parts) == {"process": 1, "thread": 2, "event": 0}[key] * len(odd_names.NAMES) + (key == "event")
    for part in parts:
        assert part.parent == tmp_path / "a/b/parts" and part.name[0] not in ".-" and part.name.isprintable()
        assert not set(part.name) & set(" \"'`$;<>&*\\()")


def test_an_archive_writes_nothing_outside_its_own_folder(tmp_path):
    content = build_two_threads().as_file()
    (tmp_path / "deep/tmp").mkdir(parents=True)
    (tmp_path / "kept").write_bytes(b"kept")
    cached = ".build-id/ab/" + "c" * 38
    with tarfile.open("odd.tar", "w") as archive:
        for name, kind, target in (("door", tarfile.SYMTYPE, tmp_path), (cached, tarfile.SYMTYPE, tmp_path),
                                   (f"{cached}/debug", tarfile.LNKTYPE, tmp_path / "kept"),
                                   ("pipe", tarfile.FIFOTYPE, "")):
            info = tarfile.TarInfo(name)
            info.type, info.linkname = kind, str(target)
            archive.addfile(info)
        for name in ("../../../data", f"{tmp_path}/data", "door/kept", "door/data.0", f"{cached}/elf",
                     f"{cached}/debug", f"../../{cached}/elf", "../perf.data"):
            info = tarfile.TarInfo(name)
            data = content if name.endswith("data") else b"\x7fELF, and more"
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    before = set(tmp_path.rglob("*"))
    assert len(cli.samples("odd.tar", env={**os.environ, "TMPDIR": tmp_path / "deep/tmp"})) == 20
    assert set(tmp_path.rglob("*")) == before and (tmp_path / "kept").read_bytes() == b"kept"
