// What both sides of a stream share: being constructed, failing, and being destroyed.

const { host } = require('../../../../runtime/js/settings.js');
const { refuseOnHost } = require('../../../js/unmodelled.js');
const { tick } = require('../io.js');
const { AbortError, failure } = require('./failures.js');

/** @type {WeakMap<object, Life>} */
const lives = new WeakMap();

class Life {
  isConstructed = true;
  isDestroyed = false;
  isClosed = false;
  hasEmittedError = false;
  hasEmittedClose = false;
  /** @type {any} */
  error = null;
  /** @type {any} */
  reading;
  /** @type {any} */
  writing;
  /** @type {Fn | undefined} */
  destroyOnceBuilt;

  /** @param {any} stream @param {any} options */
  constructor(
    stream,
    { autoDestroy = !host.hasEarlyStreams, emitClose = true, construct, destroy, signal },
  ) {
    this.stream = stream;
    this.autoDestroy = autoDestroy;
    this.emitsClose = emitClose;
    lives.set(stream, this);
    if (construct) stream._construct = construct;
    if (destroy) stream._destroy = destroy;
    const abort = () => stream.destroy(new AbortError(signal));
    if (stream._construct) this.construct();
    if (signal?.aborted) abort();
    else signal?.addEventListener('abort', abort);
  }

  construct() {
    this.isConstructed = false;
    /** @param {unknown} error */
    const built = (error) => {
      this.isConstructed = true;
      if (this.isDestroyed) return this.destroyOnceBuilt?.(error);
      if (error) return this.fail(error, true);
      this.reading?.built();
      return this.writing?.built();
    };
    tick('stream: construct', () =>
      guarded(
        (done) => this.stream._construct(done),
        (error) => tick('stream: constructed', () => built(error)),
      ),
    );
  }

  /** @param {any} error @param {Fn} [callback] */
  destroy(error, callback) {
    if (this.isDestroyed) return void callback?.();
    this.error ??= error ?? null;
    this.isDestroyed = true;
    /** @param {unknown} finalError */
    const closed = (finalError) => {
      this.error ??= finalError ?? null;
      this.isClosed = true;
      callback?.(finalError);
      tick(finalError ? 'emit error' : 'emit close', () => {
        if (finalError) this.emitError(finalError);
        this.hasEmittedClose = true;
        if (this.emitsClose) this.stream.emit('close');
      });
    };
    /** @param {unknown} [buildError] */
    const run = (buildError) =>
      guarded((done) => this.stream._destroy(error || buildError || null, done), closed);
    if (this.isConstructed) run();
    else this.destroyOnceBuilt = run;
  }

  /** @param {unknown} error */
  fail(error, isInsideCall = false) {
    if (this.isDestroyed) return;
    if (this.autoDestroy) return void this.stream.destroy(error);
    this.error ??= error;
    if (isInsideCall && !host.hasEarlyStreams) tick('emit error', () => this.emitError(error));
    else this.emitError(error);
  }

  /** @param {unknown} error */
  emitError(error) {
    if (this.hasEmittedError) return;
    this.hasEmittedError = true;
    this.stream.emit('error', error);
  }
}

/**
 * Call a hook that reports through a callback, but may throw instead.
 * @type {(hook: Fn, done: Fn) => void}
 */
function guarded(hook, done) {
  let isDone = false;
  /** @type {Fn} */
  const once = (error) => {
    if (isDone) return;
    isDone = true;
    done(error);
  };
  try {
    hook(once);
  } catch (error) {
    if (isDone) throw error;
    once(error);
  }
}

/** @type {(stream: object) => Life} */
const lifeOf = (stream) => /** @type {Life} */ (lives.get(stream));

/** @type {Methods} */
const lifeMethods = {
  destroy(error, callback) {
    if (!lifeOf(this).autoDestroy)
      refuseOnHost(host.hasEarlyStreams, 'destroying a stream of your own');
    lifeOf(this).writing?.abandon();
    lifeOf(this).destroy(error, callback);
    return this;
  },
  _destroy: (error, done) => done(error),
};

/** @type {(prototype: object, getters: Record<string, (life: Life) => unknown>) => void} */
function defineState(prototype, getters) {
  /** @type {typeof getters} */
  const shared = {
    destroyed: (life) => life.isDestroyed,
    closed: (life) => life.isClosed,
    errored: (life) => life.error,
  };
  for (const [name, read] of Object.entries({ ...shared, ...getters })) {
    Object.defineProperty(prototype, name, {
      configurable: true,
      get() {
        return lives.has(this) ? read(lifeOf(this)) : undefined;
      },
    });
  }
}

/** @param {string} method */
const notImplemented = (method) =>
  failure('ERR_METHOD_NOT_IMPLEMENTED', `The ${method} method is not implemented`);

module.exports = { Life, defineState, guarded, lifeMethods, lifeOf, notImplemented };
