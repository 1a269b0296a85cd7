"""Any keys with any filters: a filter is asked of each sample, wait or branch, and what remains is grouped."""

import itertools
import random

import pytest

from support import addresses, cli, perf, perfdata, plain, report

TASK_KEYS = ["process", "comm", "pid", "tid", "cpu", "socket"]
KEYS = [*TASK_KEYS, "dso", "symbol", "srcfile", "srcline"]
TICKS = ("process", "pid", "tid")
# What each flag is asked of.
FLAGS = {
    "process": lambda item: [item.task["process"]],
    "pid": lambda item: [item.task["pid"]],
    "tid": lambda item: [item.task["tid"]],
    "comms": lambda item: [item.task["comm"]],
    "cpu": lambda item: [item.task["cpu"]],
    "socket-filter": lambda item: [item.task["socket"]],
    "dsos": lambda item: [item.frames[0][-1]["dso"]],
    "symbols": lambda item: [item.frames[0][-1]["symbol"]],
    "stack-dsos": lambda item: [frame[0]["dso"] for frame in item.frames],
    "stack-symbols": lambda item: [site["symbol"] for frame in item.frames for site in frame],
}


def spell(terms):
    return [f"--{'' if keeps else 'exclude-'}{flag}={','.join(map(str, values))}" for flag, keeps, values in terms]


def passes(item, terms):
    answers = [(flag in TICKS and keeps, bool(set(values) & set(FLAGS[flag](item))) == keeps)
               for flag, keeps, values in terms]
    ticked = [holds for is_tick, holds in answers if is_tick]
    return all(holds for is_tick, holds in answers if not is_tick) and (any(ticked) or not ticked)


def draw_terms(dice, items, flags, is_usable):
    """Three flags that keep something, but not all."""
    for _ in range(1000):
        terms = [(flag, dice.random() < 0.6,
                  sorted({value for item in dice.choices(items, k=4)
                          if is_usable(flag, value := dice.choice(FLAGS[flag](item)))}))
                 for flag in dice.sample(flags, 3)]
        if all(values for *_, values in terms) and 0 < len(kept := [i for i in items if passes(i, terms)]) < len(items):
            return terms, kept
    raise AssertionError("no filter parts these samples")


def check_at_random(seed, recording, items, functions, flags, keys=KEYS, more=()):
    def is_usable(flag, value):
        if flag.endswith("symbols"):
            return value in functions
        return value not in (None, report.OTHER, "perf-exec")

    dice = random.Random(seed)
    terms, kept = draw_terms(dice, items, flags, is_usable)
    keys = dice.sample(keys, dice.randint(1, 4))
    options = [flag for bit, flag in enumerate(("--hierarchy", "--children", "--inline")) if ~seed >> bit & 1]
    assert report.ask(recording, keys, [*options, *spell(terms), *more], functions) == report.expect(
        kept, keys, options, functions)


@pytest.fixture(scope="module")
def recording(gallery, tmp_path_factory):
    flags = ["-e", "cpu-clock:u", "-e", "page-faults:u", "-F", "999", "-g", "--sample-cpu"]
    return perf.record(tmp_path_factory.mktemp("hierarchy") / "perf.data", flags, [gallery, 0.5])


@pytest.fixture(scope="module")
def items(recording, gallery):
    return report.demo_items(recording, gallery, "cpu")


@pytest.fixture(scope="module")
def functions(gallery):
    return report.own_functions(gallery)


@pytest.mark.parametrize("seed", range(16))
def test_random_keys_and_filters(seed, recording, items, functions):
    check_at_random(seed, recording, items, functions, sorted(FLAGS))


@pytest.mark.parametrize("flag", FLAGS)
def test_each_filter_under_and_over_every_key(flag, recording, items, functions):
    item = next(item for item in items if item.frames[0][0]["symbol"] == "count_photos()")
    terms = [(flag, True, FLAGS[flag](item)[:1])]
    kept = [item for item in items if passes(item, terms)]
    keys = random.Random(flag).sample(KEYS, len(KEYS))
    assert report.ask(recording, keys, ["--hierarchy", *spell(terms)], functions) == report.expect(
        kept, keys, ["--hierarchy"], functions)


