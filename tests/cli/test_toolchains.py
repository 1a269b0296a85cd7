"""Programs get the same names, inlined functions and lines however they were built."""

import itertools
import os
import platform
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from support import addresses, cli, perf

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="the programs are for x86-64")

SOURCES = Path(__file__).with_name("toolchains")
RUSTUP_HOME = os.environ.get("RUSTUP_HOME", str(Path.home() / ".rustup"))  # before HOME is made private
BRIEFLY = ["-N", "-e", "cpu-clock:u", "-F", "5000", "--call-graph", "dwarf,2048", perf.NO_BPF]
CHAIN = [("mix", "leaf.c", "sink = sink * 31 + value;"), ("leaf", "leaf.c", "mix (i);"),
         ("inner", "chain.c", "leaf (n_rounds);"), ("middle", "chain.c", "inner (n_rounds + 1);"),
         ("outer", "chain.c", "middle (n_rounds * 2);"),
         ("main", "chain.c", "outer (2000000UL * (unsigned long) argc);")]


def run(folder, tool, *arguments):
    for needed in [tool, *(f"ld.{name}" for name in re.findall(r"-fuse-ld=(\w+)", str(arguments)))]:
        if not shutil.which(needed):
            pytest.skip(f"{needed} is not installed")
    subprocess.run([tool, *arguments], cwd=folder, check=True, env={**os.environ, "RUSTUP_HOME": RUSTUP_HOME})


def build(folder, command, *sources, name="program"):
    compiler, *flags = command.split()
    optimize = "-O" if compiler == "rustc" else "-O2"
    run(folder, compiler, optimize, "-g", *flags, *(SOURCES / source for source in sources), "-o", name)
    return folder / name


def record(program, *arguments):
    recording = perf.record(program.parent / "perf.data", BRIEFLY, [program, *arguments])
    return cli.export(recording, program.parent).samples


def check_chain(program, folder=SOURCES):
    stacks = {tuple(sample.frames) for sample in record(program) if sample.frames[0].function == "mix"}
    assert stacks
    for frames in stacks:
        assert frames[-1].function == "_start"
        assert [(frame.function, Path(frame.file)) for frame in frames[:6]] == [
            (function, folder / file) for function, file, _ in CHAIN]
        assert [(SOURCES / Path(frame.file).name).read_text().splitlines()[frame.line - 1].strip()
                for frame in frames[:6]] == [text for _, _, text in CHAIN]


@pytest.mark.parametrize("command", [
    "gcc -fuse-ld=bfd -static-pie", "gcc -fuse-ld=gold -no-pie", "gcc -fuse-ld=gold -pie", "gcc -fuse-ld=lld -static",
    "clang -fuse-ld=bfd -static", "clang -fuse-ld=gold -pie", "clang -fuse-ld=lld -pie", "clang -fuse-ld=lld -no-pie",
    "gcc -gdwarf-5 -gz=zlib", "gcc -gdwarf-4 -gz=zlib-gnu", "clang -gdwarf-4 -gz=zlib",
    "gcc -gdwarf-4 -gsplit-dwarf", "gcc -gdwarf-5 -gsplit-dwarf", "gcc -flto", "clang -flto=thin -fuse-ld=lld",
    "gcc -g0 -g1", "clang -gline-tables-only"])
def test_c_has_its_inlined_functions_and_lines(command, tmp_path):
    check_chain(build(tmp_path, command, "leaf.c", "chain.c"))


@pytest.mark.parametrize("flags", ["-fuse-ld=bfd", "-fuse-ld=gold", "-fuse-ld=lld", "-gdwarf-4 -gz"])
def test_code_that_the_linker_dropped_lends_no_lines(flags, tmp_path):
    def name_leaf(program):
        start, size = addresses.symbols(program)["leaf"]
        return list(addresses.ours(program, range(start, start + size), tmp_path).values())

    command = f"gcc -ffunction-sections {flags}"
    whole = name_leaf(build(tmp_path, command, "leaf.c", "chain.c", name="whole"))
    assert name_leaf(build(tmp_path, f"{command} -Wl,--gc-sections", "leaf.c", "chain.c")) == whole
    assert any(chain[0].function == "mix" and chain[0].line for chain in whole)


