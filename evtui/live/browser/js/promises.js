// Follows native promises, through `then`. Only a reaction's turn shows that a promise has settled.

const {
  NativePromise,
  Object,
  apply,
  global,
  isObject,
  list,
} = require('../../../runtime/js/intrinsics.js');
const { mark } = require('../../../runtime/js/marks.js');
const { member } = require('../../../runtime/js/paths.js');
const probes = require('../../../runtime/js/probes.js');
const { unwrap } = require('../../../runtime/js/proxies.js');
const { JobKind, Maker, Mark, Move, Queue, Stage } = require('../../../runtime/js/settings.js');
const { NONE, NOWHERE } = require('../../../runtime/js/stack.js');
const {
  addPromise,
  addSettlement,
  addWait,
  backdate,
  nextStep,
} = require('../../../runtime/js/tables.js');
const { Tag, causeNow, ownerNow, turn } = require('../../js/entries.js');
const { intercept } = require('./intercept.js');
const { assume, markers, queueTaskMarker } = require('./markers.js');
const { beginTask, joinTasks } = require('./tasks.js');
const {
  askedFor,
  call,
  close,
  giveCallback,
  markHere,
  notBeforeTheTask,
  open,
  placeMicrotask,
} = require('./turns.js');

/** @typedef {ReturnType<typeof askedFor>} Waiting */

const { prototype } = NativePromise;

/** Whether a reaction has to wait for its promise. */
const Wait = { UNKNOWN: 0, CERTAIN: 1, MARKED: 2 };

class Followed {
  /** Its row, once the user's code has waited for it or made it with `then`. */
  id = NONE;
  isSettled = false;
  /** It is the result of a `then`, so it is known to be pending until that callback has run. */
  isInSight = false;
  /** The work of the browser's that will settle it. @type {Waiting | null} */
  work = null;
  /** With which that work is a task from the start. */
  priority = NONE;
  /** The callback whose result it got. @type {import('../../js/causes.js').Cause | null} */
  settler = null;
  /** Those that a callback resolved with it. @type {Followed[] | null} */
  adopters = null;
  rejectedStep = NONE;
  rejectedAt = NOWHERE;
}

/** How many promises the user's code waits for, and how many of those the browser is working on. */
const awaited = { promises: 0, works: 0 };

/** @type {(promise: object) => Followed} */
const followed = (promise) => Tag.of(promise) ?? Tag.set(promise, new Followed());

/** @param {unknown} value */
const isPlainPromise = (value) =>
  isObject(value) && unwrap(value) === value && Object.getPrototypeOf(value) === prototype;

/** Without running its code. @param {unknown} value */
function mayBeThenable(value) {
  const then = isObject(value) && member(value, 'then');
  return !!then && (!!then.obstacle || typeof then.value === 'function');
}

/** @type {(promise: Followed, maker: number, site: number) => void} */
function giveRow(promise, maker, site) {
  if (promise.isSettled || promise.id !== NONE) return;
  promise.id = addPromise(maker, site, site);
  awaited.promises++;
}

/** @type {(promise: Followed, isRejected: number, step?: number) => void} */
function noteSettled(promise, isRejected, step = nextStep()) {
  if (promise.isSettled) return;
  promise.isSettled = true;
  if (promise.id === NONE) return;
  awaited.promises--;
  addSettlement(promise.id, isRejected);
  backdate('settlements', step < nextStep() ? notBeforeTheTask(step) : step);
}

/**
 * A handler of ours would hide an unhandled rejection, so work is listed once the page waits for it.
 * @type {(promise: Followed, kind: number, site: number, owner?: number) => void}
 */
function noteWait(promise, kind, site, owner = NONE) {
  if (promise.isSettled) return;
  giveRow(promise, Maker.UNSEEN, site);
  addWait(promise.id, kind, site, owner);
  const { work, priority } = promise;
  if (!work || work.job) return;
  awaited.works++;
  if (priority === NONE) work.join(Infinity, true);
  else joinTasks(work, priority, true);
}

/** The browser's work is a task of its own, unless the page's code has settled it, as by aborting. @param {Followed} promise */
function finishWork(promise) {
  const { work, priority } = promise;
  promise.work = null;
  if (!work) return;
  if (work.job) awaited.works--;
  if (markers.waiting > 0) return work.move(Move.TRANSFER);
  beginTask(Stage.TASK, work, priority === NONE ? undefined : priority);
  open(work);
  assume(causeNow(NONE));
  close();
}

/**
 * A reaction's turn has come. The markers tell whether it had to wait, if that was not known.
 * @type {(entry: Waiting, promise: Followed, isRejected: boolean, wait: number) => void}
 */
function placeReaction(entry, promise, isRejected, wait) {
  close();
  finishWork(promise);
  placeMicrotask(entry);
  const wasPending = wait === Wait.CERTAIN || markers.current.reaction !== entry;
  const settler = wait !== Wait.UNKNOWN && wasPending && promise.settler;
  if (settler) entry.cause = settler;
  if (wait !== Wait.UNKNOWN) entry.outcome = { wasPending, isRejected, byReturn: !!settler };
  noteSettled(promise, +isRejected, entry.queued);
}

