// The listeners on `process`.

const { Map, String, apply, array } = require('../../../runtime/js/intrinsics.js');
const { Job, runNow } = require('../../../runtime/js/jobs.js');
const notes = require('../../../runtime/js/listeners.js');
const { JobKind } = require('../../../runtime/js/settings.js');
const { origin } = require('../../../runtime/js/stack.js');
const { refuseIfReplaced } = require('../../js/replacements.js');
const { refuse } = require('../../js/unmodelled.js');
const { requireFunction } = require('./arguments.js');

/**
 * @typedef {{ callback: Function, isOnce: boolean,
 *   from: import('../../../runtime/js/stack.js').Origin }} Listener
 */

/** Real Node would emit these at moments that the model does not track. */
const UNMODELLED_EVENTS = ['multipleResolves', 'newListener', 'removeListener'];
/** @type {Map<unknown, Listener[]>} */
const byEvent = new Map();
const process = {};

/** @type {(event: unknown) => Listener[]} */
const listenersOf = (event) => byEvent.get(event) ?? [];

/** @type {(event: unknown, callback: unknown, isOnce: boolean, goesFirst: boolean) => object} */
function add(event, callback, isOnce, goesFirst) {
  if (array.includes(UNMODELLED_EVENTS, event)) refuse(`the '${String(event)}' event of process`);
  const added = [{ callback: requireFunction(callback, 'listener'), isOnce, from: origin() }];
  byEvent.set(
    event,
    goesFirst ? array.concat(added, listenersOf(event)) : array.concat(listenersOf(event), added),
  );
  notes.added(process, event, callback);
  return process;
}

/** @type {(event: unknown, unwanted: Listener | undefined) => object} */
function remove(event, unwanted) {
  notes.removed(process, event, unwanted?.callback);
  byEvent.set(
    event,
    array.filter(listenersOf(event), (/** @type {Listener} */ each) => each !== unwanted),
  );
  return process;
}

/**
 * Call each listener while `call` returns true. Returns whether all were called.
 * @type {(event: unknown, call: (listener: Listener) => boolean) => boolean}
 */
const dispatch = (event, call) =>
  array.every(listenersOf(event), (/** @type {Listener} */ listener) => {
    if (listener.isOnce) remove(event, listener);
    return call(listener);
  });

/** @type {(event: unknown, given: unknown[]) => boolean} */
function emit(event, given) {
  notes.emitted(process, event);
  const isHeard = listenersOf(event).length > 0;
  dispatch(event, ({ callback }) => {
    apply(callback, process, given);
    return true;
  });
  return isHeard;
}

/**
 * Emit from the event loop, where each listener is a callback of its own.
 * @type {(event: string, given: unknown[]) => 'unheard' | 'heard' | 'threw'}
 */
function emitFromLoop(event, given) {
  refuseIfReplaced('processEvents');
  notes.emitted(process, event);
  if (listenersOf(event).length === 0) return 'unheard';
  const isComplete = dispatch(event, ({ callback, from }) =>
    runNow(new Job(JobKind.LISTENER, callback, from, () => apply(callback, process, given), event)),
  );
  return isComplete ? 'heard' : 'threw';
}

/** @type {Record<string, (event: unknown, ...rest: any[]) => unknown>} */
const methods = {
  on: (event, callback) => add(event, callback, false, false),
  addListener: (event, callback) => add(event, callback, false, false),
  once: (event, callback) => add(event, callback, true, false),
  prependListener: (event, callback) => add(event, callback, false, true),
  prependOnceListener: (event, callback) => add(event, callback, true, true),
  removeListener: (event, callback) =>
    remove(
      event,
      array.findLast(
        listenersOf(event),
        (/** @type {Listener} */ each) => each.callback === callback,
      ),
    ),
  off: (event, callback) => methods.removeListener(event, callback),
  removeAllListeners(event) {
    notes.removedAll(process, event === undefined ? [] : [event]);
    if (event === undefined) byEvent.clear();
    else byEvent.delete(event);
    return process;
  },
  emit: (event, ...given) => emit(event, given),
  listenerCount: (event) => listenersOf(event).length,
  listeners: (event) =>
    array.map(listenersOf(event), (/** @type {Listener} */ each) => each.callback),
};

module.exports = {
  emit,
  emitFromLoop,
  methods,
  process: /** @type {Record<string, any>} */ (process),
};
