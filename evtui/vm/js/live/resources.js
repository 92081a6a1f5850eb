// Follows Node's timers, immediates, ticks, requests and handles, with async hooks.

const clock = require('../clock.js');
const { identify } = require('../functions.js');
const { Map, Math, Object, Symbol, apply, functionText, global } = require('../intrinsics.js');
const { mark } = require('../marks.js');
const probes = require('../probes.js');
const { JobKind, Mark, Move, Queue, Stage, live } = require('../settings.js');
const { NONE } = require('../stack.js');
const { addAmendment } = require('../tables.js');
const { load } = require('./node.js');
const { state } = require('./outlet.js');
const phases = require('./phases.js');
const { Entry, Tag, announce, close, open, settle, turn } = require('./turns.js');

/** @typedef {InstanceType<typeof Entry>} Waiting */

const { createHook, executionAsyncResource } = load('async_hooks');
const MOST_HANDLES_WATCHED = 100;
/** @type {Record<string, string>} */
const REQUESTS = {
  FSREQCALLBACK: 'file request', FSREQPROMISE: 'file request', FILEHANDLECLOSEREQ: 'close file', GETADDRINFOREQWRAP: 'lookup',
  GETNAMEINFOREQWRAP: 'lookup', QUERYWRAP: 'DNS query', TCPCONNECTWRAP: 'connect', PIPECONNECTWRAP: 'connect', WRITEWRAP: 'write',
  SHUTDOWNWRAP: 'shutdown', UDPSENDWRAP: 'send',
};
const MAY_BE_PENDING = ['connect', 'write', 'shutdown', 'send'];
/** @type {Record<string, string>} */
const HANDLES = {
  TCPSERVERWRAP: 'server', PIPESERVERWRAP: 'server', TCPWRAP: 'socket', PIPEWRAP: 'pipe', UDPWRAP: 'UDP socket', TTYWRAP: 'terminal',
  PROCESSWRAP: 'child process', WORKER: 'worker', MESSAGEPORT: 'port', FSEVENTWRAP: 'watcher', STATWATCHER: 'watcher',
};

/** By async id, what is listed and may be destroyed without a callback. @type {Map<number, Waiting>} */
const listed = new Map();
/** @type {Map<Waiting, { handle: any, isReferenced: boolean }>} */
const handles = new Map();
/** @type {WeakMap<Waiting, number>} */
const loopCountAtRequest = new WeakMap();
let openId = NONE;

/** A built-in such as `resolve` or `console.log` is what the user passed. @param {Function} callback */
const isUsers = (callback) => identify(callback) !== NONE || (probes.depth > 0 && callback.name in global.console) || (!callback.name && functionText(callback).endsWith('{ [native code] }'));

/** @type {(kind: number, queue: number, resource: object, callback: Function, isListed: boolean) => Waiting} */
function track(kind, queue, resource, callback, isListed) {
  const entry = Tag.set(resource, new Entry(kind, queue, callback));
  entry.isShown ||= isListed;
  return entry;
}

/** @type {(timer: any, entry: Waiting, start?: number) => void} */
function arm(timer, entry, start = clock.now()) {
  entry.move(Move.TRANSFER);
  entry.join(Math.floor(start) + Math.trunc(timer._idleTimeout));
  if (!timer.hasRef()) entry.move(Move.UNREF);
}

/** @type {(holder: any, name: string, after: (target: any, entry: Waiting) => void, takesTarget?: boolean) => void} */
function observe(holder, name, after, takesTarget = false) {
  const original = holder[name];
  holder[name] = new Proxy(original, {
    apply(_, self, given) {
      const result = apply(original, self, given);
      const target = takesTarget ? given[0] : self;
      const entry = typeof target === 'object' && target && Tag.of(target);
      if (entry?.job) after(target, entry);
      return result;
    },
  });
}

/** @type {(target: any, entry: Waiting) => void} */
const noteClear = (target, entry) => target._destroyed && entry !== turn.entry && entry.move(Move.CANCEL);
const observed = new WeakSet();

/** @param {any} prototype */
function observeClass(prototype) {
  if (observed.has(prototype)) return;
  observed.add(prototype);
  observe(prototype, 'ref', (_, entry) => entry.move(Move.REF));
  observe(prototype, 'unref', (_, entry) => entry.move(Move.UNREF));
  observe(prototype, Symbol.dispose in prototype ? /** @type {any} */ (Symbol.dispose) : 'hasRef', noteClear);
  if (prototype.refresh) observe(prototype, 'refresh', (timer, entry) => timer._destroyed || arm(timer, entry));
  if (prototype.close) observe(prototype, 'close', noteClear);
}

/** @type {(id: number, type: string, trigger: number, resource: any) => void} */
function init(id, type, _trigger, resource) {
  if (type === 'PROMISE' || state.isOurOwnWork) return;
  settle();
  if (type === 'TickObject') {
    const entry = track(JobKind.TICK, Queue.TICKS, resource, resource.callback, isUsers(resource.callback));
    if (entry.isShown) entry.join();
  } else if (type === 'Microtask') {
    const entry = Tag.set(resource, new Entry(JobKind.MICROTASK, Queue.MICROTASKS, 'microtask'));
    if (probes.depth > 0 || entry.isShown) entry.join();
  } else if (type === 'Timeout' || type === 'Immediate') {
    const callback = resource._onTimeout ?? resource._onImmediate;
    const kind = type === 'Immediate' ? JobKind.IMMEDIATE : resource._repeat ? JobKind.INTERVAL : JobKind.TIMEOUT;
    const entry = track(kind, type === 'Timeout' ? Queue.TIMERS : Queue.IMMEDIATES, resource, callback, isUsers(callback));
    observeClass(Object.getPrototypeOf(resource));
    if (type === 'Immediate') entry.join();
    else if (entry.isShown || resource.hasRef()) arm(resource, entry);
    if (entry.job) listed.set(id, entry);
  } else initIo(id, type, resource);
}

