// The events module.

const { inspect } = require('../../../js/console/format.js');
const { asyncBuiltin } = require('../../../js/promises/awaiting.js');
const { Promise, pending } = require('../../../js/promises/promise.js');
const { refuse } = require('../../../js/unmodelled.js');
const { requireFunction } = require('../arguments.js');
const { emitWarning } = require('../process.js');
const { AbortError, failure } = require('./failures.js');
const { edge } = require('./members.js');

const errorMonitor = Symbol('events.errorMonitor');
/** @type {WeakMap<object, Map<unknown, any[]>>} */
const registry = new WeakMap();
const warned = new WeakSet();

/** @type {any} */
const EventEmitter = function EventEmitter(/** @type {any} */ options) {
  if (options?.captureRejections) refuse('captureRejections');
};

/** @type {(emitter: object) => Map<unknown, any[]>} */
const tableOf = (emitter) =>
  registry.get(emitter) ?? /** @type {any} */ (registry.set(emitter, new Map()).get(emitter));
/** A list is replaced and never changed, so an emit in progress keeps its own. @type {Fn} */
const listOf = (emitter, event) => tableOf(emitter).get(event) ?? [];

/** @type {Fn} */
function add(emitter, event, listener, goesFirst) {
  requireFunction(listener, 'listener');
  if (listOf(emitter, 'newListener').length > 0)
    emitter.emit('newListener', event, listener.listener ?? listener);
  const list = goesFirst
    ? [listener, ...listOf(emitter, event)]
    : [...listOf(emitter, event), listener];
  tableOf(emitter).set(event, list);
  const most = EventEmitter.prototype.getMaxListeners.call(emitter);
  if (most > 0 && list.length > most && !warned.has(emitter)) {
    warned.add(emitter);
    const added = `${list.length} ${String(event)} listeners added to ${inspect(emitter, -1)}`;
    const advice = `MaxListeners is ${most}. Use emitter.setMaxListeners() to increase limit`;
    emitWarning(
      `Possible EventEmitter memory leak detected. ${added}. ${advice}`,
      'MaxListenersExceededWarning',
    );
  }
  return emitter;
}

/** @type {Fn} */
function onlyOnce(emitter, event, listener) {
  requireFunction(listener, 'listener');
  let hasFired = false;
  /** @type {Fn} */
  const wrapper = (...given) => {
    if (hasFired) return undefined;
    hasFired = true;
    emitter.removeListener(event, wrapper);
    return listener.apply(emitter, given);
  };
  return Object.assign(wrapper, { listener });
}

/** @type {Methods} */
const methods = {
  addListener(event, listener) {
    return add(this, event, listener, false);
  },
  prependListener(event, listener) {
    return add(this, event, listener, true);
  },
  once(event, listener) {
    this.on(event, onlyOnce(this, event, listener));
    return this;
  },
  prependOnceListener(event, listener) {
    return this.prependListener(event, onlyOnce(this, event, listener));
  },
  removeListener(event, listener) {
    requireFunction(listener, 'listener');
    const list = listOf(this, event);
    const index = list.findLastIndex(
      (/** @type {any} */ each) => each === listener || each.listener === listener,
    );
    if (index < 0) return this;
    if (list.length === 1) tableOf(this).delete(event);
    else tableOf(this).set(event, list.toSpliced(index, 1));
    if (listOf(this, 'removeListener').length > 0)
      this.emit('removeListener', event, list[index].listener ?? listener);
    return this;
  },
  removeAllListeners(...given) {
    const last = (/** @type {unknown} */ event) => +(event === 'removeListener');
    const events =
      given.length > 0 ? [given[0]] : [...tableOf(this).keys()].sort((a, b) => last(a) - last(b));
    for (const event of events) {
      for (const listener of listOf(this, event).toReversed())
        methods.removeListener.call(this, event, listener);
    }
    return this;
  },
  emit(event, ...given) {
    if (event === 'error' && listOf(this, errorMonitor).length > 0)
      this.emit(errorMonitor, ...given);
    const list = listOf(this, event);
    if (event === 'error' && list.length === 0) {
      if (given[0] instanceof Error) throw given[0];
      throw Object.assign(
        failure('ERR_UNHANDLED_ERROR', `Unhandled error. (${inspect(given[0])})`),
        { context: given[0] },
      );
    }
    for (const listener of list) Reflect.apply(listener, this, given);
    return list.length > 0;
  },
  listeners(event) {
    return listOf(this, event).map((/** @type {any} */ each) => each.listener ?? each);
  },
  rawListeners(event) {
    return [...listOf(this, event)];
  },
  listenerCount(event, listener) {
    const all = methods.listeners.call(this, event);
    return listener
      ? all.filter((/** @type {unknown} */ each) => each === listener).length
      : all.length;
  },
  eventNames() {
    return [...tableOf(this).keys()];
  },
  setMaxListeners(most) {
    this._maxListeners = most;
    return this;
  },
  getMaxListeners() {
    return this._maxListeners ?? EventEmitter.defaultMaxListeners;
  },
};
Object.assign(EventEmitter.prototype, methods, {
  on: methods.addListener,
  off: methods.removeListener,
});

/**
 * Listen to an emitter or an EventTarget, to its errors, and to a signal. Returns what stops it
 * all.
 * @type {(source: any, listeners: [unknown, Fn][], fail: Fn, signal: any) => () => void}
 */
function watch(source, listeners, fail, signal) {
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
function once(source, event, { signal } = {}) {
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
function on(source, event, { signal, close = [], ...others } = {}) {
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
    throw: fail,
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}

Object.assign(EventEmitter, { EventEmitter, defaultMaxListeners: 10, errorMonitor, on, once });
EventEmitter.getEventListeners = (/** @type {any} */ source, /** @type {unknown} */ event) =>
  source.listeners?.(event) ?? refuse('events.getEventListeners of an EventTarget');

module.exports = edge(EventEmitter, 'events');
