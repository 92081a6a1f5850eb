// The writing side of a stream.

const { codedError } = require('../../../js/errors.js');
const { host } = require('../../../../runtime/js/settings.js');
const { refuseOnHost } = require('../../../js/unmodelled.js');
const { wrongType } = require('../arguments.js');
const { tick } = require('../io.js');
const { nextTick } = require('../process.js');
const { Buffer } = require('./buffer.js');
const { failure } = require('./failures.js');
const {
  adoptHooks,
  asBuffer,
  calledTwice,
  checkedEncoding,
  guarded,
  lifeOf,
  notImplemented,
  sideOptions,
} = require('./stream-life.js');

/** @typedef {{ chunk: any, encoding: string, callback?: Fn }} Piece */

/** @param {string} method */
const destroyed = (method) =>
  failure('ERR_STREAM_DESTROYED', `Cannot call ${method} after a stream was destroyed`);

class Writing {
  /** @type {Piece[]} */
  waiting = [];
  /** @type {Fn[]} */
  onFinish = [];
  length = 0;
  corks = 0;
  /** Callbacks still owed, which hold back 'finish'. */
  owed = 0;
  isWriting = false;
  isFlushing = false;
  needsDrain = false;
  isEnding = false;
  /** `end()` has also returned. */
  hasEnded = false;
  /** The program has set `writable` to false. */
  isTurnedOff = false;
  isFinalCalled = false;
  isFinished = false;
  hasDrainTick = false;
  /** @type {{ callback?: Fn, times: number } | null} */
  lastTick = null;

  /** @param {InstanceType<typeof import('./stream-life.js').Life>} life @param {any} options */
  constructor(life, options, isDuplex = false) {
    this.life = life;
    this.stream = life.stream;
    const { isObjectMode, limit, defaultEncoding } = sideOptions(options, 'writable', isDuplex);
    this.isObjectMode = isObjectMode;
    this.limit = limit;
    this.defaultEncoding = defaultEncoding;
    this.decodesStrings = options.decodeStrings !== false;
    adoptHooks(this.stream, options, 'write', 'writev', 'final');
  }

  built() {
    if (!this.isWriting) this.flush();
    this.tryToFinish(false);
  }

  /**
   * Returns whether there is room for more, or an error.
   * @type {(chunk: any, encoding?: any, callback?: Fn) => any}
   */
  write(chunk, encoding, callback) {
    const { life } = this;
    if (chunk === null)
      throw codedError(TypeError, 'ERR_STREAM_NULL_VALUES', 'May not write null values to stream');
    if (!this.isObjectMode || host.hasEarlyStreams) encoding ||= this.defaultEncoding;
    if (!this.isObjectMode && encoding !== 'buffer') checkedEncoding(encoding);
    if (!this.isObjectMode && (typeof chunk !== 'string' || this.decodesStrings)) {
      if (typeof chunk !== 'string' && !ArrayBuffer.isView(chunk)) {
        throw wrongType('chunk', 'string or an instance of Buffer, TypedArray, or DataView', chunk);
      }
      chunk = typeof chunk === 'string' ? Buffer.from(chunk, encoding) : asBuffer(chunk);
      encoding = 'buffer';
    }
    if (this.isEnding || life.isDestroyed) {
      refuseOnHost(host.hasEarlyStreams, 'writing to a stream that has ended');
      const error = this.isEnding
        ? failure('ERR_STREAM_WRITE_AFTER_END', 'write after end')
        : destroyed('write');
      if (callback) nextTick(callback, error);
      life.fail(error, true);
      return error;
    }
    const piece = { chunk, encoding, callback };
    this.owed++;
    this.length += this.sizeOf(piece);
    const hadRoom = this.length < this.limit;
    if (this.isWriting || this.corks > 0 || life.error || !life.isConstructed)
      this.waiting.push(piece);
    else this.send([piece]);
    const hasRoom = host.hasEarlyStreams ? hadRoom : this.length < this.limit || this.length === 0;
    this.needsDrain ||= !hasRoom;
    return hasRoom && !life.error && !life.isDestroyed;
  }

