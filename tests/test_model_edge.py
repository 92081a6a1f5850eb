"""At the edge of the model, a program gets Node's behaviour or a refusal by name."""

import json
from pathlib import Path

import pytest

from evtui.errors import EXIT_CANNOT_RUN
from evtui.trace.kinds import Stream
from tests.support.model import evtui, printed, record

STREAM = "const { Duplex, Readable, Writable, finished } = require('stream');"
REFUSED = {
    "assert.ok": "require('assert')(false)",
    "assert.deepStrictEqual": "try { require('assert').deepStrictEqual([1], [2]) }"
    " catch (error) { setTimeout(() =>\n error.message) }",
    "two Timeout objects": "require('assert').deepEqual(setTimeout(Date), setTimeout(Date))",
    "_readableState.buffer": f"{STREAM} new Readable()._readableState.buffer",
    "changing _writableState": f"{STREAM} new Writable()._writableState.ended = true",
    "Duplex.from": f"{STREAM} Duplex.from([])",
    "Symbol.asyncDispose": f"{STREAM} new Duplex()[Symbol.asyncDispose]()",
    "highWaterMark": f"{STREAM} new Readable({{ highWaterMark: -1 }})",
    "option error": f"{STREAM} finished(new Readable(), {{ error: false }}, Date)",
    "replaced process.nextTick": f"{STREAM} process.nextTick = setImmediate; new Writable().end()",
    "replaced EventEmitter.prototype.emit": f"{STREAM} require('events').prototype.emit = Date;"
    " new Readable()",
    "replaced Buffer.prototype.toString": "Buffer.prototype.toString = Date; fs = require('fs');"
    " fs.writeFileSync('/tmp/a', 'a'); fs.promises.readFile('/tmp/a', 'latin1')",
    "replaced fs.open": "fs = require('fs'); fs.open = Date; fs.writeFile('a', 'a', Date)",
    "replaced fs.readSync": "fs = require('fs'); fs.readSync = Date; fs.readFileSync('a')",
    "replaced fs.readFileSync": "require('fs').readFileSync = Date; require('./a')",
    "replaced path.dirname": "require('path').dirname = Date; require('./a')",
    "replaced Promise.prototype.then": "Promise.prototype.then = Date; import('fs')",
    "cannot read this syntax": "if (0) let\n{}",
    "replaced fs.writeFileSync": "fs = require('fs'); fs.writeFileSync = Date; fs.appendFileSync()",
    "replaced fs.access": "fs = require('fs'); fs.access = Date; fs.exists('a', Date)",
    "replaced process.emitWarning": "process.emitWarning = Date; setTimeout(Date, 2 ** 32)",
    "replaced process.emit is": "process.emit = Date; process.exit()",
    "replaced EventTarget.prototype.dispatchEvent": "EventTarget.prototype.dispatchEvent = Date;"
    " new AbortController().abort()",
    "a getter": "require('fs').readFile('a', { get encoding() {} }, Date)",
    "_repeat": "setTimeout(function () { this._repeat = 1 })",
    "not an AbortSignal": "require('events').once(process, 'exit', { signal: 1 })",
    "no boolean": "require('timers/promises').setTimeout(1, 1, { ref: 0 })",
    "dispatchEvent": "new EventTarget().dispatchEvent({})",
    "navigator.locks": "navigator.locks",
    "Map Iterator": "console.log(new Map()['ke' + 'ys']())",
}

SAMPLES = """
const stream = require('stream'), events = require('events'), timers = require('timers');
const samples = { stream, events, timers, process, navigator, assert: require('assert'),
  promises: timers.promises, emitter: new events(), timeout: setTimeout(Date),
  immediate: setImmediate(Date), event: new Event('a'), signal: AbortSignal.abort() };
for (const name of ['Stream', 'Readable', 'Writable', 'Duplex', 'Transform', 'PassThrough']) {
  samples[name] = stream[name];
  samples[`a ${name}`] = new stream[name]();
}
"""
LIST_MEMBERS = """
const namesOf = (object) =>
  object ? [...Object.getOwnPropertyNames(object), ...namesOf(Object.getPrototypeOf(object))] : [];
console.log(JSON.stringify(Object.entries(samples).map(([name, each]) => [name, namesOf(each)])));
"""
LIST_MISSING = """
for (const [name, members] of %s)
  for (const member of members) if (!(member in samples[name])) console.log(name, member);
"""


@pytest.mark.parametrize(("name", "code"), REFUSED.items())
def test_what_the_model_lacks_is_refused_by_name_and_line(name, code):
    ending = record(code).trace.ending
    assert ending.exit_code == EXIT_CANNOT_RUN
    assert name in ending.message and ending.message.startswith("program.js:1:")


def test_no_member_of_timers_events_or_streams_is_silently_missing(real_node):
    members = json.loads(real_node(SAMPLES + LIST_MEMBERS)["stdout"])
    replay = record(SAMPLES + LIST_MISSING % json.dumps(members))
    assert (printed(replay), replay.trace.ending.exit_code) == ("", 0)


def test_an_uncaught_assertion_is_reported_as_node_reports_it():
    replay = record("require('assert').strictEqual(1, 2)")
    report = printed(replay, Stream.STDERR)
    assert replay.trace.ending.exit_code == 1
    assert "[ERR_ASSERTION]: Expected values to be strictly equal:\n\n1 !== 2\n" in report
    assert "  actual: 1,\n  expected: 2,\n" in report


def test_an_event_target_warns_of_a_leak_and_a_signal_does_not():
    code = """process.on('warning', (warning) => console.log(warning.type, warning.count));
    const [target, { signal }] = [new EventTarget(), new AbortController()];
    for (let i = 0; i < 12; i++) {
      target.addEventListener('ping', () => {});
      signal.addEventListener('abort', () => {});
    }"""
    assert printed(record(code)) == "ping 11\n"


def test_a_live_run_has_probes_inside_with_and_a_proxy_does_not_see_them(real_node):
    path = Path(__file__).with_name("programs") / "with-statement.js"
    done = evtui("run", "--live", path)
    assert (done.stdout, done.stderr) == (real_node(path)["stdout"], "")


def test_the_console_prints_through_its_replaced_methods_as_nodes_does(real_node):
    code = """const { log } = console;
    for (const name of ['log', 'warn', 'error'])
      console[name] = (...given) => log(name, given.length, `${given[0]}`.slice(0, 6));
    console.count(); console.group('a', 1); console.groupEnd(); console.table([1]);
    console.table(2); console.time(); console.timeLog(undefined, 1); console.timeEnd();
    console.assert(false, 'b'); console.trace('c');
    console.info('d'); console.dir('e'); process.emitWarning('f')"""
    assert printed(record(code)) == real_node(code)["stdout"]


def test_a_replaced_emit_of_the_process_is_refused_when_node_would_call_it():
    ending = record("process.emit = Date").trace.ending
    assert ending.exit_code == EXIT_CANNOT_RUN and "process.emit" in ending.message
