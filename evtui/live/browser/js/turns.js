// Callbacks in a real page. One gets steps if the user's code asked for it, or once it reaches that
// code or prints.

const { sent } = require('./channel.js');
const clock = require('./clock.js');
const { identify, ownName } = require('../../../runtime/js/functions.js');
const { Math, apply, functionText, string } = require('../../../runtime/js/intrinsics.js');
const { begin, end } = require('../../../runtime/js/jobs.js');
const probes = require('../../../runtime/js/probes.js');
const { JobKind, Move, Queue, Stage, StepKind } = require('../../../runtime/js/settings.js');
const {
  NONE,
  NOWHERE,
  currentFrame,
  currentStatement,
  running,
} = require('../../../runtime/js/stack.js');
const { addAmendment, backdate, nextStep } = require('../../../runtime/js/tables.js');
const { NOBODY, UNKNOWN, thisStep, through } = require('../../js/causes.js');
const { Entry, causeNow, turn } = require('../../js/entries.js');
const { beginCallback } = require('../../js/values.js');
const { assume, markers, queueMarker } = require('./markers.js');
const {
  beginTask,
  enterCallback,
  enterTask,
  isStillIn,
  shown,
  task,
  watchForEnd,
} = require('./tasks.js');

/** @typedef {InstanceType<typeof Entry>} Waiting */

/** How many of our stand-ins for callbacks are on the stack. */
let calls = 0;
/** The cause in the newest marker of the user's code, and the stack as it was then. */
const latest = { cause: UNKNOWN, depth: 0, calls: 0 };

const isStackEmpty = () => calls === 0 && probes.depth === 0;
/** @param {any} event */
const isReport = (event) => event.type === 'error' && !!failed.entry;

/**
 * Something that the running code asks the browser to call. It is shown if the user's code did.
 * @type {(kind: number, queue: number, label: Function | string) => Waiting}
 */
function askedFor(kind, queue, label) {
  const entry = new Entry(kind, queue, label, turn.entry ? undefined : NOWHERE).causedBy();
  entry.isShown ||= probes.depth > 0;
  if (typeof label === 'function') giveCallback(entry, label);
  return entry;
}

/** @type {(entry: Waiting, callback: Function) => void} */
function giveCallback(entry, callback) {
  const isUsers = identify(callback) !== NONE;
  entry.isShown ||= isUsers;
  entry.label = callback;
  if (isUsers || !entry.isShown || ownName(callback)) return;
  const isBuiltIn = string.endsWith(functionText(callback), '{ [native code] }');
  entry.label = isBuiltIn ? 'resolve or reject' : 'library code';
}

/** A statement is a cause only if it is known not to have returned to another in the meantime. */
function checkLatest() {
  const deeper = probes.depth - latest.depth;
  if (deeper < 0 || deeper !== probes.calls - latest.calls) latest.cause.site = NONE;
}

/** @type {(step: number, site: number, reaction?: object | null) => void} */
function markCode(step, site, reaction = null) {
  checkLatest();
  const owner = { frame: currentFrame(), job: running.job };
  latest.cause = { ...thisStep(site, owner), step };
  latest.depth = probes.depth;
  latest.calls = probes.calls;
  queueMarker(latest.cause, step + 1, reaction);
}

/** @type {(kind: number, site: number) => void} */
function markStep(kind, site) {
  if (probes.depth > 0 || kind === StepKind.CALLBACK_START)
    markCode(nextStep(), kind === StepKind.STATEMENT ? site : NONE);
  else checkLatest();
}

/** In the middle of a statement. @param {object | null} reaction */
const markHere = (reaction = null) => markCode(nextStep() - 1, currentStatement(), reaction);

/** The earliest that a row of this task can be shown. @param {number} step */
const notBeforeTheTask = (step) => Math.max(step, task.entered, sent.firstOpenStep);

/** A microtask is seen only when its turn comes. @param {Waiting} entry */
function joinInHindsight(entry) {
  entry.queued = Math.max(entry.queued, task.entered);
  entry.join(0, true);
  backdate('moves', notBeforeTheTask(entry.queued));
  backdate('causes', notBeforeTheTask(entry.queued));
}

