// The events module: EventEmitter, and the ways to await its events.

const { asyncBuiltin } = require('../../../js/promises/awaiting.js');
const { Promise, pending } = require('../../../js/promises/promise.js');
const { refuse } = require('../../../js/unmodelled.js');
const { abortable } = require('../arguments.js');
const { EventEmitter } = require('./emitter.js');
const { AbortError } = require('./failures.js');
const { edge } = require('./members.js');

/**
 * Listen to an emitter or an EventTarget, to its errors, and to a signal. Returns what stops it
 * all.
 * @type {(source: any, listeners: [unknown, Fn][], fail: Fn, signal: any) => () => void}
 */
function watch(source, listeners, fail, signal) {
  if (typeof (source?.on ?? source?.addEventListener) !== 'function')
    refuse('waiting for an event of something that has none');
  const [start, stop] = source.on
    ? ['on', 'removeListener']
    : ['addEventListener', 'removeEventListener'];
  if (source.on && listeners[0][0] !== 'error') listeners.push(['error', fail]);
  const abort = () => fail(new AbortError(signal));
  for (const [event, listener] of listeners) source[start](event, listener);
  signal?.addEventListener('abort', abort);
  return () => {
    for (const [event, listener] of listeners) source[stop](event, listener);
    signal?.removeEventListener('abort', abort);
  };
}

/** @type {Fn} */
function once(source, event, options) {
  const { signal } = abortable(options, 'events.once');
  return asyncBuiltin(
    'events.once',
    // eslint-disable-next-line require-yield
    (function* () {
      if (signal?.aborted) throw new AbortError(signal);
      const next = pending();
      const stop = watch(
        source,
        [[event, (...given) => (stop(), next.resolve(given))]],
        (error) => (stop(), next.reject(error)),
        signal,
      );
      return next.promise;
    })(),
  );
}

/** @type {Fn} */
function on(source, event, options) {
  const { signal, close = [], ...others } = abortable(options, 'events.on');
  if (Object.keys(others).length > 0) refuse('events.on with a water mark');
  if (signal?.aborted) throw new AbortError(signal);
  /** @type {unknown[]} */
  const unread = [];
  /** @type {ReturnType<typeof pending>[]} */
  const readers = [];
  /** @type {unknown[]} */
  const errors = [];
  let isOver = false;
  const finish = () => {
    stop();
    isOver = true;
    for (const reader of readers.splice(0)) reader.resolve({ done: true, value: undefined });
    return Promise.resolve({ done: true, value: undefined });
  };
  /** @type {Fn} */
  const fail = (error) => {
    if (readers.length > 0) readers.shift()?.reject(error);
    else errors.push(error);
    finish();
  };
  /** @type {Fn} */
  const receive = (...value) =>
    readers.length > 0 ? readers.shift()?.resolve({ done: false, value }) : unread.push(value);
  const stop = watch(
    source,
    [[event, receive], ...close.map((/** @type {unknown} */ name) => [name, finish])],
    fail,
    signal,
  );
  return {
    next() {
      if (unread.length > 0) return Promise.resolve({ done: false, value: unread.shift() });
      if (errors.length > 0) return Promise.reject(errors.shift());
      if (isOver) return finish();
      readers.push(pending());
      return readers.at(-1)?.promise;
    },
    return: finish,
    throw: (/** @type {unknown} */ error) =>
      error instanceof Error ? fail(error) : refuse('throwing a non-error into events.on'),
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}

Object.assign(EventEmitter, { on, once });
EventEmitter.getEventListeners = (/** @type {any} */ source, /** @type {unknown} */ event) =>
  source?.listeners?.(event) ?? refuse('events.getEventListeners of an EventTarget');

module.exports = edge(EventEmitter, 'events');
