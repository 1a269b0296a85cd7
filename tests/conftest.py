"""What all Python tests share: a private home, the demo program, and real recordings of it."""

import os
import shutil
import subprocess

import pytest

pytest.register_assert_rewrite("support")

from support import cli, perf  # noqa: E402


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    """Keeps perf's build-id cache, and everything else, out of the real home."""
    folder = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(folder))
        patch.setenv("DEBUGINFOD_URLS", "")
        patch.setenv("LC_ALL", "C.UTF-8")
        patch.delenv("LANGUAGE", raising=False)
        yield folder


@pytest.fixture(scope="session")
def shared():
    """The reference material beside the checkout, which a plain clone does not have."""
    folder = cli.ROOT.parent / "shared"
    if not (folder / "corpus").is_dir():
        pytest.skip("there is no ../shared with the corpus and the independent checkers")
    return folder


@pytest.fixture(scope="session")
def compile_program(tmp_path_factory):
    """compile_program(source, name, *flags) builds a program in a folder of its own, and gives its path."""

    def build(source, name, *flags):
        compiler = "g++" if os.path.splitext(source)[1] == ".cpp" else "gcc"
        if not shutil.which(compiler):
            pytest.skip(f"{compiler} is not installed")
        program = tmp_path_factory.mktemp("program") / name
        subprocess.run([compiler, "-O2", "-g", "-pthread", source, "-o", program, *flags], check=True)
        return program

    return build


@pytest.fixture(scope="session")
def gallery(compile_program):
    return compile_program(cli.ROOT / "tests/demo/demo.cpp", "gallery", "-fno-omit-frame-pointer")


@pytest.fixture(scope="session")
def dwarf_recording(compile_program, tmp_path_factory):
    """One second of the demo, built without frame pointers, with walk_album 200 deep."""
    program = compile_program(cli.ROOT / "tests/demo/demo.cpp", "gallery", "-fomit-frame-pointer")
    path = tmp_path_factory.mktemp("dwarf") / "perf.data"
    return perf.record(path, [*perf.CLOCK, "--call-graph", "dwarf,16384"], [program, 1, 200])


@pytest.fixture(scope="session")
def fp_recording(gallery, tmp_path_factory):
    """One second of the demo with frame pointers."""
    return perf.record(tmp_path_factory.mktemp("fp") / "perf.data", [*perf.CLOCK, "-g"], [gallery, 1])
