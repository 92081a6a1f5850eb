// Notes the listeners that the user's code adds and removes. `emit` is left alone: a wrapper would
// stay on the stack, and push a frame out of every stack trace. So events are seen by a probe where
// the user's code emits them, and some of Node's own by the state that they leave behind.

const { ownName } = require('../../../runtime/js/functions.js');
const {
  Reflect,
  apply,
  functionText,
  global,
  isObject,
  string,
} = require('../../../runtime/js/intrinsics.js');
const notes = require('../../../runtime/js/listeners.js');
const { follow, member } = require('../../../runtime/js/paths.js');
const probes = require('../../../runtime/js/probes.js');
const { load, util } = require('./node.js');
const { wrap } = require('../../js/wrap.js');

const { isProxy } = util.types;
const { AbortSignal, Event, EventTarget } = global;

/** @type {(prototype: object, name: string) => (target: unknown) => any} One of Node's getters. */
function readerOf(prototype, name) {
  const get = Reflect.getOwnPropertyDescriptor(prototype, name)?.get;
  return (target) => {
    try {
      return isObject(target) && !isProxy(target) ? apply(get, target, []) : undefined;
    } catch {
      return undefined; // It is of another class.
    }
  };
}

const typeOf = readerOf(Event.prototype, 'type');
const isAborted = readerOf(AbortSignal.prototype, 'aborted');

/** Read without running a getter or a trap. @type {(holder: any, name: string) => any} */
const ownValue = (holder, name) =>
  isObject(holder) && !isProxy(holder)
    ? Reflect.getOwnPropertyDescriptor(holder, name)?.value
    : undefined;

/** Loaded only once the program has a stream. @type {any} */
let streams;

/** @type {(state: any, flag: string) => boolean} */
function hasStreamFlag(state, flag) {
  if (!isObject(state) || isProxy(state)) return false;
  const { Readable, Writable } = (streams ??= load('stream'));
  const prototype = Reflect.getPrototypeOf(state);
  const isNodes =
    prototype === Readable.ReadableState.prototype ||
    prototype === Writable.WritableState.prototype;
  return isNodes && state[flag] === true;
}

/** Whether one of Node's events that come only once has come. @type {Fn} */
function hasCome(target, event) {
  if (event === 'end') return hasStreamFlag(ownValue(target, '_readableState'), 'endEmitted');
  if (event === 'finish') return hasStreamFlag(ownValue(target, '_writableState'), 'finished');
  const own = (/** @type {string} */ name) => ownValue(target, name);
  if ((event !== 'exit' && event !== 'close') || typeof own('spawnfile') !== 'string') return false;
  const hasExited = typeof own('exitCode') === 'number' || typeof own('signalCode') === 'string';
  // A child that could not be started has an exit code, and no `exit` event.
  if (event === 'exit') return hasExited && own('pid') !== undefined;
  return hasExited && own('_closesGot') !== undefined && own('_closesGot') === own('_closesNeeded');
}

/** What `once` was given. @param {unknown} listener */
const unwrapped = (listener) => ownValue(listener, 'listener') ?? listener;

/** @param {unknown} options */
const captures = (options) => !!(isObject(options) ? member(options, 'capture').value : options);

/** @param {unknown[]} given */
const lacksListener = (given) => typeof given[1] !== 'function';

/**
 * The user's own, a built-in such as `resolve`, or that of `events.once`. Node adds many more.
 * @param {unknown} listener
 */
function isOfInterest(listener) {
  if (typeof listener !== 'function') return false;
  const text = functionText(listener);
  return (
    string.endsWith(text, '*/}') ||
    string.endsWith(text, '{ [native code] }') ||
    (!isProxy(listener) && ownName(listener)) === 'resolver'
  );
}

function watchEmitters() {
  const { prototype } = load('events');
  /** @type {(emitter: unknown, given: unknown[]) => void} */
  function noteAdded(emitter, given) {
    const listener = probes.depth > 0 && unwrapped(given[1]);
    if (listener && isOfInterest(listener))
      notes.added(emitter, given[0], listener, false, hasCome(emitter, given[0]));
  }
  wrap(prototype, 'addListener', { after: noteAdded, mayThrow: lacksListener });
  wrap(prototype, 'prependListener', { after: noteAdded, mayThrow: lacksListener });
  wrap(prototype, 'removeListener', {
    after: (emitter, given) => notes.removed(emitter, given[0], given[1]),
    mayThrow: lacksListener,
  });
  wrap(prototype, 'removeAllListeners', { after: notes.removedAll, mayThrow: () => false });
  prototype.on = prototype.addListener;
  prototype.off = prototype.removeListener;
}

function watchTargets() {
  wrap(EventTarget.prototype, 'addEventListener', {
    after(target, given) {
      if (probes.depth === 0) return;
      const hasMissedIt = given[0] === 'abort' && isAborted(target);
      notes.added(target, given[0], given[1], captures(given[2]), hasMissedIt);
    },
  });
  wrap(EventTarget.prototype, 'removeEventListener', {
    after: (target, given) => notes.removed(target, given[0], given[1], captures(given[2])),
  });
}

/** @type {(event: unknown, path: unknown[]) => unknown} */
probes.emits = (event, path) => {
  notes.emitted(path.length === 1 ? path[0] : follow(path).value, event);
  return event;
};

/** @type {(event: unknown, path: unknown[]) => unknown} */
probes.dispatches = (event, path) => {
  const type = typeOf(event);
  if (type !== undefined) notes.emitted(follow(path).value, type);
  return event;
};

function start() {
  watchEmitters();
  watchTargets();
}

module.exports = { start };
