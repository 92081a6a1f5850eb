// Callbacks on real Node. One gets steps only once it reaches the user's code, or prints.

const clock = require('./clock.js');
const { Stamp, list } = require('../../../runtime/js/intrinsics.js');
const { Job, begin, end } = require('../../../runtime/js/jobs.js');
const probes = require('../../../runtime/js/probes.js');
const { JobKind, Move, Queue, Stage, live } = require('../../../runtime/js/settings.js');
const {
  NONE,
  NOWHERE,
  currentStatement,
  origin,
  running,
} = require('../../../runtime/js/stack.js');
const { addAmendment, addMove, addOwner, nextStep } = require('../../../runtime/js/tables.js');
const { NOBODY, UNKNOWN, isDrained, thisStep, through, writeCause } = require('./causes.js');
const { sendSoon, state } = require('./sending.js');
const phases = require('./phases.js');

/**
 * @typedef {import('../../../runtime/js/stack.js').Origin} Origin
 * @typedef {import('./causes.js').Cause} Cause
 * @typedef {import('./causes.js').Outcome} Outcome
 * @typedef {import('./causes.js').Owner} Owner
 */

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
  cause = UNKNOWN;
  /** Of the promise that it reacts to. @type {Outcome | null} */
  outcome = null;
  /** The step before which Node queued it. */
  queued = NONE;
  isCauseWritten = false;
  /** @type {Owner | null} */
  #owner = null;
  #writtenOwner = NOBODY;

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

  /** Whom it serves. Unless one is set, that is whom its cause served. */
  get owner() {
    return this.#owner ?? this.cause.owner ?? NOBODY;
  }

  set owner(owner) {
    this.#owner = owner;
  }

  writeOwner() {
    const { owner } = this;
    if (!this.job || owner === this.#writtenOwner) return;
    this.#writtenOwner = owner;
    addOwner(this.job.id, owner.frame, owner.job, owner.arrival ?? NONE);
  }

  /** Node is queuing it now. @param {Outcome | null} outcome */
  causedBy(cause = causeNow(), outcome = null) {
    this.cause = cause;
    this.outcome = outcome;
    this.queued = nextStep();
    this.isCauseWritten = false;
    return this;
  }

  join(due = 0, isLate = false) {
    this.job ??= new Job(this.kind, this.label, this.from, nothing, this.note);
    this.isWaiting = true;
    this.writeOwner();
    if (this.queue === NONE) return;
    addMove(this.queue, this.job.id, Move.JOIN, due);
    if (!this.isCauseWritten)
      writeCause(this.job.id, this.cause, this.outcome, isLate ? this.queued : NONE);
    this.isCauseWritten = true;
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
  /** The callback that began this drain. Every job in a drain descends from it. */
  root: UNKNOWN,
  /**
   * Changes that can be judged only once the code that makes them has gone on.
   * @type {(() => void)[]}
   */
  unsettled: list(),
  /** Checks that must wait until the callback is over. @type {(() => void)[]} */
  atClose: list(),
};

/** Making a list is slow. @type {(() => void)[] | null} */
let spareList = null;

function settle() {
  if (turn.unsettled.length === 0) return;
  const batch = turn.unsettled;
  turn.unsettled = spareList ?? list();
  spareList = null;
  for (let i = 0; i < batch.length; i++) batch[i]();
  batch.length = 0;
  spareList = batch;
}

/** @returns {Origin} */
const originNow = () =>
  probes.depth > 0 ? origin() : turn.isAnnounced ? { ...turn.from, job: running.job } : turn.from;

/** @returns {Owner} */
const ownerNow = () => (probes.depth > 0 ? origin() : (turn.entry?.owner ?? NOBODY));

/** @returns {Cause} */
function causeNow(site = currentStatement()) {
  const { entry } = turn;
  if (!entry) return (turn.root = UNKNOWN);
  if (turn.isAnnounced) return thisStep(site, ownerNow());
  return entry.isShown ? thisStep(NONE, entry.owner) : through(entry);
}

const observer = {
  /** Something has come from outside. @type {((entry: Entry) => void) | null} */
  onArrival: null,
};

/** @param {Entry} entry */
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
  const job = /** @type {InstanceType<typeof Job>} */ (entry.job);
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

/** Modules, and listeners to the process, can follow one another with no drain. @param {Entry} entry */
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

module.exports = {
  Entry,
  Tag,
  announce,
  causeNow,
  close,
  observer,
  open,
  originNow,
  ownerNow,
  runClosingChecks,
  settle,
  turn,
};
