// EventEmitter. Its listeners are in `_events`, as in Node, since old libraries look there.

const { inspect } = require('../../../js/console/format.js');
const { codedError } = require('../../../js/errors.js');
const { describe, role } = require('../../../../runtime/js/jobs.js');
const notes = require('../../../../runtime/js/listeners.js');
const { refuse } = require('../../../js/unmodelled.js');
const { reliesOn } = require('../../../js/replacements.js');
const { requireFunction, wrongType } = require('../arguments.js');
const { tick } = require('../io.js');
const { emitWarning } = require('../process.js');
const { failure } = require('./failures.js');

const errorMonitor = Symbol('events.errorMonitor');
const REJECTION = Symbol.for('nodejs.rejection');
const CAPTURES = Symbol('kCapture');
/** Its table came with names in it, which stay there when they have no listener. */
const KEEPS_NAMES = Symbol('shapeMode');
let defaultMaxListeners = 10;

/** @type {any} */
const EventEmitter = /** @type {Fn} */ (
  function EventEmitter(options) {
    setUp(this, options);
  }
);

/** @type {(emitter: any, options: any) => void} */
function setUp(emitter, options) {
  const hasTable = !!emitter._events && emitter._events !== Object.getPrototypeOf(emitter)._events;
  if (!hasTable) forgetAll(emitter);
  emitter._maxListeners ||= undefined;
  emitter[KEEPS_NAMES] = hasTable;
  emitter[CAPTURES] = options?.captureRejections
    ? requireBoolean(options.captureRejections, 'options.captureRejections')
    : EventEmitter.prototype[CAPTURES];
}

/** @param {any} emitter */
function forgetAll(emitter) {
  emitter._events = Object.create(null);
  emitter._eventsCount = 0;
}

/** @type {(value: unknown, name: string) => boolean} */
function requireBoolean(value, name) {
  if (typeof value !== 'boolean') throw wrongType(name, 'boolean', value);
  return value;
}

/** @type {(value: unknown, name: string) => number} */
function requireLimit(value, name) {
  if (typeof value !== 'number') throw wrongType(name, 'number', value);
  if (value >= 0) return value;
  const message = `The value of "${name}" is out of range. It must be >= 0. Received ${value}`;
  throw codedError(RangeError, 'ERR_OUT_OF_RANGE', message);
}

/** A list is replaced and never changed, so an emit in progress keeps its own. @type {Fn} */
function listOf(emitter, event) {
  const stored = emitter._events?.[event];
  return typeof stored === 'function' ? [stored] : (stored ?? []);
}

/** @type {(emitter: any, event: any, list: any) => void} */
function store(emitter, event, list) {
  if (!emitter._events) forgetAll(emitter);
  const before = listOf(emitter, event);
  if (before.warned) list.warned = true;
  emitter._eventsCount += Math.sign(list.length) - Math.sign(before.length);
  if (list.length === 0 && !emitter[KEEPS_NAMES]) delete emitter._events[event];
  else emitter._events[event] = list.length > 1 ? list : list[0];
}

/** What `once` was given, read without running a getter. @param {Function} listener */
const unwrapped = (listener) =>
  Object.getOwnPropertyDescriptor(listener, 'listener')?.value ?? listener;

