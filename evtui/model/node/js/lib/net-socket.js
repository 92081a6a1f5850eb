// net.Socket, connected to a server in the same program.

const { ask } = require('../../../js/channel.js');
const { describe, role } = require('../../../../runtime/js/jobs.js');
const { refuse, refuseOnHost } = require('../../../js/unmodelled.js');
const { host } = require('../../../../runtime/js/settings.js');
const { queuePending, queueSocket, tick } = require('../io.js');
const { charactersOf, fromCharacters } = require('./buffer.js');
const { dns, isIP } = require('./dns.js');
const { failure, systemError } = require('./failures.js');
const { assignAddresses, freePorts, noteIfFreePort } = require('./made-up-names.js');
const { edge } = require('./members.js');
const { SocketHandle } = require('./net-handle.js');
const streams = require('./stream.js');

const timers = /** @type {Methods} */ (require('../timers.js'));

/** Takes `(options)`, `(path)` or `(port, host)`, and a callback after any. @type {Fn} */
function addressOf(given) {
  const callback = typeof given.at(-1) === 'function' ? given.pop() : undefined;
  const [first, second] = given;
  const isPath = typeof first === 'string' && Number.isNaN(+first);
  const options =
    typeof first === 'object' && first
      ? first
      : isPath
        ? { path: first }
        : { port: first, host: typeof second === 'string' ? second : undefined };
  const { host } = options;
  if (host && !['localhost', '0.0.0.0', '::', '127.0.0.1'].includes(host))
    refuse(`the host ${host}, or any but this machine,`);
  return [options, callback];
}

class Socket extends streams.Duplex {
  connecting = false;
  bytesRead = 0;
  bytesWritten = 0;
  /** @type {SocketHandle | null} */
  #handle = null;
  #isReferenced = true;
  #isReading = false;
  #resets = false;
  #lastWrite = -1;
  /** @type {any} */
  #idleTimer;
  /** @type {Fn} */
  #onConnected = () => {};
  /** @type {(() => void) | undefined} */
  #onDestroyed;

  /** @param {any} options */
  constructor(options = {}) {
    if (options.fd !== undefined || options.onread) refuse('a socket with a descriptor or onread');
    super({
      allowHalfOpen: false,
      ...options,
      emitClose: false,
      autoDestroy: true,
      decodeStrings: false,
    });
  }

  /** The server's end of a connection. @type {Fn} */
  static accept(options, id, addresses, onDestroyed) {
    const socket = new Socket(options);
    assignAddresses(socket, addresses);
    socket.#open('connection', id);
    socket.#onDestroyed = onDestroyed;
    if (options.pauseOnConnect) socket.pause();
    else socket.read(0);
    return socket;
  }

  get pending() {
    return !this.#handle || this.connecting;
  }

  get readyState() {
    if (this.connecting) return 'opening';
    return this.readable
      ? this.writable
        ? 'open'
        : 'readOnly'
      : this.writable
        ? 'writeOnly'
        : 'closed';
  }

  address() {
    return this.localPort
      ? {
          address: this.localAddress,
          family: `IPv${isIP(this.localAddress)}`,
          port: this.localPort,
        }
      : {};
  }

