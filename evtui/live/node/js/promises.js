// Follows native promises. V8 says when a reaction runs, but not when it is queued: that is when
// its promise settles, or at once if it has.

const { Map, isObject, list } = require('../../../runtime/js/intrinsics.js');
const { isNoted, note } = require('../../../runtime/js/happenings.js');
const { mark } = require('../../../runtime/js/marks.js');
const probes = require('../../../runtime/js/probes.js');
const { Happening, JobKind, Maker, Mark, Queue, live } = require('../../../runtime/js/settings.js');
const {
  GeneratorCall,
  NONE,
  NOWHERE,
  origin,
  running,
  siteAt,
} = require('../../../runtime/js/stack.js');
const { addPromise, addSettlement, addWait, nextStep } = require('../../../runtime/js/tables.js');
const { NOBODY, through } = require('../../js/causes.js');
const { requireIterable } = require('../../js/iterables.js');
const { load } = require('./node.js');
const phases = require('./phases.js');
const { stateOf } = require('./promise-state.js');
const { Entry, Tag, causeNow, originNow, ownerNow, settle, turn } = require('../../js/entries.js');
const { announce, close, open } = require('./turns.js');

/** @typedef {import('../../../runtime/js/stack.js').Origin} Origin */

/** Following every promise of a package's would slow it. */
const FARTHEST = 4;

class Followed {
  isSettled = false;
  isRejected = false;
  /**
   * How many jobs lie between the program's code and its making. If any do, or the code had just
   * left the stack, it is followed only for the sake of causes, and its jobs are not listed.
   */
  distance = 0;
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
/** The promise whose job is running. @type {Followed | null} */
let reacting = null;

/** One call of an async function or a generator. */
class Activation extends GeneratorCall {
  owner = newest;
  /** A generator can come back through a `catch`, which does not know its site. */
  pausedAt = this.fn;
  /** The job in which it last went on the stack. */
  job = running.job;
  /** Where it last left the stack, if that is known. @type {Origin | null} */
  left = null;

  /** @type {(value?: unknown, from?: Origin) => unknown} */
  away(value, from) {
    if (this.depthBelow === NONE) return value;
    // Folded code gets no frames, except at an await.
    const isOnTop = probes.on && probes.depth === this.depthBelow + 1;
    this.left = from ?? (isOnTop ? origin() : null);
    // An await with no probe, such as that of `await using`, has left its callers behind.
    if (this.job !== running.job) this.depthBelow = 0;
    return super.away(value);
  }

  /** @type {(value: unknown, site: number) => unknown} */
  pause(value, site) {
    awaiting = { value, from: origin(site), activation: this };
    this.pausedAt = site;
    if (isNoted()) note(Happening.PAUSED, { site });
    return this.away(value, awaiting.from);
  }

  /**
   * Begin a `for await`.
   * @type {(value: any, spelling: string) => unknown}
   */
  iterate(value, spelling) {
    requireIterable(value, spelling);
    return this.away(value);
  }

