// What both sides of a stream share: being constructed, failing, and being destroyed.

const { host } = require('../../../../runtime/js/settings.js');
const { inspect } = require('../../../js/console/format.js');
const { codedError } = require('../../../js/errors.js');
const { refuse, refuseOnHost } = require('../../../js/unmodelled.js');
const { abortable } = require('../arguments.js');
const { tick } = require('../io.js');
const { Buffer } = require('./buffer.js');
const { REJECTION } = require('./emitter.js');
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
  constructor(stream, options) {
    const { autoDestroy = !host.hasEarlyStreams, emitClose = true } = options;
    const { signal } = options.signal ? abortable(options, 'a stream') : { signal: undefined };
    this.stream = stream;
    this.autoDestroy = autoDestroy;
    this.emitsClose = emitClose;
    lives.set(stream, this);
    adoptHooks(stream, options, 'construct', 'destroy');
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
        (error) => this.fail(error ?? calledTwice()),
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
 * @type {(hook: Fn, done: Fn, again?: Fn) => void}
 */
function guarded(hook, done, again) {
  let isDone = false;
  /** @type {Fn} */
  const once = (error) => {
    if (isDone) return void again?.(error);
    isDone = true;
    done(error);
  };
  try {
    hook(once);
  } catch (error) {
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
  [REJECTION](error) {
    this.destroy(error);
  },
};

/**
 * What one side makes of the options. Those with its name in them count only in a Duplex.
 * @type {(options: any, side: string, isDuplex: boolean) =>
 *   { isObjectMode: boolean, limit: number, defaultEncoding: string }}
 */
function sideOptions(options, side, isDuplex) {
  const own = (/** @type {string} */ name) => (isDuplex ? options[side + name] : undefined);
  const isObjectMode = !!(options.objectMode || own('ObjectMode'));
  const limit =
    options.highWaterMark ?? own('HighWaterMark') ?? (isObjectMode ? 16 : host.streamBuffer);
  if (!Number.isInteger(limit) || limit < 0) refuse('a highWaterMark that is not a whole number');
  return {
    isObjectMode,
    limit,
    defaultEncoding: checkedEncoding(options.defaultEncoding ?? 'utf8'),
  };
}

/** @type {(name: any) => string} */
function checkedEncoding(name) {
  if (Buffer.isEncoding(name)) return name;
  const shown = typeof name === 'string' ? name : inspect(name);
  throw codedError(TypeError, 'ERR_UNKNOWN_ENCODING', `Unknown encoding: ${shown}`);
}

/** It shares the view's bytes. @type {(view: any) => any} */
const asBuffer = (view) =>
  Buffer.isBuffer(view) ? view : Buffer.from(view.buffer, view.byteOffset, view.byteLength);

/** Options such as `read` become methods such as `_read`. @type {Fn} */
function adoptHooks(stream, options, ...names) {
  for (const name of names) {
    if (typeof options[name] === 'function') stream[`_${name}`] = options[name];
  }
}

const calledTwice = () => failure('ERR_MULTIPLE_CALLBACK', 'Callback called multiple times');

/** @param {string} method */
const notImplemented = (method) =>
  failure('ERR_METHOD_NOT_IMPLEMENTED', `The ${method} method is not implemented`);

module.exports = {
  Life,
  adoptHooks,
  asBuffer,
  calledTwice,
  checkedEncoding,
  guarded,
  lifeMethods,
  lifeOf,
  notImplemented,
  sideOptions,
};
