// Streams from and to files.

const { refuse } = require('../../../js/unmodelled.js');
const { refuseIfReplaced } = require('../../../js/replacements.js');
const { Buffer } = require('./buffer.js');
const { optionsOf } = require('./fs-plans.js');
const { runOnPool } = require('./fs-runner.js');
const streams = require('./stream.js');
const { lifeOf } = require('./stream-life.js');

const READ_SIZE = 65_536;
/** The request that each stream has on the pool, as what to do after it. */
const busy = new WeakMap();

/** @type {(stream: any, name: string, given: unknown[], done: Fn) => void} */
function transfer(stream, name, given, done) {
  refuseIfReplaced('descriptors');
  busy.set(stream, done);
  runOnPool(name, [stream.fd, ...given], `file stream: ${name}`, (error, value) => {
    const next = busy.get(stream);
    busy.delete(stream);
    next(error, value);
  });
}

/** @type {Methods} */
const fileMethods = {
  _construct(done) {
    refuseIfReplaced('descriptors');
    if (this.fd !== null) return done();
    return runOnPool('open', [this.path, this.flags], 'file stream: open', (error, fd) => {
      if (!error) this.fd = fd;
      done(error);
      if (error) return;
      this.emit('open', fd);
      this.emit('ready');
    });
  },
  _destroy(error, done) {
    const close = () => {
      const { fd } = this;
      this.fd = null;
      if (fd === null) done(error);
      else runOnPool('close', [fd], 'file stream: close', (failure) => done(failure ?? error));
    };
    const running = busy.get(this);
    if (running)
      busy.set(this, (/** @type {unknown[]} */ ...outcome) => (running(...outcome), close()));
    else close();
  },
};

/** @type {Fn} */
function attach(stream, path, { fd = null, flags, start, fs }, defaultFlags) {
  if (fs || typeof (fd ?? 0) !== 'number') refuse('a file stream with its own fs or a FileHandle');
  Object.assign(stream, { path, fd, flags: flags ?? defaultFlags, position: start });
}

class ReadStream extends streams.Readable {
  bytesRead = 0;

  /** @param {unknown} path @param {any} given */
  constructor(path, given) {
    const options = optionsOf(given);
    super({ highWaterMark: READ_SIZE, autoDestroy: options.autoClose ?? true, ...options });
    attach(this, path, options, 'r');
    this.remaining = (options.end ?? Infinity) - (options.start ?? 0) + 1;
  }

  /** @type {Fn} */
  _read(size) {
    if (this.remaining <= 0) return void this.push(null);
    const buffer = Buffer.alloc(Math.min(size, this.remaining));
    return transfer(
      this,
      'read',
      [buffer, 0, buffer.length, this.position],
      (error, { bytesRead } = {}) => {
        if (this.destroyed) return;
        if (error) return void lifeOf(this).fail(error);
        this.bytesRead += bytesRead;
        this.remaining -= bytesRead;
        if (this.position !== undefined) this.position += bytesRead;
        this.push(bytesRead > 0 ? buffer.subarray(0, bytesRead) : null);
      },
    );
  }

  /** @type {Fn} */
  close(callback) {
    if (callback) this.once('close', callback);
    this.destroy();
  }
}

class WriteStream extends streams.Writable {
  bytesWritten = 0;

  /** @param {unknown} path @param {any} given */
  constructor(path, given) {
    const options = optionsOf(given);
    super({
      autoDestroy: options.autoClose ?? true,
      defaultEncoding: options.encoding,
      ...options,
    });
    attach(this, path, options, 'w');
  }

  /** @type {Fn} */
  _writev(pieces, done) {
    const data = Buffer.concat(pieces.map((/** @type {any} */ piece) => piece.chunk));
    transfer(this, 'write', [data, 0, data.length, this.position], (error) => {
      if (!error) this.bytesWritten += data.length;
      done(error);
    });
    if (this.position !== undefined) this.position += data.length;
  }

  /** @type {Fn} */
  close(callback) {
    if (callback) this.once('close', callback);
    this.end();
  }
}

for (const { prototype } of [ReadStream, WriteStream]) {
  Object.assign(prototype, fileMethods);
  Object.defineProperty(prototype, 'pending', {
    get() {
      return this.fd === null;
    },
  });
}

module.exports = { ReadStream, WriteStream };