  /** @type {(value?: unknown, site?: number) => unknown} */
  back(value, site = this.pausedAt ?? this.fn) {
    if (this.depthBelow !== NONE) return value;
    if (!turn.isAnnounced) {
      // V8 makes the promises of a `for await` while the call is off the stack.
      if (this.left && turn.entry?.kind === JobKind.LIBRARY) turn.entry.owner = this.left;
      announce(site, JobKind.AWAIT);
    }
    super.back();
    this.job = running.job;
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

/**
 * @type {(promise: Followed, cause: import('../../js/causes.js').Cause,
 *   outcome: import('../../js/causes.js').Outcome | null) => void}
 */
function queueReaction({ reaction, distance }, cause, outcome) {
  reaction?.causedBy(cause, outcome);
  if (distance === 0) reaction?.join();
}

/** @type {(promise: Followed, from: Origin, cause: import('../../js/causes.js').Cause) => void} */
function adopt(promise, from, cause) {
  promise.reaction = new Entry(JobKind.ADOPT, Queue.MICROTASKS, '', from);
  queueReaction(promise, cause, null);
}

/** @type {(promise: object, parent?: object) => void} */
function init(promise, parent) {
  const isQuiet = probes.depth === 0 && !awaiting && !live.showsInternals;
  // V8 makes promises of its own for adoption, `finally`, `for await` and async generators.
  const distance = !isQuiet ? 0 : turn.isAnnounced ? 1 : (reacting?.distance ?? FARTHEST) + 1;
  if (distance > FARTHEST) return;
  settle();
  const wait = awaiting;
  // V8 first wraps what is awaited, unless that is a promise.
  const isWrapper = wait && parent !== wait.value;
  const from = wait?.from ?? originNow();
  const child = Tag.set(
    promise,
    new Followed(
      wait || isQuiet ? NONE : (newest = addPromise(Maker.STATEMENT, from.site, from.site)),
    ),
  );
  child.distance = distance;
  if (wait) child.isSureToFulfil = !isWrapper || !isObject(wait.value);
  if (wait && isWrapper) wait.value = promise;
  if (!parent || isWrapper) return;
  awaiting = null;
  child.resumes = wait?.activation ?? null;
  child.reaction = new Entry(JobKind.LIBRARY, Queue.MICROTASKS, 'promise job', from);
  // It serves whoever waits. A lock or a pool settles its promises on behalf of someone else.
  child.reaction.owner = wait?.from ?? (probes.depth > 0 ? from : ownerNow());
  let known = Tag.of(parent);
  if (!(known instanceof Followed)) {
    known = Tag.set(parent, new Followed(NONE));
    const state = stateOf(parent);
    Object.assign(known, {
      isSettled: state !== 'pending',
      isRejected: state === 'rejected',
      distance,
    });
  }
  if (known.isSettled) {
    const outcome = { wasPending: false, isRejected: known.isRejected, byReturn: false };
    return queueReaction(child, causeNow(wait?.from.site), outcome);
  }
  (known.children ??= list()).push(child);
  if (wait) addWait(known.id, JobKind.AWAIT, from.site, wait.activation.owner);
  else if (child.id !== NONE && known.id !== NONE)
    addWait(known.id, JobKind.LIBRARY, from.site, child.id);
}

/**
 * V8 calls this before the state changes, and at times when the promise only begins to follow another.
 * @param {object} promise
 */
function settled(promise) {
  const known = Tag.of(promise);
  if (!(known instanceof Followed)) return;
  // Reading a state is slow, and `init` does it if something comes to wait for this promise.
  if (known.distance > 0 && !known.children) {
    known.reaction = null;
    return void Tag.set(promise, undefined);
  }
  settle();
  const isResult =
    known === reacting || (known.id !== NONE && known.id === reacting?.resumes?.owner);
  const byReturn = isResult && probes.depth === 0 && turn.entry?.kind !== JobKind.ADOPT;
  const cause = causeNow();
  known.reaction = null;
  const from = originNow();
  const step = nextStep() - 1;
  turn.unsettled.push(() => {
    const state = known.isSureToFulfil ? 'fulfilled' : stateOf(promise);
    if (state === 'pending') return adopt(known, from, cause);
    const isRejected = state === 'rejected';
    if (isRejected && turn.isAnnounced && known.distance === 0) mark(Mark.REJECTION);
    known.isSettled = true;
    known.isRejected = isRejected;
    known.rejectedAt = from;
    known.rejectedStep = step;
    if (known.id !== NONE) addSettlement(known.id, +isRejected);
    const outcome = { wasPending: true, isRejected, byReturn };
    known.children?.forEach((child) => queueReaction(child, cause, outcome));
    if (known.id !== NONE && turn.isAnnounced && isNoted()) {
      const job = known.children?.[0].reaction?.job?.id ?? NONE;
      note(isRejected ? Happening.REJECTED : Happening.FULFILLED, { promise: known.id, job });
    }
    known.children = null;
  });
}

/** @param {object} promise */
function before(promise) {
  close();
  awaiting = null;
  const known = Tag.of(promise);
  phases.arriveForDrain(!!known?.reaction?.isWaiting);
  reacting = known instanceof Followed ? known : null;
  open(known?.reaction ?? unfollowedJob());
  known?.resumes?.back();
}

function unfollowedJob() {
  const entry = new Entry(JobKind.LIBRARY, Queue.MICROTASKS, 'promise job');
  entry.owner = NOBODY;
  entry.cause = turn.root;
  entry.cause = through(entry);
  return entry;
}

function after() {
  // A callback that returns a thenable leaves its promise pending, and V8 need not say so.
  const { entry } = turn;
  if (
    reacting &&
    entry &&
    reacting.reaction === entry &&
    entry.kind === JobKind.LIBRARY &&
    !reacting.resumes
  ) {
    settle();
    adopt(reacting, originNow(), causeNow());
  }
  close();
  reacting = null;
}

function start() {
  load('v8').promiseHooks.createHook({ init, settled, before, after });
}

module.exports = { Activation, ModuleActivation, isAModulePaused, start };