def test_a_parent_goes_with_its_last_child(recording, items):
    def parents(keys):
        flags = ["--sort", keys, "--hierarchy", "--event", "cpu-clock", "--symbol-filter", "count_ph"]
        return {row["comm"]: row["samples"] for row in cli.ask("report", recording, *flags)["events"][0]["rows"]}

    counting = sum(item.event == "cpu-clock:u" and item.frames[0][-1]["symbol"] == "count_photos()" for item in items)
    assert parents("comm,symbol") == parents("comm") == {"albums": counting}
    assert cli.ask("report", recording, "--hierarchy", "--symbols", "count_photos", "--comms", "backup")["events"] == []


@pytest.fixture(scope="module")
def waiting(gallery, tmp_path_factory):
    flags = ["-e", "sched:sched_switch", "-g", "--switch-events", "--sample-cpu"]
    recording = perf.record(tmp_path_factory.mktemp("waiting") / "perf.data", flags, [gallery, 0.3])
    return recording, report.waits(recording, report.demo_items(recording, gallery, "cpu"))


@pytest.mark.parametrize("seed", range(4))
def test_random_keys_and_filters_of_waits(seed, waiting, functions):
    recording, waits = waiting
    if seed % 3 == 0:
        waits = [wait._replace(event="off-cpu") for wait in waits]
    check_at_random(seed, recording, waits, functions, sorted(set(FLAGS) - {"symbols"}),
                    more=["--event", "off-cpu:*" if seed % 3 else "off-cpu"])


def test_waits_have_inclusive_costs_and_absolute_shares(waiting, functions):
    recording, waits = waiting
    blocked = [wait for wait in waits if wait.event == "off-cpu:blocked"]
    expected = report.expect(blocked, ["symbol"], ["--children"], functions)
    assert expected["off-cpu:blocked"]["run_watchdog()", ][2] > 0
    assert report.ask(recording, ["symbol"], ["--children", "--event", "off-cpu:blocked"], functions) == expected
    for name, whole in (("off-cpu:blocked", blocked), ("off-cpu", waits)):
        (event,) = cli.ask("report", recording, "-s", "tid", "--event", name, "--comms", "watchdog",
                           "--time", "20%-60%", "--percentage", "absolute")["events"]
        assert event["period"] < event["total_period"] == sum(wait.period for wait in whole)


@pytest.fixture(scope="module")
def sockets(shared):
    perf.require()
    recording = shared / "corpus/perf-data/two-socket-4.13.data"
    items = report.corpus_items(recording, "cpu")
    assert {item.task["socket"] for item in items} == {0, 1}
    return recording, items


@pytest.mark.parametrize("keys", itertools.permutations(["socket", "cpu", "pid"], 2), ids=",".join)
def test_two_sockets(keys, sockets):
    recording, items = sockets
    dice = random.Random(",".join(keys))
    terms = [("socket-filter", dice.random() < 0.5, [dice.randrange(2)]), ("dsos", False, ["[kernel.kallsyms]"])]
    assert report.ask(recording, keys, ["--hierarchy", *spell(terms)]) == report.expect(
        [item for item in items if passes(item, terms)], keys, ["--hierarchy"])


def count_branches(items, keys, terms, kind):
    """An Item for each branch that remains. `kind` is "dso" or "symbol"."""
    shown = [key for key in keys if key.startswith(kind)] or [kind]
    for item in items:
        for source, target in item.branches:
            ends = {f"{key}_{end}": site[key] for end, site in (("from", source), ("to", target)) for key in site}
            values = {**item.task, **item.frames[0][0], **ends}
            if all((values[key] in wanted) == keeps for flag, keeps, wanted in terms
                   for key in (shown if flag == f"{kind}s" else [{"comms": "comm"}.get(flag, flag.replace("-", "_"))])):
                yield item._replace(period=1, task={**item.task, **ends})


