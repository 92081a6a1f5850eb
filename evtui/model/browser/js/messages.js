// `postMessage`, on the window and on ports.

const { global, isObject } = require('../../../runtime/js/intrinsics.js');
const { request } = require('../../../runtime/js/jobs.js');
const { Request } = require('../../../runtime/js/settings.js');
const { structuredClone } = require('../../js/web/clone.js');
const { messageEvent } = require('../../js/web/event.js');
const {
  EventTarget,
  LISTENERS_CHANGED,
  defineHandlers,
  dispatch,
  listenersOf,
} = require('../../js/web/events.js');
const { DOMException } = require('../../js/web/exception.js');
const { failed } = require('./checks.js');
const { location, partsOf } = require('./location.js');
const { cancel, eventTask } = require('./tasks.js');

/** @type {Fn} */
function postMessage(value, options, transfer) {
  const wanted = `${(isObject(options) ? options.targetOrigin : options) ?? '/'}`;
  const origin = wanted === '*' || wanted === '/' ? location.origin : partsOf(wanted, null)?.origin;
  if (!origin)
    throw new DOMException(
      `${failed('postMessage')}Invalid target origin '${wanted}' in a call to 'postMessage'.`,
      'SyntaxError',
    );
  const data = structuredClone(
    value,
    transfer ?? (isObject(options) ? options : undefined),
    failed('postMessage'),
  );
  if (origin !== location.origin) return;
  request(
    Request.QUEUE_TASK,
    eventTask('window message', () =>
      dispatch(global, messageEvent(data, { origin, source: global })),
    ),
  );
}

/** It has one message in the task queue at a time. The rest wait in the port. */
class MessagePort extends EventTarget {
  /** @type {MessagePort | undefined} */
  #other;
  /** @type {Set<import('./tasks.js').Task>} */
  #waiting = new Set();
  /** @type {import('./tasks.js').Task | undefined} */
  #queued;
  #isStarted = false;
  #isClosed = false;

  /** @param {MessagePort} [other] */
  constructor(other) {
    super();
    this.#other = other;
    if (other) other.#other = this;
  }

  /** @param {unknown} data */
  *#deliver(data) {
    yield* dispatch(this, messageEvent(data));
    this.#queued = undefined;
    this.#queueNext();
  }

  #queueNext() {
    if (!this.#isStarted || this.#queued) return;
    [this.#queued] = this.#waiting;
    if (this.#queued && this.#waiting.delete(this.#queued))
      request(Request.QUEUE_TASK, this.#queued);
  }

  /** @param {unknown} value @param {unknown} [transfer] */
  postMessage(value, transfer) {
    const data = structuredClone(value, transfer, failed('postMessage', 'MessagePort'));
    const other = this.#other;
    if (this.#isClosed || !other || other.#isClosed) return;
    const task = eventTask('port message', () => other.#deliver(data));
    other.#waiting.add(task);
    other.#queueNext();
    if (other.#queued !== task) request(Request.HOLD_TASK, task);
  }

  start() {
    this.#isStarted = true;
    this.#queueNext();
  }

  close() {
    this.#isClosed = true;
    for (const task of [this.#queued, ...this.#waiting]) cancel(task);
    this.#waiting.clear();
  }

  /** Only `onmessage` starts a port by itself. */
  [LISTENERS_CHANGED]() {
    if (listenersOf(this, 'message').some((entry) => entry.isHandler)) this.start();
  }
}
defineHandlers(MessagePort.prototype, 'message messageerror');

class MessageChannel {
  port1 = new MessagePort();
  port2 = new MessagePort(this.port1);
}

module.exports = { MessageChannel, MessagePort, postMessage };
