// The reading side of a stream.

const { host } = require('../../../../runtime/js/settings.js');
const { refuse, refuseOnHost } = require('../../../js/unmodelled.js');
const { wrongType } = require('../arguments.js');
const { tick } = require('../io.js');
const { Buffer } = require('./buffer.js');
const { Decoder } = require('../../../js/web/bytes.js');
const { failure } = require('./failures.js');
const { adoptHooks, asBuffer, sideOptions } = require('./stream-life.js');

const LARGEST_READ = 2 ** 30;

class Reading {
  /** @type {any[]} */
  chunks = [];
  length = 0;
  /** @type {boolean | null} */
  isFlowing = null;
  /** @type {boolean | null} */
  isPaused = null;
  /** Inside `_read`, where a push is not announced at once. */
  isInsideCall = true;
  isReading = false;
  hasEnded = false;
  hasEmittedEnd = false;
  wantsReadable = false;
  hasAnnounced = false;
  hasReadableListener = false;
  /** As in Node, `removeAllListeners` leaves this set. */
  hasDataListener = false;
  isToppingUp = false;
  isResuming = false;
  /** Inside a `_read` of `flowAhead`, whose first Buffer is kept without a word to anyone. */
  isFetchingAhead = false;
  /** That Buffer is all there is, and the program has not touched the stream since. */
  hasChunkAhead = false;
  /** @type {Decoder | undefined} */
  decoder;
  /** The program has set `readable` to false. */
  isTurnedOff = false;
  /** @type {{ target: object, release: () => void }[]} */
  pipes = [];
  /** The targets of those pipes that have yet to drain. */
  fullTargets = new Set();
  hasHadSeveralPipes = false;

  /** @param {InstanceType<typeof import('./stream-life.js').Life>} life @param {any} options */
  constructor(life, options, isDuplex = false) {
    this.life = life;
    this.stream = life.stream;
    const { isObjectMode, limit, defaultEncoding } = sideOptions(options, 'readable', isDuplex);
    this.isObjectMode = isObjectMode;
    this.limit = limit;
    this.defaultEncoding = defaultEncoding;
    if (options.encoding) this.decoder = new Decoder(options.encoding);
    adoptHooks(this.stream, options, 'read');
  }

  built() {
    if (!this.wantsReadable) return;
    if (host.hasLateStreams && this.limit === 0)
      tick('stream: first read', () => this.stream.read(0));
    else this.topUp();
  }

  /** @type {(chunk: any, encoding: unknown) => boolean} */
  push(chunk, encoding) {
    if (this.isFetchingAhead) {
      const isPlain = Buffer.isBuffer(chunk) && chunk.length > 0 && (encoding ?? null) === null;
      if (isPlain && !this.hasChunkAhead) {
        this.chunks.push(chunk);
        this.length = chunk.length;
        this.isReading = false;
        this.hasChunkAhead = true;
        return this.length < this.limit;
      }
      if (this.hasChunkAhead) this.add(this.take(this.length), undefined, false);
    }
    return this.add(chunk, encoding, false);
  }

  /** @type {(chunk: any, encoding: unknown, goesFirst: boolean) => boolean} */
  add(chunk, encoding, goesFirst) {
    const { life } = this;
    this.stopFetchingAhead();
    if (!goesFirst || chunk === null) this.isReading = false;
    if (chunk === null) {
      this.reachEnd();
      return false;
    }
    if (!this.isObjectMode) {
      if (typeof chunk !== 'string' && chunk !== undefined && !ArrayBuffer.isView(chunk)) {
        life.fail(
          wrongType('chunk', 'string or an instance of Buffer, TypedArray, or DataView', chunk),
        );
        return false;
      }
      chunk = this.normalized(chunk ?? '', encoding || this.defaultEncoding, goesFirst);
    }
    const isEmpty = () => !this.isObjectMode && chunk.length === 0;
    if (!isEmpty() && (goesFirst ? this.hasEmittedEnd : this.hasEnded)) {
      life.fail(
        goesFirst
          ? failure('ERR_STREAM_UNSHIFT_AFTER_END_EVENT', 'stream.unshift() after end event')
          : failure('ERR_STREAM_PUSH_AFTER_EOF', 'stream.push() after EOF'),
      );
      return false;
    }
    if (life.isDestroyed || life.error) return false;
    if (this.decoder && !goesFirst && ArrayBuffer.isView(chunk))
      chunk = this.decoder.write(asBuffer(chunk));
    if (!isEmpty()) this.accept(chunk, goesFirst);
    this.topUp();
    return !this.hasEnded && (this.length < this.limit || this.length === 0);
  }

