// AbortController and AbortSignal.

const { describe, role } = require('../../jobs.js');
const timers = require('../timers.js');
const { DOMException, Event, EventTarget, defineHandler } = require('./event-target.js');

const aborted = () => new DOMException('This operation was aborted', 'AbortError');

/** @type {(signal: AbortSignal, reason: unknown) => void} */
let fire;

class AbortSignal extends EventTarget {
  #isAborted = false;
  /** @type {unknown} */
  #reason;
  /** @type {AbortSignal[]} */
  #followers = [];

  get aborted() {
    return this.#isAborted;
  }

  get reason() {
    return this.#reason;
  }

  throwIfAborted() {
    if (this.#isAborted) throw this.#reason;
  }

  /** Mark it and its followers, and return those that are to be told. @type {(reason: unknown) => AbortSignal[]} */
  #mark(reason) {
    if (this.#isAborted) return [];
    this.#isAborted = true;
    this.#reason = reason;
    return [this, ...this.#followers.flatMap((follower) => follower.#mark(reason))];
  }

  /** @type {Fn} */
  static abort(reason = aborted()) {
    const signal = new AbortSignal();
    signal.#mark(reason);
    return signal;
  }

  /** @type {Fn} */
  static timeout(delay) {
    const signal = new AbortSignal();
    const expire = () => fire(signal, new DOMException('The operation was aborted due to timeout', 'TimeoutError'));
    /** @type {any} */ (timers.setTimeout(describe(expire, role(undefined, 'AbortSignal.timeout')), delay)).unref();
    return signal;
  }

  /** @param {Iterable<AbortSignal>} sources */
  static any(sources) {
    const signal = new AbortSignal();
    for (const source of sources) {
      if (source.#isAborted) signal.#mark(source.#reason);
      source.#followers.push(signal);
    }
    return signal;
  }

  static {
    fire = (signal, reason) => {
      for (const each of signal.#mark(reason)) each.dispatchEvent(new Event('abort'));
    };
  }
}
defineHandler(AbortSignal.prototype, 'abort');

class AbortController {
  signal = new AbortSignal();

  /** @type {Fn} */
  abort(reason = aborted()) {
    fire(this.signal, reason);
  }
}

module.exports = { AbortController, AbortSignal };
