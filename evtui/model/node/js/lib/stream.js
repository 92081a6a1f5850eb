// The stream module. Its classes are functions, since old code calls them on its own objects.

const { Promise } = require('../../../js/promises/promise.js');
const { refuse, refuseOnHost } = require('../../../js/unmodelled.js');
const { host } = require('../../../../runtime/js/settings.js');
const { tick } = require('../io.js');
const EventEmitter = require('./events.js');
const { edge } = require('./members.js');
const { Reading, readableMethods, readableState } = require('./readable.js');
const { consumerMethods, finished } = require('./stream-consumers.js');
const { Life, defineState, lifeMethods, lifeOf, notImplemented } = require('./stream-life.js');
const { Writing, writableMethods, writableState } = require('./writable.js');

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
  Object.setPrototypeOf(Class.prototype, Parent.prototype);
  Object.assign(Class.prototype, ...methods);
  return Class;
}

const Stream = streamClass('Stream', EventEmitter, () => {});

const Readable = streamClass(
  'Readable',
  Stream,
  (stream, options) => {
    const life = new Life(stream, options);
    life.reading = new Reading(life, options);
  },
  lifeMethods,
  readableMethods,
  consumerMethods,
);

const Writable = streamClass(
  'Writable',
  Stream,
  (stream, options) => {
    const life = new Life(stream, options);
    life.writing = new Writing(life, options);
  },
  lifeMethods,
  writableMethods,
);

const Duplex = streamClass(
  'Duplex',
  Readable,
  (stream, options) => {
    if (options.readable === false || options.writable === false)
      refuse('a Duplex with one side turned off');
    Readable.call(stream, options);
    lifeOf(stream).writing = new Writing(lifeOf(stream), options);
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
    Duplex.call(stream, options);
    lifeOf(stream).reading.isInsideCall = false;
    if (options.transform) stream._transform = options.transform;
    if (options.flush) stream._flush = options.flush;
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
edge(Readable, 'Readable');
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