@pytest.mark.parametrize("version", [4, 5])
def test_clangs_split_dwarf(version, tmp_path):
    for unit in "leaf", "chain":
        build(tmp_path, f"clang -gdwarf-{version} -gsplit-dwarf -c", f"{unit}.c", name=f"{unit}.o")
    run(tmp_path, "clang", "leaf.o", "chain.o", "-o", "program")
    assert (tmp_path / "leaf.dwo").exists()
    check_chain(tmp_path / "program")


@pytest.mark.parametrize("command, packing", [
    ("gcc", "program"), ("clang", "program"), ("gcc -gsplit-dwarf", "program"),
    ("gcc", "--only-keep-debug program program.debug")])
def test_sections_that_are_compressed_with_zstd(command, packing, tmp_path):
    program = build(tmp_path, command, "leaf.c", "chain.c")
    if subprocess.run(["objcopy", "--compress-debug-sections=zstd", *packing.split()], cwd=tmp_path).returncode != 0:
        pytest.skip("this objcopy lacks zstd")
    assert b"\x28\xb5\x2f\xfd" in (tmp_path / packing.split()[-1]).read_bytes()
    if packing != "program":
        run(tmp_path, "strip", program)
    check_chain(program)


def test_a_relative_build_folder_is_part_of_every_path(tmp_path):
    shutil.copytree(SOURCES, tmp_path / "src")
    run(tmp_path, "gcc", "-O2", "-g", f"-ffile-prefix-map={tmp_path}=./top", "src/leaf.c", "src/chain.c", "-oprogram")
    check_chain(tmp_path / "program", Path("top/src"))


@pytest.mark.parametrize("linker", ["gold", pytest.param("lld", marks=pytest.mark.xfail(
    strict=True, reason="lld keeps the lines of both functions at one address, and libdw gives the last"))])
def test_folded_functions_take_the_name_that_goes_with_their_lines(linker, tmp_path):
    program = build(tmp_path, f"gcc -fno-ipa-icf -ffunction-sections -fuse-ld={linker} -Wl,--icf=all", "shapes.c")
    symbols = addresses.symbols(program)
    assert len({symbol.start for name, symbol in symbols.items() if name.startswith("twin")}) == 1
    start = next(symbol.start for name, symbol in symbols.items() if name.startswith("twin"))
    (place,) = addresses.ours(program, [start], tmp_path)[start]
    assert (place.function, place.line) in {("twin", 13), ("twin_with_a_longer_name", 19)}


def test_the_cold_part_of_a_clone_has_its_inlined_functions(tmp_path):
    program = build(tmp_path, "gcc -O3", "shapes.c")
    start = addresses.symbols(program)["check.constprop.0.cold"].start
    chain = addresses.ours(program, range(start, start + 4), tmp_path)[start + 3]
    assert [(place.function, place.line) for place in chain] == [("give_up", 25), ("check.constprop.0.cold", 33)]


def check_cxx_names(program, respell=lambda name: name):
    """Checks the inlined names against the comments of names.cpp, and tells if all are also seen not inlined."""
    source = SOURCES / "names.cpp"
    expected = {number: respell(line.partition("; // ")[2])
                for number, line in enumerate(source.read_text().splitlines(), 1) if "; // " in line}
    chains = addresses.ours(program, addresses.in_functions(program), program.parent).values()
    inlined = {place.function for chain in chains for place in chain[:-1] if "keep<" not in place.function}
    assert {re.sub(r" at line \d+", " at line N", name) for name in inlined} == set(expected.values())
    return {chain[-1].function for chain in chains} >= set(expected.values())