  /** @param {Piece} piece */
  sizeOf(piece) {
    return this.isObjectMode ? 1 : piece.chunk.length;
  }

  /** @param {Piece[]} pieces */
  send(pieces) {
    const [{ chunk, encoding, callback: first }] = pieces;
    /** @type {Fn} */
    const all = (error) => pieces.forEach((piece) => piece.callback?.(error));
    const callback = pieces.length > 1 && pieces.some((piece) => piece.callback) ? all : first;
    let isInsideCall = true;
    let isDone = false;
    /** @type {Fn} */
    const done = (error) => {
      if (isDone) return this.life.fail(calledTwice());
      isDone = true;
      this.isWriting = false;
      for (const piece of pieces) this.length -= this.sizeOf(piece);
      return error ? this.failed(error, callback, isInsideCall) : this.sent(callback, isInsideCall);
    };
    this.isWriting = true;
    this.owed -= pieces.length - 1;
    if (pieces.length > 1)
      this.stream._writev(
        pieces.map((piece) => ({ chunk: piece.chunk, encoding: piece.encoding })),
        done,
      );
    else this.stream._write(chunk, encoding, done);
    isInsideCall = false;
  }

  /** @type {(error: unknown, callback: Fn | undefined, isInsideCall: boolean) => void} */
  failed(error, callback, isInsideCall) {
    const report = () => {
      this.owed--;
      callback?.(error);
      this.failWaiting();
      this.life.fail(error);
    };
    this.life.error ??= error;
    if (isInsideCall) tick('stream: write failed', report);
    else report();
  }

  /**
   * A write that finishes inside its call reports on a tick, if there is anything to report.
   * @type {Fn}
   */
  sent(callback, isInsideCall) {
    const wasEnding = this.isEnding;
    this.flush();
    if (!isInsideCall) return this.report(callback, 1, wasEnding);
    const hasNews = (this.needsDrain && this.length === 0) || this.life.isDestroyed;
    if (callback && this.lastTick?.callback === callback)
      return void (/** @type {any} */ (this.lastTick).times++);
    if (!host.hasEarlyStreams && !callback && (!hasNews || this.hasDrainTick)) {
      this.owed--;
      return this.tryToFinish(true);
    }
    const entry = { callback, times: 1 };
    if (callback) this.lastTick = entry;
    this.hasDrainTick = true;
    return tick('stream: after write', () => {
      if (callback) this.lastTick = null;
      this.report(callback, entry.times, host.hasEarlyStreams ? wasEnding : this.isEnding);
    });
  }

  /** @type {(callback: Fn | undefined, times: number, isEnding: boolean) => void} */
  report(callback, times, isEnding) {
    this.hasDrainTick = false;
    if (this.needsDrain && this.length === 0 && !isEnding && !this.life.isDestroyed) {
      this.needsDrain = false;
      this.stream.emit('drain');
    }
    for (; times > 0; times--) {
      this.owed--;
      callback?.(host.hasEarlyStreams ? undefined : null);
    }
    if (this.life.isDestroyed) this.failWaiting();
    this.tryToFinish(!host.hasEarlyStreams);
  }

  flush() {
    if (this.corks > 0 || this.isFlushing || this.life.isDestroyed || !this.life.isConstructed)
      return;
    this.isFlushing = true;
    if (this.waiting.length > 1 && this.stream._writev) this.send(this.waiting.splice(0));
    while (this.waiting.length > 0 && !this.isWriting) this.send(this.waiting.splice(0, 1));
    this.isFlushing = false;
  }

  abandon() {
    if (!this.life.isDestroyed && this.waiting.length + this.onFinish.length > 0)
      tick('stream: fail writes', () => this.failWaiting());
  }

  failWaiting() {
    if (this.isWriting) return;
    for (const piece of this.waiting.splice(0)) {
      this.length -= this.sizeOf(piece);
      piece.callback?.(this.life.error ?? destroyed('write'));
    }
    for (const callback of this.onFinish.splice(0)) callback(this.life.error ?? destroyed('end'));
  }