/** @type {(result: Followed, value: unknown, hasThrown: boolean) => void} */
function noteResult(result, value, hasThrown) {
  result.isInSight = false;
  if (hasThrown && turn.isAnnounced) mark(Mark.REJECTION);
  if (hasThrown || !mayBeThenable(value)) {
    result.settler = causeNow(NONE);
    result.rejectedStep = turn.isAnnounced ? nextStep() - 1 : NONE;
    noteSettled(result, +hasThrown);
  } else if (isPlainPromise(value)) {
    const adopted = followed(/** @type {object} */ (value));
    (adopted.adopters ??= list()).push(result);
    if (result.id !== NONE) noteWait(adopted, JobKind.ADOPTED, turn.from.site, result.id);
  } else noteSettled(result, NONE); // What a thenable does is not seen.
}

/** While `finally` calls `then` with functions of its own. @type {Function | null} */
let onFinally = null;

/** What one call of `then` leaves on a promise. */
class Reaction {
  entry = askedFor(JobKind.THEN, Queue.MICROTASKS, '');
  result = new Followed();
  cleanUp = onFinally;

  /**
   * @param {Followed} promise
   * @param {any[]} handlers
   */
  constructor(promise, handlers) {
    this.promise = promise;
    this.onFulfilled = handlers[0];
    this.onRejected = handlers[1];
    this.wait = promise.isInSight ? Wait.CERTAIN : probes.depth > 0 ? Wait.MARKED : Wait.UNKNOWN;
    // Called with an empty stack, `then` is the job that makes one promise follow another.
    this.adopter = turn.entry ? undefined : promise.adopters?.shift();
    this.entry.owner = probes.depth > 0 ? this.entry.from : ownerNow();
    this.result.isInSight = true;
  }

  /** @type {(isRejected: boolean, value: unknown) => unknown} */
  run(isRejected, value) {
    const { entry, cleanUp } = this;
    const handler = isRejected ? this.onRejected : this.onFulfilled;
    const hasHandler = typeof handler === 'function';
    if (hasHandler) giveCallback(entry, cleanUp ?? handler);
    entry.kind = cleanUp ? JobKind.FINALLY : KINDS[+hasHandler][+isRejected];
    placeReaction(entry, this.promise, isRejected, this.wait);
    if (this.adopter) noteSettled(this.adopter, +isRejected);
    try {
      return call(entry, this.react, this, [hasHandler ? handler : null, isRejected, value], true);
    } finally {
      queueTaskMarker(); // What its result queues is known by `settler`, and the rest is not.
    }
  }

  /** @type {(handler: Function | null, isRejected: boolean, value: unknown) => unknown} */
  react(handler, isRejected, value) {
    let hasThrown = true;
    try {
      if (handler) value = handler(value);
      else if (isRejected) throw value;
      hasThrown = false;
      return value;
    } finally {
      noteResult(this.result, value, hasThrown);
    }
  }
}

/** @type {(original: Function, self: any, given: any[]) => unknown} */
function then(original, self, given) {
  if (!isObject(self) || unwrap(self) !== self) return apply(original, self, given);
  const reaction = new Reaction(followed(self), given);
  const { promise, result, entry } = reaction;
  onFinally = null;
  /** @type {((value: unknown) => unknown)[]} */
  const standIns = [(value) => reaction.run(false, value), (value) => reaction.run(true, value)];
  if (reaction.wait === Wait.MARKED) markHere(entry);
  const made = apply(original, self, standIns);
  if (reaction.wait === Wait.MARKED) markHere();
  if (probes.depth > 0) {
    const { site } = entry.from;
    giveRow(promise, Maker.UNSEEN, site);
    giveRow(result, Maker.STATEMENT, site);
    result.rejectedAt = entry.from;
    noteWait(promise, JobKind.LIBRARY, site, result.id);
  }
  if (isObject(made)) Tag.set(made, result);
  return made;
}

/** By whether it has a handler, and then by whether its promise was rejected. */
const KINDS = [
  [JobKind.PASS_VALUE, JobKind.PASS_ERROR],
  [JobKind.THEN, JobKind.CATCH],
];

/** @type {(promise: unknown, kind: number, label: string, priority?: number) => unknown} */
function settledByTheBrowser(promise, kind, label, priority = NONE) {
  if (probes.depth > 0 && isPlainPromise(promise)) {
    const work = askedFor(kind, Queue.TIMERS, label);
    Object.assign(followed(/** @type {object} */ (promise)), { work, priority });
  }
  return promise;
}

function start() {
  intercept(prototype, 'then', then);
  intercept(prototype, 'finally', (original, self, given) => {
    onFinally = typeof given[0] === 'function' ? given[0] : null;
    try {
      return apply(original, self, given);
    } finally {
      onFinally = null;
    }
  });
  intercept(global, 'queueMicrotask', (original, self, given) => {
    const callback = given[0];
    if (typeof callback !== 'function') return apply(original, self, given);
    const entry = askedFor(JobKind.MICROTASK, Queue.MICROTASKS, callback);
    const { cause, queued } = entry;
    const standIn = () => {
      placeMicrotask(entry);
      if (cause.step !== NONE) Object.assign(entry, { cause, queued });
      call(entry, callback, undefined, []);
    };
    return apply(original, self, [standIn]);
  });
}

module.exports = {
  awaited,
  followed,
  isPlainPromise,
  Wait,
  mayBeThenable,
  noteWait,
  placeReaction,
  settledByTheBrowser,
  start,
};
