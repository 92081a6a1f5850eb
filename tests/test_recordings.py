"""Traces in files."""

import json
import random
import struct
import tracemalloc
import zipfile
from array import array
from enum import IntEnum
from pathlib import Path

import pytest

from evtui.analysis.findings import findings
from evtui.analysis.flows import flows_of
from evtui.analysis.history import History
from evtui.errors import Ended
from evtui.trace import kinds as kinds_module
from evtui.trace.kinds import ENTRIES, JobKind, Queue, StepKind
from evtui.trace.recording import VERSION, read_recording
from evtui.trace.replay import Replay
from evtui.trace.schema import TABLES, Column, Table
from evtui.wording.findings import finding_words
from evtui.wording.steps import narrate
from tests.conftest import thorough
from tests.support.model import evtui, moments

STORED = sorted(Path(__file__).with_name("recordings").glob("*.evtrace"))


def opened(path, process=1):
    host, *wholes = read_recording(path, 10**8)
    replay = Replay(host)
    replay.add(wholes[process - 1])
    return replay


def account(replay):
    """All that a user can see of it."""
    steps = [
        [
            *(m.kind.name, m.stage.name, m.job and m.job.kind.name, m.site and m.site.line),
            [call.name for call in m.stack()],
            {q.name: [stay.job.label for stay in m.waiting(q)] for q in Queue if m.length(q)},
            [[node.name, node.text, node.is_painted] for node in m.page().nodes()],
            [promise.maker.name for promise in replay.promises().pending_at(m.step)],
        ]
        for m in moments(replay)
        if narrate(m)
    ]
    kinds = [finding_words(replay.trace, each)[0] for each in findings(History(replay))]
    return [replay.trace.ending.reason.name, kinds, *steps]


def rewritten(source, target, change):
    with zipfile.ZipFile(source) as before, zipfile.ZipFile(target, "w") as after:
        for name in before.namelist():
            after.writestr(name, change(name, before.read(name)))
    return target


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_a_recording_of_each_version_still_opens_whole(path):
    lines = path.with_suffix(".jsonl").read_text("utf-8").splitlines()
    assert account(opened(path)) == list(map(json.loads, lines))


def test_a_recording_keeps_its_further_processes_and_their_flows():
    path = Path(__file__).with_name("recordings") / "v2-processes.evtrace"
    assert [flow.name for flow in flows_of(opened(path, 2)).all] == ["GET /tea"]


def test_the_current_version_has_a_stored_recording():
    assert f"v{VERSION}" in {path.stem.partition("-")[0] for path in STORED}


@pytest.mark.parametrize("name", ["rejection", *thorough("sockets", "clicks")])
def test_a_recording_answers_as_its_program_does(tmp_path, name):
    output = tmp_path / "a.evtrace"
    recorded = evtui("record", name, "-o", output)
    assert [path.name for path in tmp_path.iterdir()] == ["a.evtrace"]
    for command in ["run"], ["trace", "--json"], ["check"]:
        again, direct = evtui(*command, output, env={"PATH": ""}), evtui(*command, name)
        assert (again.stdout, again.returncode) == (direct.stdout, direct.returncode)
    assert recorded.stdout == evtui("run", name).stdout


def test_perfetto_gets_a_track_for_each_phase(tmp_path):
    evtui("record", "phases", "-o", tmp_path / "a.json")
    events = json.loads((tmp_path / "a.json").read_text())["traceEvents"]
    tracks = {e["tid"]: e["args"]["name"] for e in events if e["name"] == "thread_name"}
    slices = {e["name"]: tracks[e["tid"]] for e in events if e["ph"] == "X"}
    assert (slices["main script"], slices["tick"], slices["immediate"]) == (
        "main",
        "timers",
        "check",
    )


def test_a_cut_off_or_newer_file_is_named_as_such(tmp_path):
    (tmp_path / "cut.evtrace").write_bytes(STORED[0].read_bytes()[:-40])
    rewritten(
        STORED[0],
        tmp_path / "new.evtrace",
        lambda _, data: data.replace(b'"version": 1', b'"version": 99'),
    )
    for name, said in ("cut", "is cut off"), ("new", "newer evtui"), ("absent", "cannot read"):
        done = evtui("run", tmp_path / f"{name}.evtrace")
        assert (done.returncode, said in done.stderr, "Traceback" in done.stderr) == (
            2,
            True,
            False,
        )


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_a_changed_number_is_refused_or_harmless(tmp_path, path):
    rng, refused = random.Random(0), 0
    names = [each.filename for each in zipfile.ZipFile(path).infolist() if each.file_size > 4]
    for _ in range(150):
        victim = rng.choice(names[1:])

        def change(name, data, victim=victim):
            if name != victim:
                return data
            numbers = array("i", data[: len(data) // 4 * 4])
            numbers[rng.randrange(len(numbers))] = rng.choice([-2, -1, 0, 1, 2, 7, 30, 2**31 - 1])
            return numbers.tobytes()

        try:
            account(opened(rewritten(path, tmp_path / "a.evtrace", change)))
        except Ended:
            refused += 1
    assert 0 < refused < 150


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_an_entry_larger_than_its_header_claims_is_never_inflated(tmp_path, method):
    path = tmp_path / "a.evtrace"
    with zipfile.ZipFile(path, "w", method) as archive:
        archive.writestr("trace.json", b" " * 30_000_000)
    claim = path.read_bytes().replace(struct.pack("<I", 30_000_000), struct.pack("<I", 100))
    path.write_bytes(claim)
    tracemalloc.start()
    with pytest.raises(Ended, match="damaged"):
        opened(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1_000_000


def test_the_schema_can_grow_while_old_recordings_still_open(monkeypatch, tmp_path):
    before = [account(opened(path)) for path in STORED]
    kinds = IntEnum("JobKind", [*JobKind.__members__, "NEW"])
    jobs = [c._replace(holds=kinds) if c.name == "kind" else c for c in TABLES["jobs"].columns]
    monkeypatch.setitem(TABLES, "jobs", Table("Job", *jobs))
    extra = Column("heat", is_time=True, default=7)
    monkeypatch.setitem(TABLES, "steps", Table("Step", *TABLES["steps"].columns, extra))
    monkeypatch.setitem(TABLES, "flows", Table("Flow", Column("job", "jobs")))
    assert [account(opened(path)) for path in STORED] == before
    assert set(opened(STORED[0]).trace.steps.times("heat")) == {7}


def test_the_numbers_that_recordings_store_have_not_moved():
    stored = json.loads(STORED[0].with_name("numbers.json").read_text("utf-8"))
    for enum, names in stored.items():
        assert {name: getattr(kinds_module, enum)[name] for name in names} == names
    assert not ENTRIES.keys() & set(StepKind)
