// Holds back the operations that the plan names, and lets each go when nothing else can go on.

const { Map, array, list } = require('../../../runtime/js/intrinsics.js');
const { late } = require('../../../runtime/js/settings.js');
const { fs, load, process } = require('../../node/js/node.js');
const { log } = require('./log.js');
const { activity, eachSetTimer, end, now } = require('./operations.js');

/**
 * @typedef {import('./operations.js').Operation} Operation
 * @typedef {(typeof late.holds)[number]} Planned
 * @typedef {{ deliver: () => void, drop?: () => void }} Event
 * @typedef {{ operation: Operation, planned: Planned, since: number, timersLeft: number,
 *   release: () => void, lane?: Lane }} Hold
 */

const QUIET_MS = 2;
/** Another process or thread gives no sign that its answer is on the way. */
const QUIET_WITH_PEERS_MS = 20;
/** What a timer begins must have time to show, before the bound is reached. */
const AFTER_A_TIMER_MS = 10;
const POOL_THREADS = +process.env.UV_THREADPOOL_SIZE || 4;
const { setTimeout } = load('timers');
const { AsyncLocalStorage } = load('async_hooks');

/** The recorder replaces these, to show what is held and to leave out our own work. */
const observer = {
  state: { isOurOwnWork: false },
  /** @type {(request: object) => void} */
  onPlanned: () => {},
  onHold: () => {},
  /** The callback that is running will do its work later. @type {(work: () => void) => () => void} */
  postponed: (work) => work,
};
/** @type {Map<number, Planned>} */
const plan = new Map(late.holds.map((hold) => [hold.key, hold]));
/** Oldest first. @type {Hold[]} */
const holds = list();
const ended = new Map();
/** @type {any} */
let nextLook = null;

/** @type {<T>(work: () => T) => T} */
function ownWork(work) {
  observer.state.isOurOwnWork = true;
  try {
    return work();
  } finally {
    observer.state.isOurOwnWork = false;
  }
}

/** A trivial request's callback runs in poll, and has the usual drains. @param {() => void} work */
function inPoll(work) {
  activity.inFlight++;
  ownWork(() =>
    fs.access('/', () => {
      activity.inFlight--;
      work();
    }),
  );
}

/** @type {(operation: Operation | null, callback: () => void) => () => void} */
function forLater(operation, callback) {
  const inContext = ownWork(() => AsyncLocalStorage.snapshot());
  return observer.postponed(() =>
    inContext(() => {
      end(operation);
      callback();
    }),
  );
}

/** @param {Operation} operation */
const usesThePool = ({ kind }) => kind === 'file' || kind === 'pool';

/** @type {(operation: Operation | null, isAtStart: boolean) => Planned | undefined} */
function plannedFor(operation, isAtStart) {
  const planned = operation ? plan.get(operation.key) : undefined;
  if (!operation || planned?.isAtStart !== isAtStart) return undefined;
  // A late job keeps its thread. With none left, no other job could really overtake it.
  const busy = array.filter(holds, (/** @type {Hold} */ each) => usesThePool(each.operation));
  return usesThePool(operation) && busy.length >= POOL_THREADS - 1 ? undefined : planned;
}

/** @type {(operation: Operation, planned: Planned, release: () => void, lane?: Lane) => void} */
function hold(operation, planned, release, lane) {
  log('hold', operation.key);
  observer.onHold();
  holds.push({ operation, planned, since: now(), timersLeft: planned.timers, release, lane });
  lookSoon();
}

/** @param {Hold} held */
function forget(held) {
  holds.splice(holds.indexOf(held), 1);
  log('release', held.operation.key);
  activity.lastAt = now();
}

/** @param {Hold} held */
function letGo(held) {
  forget(held);
  held.release();
}

/** @type {(isMeant: (held: Hold) => boolean, action: (held: Hold) => void) => void} */
const eachHold = (isMeant, action) => array.forEach(holds.filter(isMeant), action);

