// MessageChannel, within one thread. Messages arrive in poll, and a port closes in the close phase.

const { OpenHandle, queueClose, queueMessage } = require('../io.js');
const { structuredClone } = require('../../../js/web/clone.js');
const {
  Event,
  EventTarget,
  LISTENERS_CHANGED,
  TAKES_DATA,
  defineHandlers,
  listenersOf,
  messageEvent,
} = require('./event-target.js');
const { edge } = require('./members.js');

/** Sent to the other port, after the last message. */
const FAREWELL = Symbol('farewell');
let portsMade = 0;

class MessagePort extends EventTarget {
  #number = ++portsMade;
  #handle = new OpenHandle('MessagePort');
  /** @type {MessagePort | undefined} */
  #other;
  /** @type {unknown[]} */
  #unheard = [];
  /** @type {Set<() => void>} */
  #queued = new Set();
  #isStarted = false;
  #isListening = false;
  #isClosed = false;

  /** @param {MessagePort} [other] */
  constructor(other) {
    super();
    this.#other = other;
    if (other) other.#other = this;
    this.unref();
  }

  /** @param {unknown} data */
  #receive(data) {
    if (this.#isClosed) return;
    if (!this.#isStarted && (data !== FAREWELL || this.#unheard.length > 0))
      return void this.#unheard.push(data);
    const listener =
      data === FAREWELL ? 'port: the other closed' : listenersOf(this, 'message')[0]?.listener;
    const cancel = queueMessage(
      (listener?.handleEvent ? undefined : listener) ?? 'port: message',
      () => {
        this.#queued.delete(cancel);
        if (data === FAREWELL) this.close();
        else if (!this.#isStarted) this.#unheard.push(data);
        else this.dispatchEvent(messageEvent(data));
      },
      this.#number,
    );
    this.#queued.add(cancel);
  }

  /** @param {unknown} value @param {unknown} [transfer] */
  postMessage(value, transfer) {
    const data = structuredClone(value, transfer);
    if (this.#other && !this.#isClosed) this.#other.#receive(data);
  }

  start() {
    this.#isStarted = true;
    for (const data of this.#unheard.splice(0)) this.#receive(data);
  }

  /** @param {Fn} [callback] */
  close(callback) {
    if (callback) this.once('close', callback);
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#handle.close();
    queueClose('port: close', () => {
      for (const cancel of this.#queued) cancel();
      if (this.#other) this.#other.#receive(FAREWELL);
      this.dispatchEvent(new Event('close'));
    });
  }

  ref() {
    this.#handle.update({ isReferenced: true });
  }

  unref() {
    this.#handle.update({ isReferenced: false });
  }

  hasRef() {
    return this.#handle.isReferenced;
  }

  /** @param {string} type */
  [LISTENERS_CHANGED](type) {
    const isListening = listenersOf(this, 'message').length > 0;
    if (type !== 'message' || isListening === this.#isListening) return;
    this.#isStarted = this.#isListening = isListening;
    this.#handle.update({ isReferenced: isListening });
    if (isListening) this.start();
  }

  /** @type {Fn} */
  on(type, listener) {
    this.addEventListener(type, listener, { [TAKES_DATA]: true });
    return this;
  }

  /** @type {Fn} */
  once(type, listener) {
    this.addEventListener(type, listener, { [TAKES_DATA]: true, once: true });
    return this;
  }

  /** @type {Fn} */
  off(type, listener) {
    this.removeEventListener(type, listener);
    return this;
  }
}
Object.assign(MessagePort.prototype, {
  addListener: MessagePort.prototype.on,
  removeListener: MessagePort.prototype.off,
});
defineHandlers(MessagePort.prototype, 'message');
edge(MessagePort.prototype, 'MessagePort.prototype');

class MessageChannel {
  port1 = new MessagePort();
  port2 = new MessagePort(this.port1);
}

module.exports = { MessageChannel, MessagePort };
