// EventTarget. A dispatch is a generator of calls, so that the program can make them one inside
// another, and the browser's loop can make them one at a time, with microtasks in between.

const {
  Map,
  Reflect,
  TypeError,
  WeakMap,
  apply,
  define,
  global,
  isObject,
} = require('../../../runtime/js/intrinsics.js');
const notes = require('../../../runtime/js/listeners.js');
const { caught } = require('../../../runtime/js/marks.js');
const { origin } = require('../../../runtime/js/stack.js');
const settings = require('../../../runtime/js/settings.js');
const { refuse, refuseOnHost } = require('../unmodelled.js');
const { PHASES, stateOf } = require('./event.js');
const { DOMException } = require('./exception.js');

/**
 * @typedef {import('../../../runtime/js/stack.js').Origin} Origin
 * @typedef {{ label: Function | string, run: () => void, from?: Origin, kind?: number, event?: any
 *   }} Call
 * @typedef {Generator<Call | void, any, void>} Calls A bare `yield` leaves room for a checkpoint.
 * @typedef {{ listener: any, from: Origin, captures?: boolean, isOnce?: boolean,
 *   isPassive?: boolean,
 *   takesData?: boolean, isHandler?: boolean, isRemoved?: boolean }} Entry
 */

/** Methods that a target may have. */
const PARENT = Symbol('the next target up');
const DISPATCH = Symbol('dispatch, with default actions');
const LISTENERS_CHANGED = Symbol('listeners changed');
/** A signal's method, for work that comes before its event. */
const WHEN_ABORTED = Symbol('when aborted');
/** An option: the listener gets the event's data, as those of Node's `port.on` do. */
const TAKES_DATA = Symbol('takes data');

/** Each host fills these in. @type {Record<string, any>} */
const host = {
  hasCapturePhase: false,
  added: null,
  hasCome: null,
  threw: null,
  returned: null,
  argumentsFor: null,
  startTimer: null,
};
const current = { event: /** @type {unknown} */ (undefined) };

/**
 * A list is replaced, never changed, so a dispatch keeps the one that it began with.
 * @type {WeakMap<object, Map<string, Entry[]>>}
 */
const registry = new WeakMap();

/** @type {(target: object, type: string) => Entry[]} */
const listenersOf = (target, type) => registry.get(target)?.get(type) ?? [];

/** @type {(target: object) => string[]} */
const typesHeardBy = (target) => [...(registry.get(target)?.keys() ?? [])];

/** @type {(target: any, type: string, entries: Entry[]) => void} */
function replace(target, type, entries) {
  if (!registry.has(target)) registry.set(target, new Map());
  if (entries.length > 0) registry.get(target)?.set(type, entries);
  else registry.get(target)?.delete(type);
  target[LISTENERS_CHANGED]?.(type);
}

/** @type {(target: object, type: string, entry: Entry | undefined) => void} */
function remove(target, type, entry) {
  if (!entry || entry.isRemoved) return;
  entry.isRemoved = true;
  notes.removed(target, type, entry.listener, entry.captures);
  replace(
    target,
    type,
    listenersOf(target, type).filter((each) => each !== entry),
  );
}

/** @type {(target: object, type: string, listener: unknown, options: any) => Entry | undefined} */
const find = (target, type, listener, options) =>
  listenersOf(target, type).find(
    (each) => each.listener === listener && !each.isHandler && each.captures === captures(options),
  );

/** @param {any} options */
const captures = (options) => !!(isObject(options) ? options.capture : options);

/** @type {(entry: Entry, target: object, event: any) => void} */
function invoke(entry, target, event) {
  const { listener } = entry;
  const given = entry.takesData
    ? [event.data]
    : (entry.isHandler && host.argumentsFor?.(target, event)) || [event];
  const result =
    typeof listener === 'function' ? apply(listener, target, given) : listener.handleEvent(event);
  host.returned(result, entry, event, given);
}

/** @type {(target: any, event: any, shownTarget?: object) => Calls} */
function* deliver(target, event, shownTarget = target) {
  const state = stateOf(event);
  const path = [target];
  for (let next = target[PARENT]?.(state.type); next; next = next[PARENT]?.(state.type))
    path.push(next);
  Object.assign(state, { target: shownTarget, path });
  const reached = state.bubbles ? path : [target];
  for (const each of reached) notes.emitted(each, state.type);
  const outer = current.event;
  // Down the path, and up again.
  for (
    let place = host.hasCapturePhase ? -path.length : 0;
    place < (state.bubbles ? path.length : 1) && !state.isStopped;
    place++
  ) {
    const stop = path[place < 0 ? -place - 1 : place];
    for (const entry of listenersOf(stop, state.type)) {
      if (
        state.isStoppedNow ||
        entry.isRemoved ||
        (host.hasCapturePhase && !!entry.captures !== place < 0)
      )
        continue;
      if (entry.isOnce) remove(stop, state.type, entry);
      state.currentTarget = stop;
      state.eventPhase =
        stop === target
          ? PHASES.AT_TARGET
          : place < 0
            ? PHASES.CAPTURING_PHASE
            : PHASES.BUBBLING_PHASE;
      state.isPassive = entry.isPassive;
      current.event = event;
      const label = typeof entry.listener === 'function' ? entry.listener : 'handleEvent';
      const wasStopped = state.isStopped;
      yield { label, from: entry.from, event: state, run: () => invoke(entry, stop, event) };
      if (state.isStopped && !wasStopped)
        for (const each of reached)
          if (each !== stop || state.isStoppedNow) notes.stopped(each, state.type, entry.listener);
    }
  }
  current.event = outer;
  Object.assign(state, {
    currentTarget: null,
    eventPhase: PHASES.NONE,
    path: [],
    isStopped: false,
    isStoppedNow: false,
    isPassive: false,
  });
  return !state.defaultPrevented;
}

