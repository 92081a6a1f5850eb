// Records what the process prints, the events that Node emits on it, and how it ends.

const { Object, Reflect, apply, define } = require('../intrinsics.js');
const { caught, markUnhandled } = require('../marks.js');
const { JobKind, Queue, Stage, Stream } = require('../settings.js');
const { NONE, running } = require('../stack.js');
const { addWrite, nextStep } = require('../tables.js');
const { ask, flush } = require('./baton.js');
const { fs, load, process, util } = require('./node.js');
const { sendSoon, state } = require('./outlet.js');
const phases = require('./phases.js');
const { Entry, Tag, announce, close, open, settle, turn } = require('./turns.js');

const EVENTS = ['beforeExit', 'exit', 'uncaughtException', 'uncaughtExceptionMonitor', 'unhandledRejection', 'rejectionHandled'];
const thrown = { value: /** @type {unknown} */ (undefined), site: NONE };

/** Node makes the stream on first use, and that takes long enough to decide races. @type {(name: string, number: number) => void} */
function watchStream(name, number) {
  const descriptor = /** @type {any} */ (Reflect.getOwnPropertyDescriptor(process, name));
  /** @type {any} */
  let stream;
  const get = () => {
    if (stream) return stream;
    state.isOurOwnWork = true;
    stream = apply(descriptor.get, process, []);
    state.isOurOwnWork = false;
    const original = stream.write;
    const decoder = new (load('string_decoder').StringDecoder)();
    define(stream, 'write', /** @type {Fn} */ function write(chunk, ...rest) {
      if (!turn.isAnnounced) announce();
      settle();
      if (typeof chunk === 'string' || ArrayBuffer.isView(chunk)) addWrite(number, decoder.write(chunk), running.job);
      sendSoon();
      return apply(original, this, [chunk, ...rest]);
    });
    return stream;
  };
  Object.defineProperty(process, name, { ...descriptor, get });
}

/** Node would quote the line with its probes, so those tell it to quote nothing. @type {(error: any, origin: string) => void} */
function crash(error, origin) {
  const report = util.inspect(error);
  const excerpt = ask('crash', origin === 'unhandledRejection', report, thrown.value === error ? thrown.site : NONE);
  fs.writeSync(2, excerpt);
  addWrite(Stream.STDERR, `${excerpt}${report}\n`, NONE);
  flush();
}

/** @type {(event: string, given: any[]) => void} */
function beforeEmit(event, given) {
  if (event === 'uncaughtExceptionMonitor') {
    if (nextStep() === 1) open(Object.assign(new Entry(JobKind.SCRIPT, NONE, 'main script'), { isShown: true }));
    if (turn.isAnnounced) caught();
    phases.loop.isDrainCutShort = given[1] === 'uncaughtException' && turn.lastQueue !== Queue.MICROTASKS;
    close(true);
    if (process.listenerCount('uncaughtException') === 0 && !process.hasUncaughtExceptionCaptureCallback()) crash(given[0], given[1]);
  } else if (event === 'unhandledRejection') {
    close();
    const known = Tag.of(given[1]);
    if (known?.rejectedStep >= 0) markUnhandled({ ...known, value: given[0] });
  } else if (event === 'exit' && turn.isAnnounced) ask('exitCalled');
  else if (event === 'beforeExit' || (event === 'exit' && phases.loop.phase === Stage.EXIT)) {
    close();
    phases.arrive(Stage.EXIT);
    phases.catchUp(NONE);
  }
  state.isEnding ||= event === 'exit';
}

function start() {
  watchStream('stdout', Stream.STDOUT);
  watchStream('stderr', Stream.STDERR);
  const original = process.emit;
  define(process, 'emit', /** @type {Fn} */ function emit(event, ...given) {
    if (!EVENTS.includes(event)) return apply(original, this, [event, ...given]);
    beforeEmit(event, given);
    const isOutermost = !turn.entry;
    if (isOutermost) open(Object.assign(new Entry(JobKind.LISTENER, NONE, event), { note: event, isShown: false }));
    try {
      return apply(original, this, [event, ...given]);
    } finally {
      if (isOutermost) close();
      flush();
    }
  });
}

module.exports = { start, thrown };
