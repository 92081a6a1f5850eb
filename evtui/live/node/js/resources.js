// Follows Node's timers, immediates, ticks, requests and handles, with async hooks.

const clock = require('./clock.js');
const { identify, ownName } = require('../../../runtime/js/functions.js');
const intrinsics = require('../../../runtime/js/intrinsics.js');
const { mark } = require('../../../runtime/js/marks.js');
const probes = require('../../../runtime/js/probes.js');
const { JobKind, Mark, Move, Queue, Stage, live } = require('../../../runtime/js/settings.js');
const { NONE } = require('../../../runtime/js/stack.js');
const { addAmendment, nextStep } = require('../../../runtime/js/tables.js');
const { watchHooks, watchTest } = require('./call-sites.js');
const { UNKNOWN, arrival } = require('../../js/causes.js');
const { hookResources, load, util } = require('./node.js');
const { state } = require('./sending.js');
const phases = require('./phases.js');
const { Entry, Tag, causeNow, settle, turn } = require('../../js/entries.js');
const { announce, close, open } = require('./turns.js');
const { wrap } = require('../../js/wrap.js');

require('./fake-timers.js');

const {
  Map,
  Math,
  Object,
  Symbol,
  WeakMap,
  apply,
  array,
  define,
  functionText,
  global,
  isObject,
  string,
} = intrinsics;

/** @typedef {InstanceType<typeof Entry>} Waiting */

const { AsyncResource, executionAsyncResource } = load('async_hooks');
const MOST_WATCHED_ALWAYS = 100;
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

// A `destroy` hook would tell when these end, but Node delivers it with callbacks of its own.
/**
 * Handles, and timers that Node or a package may clear unseen.
 * @type {Map<Waiting, { resource: any, isReferenced: boolean }>}
 */
const watched = new Map();
/** @type {Map<string, any>} */
const timersByNumber = new Map();
/** @type {WeakMap<Waiting, number>} */
const loopCountAtRequest = new WeakMap();
/** @type {WeakMap<object, Pick<Waiting, 'cause' | 'queued'>>} */
const closedBy = new WeakMap();
/** Those that Node calls back once, for work that was asked for. @type {WeakMap<Waiting, true>} */
const requests = new WeakMap();
/** Node queues the same few again and again. */
const othersFunctions = new WeakMap();
let openId = NONE;
let callbacks = 0;

const { console } = global;
const { isProxy } = util.types;

/**
 * A built-in such as `resolve` or `console.log` is what the user passed.
 * @param {Function} callback
 */
function isUsers(callback) {
  if (othersFunctions.has(callback)) return false;
  if (isProxy(callback)) return probes.depth > 0;
  if (identify(callback) !== NONE) return true;
  const name = ownName(callback);
  if (name && !(name in console)) othersFunctions.set(callback, true);
  return name
    ? probes.depth > 0 && name in console
    : string.endsWith(functionText(callback), '{ [native code] }');
}

/**
 * @type {(kind: number, queue: number, resource: object, callback: Function, isListed: boolean) =>
 *   Waiting}
 */
function track(kind, queue, resource, callback, isListed) {
  const entry = Tag.set(resource, new Entry(kind, queue, isProxy(callback) ? 'a proxy' : callback));
  entry.isShown ||= isListed;
  return entry.causedBy();
}

/** @type {(timer: any, entry: Waiting, start?: number) => void} */
function arm(timer, entry, start = clock.now()) {
  entry.move(Move.TRANSFER);
  entry.join(Math.floor(start) + Math.trunc(timer._idleTimeout));
  if (!timer.hasRef()) entry.move(Move.UNREF);
}

/** @typedef {(target: any, entry: Waiting, result: unknown) => void} Note */

/** @type {(target: unknown, note: Note, result?: unknown) => void} */
function noteIfListed(target, note, result) {
  const entry = isObject(target) && Tag.of(target);
  if (entry?.job) note(target, entry, result);
}

/** @type {(prototype: any, method: PropertyKey, note: Note) => void} */
function observe(prototype, method, note) {
  wrap(prototype, method, { after: (self, _, result) => noteIfListed(self, note, result) });
}

/** @type {(target: any, entry: Waiting) => void} */
const noteClear = (target, entry) =>
  target._destroyed && entry !== turn.entry && entry.move(Move.CANCEL);
const observed = new WeakMap();

/** @param {any} prototype */
function observeClass(prototype) {
  if (observed.has(prototype)) return;
  observed.set(prototype, true);
  observe(prototype, 'ref', (_, entry) => entry.move(Move.REF));
  observe(prototype, 'unref', (_, entry) => entry.move(Move.UNREF));
  if (Symbol.dispose in prototype) observe(prototype, Symbol.dispose, noteClear);
  if (!prototype.refresh) return;
  /** @param {any} timer */
  const refreshed = (timer) => {
    const entry = isObject(timer) && !timer._destroyed && Tag.of(timer);
    if (entry && entry.causedBy().job) arm(timer, entry);
  };
  wrap(prototype, 'refresh', { after: refreshed });
  observe(prototype, 'close', noteClear);
  observe(prototype, Symbol.toPrimitive, (timer, _, number) =>
    timersByNumber.set(`${number}`, timer),
  );
}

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

