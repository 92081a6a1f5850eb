// Records what the program prints, also where a test runner has given it a console of its own.

const intrinsics = require('../../../runtime/js/intrinsics.js');
const { Stream } = require('../../../runtime/js/settings.js');
const { running } = require('../../../runtime/js/stack.js');
const { addWrite } = require('../../../runtime/js/tables.js');
const { passOnStderr } = require('./exit-report.js');
const { load, process } = require('./node.js');
const { sendSoon, state } = require('./sending.js');
const terminal = require('./terminal.js');
const { settle, turn } = require('../../js/entries.js');
const { announce } = require('./turns.js');
const { wrap } = require('../../js/wrap.js');

const { Object, Reflect, WeakMap, apply, global, isObject } = intrinsics;
const { isView } = ArrayBuffer;

const V8_FORMAT_MARK = 0xff;

const watched = new WeakMap().set(global.console, true);
/** The call of a runner's console that is under way. @type {{ isShown: boolean } | null} */
let consoleCall = null;

/** @type {(number: number, text: string, isShown?: boolean) => void} */
function record(number, text, isShown = false) {
  if (!turn.isAnnounced) announce();
  settle();
  addWrite(number, text, running.job, +isShown);
  sendSoon();
}

/** Under `node --test`, a child reports to its parent in V8's binary format. @param {any} bytes */
const isTestEvent = (bytes) => !!process.env.NODE_TEST_CONTEXT && bytes[0] === V8_FORMAT_MARK;

/** @type {(stream: any, number: number, isShown?: boolean) => void} */
function watchWrites(stream, number, isShown = false) {
  if (!isObject(stream) || watched.has(stream)) return;
  watched.set(stream, true);
  const decoder = new (load('string_decoder').StringDecoder)();
  /** @param {any[]} given */
  function before(given) {
    const chunk = given[0];
    if (consoleCall) consoleCall.isShown ||= isShown;
    else if (typeof chunk === 'string' || (isView(chunk) && !isTestEvent(chunk)))
      record(number, decoder.write(chunk), isShown);
    passOnStderr(true);
  }
  wrap(stream, 'write', { before, after: () => passOnStderr(false) });
}

/**
 * Node makes the stream on first use, and that takes long enough to decide races.
 * @type {(name: string, number: number) => void}
 */
function watchStream(name, number) {
  const descriptor = /** @type {any} */ (Reflect.getOwnPropertyDescriptor(process, name));
  const get = () => {
    state.isOurOwnWork = true;
    const stream = apply(descriptor.get, process, []);
    state.isOurOwnWork = false;
    watchWrites(stream, number, terminal.isShown[number]);
    return stream;
  };
  Object.defineProperty(process, name, { ...descriptor, get });
}

/** Vitest's has streams of its own. Jest's keeps each message for its report. @param {any} console */
function watchConsole(console) {
  if (!isObject(console) || watched.has(console)) return;
  watched.set(console, true);
  if (typeof console._log !== 'function') {
    watchWrites(console._stdout, Stream.STDOUT);
    watchWrites(console._stderr, Stream.STDERR);
    return;
  }
  /** The message is recorded last, since it may or may not go straight to the terminal. */
  function after(/** @type {unknown} */ _, /** @type {any[]} */ [type, message]) {
    const stream = type === 'error' || type === 'warn' ? Stream.STDERR : Stream.STDOUT;
    record(stream, `${message}\n`, !!consoleCall?.isShown);
    consoleCall = null;
  }
  const watcher = { before: () => (consoleCall = { isShown: false }), after };
  wrap(console, '_log', watcher);
  if (console._logError) wrap(console, '_logError', watcher);
}

function start() {
  terminal.start();
  watchStream('stdout', Stream.STDOUT);
  watchStream('stderr', Stream.STDERR);
}

module.exports = { start, watchConsole };
