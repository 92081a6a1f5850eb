// The timers/promises module.

const { describe, role } = require('../../../../runtime/js/jobs.js');
const { codedError } = require('../../../js/errors.js');
const { asyncBuiltin } = require('../../../js/promises/awaiting.js');
const { Promise, pending } = require('../../../js/promises/promise.js');
const { refuse, unmodelled } = require('../../../js/unmodelled.js');
const { abortable } = require('../arguments.js');
const { AbortError } = require('./failures.js');

const timers = /** @type {Methods} */ (require('../timers.js'));

/** @type {(options: unknown, delay?: unknown) => { signal: any, ref: boolean }} */
function checked(options, delay = 1) {
  const { signal, ref = true } = abortable(options, 'timers/promises');
  if (typeof ref !== 'boolean' || typeof delay !== 'number')
    refuse('timers/promises with a delay that is no number, or a ref that is no boolean');
  return { signal, ref };
}

/** @type {(name: string, start: Fn, stop: Fn, value: unknown, options: any) => unknown} */
function wait(name, start, stop, value, { signal, ref }) {
  if (signal?.aborted) return Promise.reject(new AbortError(signal));
  const result = pending();
  const handle = start(describe(() => result.resolve(value), role(undefined, name)));
  if (!ref) handle.unref();
  if (!signal) return result.promise;
  const abort = () => {
    stop(handle);
    result.reject(new AbortError(signal));
  };
  signal.addEventListener('abort', abort);
  // Node's own `finally` passes through two more promises, and each takes a turn.
  const follow = (/** @type {any} */ promise) =>
    new Promise((/** @type {Fn} */ yes, /** @type {Fn} */ no) => promise.then(yes, no));
  const forget = describe(
    () => signal.removeEventListener('abort', abort),
    role(undefined, `${name}: clean up`),
  );
  return follow(follow(result.promise).finally(forget));
}

/** @type {Fn} */
const setTimeout = (delay, value, options) =>
  wait(
    'promised timeout',
    (wake) => timers.setTimeout(wake, delay),
    timers.clearTimeout,
    value,
    checked(options, delay),
  );

/** @type {Fn} */
const setImmediate = (value, options) =>
  wait('promised immediate', timers.setImmediate, timers.clearImmediate, value, checked(options));

/** Beats that the reader misses are kept for it. @type {Fn} */
function setInterval(delay, value, options) {
  const { signal, ref } = checked(options, delay);
  /** @type {any} */
  let timer;
  let beats = 0;
  let isOver = false;
  let wakeUp = pending();
  const finish = () => {
    timers.clearInterval(timer);
    isOver = true;
  };
  /** @returns {Generator<unknown, object, unknown>} */
  function* next() {
    if (!timer && !isOver && !signal?.aborted) {
      timer = timers.setInterval(
        describe(() => (beats++, wakeUp.resolve(undefined)), role(undefined, 'promised interval')),
        delay,
      );
      if (!ref) timer.unref();
      signal?.addEventListener(
        'abort',
        () => (timers.clearInterval(timer), wakeUp.resolve(undefined)),
      );
    }
    if (isOver) return { value: undefined, done: true };
    if (beats === 0 && !signal?.aborted) yield (wakeUp = pending()).promise;
    if (beats === 0) {
      finish();
      throw new AbortError(signal);
    }
    beats--;
    return { value: yield value, done: false };
  }
  /** @param {unknown} result */
  function* leave(result) {
    const awaited = /** @type {unknown} */ (yield result);
    finish();
    return { value: awaited, done: true };
  }
  return {
    next: () => asyncBuiltin('timers.setInterval', next()),
    return: (/** @type {unknown} */ result) => asyncBuiltin('timers.setInterval', leave(result)),
    throw: () => refuse('throwing into timers.setInterval'),
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}

/** @type {Methods} */
const scheduler = {
  yield() {
    requireScheduler(this);
    return setImmediate();
  },
  wait(delay, options) {
    requireScheduler(this);
    return setTimeout(delay, undefined, options);
  },
};
unmodelled(scheduler, 'scheduler.', 'constructor');

/** @param {unknown} receiver */
function requireScheduler(receiver) {
  if (receiver !== scheduler)
    throw codedError(TypeError, 'ERR_INVALID_THIS', 'Value of "this" must be of type Scheduler');
}

module.exports = { scheduler, setImmediate, setInterval, setTimeout };
