// What a real runtime may call back, and the turn that is running now.

const { Stamp, list } = require('../../runtime/js/intrinsics.js');
const { Job } = require('../../runtime/js/jobs.js');
const probes = require('../../runtime/js/probes.js');
const { Move, live } = require('../../runtime/js/settings.js');
const { NONE, NOWHERE, currentStatement, origin, running } = require('../../runtime/js/stack.js');
const { addMove, addOwner, nextStep } = require('../../runtime/js/tables.js');
const { NOBODY, UNKNOWN, thisStep, through, writeCause } = require('./causes.js');

/**
 * @typedef {import('../../runtime/js/stack.js').Origin} Origin
 * @typedef {import('./causes.js').Cause} Cause
 * @typedef {import('./causes.js').Outcome} Outcome
 * @typedef {import('./causes.js').Owner} Owner
 */

const nothing = () => {};

/** Something that the runtime may call back. */
class Entry {
  /** @type {InstanceType<typeof Job> | null} */
  job = null;
  isWaiting = false;
  /** It gets steps even if it runs none of the user's code. */
  isShown = live.showsInternals;
  note = '';
  /** When the user made it, if it is an input. */
  madeAt = NONE;
  cause = UNKNOWN;
  /** Of the promise that it reacts to. @type {Outcome | null} */
  outcome = null;
  /** The step before which it was queued. */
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

  /** It is being queued now. @param {Outcome | null} outcome */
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
    addMove(this.queue, this.job.id, Move.JOIN, due, this.madeAt);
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

/** Ties a record to one of the runtime's objects, out of the program's sight. */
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

module.exports = { Entry, Tag, causeNow, originNow, ownerNow, settle, turn };
