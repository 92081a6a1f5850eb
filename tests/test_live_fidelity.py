"""Recording on real Node changes nothing that the program or its user can see."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

from tests.conftest import needs_express, node_command, thorough
from tests.support.model import EVTUI, evtui
from tests.support.terminal import Terminal

FOLDER = Path(__file__).with_name("live_programs")
PROGRAMS = sorted(path for path in FOLDER.iterdir() if path.is_file())


def visible(done):
    text = f"{done.stdout}\n-- stderr --\n{done.stderr}\n-- exit {done.returncode}"
    return re.sub(r"(?<=\(node:)\d+|\d+\.\d+(?=ms)|(?<=duration_ms)[: \d.]+", "", text)


def both_ways(node, path):
    plain = subprocess.run([node, path], capture_output=True, encoding="utf-8", timeout=60)
    return visible(evtui("run", "--live", "--node", node, path)), visible(plain)


@pytest.mark.parametrize("version", [24, *thorough(20, 26)])
@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_both_streams_and_the_exit_code_are_nodes(path, version):
    recorded, plain = both_ways(node_command(version), path)
    assert recorded == plain


@pytest.mark.parametrize("name", ["getters-and-traps", "replaced-built-ins", "overflow"])
def test_noting_values_changes_nothing_either(tmp_path, name):
    path = FOLDER / f"{name}.js"
    plain = subprocess.run([node_command(24), path], capture_output=True, encoding="utf-8")
    done = evtui("record", "--live", "--values", path, "-o", tmp_path / "a.evtrace")
    assert (done.stdout, done.returncode) == (plain.stdout, 0)
    assert evtui("run", tmp_path / "a.evtrace").stdout == plain.stdout


@pytest.mark.parametrize("version", [24, *thorough(20, 26)])
def test_source_maps_still_apply(monkeypatch, version):
    monkeypatch.setenv("NODE_OPTIONS", "--enable-source-maps")
    recorded, plain = both_ways(node_command(version), FOLDER / "source-mapped.js")
    assert recorded == plain and "orig.ts:43:1" in recorded


@pytest.mark.parametrize("version", ["22.15.0", "24.4.0", 20, 24])
def test_a_module_can_import_commonjs_and_every_file_gets_probes(version):
    node, path = node_command(version), FOLDER / "imports-commonjs.mjs"
    recorded, plain = both_ways(node, path)
    assert recorded == plain
    traced = evtui("why", "--live", "--node", node, path, "42")
    assert (traced.returncode, traced.stderr) == (0, "")


@pytest.mark.parametrize("version", ["22.15.0", "24.4.0"])
def test_a_module_can_import_express(tmp_path, version):
    (tmp_path / "node_modules").symlink_to(needs_express().parents[1])
    (tmp_path / "a.mjs").write_text("import express from 'express'; express(); console.log('ok')")
    done = evtui("run", "--live", "--node", node_command(version), tmp_path / "a.mjs")
    assert (done.stdout, done.returncode) == ("ok\n", 0)


def test_the_cost_of_an_await_does_not_grow_with_its_value(tmp_path):
    """Counted by the keys that are listed, since a test must not depend on timing."""
    node_command(24)
    (tmp_path / "count.cjs").write_text(
        """const { keys } = Object
        globalThis.listings = 0
        Object.keys = (value) => (listings += keys(value).length > 5000, keys(value))"""
    )
    (tmp_path / "a.js").write_text(
        """const index = Object.fromEntries(Array.from({ length: 9000 }, (_, i) => [`k${i}`, i]))
        const getIndex = async () => index
        ;(async () => { for (let i = 0; i < 50; i++) await getIndex(); console.log(listings) })()"""
    )
    node = tmp_path / "counting-node"  # The count must begin before the recorder does.
    node.write_text(
        '#!/bin/sh\nNODE_OPTIONS="--require ./count.cjs $NODE_OPTIONS"'
        f' exec "{shutil.which("node")}" "$@"'
    )
    node.chmod(0o700)
    words = "--live", "--node", node, "--values", "a.js", "-o", "a.evtrace"
    done = evtui("record", *words, cwd=tmp_path)
    assert done.stdout == "1\n"


@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_a_signal_reaches_the_program_once(tmp_path, send):
    node_command(24)
    (tmp_path / "a.js").write_text(
        """process.on('SIGINT', () => console.log('SIGINT'))
        process.on('SIGUSR2', () => process.exit())
        setInterval(() => {}, 1000); console.log('ready')"""
    )
    command = [*EVTUI, "run", "--live", tmp_path / "a.js"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True) as child:
        assert child.stdout.readline() == b"ready\n"
        send(child.pid, signal.SIGINT)
        assert child.stdout.readline() == b"SIGINT\n"
        time.sleep(0.3)  # For a second one to come, if it does.
        child.send_signal(signal.SIGUSR2)
        assert child.stdout.read() == b""


def state_of(pid):
    return subprocess.check_output(["ps", "-o", "stat=", "-p", pid], text=True).strip()[0]


@pytest.mark.parametrize("command", ["run", None])
def test_ctrl_z_stops_the_program_and_fg_resumes_it(tmp_path, command):
    node_command(24)
    (tmp_path / "a.js").write_text(
        """const fs = require('fs')
        fs.writeFileSync(`${__dirname}/pid`, `${process.pid}`)
        try { fs.openSync('/dev/tty', 'r'); console.log('tty', 'ok') } catch {}
        setInterval(() => {}, 1000)"""
    )
    with Terminal(["bash", "--norc", "-i"], (120, 40)) as terminal:
        words = [*EVTUI, *filter(None, [command]), "--live", str(tmp_path / "a.js")]
        terminal.send(f"{shlex.join(words)}\r")
        terminal.wait_for("tty ok" if command else "(live)")
        terminal.wait_until(lambda: (tmp_path / "pid").exists() and (tmp_path / "pid").read_text())
        pid = (tmp_path / "pid").read_text()
        terminal.send("\x1a")
        terminal.wait_until(lambda: "Stopped" in terminal.text and state_of(pid) == "T")
        terminal.send("fg\r")
        terminal.wait_until(lambda: state_of(pid) != "T")