function lookSoon() {
  nextLook ??= ownWork(() => setTimeout(look, 1));
}

/** @type {(held: Hold, loopTime: number) => boolean} */
function waitsForMore(held, loopTime) {
  const latest = loopTime + held.since + late.bound - now() - AFTER_A_TIMER_MS;
  let isWaiting = false;
  if (held.timersLeft > 0)
    eachSetTimer((timer) => {
      isWaiting ||= timer._idleStart + timer._idleTimeout < latest;
    });
  // A child usually ends by itself, so the most patient holds wait for that too.
  if (held.timersLeft > 1) activity.peers.forEach((kind) => (isWaiting ||= kind === 'child'));
  return isWaiting;
}

/** One at a time, newest first, which is the order least like the usual one. */
function look() {
  const loopTime = nextLook._idleStart;
  nextLook = null;
  eachHold((held) => now() - held.since >= late.bound, letGo);
  const quiet = activity.peers.size > 0 ? QUIET_WITH_PEERS_MS : QUIET_MS;
  if (activity.inFlight === 0 && now() - activity.lastAt >= quiet) {
    const ready = holds.findLast(
      (held) =>
        (!held.planned.after || ended.has(held.planned.after)) && !waitsForMore(held, loopTime),
    );
    if (ready) letGo(ready);
  }
  if (holds.length > 0) lookSoon();
}

activity.onEnd = ({ key, kind }) => {
  if (plan.size > 0) ended.set(key, true);
  if (kind === 'timer') holds.forEach((held) => held.timersLeft--);
  eachHold(({ planned }) => planned.isExact && planned.after === key, letGo);
};

/** @type {(operation: Operation | null, request: object) => void} */
function notePlanned(operation, request) {
  if (operation && plan.has(operation.key)) observer.onPlanned(request);
}

/** @type {(operation: Operation | null, dispatch: () => unknown) => unknown} */
function start(operation, dispatch) {
  const planned = plannedFor(operation, true);
  const send = () => {
    const result = dispatch();
    activity.inFlight++;
    return result;
  };
  if (!operation || !planned) return send();
  // The pool finishes what it has been given, even when the process exits.
  const release = () => {
    process.removeListener('exit', release);
    send();
  };
  process.on('exit', release);
  hold(operation, planned, release);
  return undefined;
}

/** A request has finished. @type {(operation: Operation | null, callback: () => void) => void} */
function finish(operation, callback) {
  activity.inFlight--;
  const planned = plannedFor(operation, false);
  if (operation && planned) {
    const deliver = forLater(operation, callback);
    hold(operation, planned, () => inPoll(deliver));
  } else {
    end(operation);
    callback();
  }
}

/** One handle's events. They keep their order, and once it is closed it gets no more. */
class Lane {
  /** @type {Event[]} */
  #waiting = list();

  get isHeld() {
    return this.#waiting.length > 0;
  }

  /**
   * @param {Operation | null} operation
   * @param {() => unknown} callback
   * @param {boolean} canWait If not, the process could have ended without it.
   * @param {() => void} [drop]
   */
  arrive(operation, callback, canWait, drop) {
    const planned = !this.isHeld && canWait && plannedFor(operation, false);
    if (!planned && !this.isHeld) {
      end(operation);
      return callback();
    }
    this.#waiting.push({ deliver: forLater(operation, callback), drop });
    if (operation && planned) hold(operation, planned, () => this.#deliverEach(), this);
    return undefined;
  }

  #deliverEach() {
    inPoll(() => {
      const event = this.#waiting.shift();
      if (this.isHeld) this.#deliverEach();
      event?.deliver();
    });
  }

  /** Takes what is waiting, for the caller to deliver or drop. */
  empty() {
    eachHold((held) => held.lane === this, forget);
    return this.#waiting.splice(0);
  }
}

const isAnythingHeld = () => holds.length > 0;

module.exports = { Lane, finish, isAnythingHeld, notePlanned, observer, start };
