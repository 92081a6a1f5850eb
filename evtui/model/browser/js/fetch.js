// `fetch`, `Response` and `Headers`.

const clock = require('../../js/clock.js');
const { inspect } = require('../../js/console/format.js');
const { heldJob, request } = require('../../../runtime/js/jobs.js');
const { pending } = require('../../js/promises/promise.js');
const { JobKind, Request } = require('../../../runtime/js/settings.js');
const { refuse, unmodelled } = require('../../js/unmodelled.js');
const { encode } = require('../../js/web/bytes.js');
const { WHEN_ABORTED } = require('../../js/web/events.js');
const { failed } = require('./checks.js');
const { partsOf } = require('./location.js');
const { bytesOf, send, shortUrl, textOf } = require('./network.js');
const { cancel } = require('./tasks.js');

class Headers {
  /** @type {Map<string, string>} */
  #values = new Map();

  /** @param {any} given */
  constructor(given = []) {
    for (const [name, value] of given[Symbol.iterator] ? given : Object.entries(given))
      this.append(name, value);
  }

  /** @type {Fn} */
  get(name) {
    return this.#values.get(`${name}`.toLowerCase()) ?? null;
  }

  /** @type {Fn} */
  has(name) {
    return this.get(name) !== null;
  }

  /** @type {Fn} */
  set(name, value) {
    this.#values.set(`${name}`.toLowerCase(), `${value}`.trim());
  }

  /** @type {Fn} */
  append(name, value) {
    this.set(name, this.has(name) ? `${this.get(name)}, ${value}` : value);
  }

  /** @type {Fn} */
  delete(name) {
    this.#values.delete(`${name}`.toLowerCase());
  }

  entries() {
    return [...this.#values].sort(([a], [b]) => (a < b ? -1 : 1)).values();
  }

  keys() {
    return this.entries().map(([name]) => name);
  }

  values() {
    return this.entries().map(([, value]) => value);
  }

  /** @type {Fn} */
  forEach(visit) {
    for (const [name, value] of this.entries()) visit(value, name, this);
  }

  [Symbol.iterator]() {
    return this.entries();
  }
}
unmodelled(Headers.prototype, 'Headers.', 'getSetCookie');

/** @type {WeakMap<object, any>} */
const states = new WeakMap();

/**
 * A promise that a task settles, unless the signal does so first.
 * @type {(label: string, signal: any, wish: number, detail: number, outcome: () => unknown) =>
 *   unknown}
 */
function settledByTask(label, signal, wish, detail, outcome) {
  const result = pending();
  let isDone = false;
  const job = heldJob(JobKind.RESPONSE, label, () => {
    isDone = true;
    settle(result, outcome);
  });
  request(wish, job, detail);
  signal?.[WHEN_ABORTED](() => {
    cancel(job);
    if (!isDone) result.reject(signal.reason);
  });
  return result.promise;
}

/** @type {(result: any, outcome: () => unknown) => unknown} */
function settle(result, outcome) {
  try {
    result.resolve(outcome());
  } catch (error) {
    result.reject(error);
  }
  return result.promise;
}

/** @type {(work: () => unknown) => unknown} */
function promiseOrRejection(work) {
  try {
    return work();
  } catch (error) {
    const result = pending();
    result.reject(error);
    return result.promise;
  }
}

/** @type {(response: object, method: string, convert: (body: string) => unknown) => unknown} */
const read = (response, method, convert) =>
  promiseOrRejection(() => {
    const state = states.get(response);
    if (state.bodyUsed)
      throw new TypeError(`${failed(method, 'Response')}body stream already read`);
    state.signal?.throwIfAborted();
    if (state.body === null) return settle(pending(), () => convert(''));
    state.bodyUsed = true;
    const label = `read body${state.url && ` of ${shortUrl(state.url)}`}`;
    return settledByTask(
      label,
      state.signal,
      state.url ? Request.AWAIT_BODY : Request.QUEUE_TASK,
      state.arrivedAt,
      () => convert(state.body),
    );
  });

/** @param {string} body */
function jsonOf(body) {
  try {
    return JSON.parse(textOf(body));
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    throw message.startsWith('Unexpected end')
      ? new SyntaxError(failed('json', 'Response') + message)
      : error;
  }
}

class Response {
  /** @param {unknown} body @param {any} [options] */
  constructor(body = null, { status = 200, statusText = '', headers } = {}) {
    if (Object(body) === body) refuse('a Response with a body that is no string');
    const state = {
      status,
      statusText,
      headers: new Headers(headers),
      body: body === null ? null : encode(`${body}`),
      url: '',
      type: 'default',
    };
    if (body !== null && !state.headers.has('content-type'))
      state.headers.set('content-type', 'text/plain;charset=UTF-8');
    states.set(this, { ...state, bodyUsed: false, redirected: false, arrivedAt: 0 });
  }

  /** @type {Fn} */
  static json(value, options) {
    return new Response(JSON.stringify(value), {
      headers: { 'content-type': 'application/json' },
      ...options,
    });
  }

  get ok() {
    return states.get(this).status >= 200 && states.get(this).status < 300;
  }

  clone() {
    if (states.get(this).bodyUsed)
      throw new TypeError(`${failed('clone', 'Response')}Response body is already used`);
    const copy = new Response();
    states.set(copy, { ...states.get(this) });
    return copy;
  }

  text() {
    return read(this, 'text', textOf);
  }

  json() {
    return read(this, 'json', jsonOf);
  }

  bytes() {
    return read(this, 'bytes', bytesOf);
  }

  arrayBuffer() {
    return read(this, 'arrayBuffer', (body) => bytesOf(body).buffer);
  }

  [Symbol.for('nodejs.util.inspect.custom')]() {
    const { status, url } = states.get(this);
    return `Response ${inspect({ status, ok: this.ok, url })}`;
  }
}
for (const name of ['status', 'statusText', 'headers', 'url', 'type', 'bodyUsed', 'redirected']) {
  Object.defineProperty(Response.prototype, name, {
    get() {
      return states.get(this)[name];
    },
  });
}
unmodelled(Response, 'Response.', 'error redirect');
unmodelled(Response.prototype, 'Response.', 'blob body formData textStream');
for (const Class of [Headers, Response])
  Object.defineProperty(Class.prototype, Symbol.toStringTag, { value: Class.name });

/** @type {Fn} */
const fetch = (address, options) =>
  promiseOrRejection(() => {
    const url = partsOf(address)?.href;
    if (!url) throw new TypeError(`${failed('fetch')}Failed to parse URL from ${address}`);
    const [method, signal] = [`${options?.method ?? 'GET'}`.toUpperCase(), options?.signal];
    if ((method === 'GET' || method === 'HEAD') && (options?.body ?? null) !== null) {
      throw new TypeError(`${failed('fetch')}Request with GET/HEAD method cannot have body.`);
    }
    signal?.throwIfAborted();
    const failure = new TypeError('Failed to fetch');
    const isInline = url.startsWith('data:');
    return settledByTask(
      `fetch ${shortUrl(url)}`,
      signal,
      isInline ? Request.QUEUE_TASK : Request.AWAIT_RESPONSE,
      +!isInline,
      () => {
        const answer = send(method, url);
        if (!answer) throw failure;
        const response = new Response();
        Object.assign(states.get(response), answer, {
          headers: new Headers(answer.headers),
          type: 'basic',
          signal,
          arrivedAt: clock.now(),
        });
        return response;
      },
    );
  });

module.exports = { Headers, Response, fetch };
