// The stream module. Its classes are functions, since old code calls them on its own objects.

const { Promise } = require('../../../js/promises/promise.js');
const { refuse, refuseOnHost } = require('../../../js/unmodelled.js');
const { refuseIfReplaced } = require('../../../js/replacements.js');
const { host } = require('../../../../runtime/js/settings.js');
const { tick } = require('../io.js');
const EventEmitter = require('./events.js');
const { failure } = require('./failures.js');
const { edge } = require('./members.js');
const { Reading } = require('./readable.js');
const { readableMethods } = require('./readable-methods.js');
const { consumerMethods, finished } = require('./stream-consumers.js');
const { Life, adoptHooks, lifeMethods, lifeOf, notImplemented } = require('./stream-life.js');
const { legacyPipe, pipe, unpipe } = require('./stream-pipes.js');
const { defineState, readableState, writableState } = require('./stream-states.js');
const { Writing, writableMethods } = require('./writable.js');

/**
 * @type {(name: string, Parent: any, setUp: (stream: any, options: any) => void,
 *   ...methods: object[]) => any}
 */
function streamClass(name, Parent, setUp, ...methods) {
  /** @type {Fn} */
  const Class = function (options) {
    if (!(this instanceof Class)) return Reflect.construct(Class, [options]);
    setUp(this, options ?? {});
    return this;
  };
  Object.defineProperty(Class, 'name', { value: name });
  Object.setPrototypeOf(Class, Parent);
  Object.setPrototypeOf(Class.prototype, Parent.prototype);
  Object.assign(Class.prototype, ...methods);
  return Class;
}

/**
 * Node lays out a stream's table of listeners beforehand, which gives `eventNames()` its order.
 * @type {(stream: any, options: any, events: string) => InstanceType<typeof Life>}
 */
function startLife(stream, options, events) {
  refuseIfReplaced('streams');
  refuseIfReplaced('bytes');
  if (!host.hasEarlyStreams)
    stream._events ??= Object.fromEntries(events.split(' ').map((event) => [event, undefined]));
  EventEmitter.call(stream, options);
  return new Life(stream, options);
}

/** @type {any} */
const Stream = function Stream(/** @type {unknown} */ options) {
  EventEmitter.call(this, options);
};
Object.setPrototypeOf(Stream, EventEmitter);
Object.setPrototypeOf(Stream.prototype, EventEmitter.prototype);
Stream.prototype.pipe = legacyPipe;

const Readable = streamClass(
  'Readable',
  Stream,
  (stream, options) => {
    if (lifeOf(stream)?.writing) refuse('calling both Readable and Writable on one object');
    const life = startLife(stream, options, 'close error data end readable');
    life.reading = new Reading(life, options);
  },
  lifeMethods,
  readableMethods,
  consumerMethods,
  { pipe, unpipe },
);

const Writable = streamClass(
  'Writable',
  Stream,
  (stream, options) => {
    if (lifeOf(stream)?.reading) refuse('calling both Readable and Writable on one object');
    const life = startLife(stream, options, 'close error prefinish finish drain');
    life.writing = new Writing(life, options);
  },
  lifeMethods,
  writableMethods,
  {
    pipe() {
      lifeOf(this).fail(failure('ERR_STREAM_CANNOT_PIPE', 'Cannot pipe, not readable'));
    },
  },
);

const Duplex = streamClass(
  'Duplex',
  Readable,
  (stream, options) => {
    if (options.readable === false || options.writable === false)
      refuse('a Duplex with one side turned off');
    const life = startLife(stream, options, 'close error prefinish finish drain data end readable');
    life.reading = new Reading(life, options, true);
    life.writing = new Writing(life, options, true);
    stream.allowHalfOpen = options.allowHalfOpen !== false;
  },
  writableMethods,
);

/** The callback of a write whose output nothing has read yet. */
const heldWrites = new WeakMap();

/** @type {Fn} */
function flush(done) {
  /** @type {Fn} */
  const finish = (error, data) => {
    if (error) return done ? done(error) : this.destroy(error);
    if (data !== null && data !== undefined) this.push(data);
    this.push(null);
    return done?.();
  };
  if (this._flush && !this.destroyed) this._flush(finish);
  else finish();
}

/** @type {Methods} */
const transformMethods = {
  _final: flush,
  _transform() {
    throw notImplemented('_transform()');
  },
  _write(chunk, encoding, done) {
    const { reading, writing } = lifeOf(this);
    const before = reading.length;
    this._transform(
      chunk,
      encoding,
      (/** @type {unknown} */ error, /** @type {unknown} */ data) => {
        if (error) return done(error);
        if (data !== null && data !== undefined) this.push(data);
        if (reading.hasEnded) return tick('transform: done', done);
        return writing.isEnding || before === reading.length || reading.length < reading.limit
          ? done()
          : heldWrites.set(this, done);
      },
    );
  },
  _read() {
    const done = heldWrites.get(this);
    heldWrites.delete(this);
    done?.();
  },
};

const Transform = streamClass(
  'Transform',
  Duplex,
  (stream, options) => {
    refuseOnHost(host.hasEarlyStreams, 'a Transform stream');
    // If the reading side may hold nothing, by default the writing side may not either.
    const isUnbuffered = (options.highWaterMark ?? options.readableHighWaterMark) === 0;
    const limits = {
      readableHighWaterMark: 0,
      writableHighWaterMark: options.writableHighWaterMark || 0,
    };
    Duplex.call(stream, isUnbuffered ? { ...options, ...limits, highWaterMark: null } : options);
    lifeOf(stream).reading.isInsideCall = false;
    adoptHooks(stream, options, 'transform', 'flush');
    stream.on('prefinish', () => stream._final !== flush && flush.call(stream));
  },
  transformMethods,
);

const PassThrough = streamClass(
  'PassThrough',
  Transform,
  (stream, options) => Transform.call(stream, options),
  {
    _transform: /** @type {Fn} */ ((chunk, _, done) => done(null, chunk)),
  },
);

defineState(Readable.prototype, readableState);
defineState(Writable.prototype, writableState);
defineState(Duplex.prototype, writableState);
Object.defineProperty(Writable, Symbol.hasInstance, {
  /** @param {any} value */
  value(value) {
    return (
      Function.prototype[Symbol.hasInstance].call(this, value) ||
      (this === Writable && value instanceof Duplex)
    );
  },
});
for (const Class of [Readable, Writable]) {
  const get = () => refuse(`${Class.name}.prototype[Symbol.asyncDispose]`);
  Object.defineProperty(Class.prototype, Symbol.asyncDispose, { get, configurable: true });
}
edge(Duplex, 'Duplex');
edge(Readable, 'Readable');
edge(Writable, 'Writable');
edge(Readable.prototype, 'Readable.prototype');
edge(Writable.prototype, 'Writable.prototype');
edge(Duplex.prototype, 'Writable.prototype');

/** @type {Fn} */
const promisedFinish = (stream, options = {}) =>
  new Promise((/** @type {Fn} */ resolve, /** @type {Fn} */ reject) => {
    finished(stream, options, (/** @type {unknown} */ error) =>
      error ? reject(error) : resolve(),
    );
  });
const promises = edge({ finished: promisedFinish }, 'stream.promises');

Object.assign(Stream, {
  Duplex,
  PassThrough,
  Readable,
  Stream,
  Transform,
  Writable,
  finished,
  promises,
});

/** @type {Record<string, new (options?: object) => Record<string, any>>} */
module.exports = edge(Stream, 'stream');
