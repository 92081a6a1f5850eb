// Callbacks on real Node. One gets steps only once it reaches the user's code, or prints.

const clock = require('./clock.js');
const { Stamp, list } = require('../../../runtime/js/intrinsics.js');
const { Job, begin, end } = require('../../../runtime/js/jobs.js');
const probes = require('../../../runtime/js/probes.js');
const { JobKind, Move, Queue, Stage, live } = require('../../../runtime/js/settings.js');
const { NONE, NOWHERE, origin, running } = require('../../../runtime/js/stack.js');
const { addAmendment, addMove } = require('../../../runtime/js/tables.js');
const { sendSoon } = require('./sending.js');
const phases = require('./phases.js');

/** @typedef {import('../../../runtime/js/stack.js').Origin} Origin */

const DRAINS = { [Queue.TICKS]: Stage.TICKS, [Queue.MICROTASKS]: Stage.MICROTASKS };
const AT_THE_FRONT = -1;
const nothing = () => {};

/** Something that Node may call back. */
class Entry {
  /** @type {InstanceType<typeof Job> | null} */
  job = null;
  isWaiting = false;
  /** It gets steps even if it runs none of the user's code. */
  isShown = live.showsInternals;
  note = '';

  /**
   * @param {number} kind
   * @param {number} queue
   * @param {Function | string} label
   * @param {Origin} from
   */
  constructor(kind, queue, label, from = originNow()) {
    this.kind = kind;
    this.queue = queue;
    this.label = label;
    this.from = from;
  }

  join(due = 0) {
    this.job ??= new Job(this.kind, this.label, this.from, nothing, this.note);
    if (this.queue !== NONE) addMove(this.queue, this.job.id, Move.JOIN, due);
    this.isWaiting = true;
  }

  /** @param {number} move */
  move(move) {
    if (!this.isWaiting || !this.job) return;
    if (this.queue !== NONE) addMove(this.queue, this.job.id, move);
    this.isWaiting = move === Move.REF || move === Move.UNREF;
  }
}

/** Ties a record to one of Node's objects, out of the program's sight. */
class Tag extends Stamp {
  /** @type {any} */
  #record;

  /** @type {(target: object) => any} */
  static of(target) {
    return #record in target ? target.#record : undefined;
  }

  /** @type {<T>(target: object, record: T) => T} */
  static set(target, record) {
    return ((#record in target ? target : new Tag(target)).#record = record);
  }
}

const turn = {
  /** @type {Entry | null} */
  entry: null,
  isAnnounced: false,
  began: 0,
  lastQueue: NONE,
  /** What a library's own callbacks are traced back to. */
  from: NOWHERE,
  /**
   * Changes that can be judged only once the code that makes them has gone on.
   * @type {(() => void)[]}
   */
  unsettled: list(),
  /** Checks that must wait until the callback is over. @type {(() => void)[]} */
  atClose: list(),
};

function settle() {
  if (turn.unsettled.length === 0) return;
  const batch = turn.unsettled;
  turn.unsettled = list();
  for (let i = 0; i < batch.length; i++) batch[i]();
}

/** @returns {Origin} */
const originNow = () =>
  probes.depth > 0 ? origin() : turn.isAnnounced ? { ...turn.from, job: running.job } : turn.from;

/** @param {Entry} entry */
function open(entry) {
  close();
  turn.entry = entry;
  turn.from = entry.from;
  turn.lastQueue = entry.queue;
}

/**
 * @type {(site?: number, kind?: number) => void} With the user's function that the callback has
 *   reached.
 */
function announce(site = NONE, kind = NONE) {
  const entry = (turn.entry ??= new Entry(JobKind.IO, Queue.POLL, 'callback'));
  const isUnlisted = !entry.isWaiting;
  if (kind === JobKind.SCRIPT && isUnlisted) entry.queue = NONE;
  else if (entry.kind === JobKind.LIBRARY && site !== NONE)
    kind = kind === JobKind.AWAIT ? kind : JobKind.THEN;
  else kind = entry.kind;
  if (isUnlisted)
    entry.join(
      entry.queue === Queue.TIMERS || entry.queue === Queue.POLL ? clock.now() : AT_THE_FRONT,
    );
  const job = /** @type {InstanceType<typeof Job>} */ (entry.job);
  if (site !== NONE && (site !== job.site || kind !== entry.kind))
    addAmendment(job.id, kind, (job.site = site));
  phases.catchUp(DRAINS[entry.queue] ?? NONE);
  entry.move(Move.RUN);
  turn.isAnnounced = true;
  begin(job);
}

function runClosingChecks() {
  while (turn.atClose.length > 0) turn.atClose.pop()?.();
}

function close(hasThrown = false) {
  runClosingChecks();
  const { entry } = turn;
  if (entry?.isShown && !turn.isAnnounced) announce();
  settle();
  if (!entry) return;
  if (turn.isAnnounced) {
    turn.from = { ...turn.from, job: running.job };
    end(hasThrown);
    phases.shown.busyUntil = clock.now();
  } else entry.move(Move.RUN);
  turn.entry = null;
  turn.isAnnounced = false;
  sendSoon();
}

module.exports = { Entry, Tag, announce, close, open, originNow, runClosingChecks, settle, turn };