  /**
   * A Buffer, or text that needs no decoding.
   * @type {(chunk: any, encoding: unknown, goesFirst: boolean) => any}
   */
  normalized(chunk, encoding, goesFirst) {
    if (typeof chunk !== 'string') return asBuffer(chunk);
    if (encoding === this.decoder?.encoding) return chunk;
    const bytes = Buffer.from(chunk, encoding);
    return goesFirst && this.decoder ? bytes.toString(this.decoder.encoding) : bytes;
  }

  /** @type {(chunk: any, goesFirst: boolean) => void} */
  accept(chunk, goesFirst) {
    if (this.isFlowing && this.length === 0 && !this.isInsideCall && this.hasDataListener) {
      this.stream.emit('data', chunk);
      return;
    }
    this.length += this.isObjectMode ? 1 : chunk.length;
    this.chunks[goesFirst ? 'unshift' : 'push'](chunk);
    if (this.wantsReadable) this.announce();
  }

  reachEnd() {
    if (this.hasEnded) return;
    const rest = this.decoder?.end();
    if (rest) {
      this.chunks.push(rest);
      this.length += rest.length;
    }
    this.hasEnded = true;
    if (this.isInsideCall) return this.announce();
    this.wantsReadable = false;
    this.hasAnnounced = true;
    this.emitReadable();
  }

  announce() {
    this.wantsReadable = false;
    if (this.hasAnnounced) return;
    this.hasAnnounced = true;
    tick('emit readable', () => this.emitReadable());
  }

  emitReadable() {
    if (!this.life.isDestroyed && !this.life.error && (this.length > 0 || this.hasEnded)) {
      this.stream.emit('readable');
      this.hasAnnounced = false;
    }
    this.wantsReadable ||= !this.isFlowing && !this.hasEnded && this.length <= this.limit;
    this.flow();
  }

  flow() {
    if (host.hasLateStreams && this.chunks.length === 1) this.flowAhead();
    while (this.isFlowing && this.stream.read() !== null);
  }

  /** Hand over a lone chunk of bytes without `read()`, so that nothing notices the end yet. */
  flowAhead() {
    const { life, stream } = this;
    if (this.isObjectMode || !(this.limit > 0) || this.hasChunkAhead) return;
    if (!life.isConstructed || !this.hasDataListener) return;
    this.hasChunkAhead = true;
    while (this.hasChunkAhead && this.isFlowingFreely()) {
      const chunk = this.take(this.length);
      this.hasChunkAhead = false;
      this.isFetchingAhead = true;
      const hasReturned = this.askSource();
      this.isFetchingAhead = false;
      if (hasReturned && !life.hasEmittedError && !life.hasEmittedClose) stream.emit('data', chunk);
    }
    this.stopFetchingAhead();
  }

  isFlowingFreely() {
    const isOver = this.hasEnded || this.life.isDestroyed || this.life.error;
    const isBusy = this.isReading || this.isInsideCall;
    return this.isFlowing && !this.isPaused && !this.decoder && !isOver && !isBusy;
  }

  stopFetchingAhead() {
    this.isFetchingAhead = this.hasChunkAhead = false;
  }

  /** Read ahead, up to the high-water mark. */
  topUp() {
    if (this.isToppingUp || !this.life.isConstructed) return;
    if (this.isReading && !host.hasEarlyStreams) return;
    this.isToppingUp = true;
    tick('stream: read ahead', () => {
      for (let before = -1; before !== this.length && !this.hasEnded && !this.isReading;) {
        if (this.length >= this.limit && !(this.isFlowing && this.length === 0)) break;
        before = this.length;
        this.stream.read(0);
      }
      this.isToppingUp = false;
    });
  }

  /** @param {number} asked NaN for whatever there is. */
  available(asked) {
    if (asked <= 0 || (this.length === 0 && this.hasEnded)) return 0;
    if (this.isObjectMode) return 1;
    const isChunkwise = this.isFlowing || (host.hasLateStreams && !this.decoder);
    if (Number.isNaN(asked))
      return isChunkwise && this.length > 0 ? this.chunks[0].length : this.length;
    return asked <= this.length ? asked : this.hasEnded ? this.length : 0;
  }

