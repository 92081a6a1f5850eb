// Follows Node's requests and handles, and tells in which phase each calls back.

const clock = require('./clock.js');
const {
  Object,
  WeakMap,
  apply,
  array,
  define,
  string,
} = require('../../../runtime/js/intrinsics.js');
const { JobKind, Queue, Stage, live } = require('../../../runtime/js/settings.js');
const { NONE } = require('../../../runtime/js/stack.js');
const { addAmendment, nextStep } = require('../../../runtime/js/tables.js');
const { UNKNOWN, arrival } = require('../../js/causes.js');
const phases = require('./phases.js');
const { Entry, Tag, causeNow, turn } = require('../../js/entries.js');
const { checkOne, forget, noteIfListed, watched } = require('./watched.js');
const { wrap } = require('../../js/wrap.js');

/** @typedef {InstanceType<typeof Entry>} Waiting */

/** @type {Record<string, string>} */
const REQUESTS = {
  FSREQCALLBACK: 'file request',
  FSREQPROMISE: 'file request',
  FILEHANDLECLOSEREQ: 'close file',
  GETADDRINFOREQWRAP: 'lookup',
  GETNAMEINFOREQWRAP: 'lookup',
  QUERYWRAP: 'DNS query',
  TCPCONNECTWRAP: 'connect',
  PIPECONNECTWRAP: 'connect',
  WRITEWRAP: 'write',
  SHUTDOWNWRAP: 'shutdown',
  UDPSENDWRAP: 'send',
};
const MAY_BE_PENDING = ['connect', 'write', 'shutdown', 'send'];
/** @type {Record<string, string>} */
const HANDLES = {
  TCPSERVERWRAP: 'server',
  PIPESERVERWRAP: 'server',
  TCPWRAP: 'socket',
  PIPEWRAP: 'pipe',
  UDPWRAP: 'UDP socket',
  TTYWRAP: 'terminal',
  PROCESSWRAP: 'child process',
  WORKER: 'worker',
  MESSAGEPORT: 'port',
  FSEVENTWRAP: 'watcher',
  STATWATCHER: 'watcher',
};

/** @type {WeakMap<Waiting, number>} */
const loopCountAtRequest = new WeakMap();
/** @type {WeakMap<object, Pick<Waiting, 'cause' | 'queued'>>} */
const closedBy = new WeakMap();
/** Those that Node calls back once, for work that was asked for. @type {WeakMap<Waiting, true>} */
const requests = new WeakMap();
const observed = new WeakMap();

/** @param {any} prototype */
function observeHandleClass(prototype) {
  if (observed.has(prototype) || !prototype.close) return;
  observed.set(prototype, true);
  /** @param {any} handle */
  const closing = (handle) => {
    if (!closedBy.has(handle)) closedBy.set(handle, { cause: causeNow(), queued: nextStep() });
    noteIfListed(handle, (_, entry) => forget(entry));
  };
  wrap(prototype, 'close', { after: closing });
}

/** @type {(type: string, resource: any, isInHookedCallback: () => boolean) => void} */
function initIo(type, resource, isInHookedCallback) {
  const isHash = string.endsWith(type, 'REQUEST') && !string.startsWith(type, 'HTTP');
  const label =
    REQUESTS[type] ??
    HANDLES[type] ??
    string.toLowerCase(
      isHash ? string.replace(string.replace(type, '_REQUEST', ''), 'REQUEST', '') : type,
    );
  const entry = Tag.set(
    resource,
    new Entry(
      HANDLES[type] ? JobKind.HANDLE : JobKind.IO,
      HANDLES[type] ? Queue.HANDLES : Queue.POLL,
      label,
    ),
  );
  entry.causedBy();
  if (REQUESTS[type] || isHash) requests.set(entry, true);
  if (type === 'MESSAGEPORT') observePort(resource);
  else if (HANDLES[type]) observeHandleClass(Object.getPrototypeOf(resource));
  if (array.includes(MAY_BE_PENDING, label)) loopCountAtRequest.set(entry, phases.loopCount());
  const list = () => {
    // A synchronous hash is a resource too, but gets no callback.
    if (
      (isHash && !resource.ondone && !resource.promise) ||
      (entry.from.site === NONE && !live.showsInternals && label !== 'server')
    )
      return;
    entry.join(clock.now());
    if (!HANDLES[type]) return;
    watched.set(entry, { resource, isReferenced: true });
    // The script that opens a handle may unref it, and no callback need ever follow.
    if (!isInHookedCallback() && turn.entry) turn.atClose.push(() => checkOne(entry));
  };
  if (REQUESTS[type] || HANDLES[type] || isHash) turn.unsettled.push(list);
}

/** @param {any} resource */
const closeKey = (resource) =>
  array.find(
    Object.getOwnPropertySymbols(resource),
    (/** @type {symbol} */ key) => key.description === 'handle_onclose',
  );

/** Every port shares one close callback, so only its call tells. @param {any} port */
function observePort(port) {
  const prototype = Object.getPrototypeOf(port);
  const key = closeKey(prototype);
  if (!key) return;
  const closed = () => {
    if (turn.entry && !turn.isAnnounced)
      Object.assign(turn.entry, { kind: JobKind.CLOSE, queue: Queue.CLOSE, cause: UNKNOWN });
    phases.arrive(Stage.CLOSE);
    forget(Tag.of(port));
    apply(prototype[key], port, []);
  };
  define(port, key, closed);
}

/**
 * Before the first poll, the loop calls back only for what it has put off to the pending phase.
 * @param {Waiting} entry
 */
const isNested = (entry) =>
  turn.entry
    ? phases.loopCount() <= phases.loop.iteration
    : phases.loopCount() === 0 && !loopCountAtRequest.has(entry);

/** @type {(resource: any, entry: Waiting) => Waiting} */
function ioCall(resource, entry) {
  const isPending = loopCountAtRequest.get(entry) === phases.loopCount();
  const isClose =
    (entry.label !== 'port' && !!closeKey(resource)) ||
    (entry.queue === Queue.POLL && !!resource.handle && !!closeKey(resource.handle) && !isPending);
  phases.arrive(isClose ? Stage.CLOSE : isPending ? Stage.PENDING : Stage.POLL);
  const kind = isClose ? JobKind.CLOSE : isPending ? JobKind.DEFERRED_IO : JobKind.IO;
  if (entry.queue === Queue.HANDLES && isClose) forget(entry);
  if (entry.queue === Queue.HANDLES || !entry.isWaiting) {
    const call = new Entry(
      kind,
      isClose ? Queue.CLOSE : isPending ? Queue.PENDING : Queue.POLL,
      entry.label,
      entry.from,
    );
    if (isClose)
      Object.assign(call, closedBy.get(entry.queue === Queue.HANDLES ? resource : resource.handle));
    else if (requests.has(entry)) Object.assign(call, { cause: entry.cause, queued: entry.queued });
    else call.cause = arrival(`${entry.label}`);
    return call;
  }
  if (kind !== entry.kind && entry.job) addAmendment(entry.job.id, (entry.kind = kind), NONE);
  return entry;
}

module.exports = { initIo, ioCall, isNested };