@pytest.mark.parametrize("flags", ["", "-flto", "-g0 -g1", "-gsplit-dwarf", "-gdwarf-4 -fdebug-types-section"])
def test_a_cxx_function_has_one_name_whether_inlined_or_not(flags, tmp_path):
    program = build(tmp_path, f"g++ {flags}", "names.cpp")
    # GCC 12 numbers all lambdas of a function in one row, and GCC 14 those of each signature.
    number = "#2" if any("UllE0_" in name for name in addresses.symbols(program)) else "#1"
    assert check_cxx_names(program, lambda name: name.replace("#2", number))


def name_without_symbol(name):
    return re.sub(r"#\d", " at line N", name).removeprefix("void ")


@pytest.mark.parametrize("flags", ["", "-flto", "-fdebug-types-section"])
def test_a_cxx_function_without_any_mangled_name_has_its_scopes_and_parameters(flags, tmp_path):
    assert not check_cxx_names(build(tmp_path, f"g++ -DONLY_INLINED {flags}", "names.cpp"), name_without_symbol)


@pytest.mark.parametrize("flags", ["", "-m common.debug twin", "--dwarf-5 -m common.debug twin"])
def test_names_survive_dwz(flags, tmp_path):
    program = build(tmp_path, "g++ -DONLY_INLINED", "names.cpp")
    shutil.copy(program, tmp_path / "twin")
    run(tmp_path, "dwz", *flags.split(), program)
    check_cxx_names(program, name_without_symbol)


@pytest.mark.parametrize("command", ["g++", "clang++", "clang++ -gdwarf-4 -fuse-ld=lld"])
def test_every_address_has_llvms_chain_of_lines(command, tmp_path):
    run(tmp_path, "llvm-symbolizer", "--version")
    program = build(tmp_path, command, "names.cpp")
    asked = addresses.in_functions(program)
    ours, llvms = ({address: [(Path(place.file).name, place.line) for place in chain if place.line]
                    for address, chain in answer.items()}
                   for answer in (addresses.ours(program, asked, tmp_path), addresses.llvms(program, asked)))
    assert ours == llvms and any(len(chain) > 1 for chain in ours.values())


@pytest.mark.parametrize("command, source, expected", [
    ("rustc", "names.rs", r"names::run;names::run::\{+closure(#0)?\}+;<names::farm::Mill<\w+> as names::farm::Work>"
                          r"::work;<?names::farm::Mill<\w+>>?::turn;names::farm::grind;names::farm::step"),
    ("rustc -Csymbol-mangling-version=v0", "names.rs",
     r"names::run;names::run::\{closure#0\};<names::farm::Mill<u32> as names::farm::Work>::work;"
     r"<names::farm::Mill<u32>>::turn;names::farm::grind;names::farm::step"),
    ("gdc", "names.d", re.escape("farm.mill.run(ulong);farm.mill.Mill.turn();farm.mill.grind(ulong);"
                                 "farm.mill.step(ulong)"))], ids=["rustc", "rustc v0", "gdc"])
def test_rust_and_d_have_their_full_names(command, source, expected, tmp_path):
    stacks = {";".join(sample.functions) for sample in record(build(tmp_path, command, source))
              if "step" in sample.functions[-1]}
    assert stacks and all(re.fullmatch(f"_start;.*;{expected}", stack) for stack in stacks), stacks


@pytest.fixture(scope="module")
def go_program(tmp_path_factory):
    folder = tmp_path_factory.mktemp("go")
    run(folder, "go", "build", "-o", "program", SOURCES / "stacks.go")
    return folder / "program"