/** @type {(id: number, type: string, trigger: number, resource: any) => void} */
function init(_id, type, _trigger, resource) {
  if (type === 'PROMISE' || state.isOurOwnWork) return;
  settle();
  if (type === 'TickObject') {
    const entry = track(
      JobKind.TICK,
      Queue.TICKS,
      resource,
      resource.callback,
      isUsers(resource.callback),
    );
    if (entry.isShown) entry.join();
  } else if (type === 'Microtask') {
    const entry = Tag.set(
      resource,
      new Entry(JobKind.MICROTASK, Queue.MICROTASKS, 'microtask'),
    ).causedBy();
    if (probes.depth > 0 || entry.isShown) entry.join();
  } else if (type === 'Timeout' || type === 'Immediate') {
    const callback = resource._onTimeout ?? resource._onImmediate;
    const kind =
      type === 'Immediate'
        ? JobKind.IMMEDIATE
        : resource._repeat
          ? JobKind.INTERVAL
          : JobKind.TIMEOUT;
    const entry = track(
      kind,
      type === 'Timeout' ? Queue.TIMERS : Queue.IMMEDIATES,
      resource,
      callback,
      isUsers(callback),
    );
    observeClass(Object.getPrototypeOf(resource));
    if (type === 'Immediate') entry.join();
    else if (entry.isShown || resource.hasRef()) arm(resource, entry);
    if (entry.job && identify(callback) === NONE)
      watched.set(entry, { resource, isReferenced: resource.hasRef() });
  } else if (type === 'Test') watchTest(resource);
  // The program's own kinds of resource stand for no I/O, and can have getters.
  else if (!(resource instanceof AsyncResource)) initIo(type, resource);
}

/** @type {(type: string, resource: any) => void} */
function initIo(type, resource) {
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
    if (openId === NONE && turn.entry) turn.atClose.push(() => checkOne(entry));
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

/** @param {number} id */
function before(id) {
  const resource = executionAsyncResource();
  /** @type {Waiting | undefined} */
  const entry = Tag.of(resource);
  if (!(entry instanceof Entry)) return;
  const isIo = entry.queue === Queue.POLL || entry.queue === Queue.HANDLES;
  // Only these can be entered from inside another callback.
  if (isIo && isNested(entry)) return;
  close();
  openId = id;
  if (entry.queue === Queue.TIMERS) phases.arrive(Stage.TIMERS);
  else if (entry.queue === Queue.IMMEDIATES) phases.arrive(Stage.CHECK);
  else if (!isIo) phases.arriveForDrain();
  open(isIo ? ioCall(resource, entry) : entry);
  if (entry.kind === JobKind.INTERVAL) turn.began = clock.now();
}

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

/** @param {Waiting} entry */
function forget(entry) {
  entry.move(
    entry.queue === Queue.TIMERS || entry.queue === Queue.IMMEDIATES ? Move.CANCEL : Move.TRANSFER,
  );
  watched.delete(entry);
}

/** @param {number} id */
function after(id) {
  const { entry } = turn;
  if (id !== openId || !entry) return;
  openId = NONE;
  if (entry.isShown && !turn.isAnnounced) announce();
  if (!turn.isAnnounced) entry.move(Move.RUN);
  const resource = entry.kind === JobKind.INTERVAL && entry.job && executionAsyncResource();
  if (resource && !resource._destroyed && !entry.isWaiting) arm(resource, entry, turn.began);
  else if (!entry.isWaiting) watched.delete(entry);
  // A busy server would spend a tenth of its time on this, so there it is done before each send.
  const isDue = watched.size <= MOST_WATCHED_ALWAYS || ++callbacks % watched.size === 0;
  if (watched.size > 0 && !state.isBurst && isDue) checkWatched();
  close();
}

const checkWatched = () => watched.forEach((_, entry) => checkOne(entry));

/** @param {Waiting} entry */
function checkOne(entry) {
  const seen = watched.get(entry);
  if (!seen) return;
  const isReferenced = seen.resource.hasRef?.();
  if (seen.resource._destroyed || isReferenced === undefined) forget(entry);
  else if (isReferenced !== seen.isReferenced) entry.move(isReferenced ? Move.REF : Move.UNREF);
  seen.isReferenced = isReferenced;
}

function start() {
  state.beforeBurstSend = checkWatched;
  const timers = load('timers');
  for (const name of ['clearTimeout', 'clearInterval', 'clearImmediate']) {
    /** @type {(self: unknown, given: any[]) => void} */
    const after = (_, given) => {
      const isNumber = typeof given[0] === 'number' || typeof given[0] === 'string';
      noteIfListed(isNumber ? timersByNumber.get(`${given[0]}`) : given[0], noteClear);
    };
    wrap(timers, name, { after });
    global[name] = timers[name];
  }
  for (const name of ['setTimeout', 'setInterval', 'setImmediate']) {
    const before = (/** @type {any[]} */ given) => {
      if (typeof given[0] !== 'function' && turn.isAnnounced) mark(Mark.TIMER_WITHOUT_FUNCTION);
    };
    wrap(timers, name, { before });
    global[name] = timers[name];
  }
  watchHooks(hookResources({ init, before, after }));
}

module.exports = { start };
