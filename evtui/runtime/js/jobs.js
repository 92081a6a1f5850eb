// Callbacks waiting to run. The event loop in Python knows its own only by their numbers.

const { clock } = require('./ports.js');
const { identify, ownName } = require('./functions.js');
const { Map, Stamp, apply } = require('./intrinsics.js');
const loops = require('./loops.js');
const { caught } = require('./marks.js');
const { cells } = require('./memory.js');
const probes = require('./probes.js');
const { JobKind, Move, Queue, Slot, StepKind } = require('./settings.js');
const { NONE, origin, running, siteAt } = require('./stack.js');
const steps = require('./steps.js');
const { addJob, addMove, addRequest, intern } = require('./tables.js');

/**
 * @typedef {import('./stack.js').Origin} Origin
 * @typedef {{ kind?: number, name: string, shownAs?: Function,
 *   tally?: (isFulfilled: boolean) => void }} Role A combinator counts its promises with `tally`.
 */

/** What one of the runtime's own functions is called in a queue. */
class Described extends Stamp {
  #role;

  /**
   * @param {Function} fn
   * @param {Role} role
   */
  constructor(fn, role) {
    super(fn);
    this.#role = role;
  }

  /** @param {Function} fn */
  static roleOf(fn) {
    return #role in fn ? fn.#role : undefined;
  }

  /**
   * @template {Function} F
   * @param {F} fn
   * @param {Role} role
   */
  static describe(fn, role) {
    if (#role in fn) fn.#role = role;
    else new Described(fn, role);
    return fn;
  }
}
const { describe } = Described;

/** @type {(kind: number | undefined, name: string, shownAs?: Function) => Role} */
const role = (kind, name, shownAs) => ({ kind, name, shownAs, tally: undefined });

class Job {
  id;
  site;
  run;
  posted;
  /** @type {Job | null} */
  next = null;

  /**
   * @param {number} kind
   * @param {Function | string} label The function that will run, or a name.
   * @param {Origin} from
   * @param {() => void} run
   */
  constructor(kind, label, from, run, note = '') {
    const known = typeof label === 'function' ? Described.roleOf(label) : undefined;
    if (known) {
      if (kind === JobKind.THEN || kind === JobKind.CATCH) kind = known.kind ?? kind;
      label = known.shownAs ?? known.name;
    }
    const own = typeof label === 'function' ? identify(label) : NONE;
    const name =
      own !== NONE ? '' : typeof label === 'string' ? label : ownName(label) || 'anonymous';
    this.site = own !== NONE ? own : from.site;
    this.id = addJob(
      kind,
      name ? intern(name) : NONE,
      this.site,
      from.frame,
      from.site,
      from.job,
      note ? intern(note) : NONE,
    );
    this.run = run;
    this.posted = from.posted;
  }
}

/** @type {(kind: number, callback: Function, self: unknown, given: unknown[]) => Job} */
const callbackJob = (kind, callback, self, given) =>
  new Job(kind, callback, origin(), () => apply(callback, self, given));

/** The two queues that drain inside the JavaScript engine. */
class JobQueue {
  /** @type {Job | null} */
  first = null;
  /** @type {Job | null} */
  last = null;

  /**
   * @param {number} queue
   * @param {number} lengthSlot
   */
  constructor(queue, lengthSlot) {
    this.queue = queue;
    this.lengthSlot = lengthSlot;
  }

  /** @param {Job} job */
  push(job) {
    addMove(this.queue, job.id, Move.JOIN);
    if (this.last) this.last.next = job;
    else this.first = job;
    this.last = job;
    cells[this.lengthSlot]++;
  }

  shift() {
    const job = this.first;
    if (job) {
      addMove(this.queue, job.id, Move.RUN);
      this.first = job.next;
      if (!this.first) this.last = null;
      cells[this.lengthSlot]--;
    }
    return job;
  }
}

/**
 * What the loop can run. A function is a task that has no steps of its own.
 * @type {Map<number, Job | (() => void)>}
 */
const held = new Map();

/**
 * A job that the loop will run once.
 * @type {(kind: number, label: Function | string, run: () => void) => Job}
 */
function heldJob(kind, label, run) {
  const job = new Job(kind, label, origin(), () => {
    held.delete(job.id);
    run();
  });
  job.posted = null;
  held.set(job.id, job);
  return job;
}

/**
 * Ask the event loop for something.
 * @param {number} kind
 * @param {Job} job
 */
function request(kind, job, delay = 0) {
  addRequest(clock.now(), delay, kind, job.id);
}

/** @param {Job} job */
function begin(job) {
  cells[Slot.CALLBACKS_STARTED]++;
  running.job = job.id;
  running.posted = job.posted;
  probes.depth = 0;
  siteAt[0] = job.site;
  clock.beginCallback();
  steps.beginCallback();
  loops.beginCallback();
  steps.mark(StepKind.CALLBACK_START, job.site);
}

/** @param {boolean} hasThrown */
function end(hasThrown) {
  probes.depth = 0;
  steps.mark(hasThrown ? StepKind.CALLBACK_THREW : StepKind.CALLBACK_END, NONE);
  running.job = NONE;
}

/** The error that the last failed job threw. */
const uncaught = {
  /** @type {unknown} */
  error: undefined,
  /** A browser reports it there and then; Node's loop decides what to do. */
  onThrow() {},
};

/** @param {unknown} error */
function fail(error) {
  caught();
  uncaught.error = error;
  uncaught.onThrow();
}

/**
 * Start a job; `end` is the caller's to call. Returns whether it threw.
 * @param {Job} job
 */
function attempt(job) {
  begin(job);
  try {
    job.run();
    return false;
  } catch (error) {
    fail(error);
    return true;
  }
}

/**
 * Run a job that waited in no queue. Returns false if it threw.
 * @param {Job} job
 */
function runNow(job) {
  const hasThrown = attempt(job);
  end(hasThrown);
  return !hasThrown;
}

module.exports = {
  Described,
  Job,
  attempt,
  begin,
  callbackJob,
  describe,
  end,
  fail,
  held,
  heldJob,
  microtasks: new JobQueue(Queue.MICROTASKS, Slot.MICROTASKS),
  request,
  role,
  runNow,
  ticks: new JobQueue(Queue.TICKS, Slot.TICKS),
  uncaught,
};
