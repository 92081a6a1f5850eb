// AbortController and AbortSignal.

const { refuseIfReplaced } = require('../replacements.js');
const { trusted } = require('./event.js');
const {
  EventTarget,
  WHEN_ABORTED,
  callNow,
  defineHandlers,
  dispatch,
  host,
} = require('./events.js');
const { DOMException } = require('./exception.js');

const isBrowser = require('../../../runtime/js/settings.js').host.hasPage;
const aborted = () =>
  new DOMException(
    isBrowser ? 'signal is aborted without reason' : 'This operation was aborted',
    'AbortError',
  );
const timedOut = () =>
  new DOMException(
    isBrowser ? 'signal timed out' : 'The operation was aborted due to timeout',
    'TimeoutError',
  );

/** @type {(signal: AbortSignal, reason: unknown) => import('./events.js').Calls} */
let abort;

class AbortSignal extends EventTarget {
  #isAborted = false;
  /** @type {unknown} */
  #reason;
  /** @type {AbortSignal[]} */
  #followers = [];
  /** @type {(() => void)[]} */
  #cleanUps = [];

  get aborted() {
    return this.#isAborted;
  }

  get reason() {
    return this.#reason;
  }

  throwIfAborted() {
    if (this.#isAborted) throw this.#reason;
  }

  /** @param {() => void} cleanUp */
  [WHEN_ABORTED](cleanUp) {
    this.#cleanUps.push(cleanUp);
  }

  /**
   * Mark it and its followers, and return those that are to be told.
   * @type {(reason: unknown) => AbortSignal[]}
   */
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
    host.startTimer('AbortSignal.timeout', delay, () => abort(signal, timedOut()));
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
    abort = function* (signal, reason) {
      for (const each of signal.#mark(reason)) {
        for (const cleanUp of each.#cleanUps.splice(0)) cleanUp();
        refuseIfReplaced('aborting');
        yield* dispatch(each, trusted('abort'));
      }
    };
  }
}
defineHandlers(AbortSignal.prototype, 'abort');

class AbortController {
  signal = new AbortSignal();

  /** @type {Fn} */
  abort(reason = aborted()) {
    callNow(abort(this.signal, reason));
  }
}

module.exports = { AbortController, AbortSignal };
