// Event, EventTarget and DOMException, as Node has them.

const { readClock } = require('../../loops.js');
const { cellOf } = require('../../promises/core.js');
const { tick } = require('../io.js');
const { edge } = require('./members.js');

/** @type {Record<string, number>} */
const LEGACY_CODES = { InvalidStateError: 11, AbortError: 20, TimeoutError: 23, DataCloneError: 25 };

class DOMException extends Error {
  #name;

  /** @param {any} name */
  constructor(message = '', name = 'Error') {
    super(message);
    this.#name = name.name ?? name;
  }

  get name() {
    return this.#name;
  }

  get code() {
    return LEGACY_CODES[this.#name] ?? 0;
  }
}

/** @type {WeakMap<object, { target: unknown, current: unknown, isStopped: boolean }>} */
const flights = new WeakMap();

class Event {
  /** @param {unknown} type @param {any} [options] */
  constructor(type, options) {
    this.type = `${type}`;
    this.defaultPrevented = false;
    this.cancelable = !!options?.cancelable;
    this.timeStamp = readClock();
  }

  get target() {
    return flights.get(this)?.target ?? null;
  }

  get currentTarget() {
    return flights.get(this)?.current ?? null;
  }

  preventDefault() {
    this.defaultPrevented = this.cancelable;
  }

  stopPropagation() {}

  stopImmediatePropagation() {
    Object.assign(flights.get(this) ?? {}, { isStopped: true });
  }
}

class CustomEvent extends Event {
  /** @param {unknown} type @param {any} [options] */
  constructor(type, options) {
    super(type, options);
    this.detail = options?.detail ?? null;
  }
}

/** @param {unknown} error */
const throwLater = (error) => tick("throw a listener's error", () => {
  throw error;
});

/** @typedef {{ type: string, listener: any, isOnce: boolean, takesData: boolean }} Entry */
/** @type {WeakMap<object, Set<Entry>>} */
const entries = new WeakMap();
/** @type {(target: object, type: string) => Entry[]} */
const listenersOf = (target, type) => [...(entries.get(target) ?? [])].filter((entry) => entry.type === type);
/** A method that a target may have, to hear of changes to its listeners. */
const LISTENERS_CHANGED = Symbol('listeners changed');
/** An option: the listener gets the event's data, as those of `port.on` do. */
const TAKES_DATA = Symbol('takes data');

class EventTarget {
  constructor() {
    entries.set(this, new Set());
  }

  /** @type {Fn} */
  addEventListener(type, listener, options) {
    const isKnown = listenersOf(this, type).some((entry) => entry.listener === listener);
    if (!listener || isKnown || options?.signal?.aborted) return;
    options?.signal?.addEventListener('abort', () => this.removeEventListener(type, listener));
    entries.get(this)?.add({ type, listener, isOnce: !!options?.once, takesData: !!options?.[TAKES_DATA] });
    this[LISTENERS_CHANGED]?.(type);
  }

  /** @type {Fn} */
  removeEventListener(type, listener) {
    for (const entry of listenersOf(this, type)) {
      if (entry.listener === listener) entries.get(this)?.delete(entry);
    }
    this[LISTENERS_CHANGED]?.(type);
  }

  /** @type {Fn} */
  dispatchEvent(event) {
    const flight = { target: this, current: this, isStopped: false };
    flights.set(event, flight);
    for (const entry of listenersOf(this, event.type)) {
      if (flight.isStopped || !entries.get(this)?.has(entry)) continue;
      if (entry.isOnce) this.removeEventListener(entry.type, entry.listener);
      const { listener, takesData } = entry;
      try {
        const result = typeof listener === 'function' ? listener.call(this, takesData ? event.data : event) : listener.handleEvent(event);
        if (cellOf(result)) result.then(undefined, throwLater);
      } catch (error) {
        throwLater(error);
      }
    }
    flight.current = null;
    return !event.defaultPrevented;
  }
}

/** Define `onabort` or the like. It keeps the place among the listeners where it was first set. @type {Fn} */
function defineHandler(prototype, type) {
  const slots = new WeakMap();
  Object.defineProperty(prototype, `on${type}`, {
    configurable: true,
    get() {
      return slots.get(this)?.handler ?? null;
    },
    set(handler) {
      if (!slots.has(this)) {
        const slot = { handler, handleEvent: (/** @type {Event} */ event) => slot.handler?.call(this, event) };
        slots.set(this, slot);
      }
      slots.get(this).handler = handler;
      this[handler ? 'addEventListener' : 'removeEventListener'](type, slots.get(this));
    },
  });
}

edge(Event.prototype, 'Event.prototype');

module.exports = { CustomEvent, DOMException, Event, EventTarget, LISTENERS_CHANGED, TAKES_DATA, defineHandler, listenersOf };