/** @type {Fn} */
function add(emitter, event, listener, goesFirst) {
  requireFunction(listener, 'listener');
  if (listOf(emitter, 'newListener').length > 0)
    emitter.emit('newListener', event, listener.listener ?? listener);
  const others = listOf(emitter, event);
  /** @type {any} */
  const list = goesFirst ? [listener, ...others] : [...others, listener];
  store(emitter, event, list);
  notes.added(emitter, event, unwrapped(listener));
  const most = methods.getMaxListeners.call(emitter);
  if (most > 0 && list.length > Math.max(most, 1) && !list.warned) {
    list.warned = true;
    const added = `${list.length} ${String(event)} listeners added to ${inspect(emitter, -1)}`;
    const advice = `MaxListeners is ${most}. Use emitter.setMaxListeners() to increase limit`;
    const warning = new Error(`Possible EventEmitter memory leak detected. ${added}. ${advice}`);
    const name = 'MaxListenersExceededWarning';
    emitWarning(Object.assign(warning, { name, emitter, type: event, count: list.length }));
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
  Object.defineProperty(wrapper, 'name', { value: 'bound onceWrapper' });
  return Object.assign(wrapper, { listener });
}

/** A listener's rejection becomes the emitter's error, on a tick. @type {Fn} */
function capture(emitter, result, event, given) {
  /** @param {unknown} error */
  const report = (error) => {
    if (typeof emitter[REJECTION] === 'function') return emitter[REJECTION](error, event, ...given);
    // Otherwise an 'error' listener that rejects would be called for ever.
    emitter[CAPTURES] = false;
    try {
      return emitter.emit('error', error);
    } finally {
      emitter[CAPTURES] = true;
    }
  };
  /** @type {Fn} */
  const rejected = (error) => tick("emit a listener's rejection", () => report(error));
  try {
    const { then } = result;
    if (typeof then === 'function')
      then.call(result, undefined, describe(rejected, role(undefined, 'captureRejections')));
  } catch (error) {
    emitter.emit('error', error);
  }
}

/** @param {unknown} value */
function unhandled(value) {
  if (value instanceof Error) return value;
  let shown;
  try {
    shown = inspect(value);
  } catch {
    shown = value;
  }
  const error = failure('ERR_UNHANDLED_ERROR', `Unhandled error. (${shown})`);
  return Object.assign(error, { context: value });
}

/** @type {Methods} */
const methods = {
  setMaxListeners(most) {
    this._maxListeners = requireLimit(most, 'setMaxListeners');
    return this;
  },
  getMaxListeners() {
    return this._maxListeners ?? defaultMaxListeners;
  },
  emit(event, ...given) {
    if (event === 'error' && listOf(this, errorMonitor).length > 0)
      this.emit(errorMonitor, ...given);
    notes.emitted(this, event);
    const list = listOf(this, event);
    if (event === 'error' && list.length === 0) throw unhandled(given[0]);
    for (const listener of list) {
      const result = Reflect.apply(listener, this, given);
      if (result !== undefined && result !== null && this[CAPTURES])
        capture(this, result, event, given);
    }
    return list.length > 0;
  },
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
    this.prependListener(event, onlyOnce(this, event, listener));
    return this;
  },
  removeListener(event, listener) {
    requireFunction(listener, 'listener');
    const list = listOf(this, event);
    const index = list.findLastIndex(
      (/** @type {any} */ each) => each === listener || each.listener === listener,
    );
    if (index < 0) return this;
    store(this, event, list.toSpliced(index, 1));
    notes.removed(this, event, unwrapped(list[index]));
    if (listOf(this, 'removeListener').length > 0)
      this.emit('removeListener', event, (list.length === 1 && list[0].listener) || listener);
    return this;
  },
  removeAllListeners(...given) {
    if (!this._events) return this;
    notes.removedAll(this, given);
    const isWatched = listOf(this, 'removeListener').length > 0;
    if (given.length > 0) {
      if (!isWatched) store(this, given[0], []);
      for (const listener of listOf(this, given[0]).toReversed())
        this.removeListener(given[0], listener);
      return this;
    }
    if (isWatched) {
      const others = Reflect.ownKeys(this._events).filter((event) => event !== 'removeListener');
      for (const event of [...others, 'removeListener']) this.removeAllListeners(event);
    }
    forgetAll(this);
    this[KEEPS_NAMES] = false;
    return this;
  },
  listeners(event) {
    return listOf(this, event).map((/** @type {any} */ each) => each.listener ?? each);
  },
  rawListeners(event) {
    return [...listOf(this, event)];
  },
  listenerCount(event, listener) {
    const list = listOf(this, event);
    if (listener === undefined || listener === null) return list.length;
    return list.filter((/** @type {any} */ each) => each === listener || each.listener === listener)
      .length;
  },
  eventNames() {
    return Reflect.ownKeys(this._events ?? {}).filter((event) => this._events[event]);
  },
};
Object.assign(
  EventEmitter.prototype,
  { _events: undefined, _eventsCount: 0, _maxListeners: undefined },
  methods,
  { on: methods.addListener, off: methods.removeListener },
);
Object.defineProperty(EventEmitter.prototype, CAPTURES, { value: false, writable: true });

Object.assign(EventEmitter, { EventEmitter, captureRejectionSymbol: REJECTION, errorMonitor });
Object.defineProperties(EventEmitter, {
  captureRejections: {
    enumerable: true,
    get: () => EventEmitter.prototype[CAPTURES],
    set(value) {
      EventEmitter.prototype[CAPTURES] = requireBoolean(value, 'EventEmitter.captureRejections');
    },
  },
  defaultMaxListeners: {
    enumerable: true,
    get: () => defaultMaxListeners,
    set(value) {
      defaultMaxListeners = requireLimit(value, 'defaultMaxListeners');
    },
  },
  // Node calls it for each new emitter, so replacing it is a feature too.
  init: {
    get: () => refuse('events.init'),
    set: () => {
      refuse('events.init');
    },
  },
});

reliesOn(
  'streams',
  EventEmitter.prototype,
  'EventEmitter.prototype',
  'emit on once removeListener',
);
reliesOn('processEvents', EventEmitter.prototype, 'EventEmitter.prototype', 'emit');

module.exports = { EventEmitter, REJECTION };
