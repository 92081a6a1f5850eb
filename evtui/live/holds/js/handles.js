// The places at which an event can be held: data, connections, exits and a worker's messages.

const intrinsics = require('../../../runtime/js/intrinsics.js');
const { binding, load } = require('../../node/js/node.js');
const { Lane } = require('./holding.js');
const { activity, begin } = require('./operations.js');
const { after, originOf } = require('./origins.js');

const { Object, Reflect, WeakMap, apply, array, define } = intrinsics;

/** @typedef {import('./origins.js').Origin} Origin */

const { kArrayBufferOffset, kReadBytesOrError, streamBaseState } = binding('stream_wrap');
/** @type {WeakMap<object, Origin | null>} */
const origins = new WeakMap();

/** @type {(handle: object, name: string) => ReturnType<typeof begin>} */
function eventOn(handle, name) {
  const origin = origins.get(handle);
  return begin(origin ? after(origin, name) : null, 'event', name);
}

/** @type {(handle: any, name: PropertyKey, before: () => void) => void} */
function beforeCalls(handle, name, before) {
  if (!handle[name]) return;
  define(handle, name, (/** @type {unknown[]} */ ...given) => {
    before();
    return apply(Object.getPrototypeOf(handle)[name], handle, given);
  });
}

/** @type {(handle: any, name: string) => InstanceType<typeof Lane>} */
function laneOf(handle, name) {
  const lane = new Lane();
  origins.set(handle, originOf(name));
  const closing = () => {
    activity.peers.delete(handle);
    lane.empty().forEach((event) => event.drop?.());
  };
  beforeCalls(handle, 'close', closing);
  beforeCalls(handle, 'reset', closing);
  return lane;
}

/**
 * The HTTP agent swaps a socket's callback, so the one that is set at delivery is called.
 * @type {(handle: any, onRead: (data: unknown) => unknown) => void}
 */
function replaceOnRead(handle, onRead) {
  /** @type {unknown} */
  let callback;
  const set = (/** @type {unknown} */ value) => {
    callback = value;
    Reflect.set(Object.getPrototypeOf(handle), 'onread', onRead, handle);
  };
  Object.defineProperty(handle, 'onread', { get: () => callback, set, configurable: true });
}

/** @type {(handle: any, name: string, gated: (callback: Function) => Function) => void} */
function replaceCallback(handle, name, gated) {
  const set = (/** @type {Function} */ callback) => define(handle, name, gated(callback));
  Object.defineProperty(handle, name, { set, configurable: true });
}

/** @type {(handle: any, what: string) => void} */
function watchStream(handle, what) {
  const lane = laneOf(handle, what);
  beforeCalls(
    handle,
    'readStart',
    () => origins.get(handle) && activity.peers.set(handle, 'stream'),
  );
  replaceOnRead(handle, (/** @type {unknown} */ data) => {
    const [length, offset] = [
      streamBaseState[kReadBytesOrError],
      streamBaseState[kArrayBufferOffset],
    ];
    const { pendingHandle } = handle;
    if (pendingHandle) handle.pendingHandle = null;
    const deliver = () => {
      streamBaseState[kReadBytesOrError] = length;
      streamBaseState[kArrayBufferOffset] = offset;
      if (pendingHandle) handle.pendingHandle = pendingHandle;
      return apply(handle.onread, handle, [data]);
    };
    const operation = length ? eventOn(handle, `${what} ${length > 0 ? 'data' : 'end'}`) : null;
    // Without `data`, it is in a buffer of the program's, which the next read would overwrite.
    return lane.arrive(operation, deliver, handle.hasRef() && (length < 0 || !!data));
  });
}

/** @param {any} server */
function watchServer(server) {
  const lane = laneOf(server, 'server');
  /** @type {(callback: Function) => (error: number, client: any) => unknown} */
  const gated = (callback) => (error, client) => {
    const operation = eventOn(server, 'connection');
    if (client && operation) {
      origins.set(client, operation);
      define(client, '_consumed', true); // Or the HTTP parser would read it from C++.
    }
    const deliver = () => apply(callback, server, [error, client]);
    return lane.arrive(operation, deliver, server.hasRef(), () => client?.close());
  };
  replaceCallback(server, 'onconnection', gated);
}

/** @param {any} child */
function watchChild(child) {
  const lane = laneOf(child, 'child');
  beforeCalls(child, 'spawn', () => origins.get(child) && activity.peers.set(child, 'child'));
  replaceCallback(child, 'onexit', (callback) => (/** @type {unknown[]} */ ...status) => {
    activity.peers.delete(child);
    return lane.arrive(
      eventOn(child, 'exit'),
      () => apply(callback, child, status),
      child.hasRef(),
    );
  });
  // Until its exit is heard it would be a zombie, which takes any signal.
  const { kill } = child;
  define(child, 'kill', (/** @type {number} */ signal) =>
    lane.isHeld ? 0 : apply(kill, child, [signal]),
  );
}

/** @type {(holder: object, name: string) => symbol} */
const symbolOf = (holder, name) =>
  array.find(
    Object.getOwnPropertySymbols(holder),
    (/** @type {symbol} */ key) => key.description === name,
  );
const ON_EXIT = symbolOf(load('worker_threads').Worker.prototype, 'kOnExit');

/** @param {{ worker: any }} message */
function watchWorker({ worker }) {
  const lane = new Lane();
  origins.set(worker, originOf('worker'));
  if (!origins.get(worker) || !ON_EXIT) return;
  activity.peers.set(worker, 'worker');
  const port = symbolOf(worker, 'kPublicPort');
  // Node, too, delivers every message before it tells of the end.
  const ending = () => {
    activity.peers.delete(worker);
    lane.empty().forEach((event) => event.deliver());
  };
  beforeCalls(worker, ON_EXIT, ending);
  define(worker, 'emit', (/** @type {unknown[]} */ ...given) => {
    const emit = () => apply(Object.getPrototypeOf(worker).emit, worker, given);
    if (given[0] === 'error') ending();
    if (given[0] !== 'message') return emit();
    const canWait = activity.peers.has(worker) && !!worker[port]?.hasRef();
    return lane.arrive(eventOn(worker, 'message'), emit, canWait);
  });
}

/** @type {(type: string, resource: any) => void} */
function watchHandle(type, resource) {
  if (type === 'TCPWRAP') watchStream(resource, 'socket');
  else if (type === 'PIPEWRAP') watchStream(resource, 'pipe');
  else if (type === 'TCPSERVERWRAP' || type === 'PIPESERVERWRAP') watchServer(resource);
  else if (type === 'PROCESSWRAP') watchChild(resource);
}

/** Node holds a channel only weakly. */
const workers = load('diagnostics_channel').channel('worker_threads');
const watchWorkers = () => workers.subscribe(watchWorker);

module.exports = { watchHandle, watchWorkers };
