// XMLHttpRequest.

const clock = require('../../js/clock.js');
const { request } = require('../../../runtime/js/jobs.js');
const { JobKind, Request, latency } = require('../../../runtime/js/settings.js');
const { refuse, unmodelled } = require('../../js/unmodelled.js');
const { Event, eventClass, trusted } = require('../../js/web/event.js');
const { EventTarget, callNow, defineHandlers, dispatch } = require('../../js/web/events.js');
const { DOMException } = require('../../js/web/exception.js');
const { failed } = require('./checks.js');
const { partsOf } = require('./location.js');
const { bytesOf, send, shortUrl, textOf } = require('./network.js');
const { cancel, eventTask } = require('./tasks.js');

const STATES = { UNSENT: 0, OPENED: 1, HEADERS_RECEIVED: 2, LOADING: 3, DONE: 4 };
const { UNSENT, OPENED, HEADERS_RECEIVED, LOADING, DONE } = STATES;
const ProgressEvent = eventClass('ProgressEvent', Event, {
  lengthComputable: false,
  loaded: 0,
  total: 0,
});

/** @type {(method: string, why: string, name?: string) => Error} */
const refusal = (method, why, name = 'InvalidStateError') =>
  new DOMException(failed(method, 'XMLHttpRequest') + why, name);

class XMLHttpRequest extends EventTarget {
  responseType = '';
  timeout = 0;
  withCredentials = false;
  #state = UNSENT;
  #target = { method: '', url: '', isAsync: true };
  /** @type {import('./network.js').Answer | null} */
  #answer = null;
  /** @type {{ value: unknown } | undefined} */
  #parsed;
  /**
   * The tasks of the request that is under way. A listener can end it, or begin another.
   * @type {import('./tasks.js').Task[] | null}
   */
  #flight = null;

  get readyState() {
    return this.#state;
  }

  get status() {
    return this.#answer?.status ?? 0;
  }

  get statusText() {
    return this.#answer?.statusText ?? '';
  }

  get responseURL() {
    return this.#answer?.url ?? '';
  }

  get responseText() {
    if (this.responseType !== '' && this.responseType !== 'text') {
      const why = `The value is only accessible if the object's 'responseType' is '' or 'text' (was '${this.responseType}').`;
      throw new DOMException(
        `Failed to read the 'responseText' property from 'XMLHttpRequest': ${why}`,
        'InvalidStateError',
      );
    }
    return this.#answer && this.#state >= LOADING ? textOf(this.#answer.body) : '';
  }

  get response() {
    const type = this.responseType;
    if (type === 'blob' || type === 'document') refuse(`a response of type '${type}'`);
    if (type !== 'json' && type !== 'arraybuffer') return this.responseText;
    if (!this.#answer || this.#state !== DONE) return null;
    try {
      this.#parsed ??= {
        value:
          type === 'json'
            ? JSON.parse(textOf(this.#answer.body))
            : bytesOf(this.#answer.body).buffer,
      };
    } catch {
      return null;
    }
    return this.#parsed.value;
  }

  /** @type {Fn} */
  getResponseHeader(name) {
    return (
      this.#answer?.headers.find(
        (/** @type {string[]} */ [key]) => key === `${name}`.toLowerCase(),
      )?.[1] ?? null
    );
  }

  getAllResponseHeaders() {
    return (this.#answer?.headers ?? []).map(([name, value]) => `${name}: ${value}\r\n`).join('');
  }

  /** @param {string} method */
  #requireOpen(method) {
    if (this.#state !== OPENED || this.#flight)
      throw refusal(method, "The object's state must be OPENED.");
  }

  setRequestHeader() {
    this.#requireOpen('setRequestHeader');
  }

  /** @param {number} state */
  #enter(state) {
    this.#state = state;
    return dispatch(this, trusted('readystatechange'));
  }

  /** @type {(type: string, size?: number) => import('../../js/web/events.js').Calls} */
  #progress(type, size = 0) {
    return dispatch(
      this,
      trusted(type, { lengthComputable: size > 0, loaded: size, total: size }, ProgressEvent),
    );
  }

  /** @param {number} [how] */
  #land(how) {
    for (const task of this.#flight ?? []) cancel(task, how);
    this.#flight = null;
  }

  /** @param {string} type */
  *#fail(type) {
    this.#land();
    this.#answer = null;
    yield* this.#enter(DONE);
    yield* this.#progress(type);
    yield* this.#progress('loadend');
  }

  *#receive() {
    const [flight, { method, url, isAsync }] = [this.#flight, this.#target];
    this.#answer = send(method, url);
    if (!this.#answer && isAsync) return yield* this.#fail('error');
    if (!this.#answer) return;
    const size = this.#answer.body.length;
    if (isAsync) yield* this.#enter(HEADERS_RECEIVED);
    if (isAsync && size > 0 && this.#flight === flight) yield* this.#enter(LOADING);
    if (isAsync && size > 0 && this.#flight === flight) yield* this.#progress('progress', size);
    if (this.#flight !== flight) return;
    this.#land(Request.WITHDRAW);
    yield* this.#enter(DONE);
    if (this.#state !== DONE) return;
    yield* this.#progress('load', size);
    yield* this.#progress('loadend', size);
  }

  /** @type {Fn} */
  open(method, address, isAsync) {
    const url = partsOf(address)?.href;
    if (!url) throw refusal('open', 'Invalid URL', 'SyntaxError');
    this.#land();
    this.#answer = null;
    this.#parsed = undefined;
    this.#target = {
      method: `${method}`.toUpperCase(),
      url,
      isAsync: arguments.length < 3 || !!isAsync,
    };
    if (this.#state !== OPENED) callNow(this.#enter(OPENED));
  }

  send() {
    this.#requireOpen('send');
    const { url, isAsync } = this.#target;
    /** @type {import('./tasks.js').Task[]} */
    const flight = (this.#flight = []);
    if (!isAsync) {
      clock.advance(latency);
      callNow(this.#receive());
      if (this.#flight !== flight) return;
      this.#land();
      this.#state = DONE;
      throw refusal('send', `Failed to load '${url}'.`, 'NetworkError');
    }
    callNow(this.#progress('loadstart'));
    if (this.#flight !== flight) return;
    flight.push(eventTask(`XHR ${shortUrl(url)}`, () => this.#receive(), JobKind.LOADING));
    request(Request.AWAIT_RESPONSE, flight[0], 1);
    if (this.timeout > 0) {
      flight.push(eventTask('XHR timeout', () => this.#fail('timeout')));
      request(Request.QUEUE_TASK, flight[1], this.timeout);
    }
  }

  abort() {
    if (this.#flight) callNow(this.#fail('abort'));
    if (this.#state !== DONE) return;
    this.#state = UNSENT;
    this.#answer = null;
  }
}
for (const holder of [XMLHttpRequest, XMLHttpRequest.prototype]) Object.assign(holder, STATES);
Object.defineProperty(XMLHttpRequest.prototype, Symbol.toStringTag, { value: 'XMLHttpRequest' });
defineHandlers(
  XMLHttpRequest.prototype,
  'abort error load loadend loadstart progress readystatechange timeout',
);
unmodelled(
  XMLHttpRequest.prototype,
  'XMLHttpRequest.',
  'overrideMimeType responseXML setAttributionReporting setPrivateToken upload',
);

module.exports = { ProgressEvent, XMLHttpRequest };