  /** @type {(chunk: unknown, encoding?: string, callback?: Fn) => void} */
  end(chunk, encoding, callback) {
    const { life } = this;
    if (this.isEnding && callback)
      refuseOnHost(host.hasEarlyStreams, 'a callback on a second end()');
    const written = chunk === null || chunk === undefined ? true : this.write(chunk, encoding);
    let error = written instanceof Error ? written : undefined;
    if (this.corks > 0) {
      this.corks = 1;
      this.stream.uncork();
    }
    if (!error && !this.isEnding && !life.error) {
      this.isEnding = true;
      this.tryToFinish(!host.hasEarlyStreams);
      this.hasEnded = true;
    } else if (this.isFinished)
      error ??= failure(
        'ERR_STREAM_ALREADY_FINISHED',
        'Cannot call end after a stream was finished',
      );
    else if (life.isDestroyed) error ??= destroyed('end');
    if (!callback) return;
    if (host.hasEarlyStreams && this.isFinished) nextTick(callback);
    else if (host.hasEarlyStreams) this.stream.once('finish', callback);
    else if (error || life.error || this.isFinished) nextTick(callback, error ?? life.error);
    else this.onFinish.push(callback);
  }

  get canFinish() {
    const { life } = this;
    const isIdle = this.length === 0 && this.waiting.length === 0 && !this.isWriting;
    return (
      this.isEnding &&
      isIdle &&
      !this.isFinished &&
      life.isConstructed &&
      !life.isDestroyed &&
      !life.error
    );
  }

  /** @param {boolean} onTick */
  tryToFinish(onTick) {
    if (!this.canFinish) return;
    if (!this.isFinalCalled) this.callFinal();
    if (this.owed > 0) return;
    this.owed++;
    const attempt = () => (this.canFinish ? this.finish() : this.owed--);
    if (onTick) tick('emit finish', attempt);
    else attempt();
  }

  callFinal() {
    this.isFinalCalled = true;
    if (!this.stream._final) return void this.stream.emit('prefinish');
    let isInsideCall = true;
    /** @param {unknown} error */
    const done = (error) => {
      this.owed--;
      if (error) {
        for (const callback of this.onFinish.splice(0)) callback(error);
        this.life.fail(error, isInsideCall);
      } else if (this.canFinish) {
        this.stream.emit('prefinish');
        if (host.hasEarlyStreams) return this.tryToFinish(false);
        this.owed++;
        tick('emit finish', () => this.finish());
      }
    };
    const call = () =>
      guarded(
        (report) => this.stream._final(report),
        done,
        (error) => this.life.fail(error ?? calledTwice()),
      );
    this.owed++;
    if (host.hasEarlyStreams) tick('stream: final', call);
    else call();
    isInsideCall = false;
  }

  finish() {
    const { life } = this;
    this.owed--;
    this.isFinished = true;
    for (const callback of this.onFinish.splice(0)) callback(null);
    this.stream.emit('finish');
    if (life.autoDestroy && (!life.reading || life.reading.hasEmittedEnd)) this.stream.destroy();
  }
}

/** @type {Methods} */
const writableMethods = {
  write(chunk, encoding, callback) {
    if (typeof encoding === 'function') [encoding, callback] = [null, encoding];
    if (typeof callback !== 'function') callback = undefined;
    return lifeOf(this).writing.write(chunk, encoding, callback) === true;
  },
  end(...given) {
    const callback = typeof given.at(-1) === 'function' ? given.pop() : undefined;
    lifeOf(this).writing.end(given[0], given[1], callback);
    return this;
  },
  cork() {
    lifeOf(this).writing.corks++;
  },
  uncork() {
    const { writing } = lifeOf(this);
    writing.corks = Math.max(writing.corks - 1, 0);
    if (!writing.isWriting) writing.flush();
  },
  setDefaultEncoding(encoding) {
    lifeOf(this).writing.defaultEncoding = checkedEncoding(
      typeof encoding === 'string' ? encoding.toLowerCase() : encoding,
    );
    return this;
  },
  _writev: /** @type {any} */ (null),
  _write(chunk, encoding, done) {
    if (!this._writev) throw notImplemented('_write()');
    this._writev([{ chunk, encoding }], done);
  },
};

module.exports = { Writing, writableMethods };