/** A library's callback keeps its name if it has one, unless it only hands on an input. @param {Waiting} entry */
const goesByUsersCode = ({ kind, label }) =>
  (kind === JobKind.LISTENER && task.entry?.kind === JobKind.INPUT) ||
  !(typeof label === 'function' ? ownName(label) : label);

/** @param {number} site The user's function that it has reached, if it has. */
function announce(site = NONE) {
  const entry = /** @type {Waiting} */ (turn.entry);
  const isMicrotask = entry.queue === Queue.MICROTASKS;
  enterTask();
  if (isMicrotask) joinInHindsight(entry);
  else if (!entry.job) entry.join(clock.now(), true);
  const job = /** @type {NonNullable<Waiting['job']>} */ (entry.job);
  if (site !== NONE && site !== job.site && goesByUsersCode(entry))
    addAmendment(job.id, entry.kind, (job.site = site));
  enterCallback(isMicrotask);
  entry.move(Move.RUN);
  turn.isAnnounced = true;
  beginCallback();
  begin(job);
}

/** @type {(entry: Waiting, site?: number) => void} */
function open(entry, site = NONE) {
  close();
  turn.entry = entry;
  turn.from = entry.from;
  if (entry.isShown || site !== NONE) announce(site);
  else queueMarker(through(entry));
}

function close() {
  const { entry } = turn;
  if (!entry) return;
  probes.depth = 0;
  if (entry.queue !== Queue.MICROTASKS) turn.root = causeNow(NONE);
  if (turn.isAnnounced) {
    end(entry === failed.entry);
    shown.busyUntil = clock.now();
  }
  turn.entry = failed.entry = null;
  turn.isAnnounced = false;
}

/** The turn, if an error has ended it. The next marker closes it. */
const failed = { entry: /** @type {Waiting | null} */ (null) };

/** Its task has begun. @type {(entry: Waiting, callback: any, self: any, given: any[], isCaught?: boolean) => unknown} */
function call(entry, callback, self, given, isCaught = false) {
  open(entry);
  let hasThrown = true;
  calls++;
  try {
    const result = apply(callback, self, given);
    hasThrown = false;
    return result;
  } finally {
    calls--;
    // The browser reports an error before anything else, and its listeners are shown in this turn.
    if (hasThrown && !isCaught) failed.entry = entry;
    else close();
  }
}

/** Its turn has come, so the last marker to have run says when it was queued, and by what. @param {Waiting} entry */
function placeMicrotask(entry) {
  close();
  if (markers.waiting === 0) {
    if (!task.mayGoOn) beginUnseenTask();
    assume(task.mayGoOn ? turn.root : UNKNOWN);
  }
  entry.cause = markers.current.cause;
  entry.queued = markers.current.joined;
  return entry;
}

function beginUnseenTask() {
  const entry = new Entry(JobKind.UNSEEN_TASK, Queue.TASKS, '', NOWHERE);
  entry.owner = NOBODY;
  beginTask(Stage.TASK, entry);
}

/** The browser has called something that no stand-in is around, and that is no listener. @param {number} site */
function openUnseen(site) {
  // A posted task's promise is resolved after its checkpoint, and can then call a thenable.
  const isMicrotask = markers.waiting > 0 || (task.entry?.kind === JobKind.POSTED && task.mayGoOn);
  const entry = isMicrotask
    ? placeMicrotask(new Entry(JobKind.MICROTASK, Queue.MICROTASKS, '', NOWHERE))
    : new Entry(JobKind.UNSEEN, NONE, site === NONE ? 'callback' : '', NOWHERE);
  if (!isMicrotask) {
    if (!isStillIn(JobKind.UNSEEN_TASK)) beginUnseenTask();
    watchForEnd();
  }
  entry.isShown = true;
  open(entry, site);
}

module.exports = {
  announce,
  askedFor,
  call,
  close,
  failed,
  giveCallback,
  isReport,
  isStackEmpty,
  markHere,
  markStep,
  notBeforeTheTask,
  open,
  openUnseen,
  placeMicrotask,
};
