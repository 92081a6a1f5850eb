// The net module, with its Server.

const { describe, role } = require('../../../../runtime/js/jobs.js');
const { refuse } = require('../../../js/unmodelled.js');
const { noteUnlessPassedBack } = require('../../../js/unvaried.js');
const { Unvaried } = require('../../../../runtime/js/settings.js');
const { tick } = require('../io.js');
const { nextTick } = require('../process.js');
const { dns, isIP } = require('./dns.js');
const { REJECTION } = require('./emitter.js');
const EventEmitter = require('./events.js');
const { explain, failure, systemError } = require('./failures.js');
const { freePorts } = require('./made-up-names.js');
const { edge } = require('./members.js');
const { SocketHandle } = require('./net-handle.js');
const { Socket, addressOf } = require('./net-socket.js');

class Server extends EventEmitter {
  [REJECTION]() {
    refuse('captureRejections on a server');
  }

  /** @type {SocketHandle | null} */
  #handle = null;
  /** @type {any} */
  #address = null;
  #connections = 0;
  #isReferenced = true;
  #options;

  /** @param {any} [options] @param {Fn} [onConnection] */
  constructor(options, onConnection = typeof options === 'function' ? options : undefined) {
    super();
    this.#options = typeof options === 'object' && options ? options : {};
    if (onConnection) this.on('connection', onConnection);
  }

  get listening() {
    return !!this.#handle;
  }

  address() {
    if (freePorts.has(this.#address?.port)) noteUnlessPassedBack(Unvaried.FREE_PORT);
    return this.#address;
  }

  /** @param {any[]} given */
  listen(...given) {
    const [{ path, port = 0, host, signal }, callback] = addressOf(given);
    if (this.#handle)
      throw failure(
        'ERR_SERVER_ALREADY_LISTEN',
        'Listen method has been called more than once without closing.',
      );
    if (callback) this.once('listening', callback);
    signal?.addEventListener('abort', () => this.close());
    /** @type {Fn} */
    const bind = (_, address) => this.#bind(path ?? +port, address);
    if (host) dns.lookup(host, describe(bind, role(undefined, 'server: listen')));
    else bind(null, '::');
    return this;
  }

  /** @param {string | number} wanted @param {string} host */
  #bind(wanted, host) {
    const isPath = typeof wanted === 'string';
    const handle = new SocketHandle(
      'server',
      (event, detail) => event === 'connection' && this.#accept(detail),
    );
    const port = handle.call('listen', wanted);
    if (port === null) {
      handle.release(() => {});
      const message = `listen EADDRINUSE: ${explain('EADDRINUSE')} ${isPath ? wanted : `${host}:${wanted}`}`;
      const error = systemError(
        message,
        'EADDRINUSE',
        'listen',
        isPath ? { address: wanted, port: -1 } : { address: host, port: wanted },
      );
      return tick('emit error', () => this.emit('error', error));
    }
    if (!wanted) freePorts.add(port);
    this.#handle = handle;
    this.#address = isPath ? wanted : { address: host, family: `IPv${isIP(host)}`, port };
    handle.update({ isReferenced: this.#isReferenced });
    return tick('emit listening', () => this.#handle && this.emit('listening'));
  }

  /** @param {[id: number, port: number]} client */
  #accept([id, remotePort]) {
    if (this.maxConnections !== undefined) refuse('server.maxConnections');
    const { address, port: localPort } = this.#address;
    const [host, remoteFamily] =
      address === '::' ? ['::ffff:127.0.0.1', 'IPv6'] : ['127.0.0.1', 'IPv4'];
    const addresses = localPort
      ? { localAddress: host, localPort, remoteAddress: host, remotePort, remoteFamily }
      : {};
    if (localPort) freePorts.add(remotePort);
    this.#connections++;
    this.emit(
      'connection',
      Socket.accept(this.#options, id, { ...addresses, server: this }, () => {
        this.#connections--;
        this.#closeIfDrained();
      }),
    );
  }

  /** @param {Fn} [callback] */
  close(callback) {
    const error = this.#handle ? [] : [failure('ERR_SERVER_NOT_RUNNING', 'Server is not running.')];
    if (callback) this.once('close', () => callback(...error));
    this.#handle?.release(() => {});
    this.#handle = this.#address = null;
    this.#closeIfDrained();
    return this;
  }

  #closeIfDrained() {
    if (!this.#handle && this.#connections === 0)
      tick('server: emit close', () => this.emit('close'));
  }

  /** @param {Fn} callback */
  getConnections(callback) {
    nextTick(callback, null, this.#connections);
    return this;
  }

  ref() {
    this.#isReferenced = true;
    this.#handle?.update({ isReferenced: true });
    return this;
  }

  unref() {
    this.#isReferenced = false;
    this.#handle?.update({ isReferenced: false });
    return this;
  }
}

/** @type {Methods} */
const functions = {
  createServer: (options, onConnection) => new Server(options, onConnection),
  connect: (...given) => new Socket(typeof given[0] === 'object' ? given[0] : {}).connect(...given),
  isIP,
  isIPv4: (text) => isIP(text) === 4,
  isIPv6: (text) => isIP(text) === 6,
};

module.exports = edge({ ...functions, createConnection: functions.connect, Server, Socket }, 'net');