/** @type {(id: number, type: string, resource: any) => void} */
function initIo(id, type, resource) {
  const isHash = type.endsWith('REQUEST') && !type.startsWith('HTTP');
  const label = REQUESTS[type] ?? HANDLES[type] ?? (isHash ? type.replace(/_?REQUEST/, '') : type).toLowerCase();
  const entry = Tag.set(resource, new Entry(HANDLES[type] ? JobKind.HANDLE : JobKind.IO, HANDLES[type] ? Queue.HANDLES : Queue.POLL, label));
  if (MAY_BE_PENDING.includes(label)) loopCountAtRequest.set(entry, phases.loopCount());
  const list = () => {
    // A synchronous hash is a resource too, but gets no callback.
    if ((isHash && !resource.ondone && !resource.promise) || (entry.from.site === NONE && !live.showsInternals)) return;
    entry.join(clock.now());
    listed.set(id, entry);
    if (HANDLES[type]) handles.set(entry, { handle: resource, isReferenced: true });
  };
  if (REQUESTS[type] || HANDLES[type] || isHash) turn.unsettled.push(list);
}

/** @param {any} resource */
const isClosing = (resource) => Object.getOwnPropertySymbols(resource).some((key) => key.description === 'handle_onclose');

/** @param {number} id */
function before(id) {
  const resource = executionAsyncResource();
  /** @type {Waiting | undefined} */
  const entry = Tag.of(resource);
  if (!(entry instanceof Entry)) return;
  const isIo = entry.queue === Queue.POLL || entry.queue === Queue.HANDLES;
  // Only these can be entered from inside another callback.
  if (isIo && (turn.entry ? phases.loopCount() <= phases.loop.iteration : phases.loopCount() === 0)) return;
  close();
  openId = id;
  if (entry.queue === Queue.TIMERS) phases.arrive(Stage.TIMERS);
  else if (entry.queue === Queue.IMMEDIATES) phases.arrive(Stage.CHECK);
  open(isIo ? ioCall(resource, entry) : entry);
  turn.began = clock.now();
}

/** @type {(resource: any, entry: Waiting) => Waiting} */
function ioCall(resource, entry) {
  const isPending = loopCountAtRequest.get(entry) === phases.loopCount();
  const isClose = isClosing(resource) || (entry.queue === Queue.POLL && !!resource.handle && isClosing(resource.handle) && !isPending);
  phases.arrive(isClose ? Stage.CLOSE : isPending ? Stage.PENDING : Stage.POLL);
  const kind = isClose ? JobKind.CLOSE : isPending ? JobKind.DEFERRED_IO : JobKind.IO;
  if (entry.queue === Queue.HANDLES && isClose) forget(entry);
  if (entry.queue === Queue.HANDLES || !entry.isWaiting) {
    return new Entry(kind, isClose ? Queue.CLOSE : isPending ? Queue.PENDING : Queue.POLL, entry.label, entry.from);
  }
  if (kind !== entry.kind && entry.job) addAmendment(entry.job.id, (entry.kind = kind), NONE);
  return entry;
}

/** @param {Waiting} entry */
function forget(entry) {
  entry.move(entry.queue === Queue.TIMERS || entry.queue === Queue.IMMEDIATES ? Move.CANCEL : Move.TRANSFER);
  handles.delete(entry);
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
  else if (!entry.isWaiting) listed.delete(id);
  if (handles.size > 0 && handles.size <= MOST_HANDLES_WATCHED) watchHandles();
  close();
}

function watchHandles() {
  handles.forEach((seen, entry) => {
    const isReferenced = !!seen.handle.hasRef?.();
    if (isReferenced !== seen.isReferenced) entry.move(isReferenced ? Move.REF : Move.UNREF);
    seen.isReferenced = isReferenced;
  });
}

/** @param {number} id */
function destroy(id) {
  const entry = listed.get(id);
  if (entry && listed.delete(id)) forget(entry);
}

function start() {
  const timers = load('timers');
  for (const name of ['clearTimeout', 'clearInterval', 'clearImmediate']) {
    observe(timers, name, noteClear, true);
    global[name] = timers[name];
  }
  for (const name of ['setTimeout', 'setInterval', 'setImmediate']) {
    global[name] = timers[name] = new Proxy(timers[name], {
      apply(original, self, given) {
        if (typeof given[0] !== 'function' && turn.isAnnounced) mark(Mark.TIMER_WITHOUT_FUNCTION);
        return apply(original, self, given);
      },
    });
  }
  // Before Node 24 no option keeps these hooks off promises, where they would show when printed.
  const { promiseHooks } = load('v8');
  const hookPromises = promiseHooks.createHook;
  promiseHooks.createHook = () => () => {};
  createHook({ init, before, after, destroy, trackPromises: false }).enable();
  promiseHooks.createHook = hookPromises;
}

module.exports = { start };