  /** @param {number} asked */
  read(asked) {
    const { life } = this;
    if (this.hasChunkAhead) this.stopFetchingAhead();
    if (asked > LARGEST_READ) refuse('reading more than 1 GiB at once');
    if (asked > this.limit) this.limit = 2 ** Math.ceil(Math.log2(asked));
    if (asked !== 0) this.hasAnnounced = false;
    if (
      asked === 0 &&
      this.wantsReadable &&
      (this.length >= Math.max(this.limit, 1) || this.hasEnded)
    ) {
      if (this.length === 0) this.end();
      else this.announce();
      return null;
    }
    let size = this.available(asked);
    if (size === 0 && this.hasEnded) {
      if (this.length === 0) this.end();
      return null;
    }
    const isLow = this.wantsReadable || this.length === 0 || this.length - size < this.limit;
    if (
      isLow &&
      !this.hasEnded &&
      !this.isReading &&
      !life.isDestroyed &&
      !life.error &&
      life.isConstructed
    ) {
      this.wantsReadable ||= this.length === 0;
      this.askSource();
      if (!this.isReading) size = this.available(asked);
    }
    const chunk = size > 0 && this.length > 0 ? this.take(size) : null;
    if (chunk === null) this.wantsReadable ||= this.length <= this.limit;
    if (this.length === 0) {
      this.wantsReadable ||= !this.hasEnded;
      if (this.hasEnded && asked !== (chunk === null ? 0 : size)) this.end();
    }
    if (chunk !== null && !life.hasEmittedError && !life.hasEmittedClose)
      this.stream.emit('data', chunk);
    return chunk;
  }

  /** @returns {boolean} False if it threw. */
  askSource() {
    this.isReading = this.isInsideCall = true;
    try {
      this.stream._read(this.limit);
      return true;
    } catch (error) {
      this.life.fail(error);
      return false;
    } finally {
      this.isInsideCall = false;
    }
  }

  /** @param {number} size */
  take(size) {
    this.length -= size;
    if (this.isObjectMode || this.chunks[0].length === size) return this.chunks.shift();
    const parts = [];
    for (let missing = size; missing > 0; missing -= parts.at(-1).length) {
      const first = this.chunks.shift();
      parts.push(first.slice(0, missing));
      if (first.length > missing) this.chunks.unshift(first.slice(missing));
    }
    return this.decoder ? parts.join('') : Buffer.concat(parts);
  }

  end() {
    const { life, stream } = this;
    if (this.hasEmittedEnd) return;
    this.hasEnded = true;
    tick('emit end', () => {
      if (life.error || life.hasEmittedClose || this.hasEmittedEnd || this.length > 0) return;
      this.hasEmittedEnd = true;
      stream.emit('end');
      if (stream.writable && stream.allowHalfOpen === false)
        tick('stream: end writing', () => stream.writable && stream.end());
      else if (life.autoDestroy && (!life.writing || life.writing.isFinished)) stream.destroy();
    });
  }

  resume() {
    if (!this.isFlowing) {
      this.isFlowing = !this.hasReadableListener;
      if (!this.isResuming) tick('stream: start flowing', () => this.startFlowing());
      this.isResuming = true;
    }
    this.isPaused = false;
  }

  startFlowing() {
    if (!this.isReading) this.stream.read(0);
    this.isResuming = false;
    this.stream.emit('resume');
    this.flow();
    if (this.isFlowing && !this.isReading) this.stream.read(0);
  }

  listenForReadable() {
    if (this.isFlowing !== null)
      refuseOnHost(
        host.hasEarlyStreams,
        "listening for 'readable' on a stream that was flowing or paused",
      );
    if (this.hasEmittedEnd || this.hasReadableListener) return;
    this.hasReadableListener = this.wantsReadable = true;
    this.isFlowing = this.hasAnnounced = false;
    if (this.length > 0) this.announce();
    else if (!this.isReading) tick('stream: first read', () => this.stream.read(0));
  }

  recountListeners() {
    this.hasReadableListener = this.stream.listenerCount('readable') > 0;
    if (this.isResuming && this.isPaused === false) this.isFlowing = true;
    else if (this.hasDataListener) this.stream.resume();
    else if (!this.hasReadableListener) this.isFlowing = null;
  }
}

module.exports = { Reading };
