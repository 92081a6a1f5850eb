// Follows native promises. V8 says when a reaction runs, but not when it is queued: that is when
// its promise settles, or at once if it has.

const {
  Map,
  Object,
  Symbol,
  TypeError,
  isObject,
  list,
  string,
} = require('../../../runtime/js/intrinsics.js');
const { mark } = require('../../../runtime/js/marks.js');
const probes = require('../../../runtime/js/probes.js');
const { JobKind, Maker, Mark, Queue, live } = require('../../../runtime/js/settings.js');
const { GeneratorCall, NONE, NOWHERE, origin, siteAt } = require('../../../runtime/js/stack.js');
const { addPromise, addSettlement, addWait, nextStep } = require('../../../runtime/js/tables.js');
const { load, util } = require('./node.js');
const phases = require('./phases.js');
const { stateOf } = require('./promise-state.js');
const { Entry, Tag, announce, close, open, originNow, settle, turn } = require('./turns.js');

/** @typedef {import('../../../runtime/js/stack.js').Origin} Origin */

class Followed {
  isSettled = false;
  /** V8 made it for an `await`, and will fulfil it, so its state need not be read. */
  isSureToFulfil = false;
  /** What runs in order to settle it. @type {InstanceType<typeof Entry> | null} */
  reaction = null;
  /**
   * The call that its reaction resumes, if it was made for an `await`.
   * @type {Activation | null}
   */
  resumes = null;
  /** @type {Followed[] | null} */
  children = null;
  rejectedStep = NONE;
  rejectedAt = NOWHERE;

  /** @param {number} id */
  constructor(id) {
    this.id = id;
  }
}

/**
 * The `await` whose promises V8 is about to make.
 * @type {{ value: unknown, from: Origin, activation: Activation } | null}
 */
let awaiting = null;
let newest = NONE;

/** Without running a getter or a trap. @param {unknown} value */
function mayBeIterable(value) {
  for (let link = value; link !== null; link = Object.getPrototypeOf(link)) {
    if (util.types.isProxy(link)) return true;
    const has = (/** @type {symbol} */ key) => Object.hasOwn(/** @type {any} */ (link), key);
    if (has(Symbol.asyncIterator) || has(Symbol.iterator)) return true;
  }
  return false;
}

/** One call of an async function or a generator. */
class Activation extends GeneratorCall {
  owner = newest;
  /** A generator can come back through a `catch`, which does not know its site. */
  pausedAt = this.fn;

  /** @type {(value: unknown, site: number) => unknown} */
  pause(value, site) {
    awaiting = { value, from: origin(site), activation: this };
    this.pausedAt = site;
    return this.away(value);
  }

  /**
   * Begin a `for await`. V8 would name this call in its error, where it names the program's code.
   * @type {(value: any, spelling: string) => unknown}
   */
  iterate(value, spelling) {
    if (value !== null && value !== undefined && !mayBeIterable(value)) {
      const isCall = string.endsWith(spelling, '(...)');
      const what = isCall ? 'a function or its return value is not ' : '';
      throw new TypeError(`${spelling} is not ${what}async iterable`);
    }
    return this.away(value);
  }

  /** @type {(value?: unknown, site?: number) => unknown} */
  back(value, site = this.pausedAt ?? this.fn) {
    if (this.depthBelow !== NONE) return value;
    if (!turn.isAnnounced) announce(site, JobKind.AWAIT);
    super.back();
    siteAt[probes.depth] = site;
    return value;
  }
}

/** @type {Map<ModuleActivation, true>} */
const unfinishedModules = new Map();

class ModuleActivation extends Activation {
  /** @param {number} site */
  constructor(site) {
    super(site);
    unfinishedModules.set(this, true);
  }

  /** Its last statement has run. */
  done() {
    unfinishedModules.delete(this);
    this.away();
    if (probes.depth === 0) close();
  }
}

/** Whether a module waits at a top-level await. One that threw or returned never left the stack. */
function isAModulePaused() {
  let isPaused = false;
  unfinishedModules.forEach((_, module) => (isPaused ||= module.depthBelow === NONE));
  return isPaused;
}

/** @type {(promise: object, parent?: object) => void} */
function init(promise, parent) {
  if (probes.depth === 0 && !awaiting && !live.showsInternals) return;
  settle();
  const wait = awaiting;
  // V8 first wraps what is awaited, unless that is a promise.
  const isWrapper = wait && parent !== wait.value;
  const from = wait?.from ?? originNow();
  const child = Tag.set(
    promise,
    new Followed(wait ? NONE : (newest = addPromise(Maker.STATEMENT, from.site, from.site))),
  );
  if (wait) child.isSureToFulfil = !isWrapper || !isObject(wait.value);
  if (wait && isWrapper) wait.value = promise;
  if (!parent || isWrapper) return;
  awaiting = null;
  child.resumes = wait?.activation ?? null;
  child.reaction = new Entry(JobKind.LIBRARY, Queue.MICROTASKS, 'promise job', from);
  let known = Tag.of(parent);
  if (!(known instanceof Followed)) {
    known = Tag.set(parent, new Followed(NONE));
    known.isSettled = stateOf(parent) !== 'pending';
  }
  if (known.isSettled) return child.reaction.join();
  (known.children ??= list()).push(child);
  if (wait) addWait(known.id, JobKind.AWAIT, from.site, wait.activation.owner);
}

/**
 * V8 calls this before the state changes, and also when the promise only begins to follow another.
 * @param {object} promise
 */
function settled(promise) {
  const known = Tag.of(promise);
  if (!(known instanceof Followed)) return;
  settle();
  known.reaction = null;
  const from = originNow();
  const step = nextStep() - 1;
  turn.unsettled.push(() => {
    const state = known.isSureToFulfil ? 'fulfilled' : stateOf(promise);
    if (state === 'pending')
      return (known.reaction = new Entry(JobKind.ADOPT, Queue.MICROTASKS, '', from)).join();
    if (state === 'rejected' && turn.isAnnounced) mark(Mark.REJECTION);
    Object.assign(known, { isSettled: true, rejectedAt: from, rejectedStep: step });
    if (known.id !== NONE) addSettlement(known.id);
    known.children?.forEach((child) => child.reaction?.join());
    known.children = null;
  });
}

/** @param {object} promise */
function before(promise) {
  close();
  awaiting = null;
  const known = Tag.of(promise);
  phases.arriveForDrain(!!known?.reaction?.isWaiting);
  open(known?.reaction ?? new Entry(JobKind.LIBRARY, Queue.MICROTASKS, 'promise job'));
  known?.resumes?.back();
}

function start() {
  load('v8').promiseHooks.createHook({ init, settled, before, after: () => close() });
}

module.exports = { Activation, ModuleActivation, isAModulePaused, start };