@pytest.mark.parametrize("copier", ["objcopy", "objcopy --strip-all"], ids=["whole", "stripped"])
def test_go_has_its_callers_until_it_switches_stacks(copier, go_program, tmp_path):
    run(tmp_path, *copier.split(), go_program, "program")
    stacks = {tuple(name.removesuffix(".abi0") for name in sample.functions) for sample in record(tmp_path / "program")}
    assert {stack for stack in stacks if stack[-1] == "main.spin"} == {
        ("runtime.goexit", "runtime.main", "main.main", "main.outer", "main.spin")}
    assert {stack[:2] for stack in stacks if "runtime.asmcgocall" in stack} == {("[truncated]", "runtime.asmcgocall")}


def test_stripped_go_has_the_names_of_its_symbols_unless_its_table_is_damaged(go_program, tmp_path):
    names = {symbol.start: name.removesuffix(".abi0") for name, symbol in addresses.symbols(go_program).items()
             if re.fullmatch(r"(main\.|runtime\.gc[A-Z])[\w.]*", name)}
    run(tmp_path, "objcopy", "--strip-all", go_program, "program")
    image = (tmp_path / "program").read_bytes()
    header = re.search(rb"[\xf0\xf1]\xff\xff\xff\0\0\x01\x08", image).start()

    def name_with(word, value):
        at = header + 8 * word
        (tmp_path / "program").write_bytes(image[:at] + value + image[at + len(value):])
        return [chain[0].function for chain in addresses.ours(tmp_path / "program", list(names), tmp_path).values()]

    assert name_with(0, b"") == list(names.values()) and "main.spin" in names.values()
    for word in 0, 1, 3, 4, 8:  # the magic, the count, and the places of the code, the names and the functions
        assert not any(name_with(word, b"\x7f" * 8))


def test_a_coroutine_has_a_root_and_a_handler_on_its_own_stack_says_where_it_ends(tmp_path):
    options = [*BRIEFLY, "--call-graph", "dwarf,16384"]  # a signal's frame can be large
    program = build(tmp_path, "gcc -static", "contexts.c")
    profile = cli.export(perf.record(tmp_path / "perf.data", options, [program]), tmp_path)
    stacks = {tuple(sample.functions) for sample in profile.samples}
    assert {stack for stack in stacks if stack[-1] == "coroutine"} == {("__start_context", "coroutine")}
    assert {(stack[0], *stack[2:]) for stack in stacks if stack[-1] == "on_signal"} == {
        ("[truncated]", "__restore_rt", "on_signal")}
    assert "switch to another stack" in profile.notices


def test_libraries_that_take_turns_at_one_address_keep_their_names(tmp_path):
    one, two = (build(tmp_path, f"gcc -shared -fPIC -Dbusy={name}", "plugin.c", name=f"{name}.so")
                for name in ("one", "two"))
    samples = record(build(tmp_path, "gcc", "loader.c"), one, two, one)
    busy = [(s.frames[0].binary, *s.functions[-3:]) for s in samples if s.functions[-2:-1] == ["run"]]
    assert [turn for turn, _ in itertools.groupby(busy)] == [
        (str(library), "main", "run", library.stem) for library in (one, two, one)]


def test_a_stripped_function_does_not_take_the_name_of_the_export_before_it(tmp_path):
    library = build(tmp_path, "gcc -shared -fPIC -fno-toplevel-reorder", "plugin.c")
    starts = {name: symbol.start for name, symbol in addresses.symbols(library).items()}
    assert starts["sizeless"] < starts["busy"] < starts["run"]
    run(tmp_path, "strip", library)
    names = addresses.ours(library, [starts["sizeless"] + 1, starts["busy"], starts["run"]], tmp_path)
    assert [chain[0].function for chain in names.values()] == ["sizeless", "", "run"]


def test_stacks_of_a_real_program_agree_with_perfs():
    perf.require()
    if not shutil.which("perl"):
        pytest.skip("perl is not installed")
    subprocess.run([cli.ROOT / "tests/benchmark/agreement", "--cli", cli.PROGRAM, "--program", "perl"], check=True)