@pytest.fixture(scope="module")
def branches(shared):
    perf.require()
    recording = shared / "corpus/perf-data/lbr-callchain-3.8.data"
    items = report.corpus_items(recording, "brstack")
    unclear = {item.time for item in items for sites in (*item.frames, *item.branches) for site in sites
               if site["dso"] == report.OTHER}
    assert len(unclear) < len(items) / 4
    return recording, items, unclear


@pytest.mark.parametrize("seed", range(12))
def test_random_keys_and_filters_of_branches(seed, branches):
    recording, items, unclear = branches
    dice = random.Random(seed)
    keys = [["dso_from"], ["dso_to"], ["dso_from", "dso_to"]][seed % 3] + dice.sample(["dso", "tid", "pid"], seed % 2)
    dice.shuffle(keys)
    binaries = ["chrome", "[kernel.kallsyms]", "libc-2.15.so", "libpthread-2.15.so"]
    terms = [("dsos", seed % 4 < 2, dice.sample(binaries, 2)),
             (dice.choice(["dso-from", "dso-to"]), False, dice.sample(binaries[2:], 1))]
    times = [f"--exclude-time={at},{at}" for at in (f"{time // 10**9}.{time % 10**9:09}" for time in unclear)]
    items = [item for item in items if item.time not in unclear]
    options = ["--hierarchy"] * (seed < 8)
    expected = report.expect(count_branches(items, keys, terms, "dso"), keys, options)
    assert expected and report.ask(recording, keys, [*options, *spell(terms), *times]) == expected


def test_absolute_shares_of_branches(branches):
    recording, items, _ = branches
    (event,) = cli.ask("report", recording, "-s", "dso_to", "--dsos", "chrome", "--percentage", "absolute")["events"]
    assert event["period"] < event["total_period"] == sum(len(item.branches) for item in items)


def test_each_kind_of_filter_asks_only_the_branch_ends_of_its_kind(tmp_path):
    """No recording of the corpus has its binaries, so this one is made up."""
    program = plain.build(tmp_path / "plain")
    names = ["main", "outer", "work"]
    at = {name: plain.BASE + symbol.start for name, symbol in addresses.symbols(program).items()}
    at[None] = 0x1100
    data = perfdata.Builder([perfdata.Event(fields=perfdata.USUAL_FIELDS | perfdata.BRANCH_STACK)])
    data.map(7, 0x1000, 0x1000, "/opt/missing")
    items = []
    for time, ends in enumerate(itertools.product([*names, None], repeat=3)):
        data.sample(7, 7, time + 20, at[ends[0]], branches=[(at[ends[1]], at[ends[2]])] * (1 + time % 3), period=1000)
        sampled, *branch = ({"symbol": name, "dso": "plain" if name else "missing"} for name in ends)
        items.append(report.Item("cpu-clock", time, 1000, {}, [[sampled]], [branch] * (1 + time % 3)))
    recording = plain.record(program, tmp_path, data=data)

    for keys in (["symbol_from"], ["symbol_to", "symbol_from"], ["dso_from", "symbol_to"], ["dso_to"],
                 ["symbol", "symbol_to"], ["dso", "symbol_from"], ["dso_from", "dso_to", "symbol"]):
        for kind, keeps, values in (("symbol", True, names[1:]), ("symbol", False, ["main"]), ("dso", True, ["plain"])):
            terms = [(f"{kind}s", keeps, values)]
            expected = report.expect(count_branches(items, keys, terms, kind), keys, ["--hierarchy"], [*names, None])
            assert report.ask(recording, keys, ["--hierarchy", *spell(terms)], [*names, None]) == expected
        assert cli.report(recording, ",".join(keys), "--symbol-filter", "o") == cli.report(
            recording, ",".join(keys), "--symbols", "outer,work")
    assert "has no branches" in cli.run("report", recording, "-s", "dso_to", "--time", ",0.000000010").stderr
