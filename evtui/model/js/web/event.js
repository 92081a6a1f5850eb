// Event, and a way to make its many subclasses.

const { inspect } = require('../console/format.js');
const { Reflect, TypeError, define } = require('../../../runtime/js/intrinsics.js');
const { shown } = require('../readings.js');
const { readClock } = require('../../../runtime/js/loops.js');
const { host } = require('../../../runtime/js/settings.js');
const { refuseOnHost } = require('../unmodelled.js');

const INSPECT = Symbol.for('nodejs.util.inspect.custom');
const PHASES = { NONE: 0, CAPTURING_PHASE: 1, AT_TARGET: 2, BUBBLING_PHASE: 3 };
const READ_ONLY = [
  'type',
  'target',
  'currentTarget',
  'eventPhase',
  'bubbles',
  'cancelable',
  'defaultPrevented',
  'composed',
  'timeStamp',
  'isTrusted',
];

/** @type {(event: any) => any} */
let stateOf;

class Event {
  #state;

  /** @param {unknown} type @param {any} [options] */
  constructor(type, options) {
    if (arguments.length === 0 || (options !== undefined && typeof options !== 'object'))
      refuseOnHost(!host.hasPage, 'an Event with no type or with bad options');
    if (arguments.length === 0)
      throw new TypeError("Failed to construct 'Event': 1 argument required, but only 0 present.");
    this.#state = {
      type: `${type}`,
      bubbles: !!options?.bubbles,
      cancelable: !!options?.cancelable,
      composed: !!options?.composed,
      timeStamp: readClock(),
      isTrusted: false,
      defaultPrevented: false,
      target: null,
      currentTarget: null,
      eventPhase: PHASES.NONE,
      path: [],
      isPassive: false,
      isStopped: false,
      isStoppedNow: false,
    };
  }

  get srcElement() {
    return this.#state.target;
  }

  get returnValue() {
    return !this.#state.defaultPrevented;
  }

  set returnValue(value) {
    if (!value) this.preventDefault();
  }

  get cancelBubble() {
    return this.#state.isStopped;
  }

  set cancelBubble(value) {
    this.#state.isStopped ||= !!value;
  }

  composedPath() {
    return [...this.#state.path];
  }

  preventDefault() {
    this.#state.defaultPrevented ||= this.#state.cancelable && !this.#state.isPassive;
  }

  stopPropagation() {
    this.#state.isStopped = true;
  }

  stopImmediatePropagation() {
    this.#state.isStopped = this.#state.isStoppedNow = true;
  }

  /** @type {Fn} */
  initEvent(type, bubbles, cancelable) {
    Object.assign(this.#state, {
      type: `${type}`,
      bubbles: !!bubbles,
      cancelable: !!cancelable,
      defaultPrevented: false,
    });
  }

  [INSPECT]() {
    const { type, defaultPrevented, cancelable, timeStamp } = this.#state;
    return `${this.constructor.name} ${inspect({ type, defaultPrevented, cancelable, timeStamp })}`;
  }

  static {
    stateOf = (event) => (Object(event) === event && #state in event ? event.#state : undefined);
  }
}

/** @type {(Class: Function, name: string, fields: string[]) => void} */
function expose(Class, name, fields) {
  define(Class, 'name', name, { writable: false });
  define(Class.prototype, Symbol.toStringTag, name, { writable: false });
  for (const field of fields) {
    Reflect.defineProperty(Class.prototype, field, {
      get() {
        return stateOf(this)?.[field];
      },
      enumerable: true,
      configurable: true,
    });
  }
}

expose(Event, 'Event', READ_ONLY);
Reflect.defineProperty(Event.prototype, 'timeStamp', {
  get() {
    return stateOf(this) && shown(stateOf(this).timeStamp);
  },
});
for (const holder of host.hasPage ? [Event, Event.prototype] : [Event]) {
  for (const [name, value] of Object.entries(PHASES))
    define(holder, name, value, { enumerable: true, writable: false, configurable: false });
}

/**
 * A subclass whose options are the given fields.
 * @type {(name: string, Parent: any, defaults: Record<string, unknown>) => any}
 */
function eventClass(name, Parent, defaults) {
  const fields = Object.keys(defaults);
  const Class = class extends Parent {
    /** @param {unknown} type @param {any} [options] */
    constructor(type, options) {
      super(...arguments);
      const state = stateOf(this);
      for (const field of fields)
        state[field] = options?.[field] === undefined ? defaults[field] : options[field];
    }
  };
  expose(Class, name, fields);
  return Class;
}

/**
 * One that the host fires, not the program.
 * @type {(type: string, options?: object, Class?: any) => any}
 */
function trusted(type, options = {}, Class = Event) {
  const event = new Class(type, options);
  stateOf(event).isTrusted = true;
  return event;
}

const MessageEvent = eventClass('MessageEvent', Event, {
  data: null,
  origin: '',
  lastEventId: '',
  source: null,
  ports: Object.freeze([]),
});

/**
 * Unlike the constructor, it keeps `undefined` as the data.
 * @type {(data: unknown, options?: object) => any}
 */
function messageEvent(data, options) {
  const event = trusted('message', options, MessageEvent);
  stateOf(event).data = data;
  return event;
}

module.exports = {
  CustomEvent: eventClass('CustomEvent', Event, { detail: null }),
  Event,
  INSPECT,
  MessageEvent,
  PHASES,
  eventClass,
  messageEvent,
  stateOf,
  trusted,
};