/** Returns false if a listener has cancelled it. @type {(target: any, event: any) => Calls} */
const dispatch = (target, event) =>
  target[DISPATCH] ? target[DISPATCH](event) : deliver(target, event);

/** Make the calls here and now, with the caller still on the stack. @param {Calls} calls */
function callNow(calls) {
  for (;;) {
    const { done, value } = calls.next();
    if (done) return value;
    try {
      value?.run();
    } catch (error) {
      caught();
      host.threw(error);
    }
  }
}

/** Node has other errors for these mistakes, and warnings for some. @param {string} what */
const refuseOnNode = (what) => refuseOnHost(!settings.host.hasPage, what);

/** @param {string} method */
function failure(method) {
  refuseOnNode(`this misuse of ${method}`);
  return `Failed to execute '${method}' on 'EventTarget':`;
}

class EventTarget {
  /** @type {Fn} */
  addEventListener(name, listener, options) {
    const [target, type] = [this ?? global, `${name}`];
    if (arguments.length < 2)
      throw new TypeError(
        `${failure('addEventListener')} 2 arguments required, but only ${arguments.length} present.`,
      );
    if (listener === null || listener === undefined) return refuseOnNode('a null listener');
    if (!isObject(listener))
      throw new TypeError(`${failure('addEventListener')} parameter 2 is not of type 'Object'.`);
    if (options?.signal !== undefined && !options.signal?.[WHEN_ABORTED])
      refuse('addEventListener with a signal that is not an AbortSignal');
    if (find(target, type, listener, options) || options?.signal?.aborted) return;
    const entry = {
      listener,
      from: origin(),
      captures: captures(options),
      isOnce: !!options?.once,
      isPassive: !!options?.passive,
      takesData: !!options?.[TAKES_DATA],
    };
    options?.signal?.[WHEN_ABORTED](() => remove(target, type, entry));
    replace(target, type, [...listenersOf(target, type), entry]);
    notes.added(target, type, listener, entry.captures, host.hasCome?.(target, type));
    host.added?.(target, type);
  }

  /** @type {Fn} */
  removeEventListener(type, listener, options) {
    remove(this ?? global, `${type}`, find(this ?? global, `${type}`, listener, options));
  }

  /** @type {Fn} */
  dispatchEvent(event) {
    const state = stateOf(event);
    if (!state)
      throw new TypeError(`${failure('dispatchEvent')} parameter 1 is not of type 'Event'.`);
    if (state.path.length > 0)
      throw new DOMException(
        `${failure('dispatchEvent')} The event is already being dispatched.`,
        'InvalidStateError',
      );
    state.isTrusted = false;
    return callNow(dispatch(this ?? global, event));
  }
}
define(EventTarget.prototype, Symbol.toStringTag, 'EventTarget', { writable: false });

/** @type {(target: object, type: string) => Entry | undefined} */
const handlerOf = (target, type) => listenersOf(target, type).find((entry) => entry.isHandler);

/**
 * A handler keeps the place among the listeners where it was first set.
 * @type {(target: object, type: string, listener: unknown) => void}
 */
function setHandler(target, type, listener) {
  const entry = handlerOf(target, type);
  if (typeof listener !== 'function') return remove(target, type, entry);
  if (entry) notes.removed(target, type, entry.listener);
  notes.added(target, type, listener, false, host.hasCome?.(target, type));
  if (entry) Object.assign(entry, { listener, from: origin() });
  else
    replace(target, type, [
      ...listenersOf(target, type),
      { listener, from: origin(), isHandler: true },
    ]);
}

/**
 * Define `onabort` and the like.
 * @param {object} holder
 * @param {string} types Separated by white space.
 * @param {(self: any) => object} [ownerOf]
 */
function defineHandlers(holder, types, ownerOf = (self) => self) {
  for (const type of types.trim().split(/\s+/)) {
    Reflect.defineProperty(holder, `on${type}`, {
      configurable: true,
      get() {
        return handlerOf(ownerOf(this), type)?.listener ?? null;
      },
      set(listener) {
        setHandler(ownerOf(this), type, listener);
      },
    });
  }
}

module.exports = {
  DISPATCH,
  EventTarget,
  LISTENERS_CHANGED,
  PARENT,
  TAKES_DATA,
  WHEN_ABORTED,
  callNow,
  current,
  defineHandlers,
  deliver,
  dispatch,
  host,
  listenersOf,
  setHandler,
  typesHeardBy,
};
