"""Files that are large enough for several workers to read them at once."""

import itertools
import random
from collections import Counter

import pytest

from support import cli
from support import perfdata as pd
from support.perfdata import Builder, Event

EVENTS = (Event(fields=pd.USUAL_FIELDS | pd.RAW), Event("page-faults", config=2))
N_SAMPLES = 3000


def build(order="<"):
    """18 MB. In the first half, samples are filled with what looks like other samples, to mislead a worker that
    guesses where a record starts. Returns the builder and the samples' (pid, period) with their records' places."""
    chance, data, decoys, samples = random.Random(1), Builder(EVENTS, order), Builder(EVENTS, order), []
    decoys.sample(666, 666, time=5, event=1)
    for number in range(N_SAMPLES):
        pid, time = 10 + number // 100, 1000 + number
        if number % 100 == 0:
            data.comm(pid, pid, f"program-{pid}", time, is_exec=True)
            data.map(pid, 0x1000, 0x1000, f"/nowhere/{pid}", time)
            data.end_round()
        if number == 2000:
            data.add(70, bytes(8))  # One of perf's own, at which the workers stop.
        filling = decoys.records[0] if number < N_SAMPLES // 2 else bytes(64)
        samples.append((len(data.records), pid, number))
        data.sample(pid, pid, time, period=number, raw=bytes(4) + filling * chance.randrange(190))
    return data, samples


def assert_holds(path, samples):
    periods = Counter()
    for _, pid, period in samples:
        periods[pid] += period
    answers = [cli.ask("report", path, "--sort", "pid,dso", "--jobs", n_jobs) for n_jobs in (1, 2, 5)]
    assert {(row["pid"], row["dso"]): row["period"] for row in answers[0]["events"][0]["rows"]} == {
        (pid, str(pid)): period for pid, period in periods.items()}
    assert answers[1:] == answers[:1] * 2
    return answers[0]["diagnostics"]


@pytest.mark.parametrize("order, layout", [("<", Builder.as_file), (">", Builder.as_pipe)])
def test_workers_find_every_sample_and_no_decoy(tmp_path, order, layout):
    data, samples = build(order)
    (tmp_path / "perf.data").write_bytes(layout(data))
    assert_holds(tmp_path / "perf.data", samples)


def test_workers_stop_at_damage(tmp_path):
    data, samples = build()
    place = samples[2800][0]
    data.records[place] = bytes(8) + data.records[place][8:]
    offset = data.as_file().index(data.records[0]) + sum(map(len, itertools.islice(data.records, place)))
    notices = assert_holds(data.write(tmp_path), samples[:2800])
    assert any(f"byte {offset} is broken" in notice["message"] for notice in notices)