  /** @param {string} name @param {number} [id] */
  #open(name, id) {
    this.#handle = new SocketHandle(name, (event, detail) => this.#hear(event, detail), id);
    this.#updateHandle();
  }

  #updateHandle(isRequesting = false) {
    this.#handle?.update({
      isReferenced: isRequesting || this.#isReferenced,
      isActive: isRequesting || this.#isReading,
    });
  }

  /** @param {boolean} isReading */
  #setReading(isReading) {
    if (isReading === this.#isReading) return;
    this.#isReading = isReading;
    this.#handle?.call('reading', isReading);
    this.#updateHandle();
  }

  /** @param {string} event @param {any} detail */
  #hear(event, detail) {
    this.#idleTimer?.refresh();
    if (event === 'connect') this.#onConnected(detail);
    else if (event === 'error') this.destroy(systemError(`read ${detail}`, detail, 'read'));
    else if (event === 'data') {
      this.bytesRead += detail.length;
      if (!this.push(fromCharacters(detail))) this.#setReading(false);
    } else if (event === 'end') {
      this.#setReading(false);
      this.push(null);
      this.read(0);
    }
  }

  /** @param {any[]} given */
  connect(...given) {
    const [{ path, port, host = 'localhost', timeout }, callback] = addressOf(given);
    if (this.destroyed) refuse('connecting a socket again');
    if (callback) this.once('connect', callback);
    if (timeout) this.setTimeout(timeout);
    this.connecting = true;
    this.#open('client');
    if (path) this.#connectTo(path, { address: path });
    else if (isIP(host))
      tick('socket: connect', () => this.#connectTo(+port, { address: '127.0.0.1', port: +port }));
    else {
      dns.lookup(
        host,
        describe(
          (/** @type {null} */ error, /** @type {string} */ address) => {
            this.emit('lookup', error, address, 4, host);
            this.#connectTo(+port, { address, port: +port });
          },
          role(undefined, 'client: lookup'),
        ),
      );
    }
    return this;
  }

  /** @param {string | number} target @param {{ address: string, port?: number }} details */
  #connectTo(target, details) {
    if (!this.connecting) return;
    if (this.listenerCount('connectionAttempt') > 0) noteIfFreePort(target);
    if (details.port !== undefined)
      this.emit('connectionAttempt', details.address, details.port, 4);
    const localPort = this.#handle?.call('connect', target);
    this.#updateHandle(true);
    this.#onConnected = (code) => {
      if (this.destroyed) return;
      this.connecting = false;
      this.#updateHandle();
      if (code) noteIfFreePort(target);
      if (code)
        return void this.destroy(
          systemError(
            `connect ${code} ${Object.values(details).join(':')}`,
            code,
            'connect',
            details,
          ),
        );
      if (details.port !== undefined) {
        freePorts.add(localPort);
        assignAddresses(this, {
          localAddress: details.address,
          localPort,
          remoteAddress: details.address,
          remotePort: target,
          remoteFamily: 'IPv4',
        });
      }
      this.emit('connect');
      this.emit('ready');
      if (!this.isPaused()) this.read(0);
    };
    // A path with no listener fails at once, so libuv reports it from the pending phase.
    if (localPort === null) queuePending('client: error', () => this.#onConnected('ENOENT'));
  }

  /** @type {Fn} */
  _read() {
    if (this.pending) this.once('connect', () => this._read());
    else this.#setReading(true);
  }

  /** @type {Fn} */
  _writev(pieces, done) {
    if (this.connecting) {
      const abandon = () =>
        done(
          failure(
            'ERR_SOCKET_CLOSED_BEFORE_CONNECTION',
            'Socket closed before the connection was established',
          ),
        );
      this.once('connect', () => (this.off('close', abandon), this._writev(pieces, done)));
      return void this.once('close', abandon);
    }
    if (!this.#handle) return done(failure('ERR_SOCKET_CLOSED', 'Socket is closed'));
    const data = pieces
      .map((/** @type {any} */ piece) => charactersOf(piece.chunk, piece.encoding))
      .join('');
    const code = this.#handle.call('write', data);
    if (host.hasEarlyStreams) this.#lastWrite = ask('iteration');
    this.#idleTimer?.refresh();
    this.bytesWritten += data.length;
    return done(code ? systemError(`write ${code}`, code, 'write') : undefined);
  }

  /** @type {Fn} */
  write(chunk, ...rest) {
    if (this.readableEnded && !this.allowHalfOpen)
      refuseOnHost(host.hasEarlyStreams, 'writing to a socket that the other side has ended');
    if (this.allowHalfOpen || !this.readableEnded || !this.writableEnded)
      return super.write(chunk, ...rest);
    const error = Object.assign(new Error('This socket has been ended by the other party'), {
      code: 'EPIPE',
    });
    if (typeof rest.at(-1) === 'function') tick('socket: write failed', () => rest.at(-1)(error));
    this.destroy(error);
    return false;
  }

  /** @type {Fn} */
  end(...given) {
    if (this.destroyed || (this.readableEnded && given.length > 0))
      refuseOnHost(host.hasEarlyStreams, 'ending a socket that is over');
    return super.end(...given);
  }

  /** @type {Fn} */
  _final(done) {
    if (this.connecting) return void this.once('connect', () => this._final(done));
    const handle = this.#handle;
    if (!handle) return done();
    if (host.hasEarlyStreams && this.readableEnded) return void this.destroy();
    const shutDown = () => {
      if (this.#handle) handle.call('shutdown');
      this.#updateHandle();
      done();
    };
    this.#updateHandle(true);
    // Node 10's libuv waits for a poll, unless a write has just put the socket among the pending.
    const waitsForPoll = host.hasEarlyStreams && this.#lastWrite !== ask('iteration');
    return (waitsForPoll ? queueSocket : queuePending)(
      `${handle.name}: finish`,
      shutDown,
      handle.id,
    );
  }

  /** @type {Fn} */
  _destroy(error, done) {
    const handle = this.#handle;
    if (this.writableEnded && !this.writableFinished && !this.readableEnded)
      refuseOnHost(host.hasEarlyStreams, 'destroying a socket while it ends');
    this.connecting = false;
    this.#handle = null;
    timers.clearTimeout(this.#idleTimer);
    handle?.release(() => this.emit('close', !!error), this.#resets);
    done(error);
    if (!handle) tick('emit close', () => this.emit('close'));
    this.#onDestroyed?.();
  }

  resetAndDestroy() {
    this.#resets = true;
    return this.destroy();
  }

  destroySoon() {
    if (this.writable) this.end();
    if (this.writableFinished) this.destroy();
    else this.once('finish', () => this.destroy());
  }

  /** @param {number} delay @param {Fn} [callback] */
  setTimeout(delay, callback) {
    timers.clearTimeout(this.#idleTimer);
    const expire = describe(() => this.emit('timeout'), role(undefined, 'socket: timeout'));
    this.#idleTimer =
      delay > 0 && !this.destroyed ? timers.setTimeout(expire, delay).unref() : undefined;
    if (callback) this[delay > 0 ? 'once' : 'off']('timeout', callback);
    return this;
  }

  setNoDelay() {
    return this;
  }

  setKeepAlive() {
    return this;
  }

  ref() {
    this.#isReferenced = true;
    this.#updateHandle(this.connecting);
    return this;
  }

  unref() {
    this.#isReferenced = false;
    this.#updateHandle(this.connecting);
    return this;
  }
}
edge(Socket.prototype, 'Socket.prototype');

module.exports = { Socket, addressOf };
