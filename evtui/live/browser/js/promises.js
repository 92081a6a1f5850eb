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
const { NONE, NOWHERE, currentSite, origin } = require('../../../runtime/js/stack.js');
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

class Followed {
  /** Its row, once the user's code has waited for it or made it with `then`. */
  id = NONE;
  isSettled = false;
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

/** @type {(promise: Followed, isRejected: number, step?: number) => void} */
function noteSettled(promise, isRejected, step = nextStep()) {
  if (promise.isSettled) return;
  promise.isSettled = true;
  if (promise.id === NONE) return;
  addSettlement(promise.id, isRejected);
  backdate('settlements', step < nextStep() ? notBeforeTheTask(step) : step);
}

/**
 * A handler of ours would hide an unhandled rejection, so work is listed once the page waits for it.
 * @type {(promise: Followed, kind: number, site: number, owner?: number) => void}
 */
function noteWait(promise, kind, site, owner = NONE) {
  if (promise.isSettled) return;
  if (promise.id === NONE) promise.id = addPromise(Maker.UNSEEN, site, site);
  addWait(promise.id, kind, site, owner);
  const { work, priority } = promise;
  if (!work || work.job) return;
  if (priority === NONE) work.join(Infinity, true);
  else joinTasks(work, priority, true);
}

/** The browser's work is a task of its own, unless the page's code has settled it, as by aborting. @param {Followed} promise */
function finishWork(promise) {
  const { work, priority } = promise;
  promise.work = null;
  if (!work) return;
  if (markers.waiting > 0) return work.move(Move.TRANSFER);
  beginTask(Stage.TASK, work, priority === NONE ? undefined : priority);
  open(work);
  assume(causeNow(NONE));
  close();
}

/**
 * A reaction's turn has come.
 * @type {(entry: Waiting, promise: Followed, isRejected: boolean, wasMarked: boolean) => void}
 */
function placeReaction(entry, promise, isRejected, wasMarked) {
  close();
  finishWork(promise);
  placeMicrotask(entry);
  const wasPending = markers.current.reaction !== entry;
  const settler = wasMarked && wasPending && promise.settler;
  if (settler) entry.cause = settler;
  if (wasMarked) entry.outcome = { wasPending, isRejected, byReturn: !!settler };
  noteSettled(promise, +isRejected, entry.queued);
}

/** With markers around it, a reaction that is queued at once is told apart. @type {<T>(entry: Waiting, subscribe: () => T) => T} */
function marked(entry, subscribe) {
  markHere(entry);
  const result = subscribe();
  markHere();
  return result;
}

/** @type {(result: Followed, value: unknown, hasThrown: boolean) => void} */
function noteResult(result, value, hasThrown) {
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

/** @type {(original: Function, self: any, given: any[]) => unknown} */
function then(original, self, given) {
  const cleanUp = onFinally;
  onFinally = null;
  if (!isObject(self) || unwrap(self) !== self) return apply(original, self, given);
  const [promise, result] = [followed(self), new Followed()];
  const entry = askedFor(JobKind.THEN, Queue.MICROTASKS, '');
  entry.owner = ownerNow();
  // Called with an empty stack, it is the job that makes one promise follow another.
  const adopter = !turn.entry && promise.adopters?.shift();

  /** @type {(handler: any, isRejected: boolean) => (value: unknown) => unknown} */
  const standIn = (handler, isRejected) => (value) => {
    const hasHandler = typeof handler === 'function';
    if (hasHandler) giveCallback(entry, cleanUp ?? handler);
    entry.kind = cleanUp ? JobKind.FINALLY : KINDS[+hasHandler][+isRejected];
    placeReaction(entry, promise, isRejected, isUsers);
    if (adopter) noteSettled(adopter, +isRejected);
    const react = () => {
      let hasThrown = true;
      try {
        if (isRejected && !hasHandler) throw value;
        if (hasHandler) value = handler(value);
        hasThrown = false;
        return value;
      } finally {
        noteResult(result, value, hasThrown);
      }
    };
    try {
      return call(entry, react, undefined, [], true);
    } finally {
      queueTaskMarker(); // What its result queues is known by `settler`, and the rest is not.
    }
  };
  const subscribe = () =>
    apply(original, self, [standIn(given[0], false), standIn(given[1], true)]);
  const isUsers = probes.depth > 0;
  const made = isUsers ? marked(entry, subscribe) : subscribe();
  if (isUsers) {
    const site = currentSite();
    if (!promise.isSettled && promise.id === NONE)
      promise.id = addPromise(Maker.UNSEEN, site, site);
    result.id = addPromise(Maker.STATEMENT, site, site);
    result.rejectedAt = origin();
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
  followed,
  isPlainPromise,
  marked,
  mayBeThenable,
  noteWait,
  placeReaction,
  settledByTheBrowser,
  start,
};
