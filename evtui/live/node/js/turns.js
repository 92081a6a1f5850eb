// Callbacks on real Node. One gets steps only once it reaches the user's code, or prints.

const clock = require('./clock.js');
const { list } = require('../../../runtime/js/intrinsics.js');
const { begin, end } = require('../../../runtime/js/jobs.js');
const { JobKind, Move, Queue, Stage } = require('../../../runtime/js/settings.js');
const { NONE, running } = require('../../../runtime/js/stack.js');
const { addAmendment } = require('../../../runtime/js/tables.js');
const { UNKNOWN, isDrained } = require('../../js/causes.js');
const { Entry, causeNow, settle, turn } = require('../../js/entries.js');
const { sendSoon, state } = require('./sending.js');
const phases = require('./phases.js');

/** @typedef {InstanceType<typeof Entry>} Waiting */

const DRAINS = { [Queue.TICKS]: Stage.TICKS, [Queue.MICROTASKS]: Stage.MICROTASKS };
const AT_THE_FRONT = -1;

const observer = {
  /** Something has come from outside. @type {((entry: Waiting) => void) | null} */
  onArrival: null,
};

/** @param {Waiting} entry */
function open(entry) {
  close();
  turn.entry = entry;
  turn.from = entry.from;
  turn.lastQueue = entry.queue;
  if (entry.queue === Queue.POLL && entry.cause.via === JobKind.HANDLE) observer.onArrival?.(entry);
}

/**
 * @type {(site?: number, kind?: number) => void} With the user's function that the callback has
 *   reached.
 */
function announce(site = NONE, kind = NONE) {
  const entry = (turn.entry ??= new Entry(JobKind.UNSEEN, NONE, 'callback'));
  const isUnlisted = !entry.isWaiting;
  if (kind === JobKind.SCRIPT && isUnlisted) entry.queue = NONE;
  else if (entry.kind === JobKind.LIBRARY && site !== NONE)
    kind = kind === JobKind.AWAIT ? kind : entry.outcome?.isRejected ? JobKind.CATCH : JobKind.THEN;
  else kind = entry.kind;
  if (isUnlisted)
    entry.join(
      entry.queue === Queue.TIMERS || entry.queue === Queue.POLL ? clock.now() : AT_THE_FRONT,
      true,
    );
  const job = /** @type {NonNullable<Waiting['job']>} */ (entry.job);
  if (site !== NONE && (site !== job.site || kind !== entry.kind))
    addAmendment(job.id, kind, (job.site = site));
  entry.writeOwner();
  phases.catchUp(DRAINS[entry.queue] ?? NONE);
  entry.move(Move.RUN);
  turn.isAnnounced = true;
  // What the callback has done so far must not show before its first step.
  const { unsettled } = turn;
  if (unsettled.length > 0) turn.unsettled = list();
  begin(job);
  turn.unsettled = unsettled;
}

function runClosingChecks() {
  while (turn.atClose.length > 0) turn.atClose.pop()?.();
}

let scripts = 0;

/** Modules, and listeners to the process, can follow one another with no drain. @param {Waiting} entry */
const isAloneBeforeDrain = ({ queue, kind }) =>
  queue !== NONE || (kind !== JobKind.LISTENER && scripts++ === 0);

function close(hasThrown = false) {
  runClosingChecks();
  const { entry } = turn;
  if (entry?.isShown && !turn.isAnnounced) announce();
  settle();
  if (!entry) return;
  if (!isDrained(entry.queue)) turn.root = isAloneBeforeDrain(entry) ? causeNow(NONE) : UNKNOWN;
  if (turn.isAnnounced) {
    turn.from = { ...turn.from, job: running.job };
    end(hasThrown);
    phases.shown.busyUntil = clock.now();
  } else entry.move(Move.RUN);
  const mayHaveRows = turn.isAnnounced || !state.isBurst || !!entry.job;
  turn.entry = null;
  turn.isAnnounced = false;
  if (mayHaveRows || !state.willSend) sendSoon();
}

module.exports = { announce, close, observer, open, runClosingChecks };
