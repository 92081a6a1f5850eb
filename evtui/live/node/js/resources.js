// Follows Node's callbacks with async hooks. `timers.js` and `io.js` know the kinds of resource.

const clock = require('./clock.js');
const { identify, ownName } = require('../../../runtime/js/functions.js');
const {
  Object,
  WeakMap,
  functionText,
  global,
  string,
} = require('../../../runtime/js/intrinsics.js');
const probes = require('../../../runtime/js/probes.js');
const { JobKind, Move, Queue, Stage } = require('../../../runtime/js/settings.js');
const { NONE } = require('../../../runtime/js/stack.js');
const { watchHooks, watchTest } = require('./call-sites.js');
const { initIo, ioCall, isNested } = require('./io.js');
const { hookResources, load, util } = require('./node.js');
const { state } = require('./sending.js');
const phases = require('./phases.js');
const { Entry, Tag, settle, turn } = require('../../js/entries.js');
const { arm, observeClass, watchTimerFunctions } = require('./timers.js');
const { announce, close, open } = require('./turns.js');
const { checkAfterCallback, checkWatched, watched } = require('./watched.js');

require('./fake-timers.js');

/** @typedef {InstanceType<typeof Entry>} Waiting */

const { AsyncResource, executionAsyncResource } = load('async_hooks');

/** Node queues the same few again and again. */
const othersFunctions = new WeakMap();
let openId = NONE;
const isInHookedCallback = () => openId !== NONE;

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
  else if (!(resource instanceof AsyncResource)) initIo(type, resource, isInHookedCallback);
}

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
  checkAfterCallback();
  close();
}

function start() {
  state.beforeBurstSend = checkWatched;
  watchTimerFunctions();
  watchHooks(hookResources({ init, before, after }));
}

module.exports = { start };
