// Logs each piece of the user's I/O and each of their timers, and knows what is still to come.

const { Map, global } = require('../../../runtime/js/intrinsics.js');
const { late } = require('../../../runtime/js/settings.js');
const { performance } = require('../../node/js/node.js');
const { log } = require('./log.js');
const { context } = require('./origins.js');

/**
 * @typedef {import('./origins.js').Origin} Origin
 * @typedef {'file' | 'pool' | 'connect' | 'event' | 'timer' | 'immediate'} Kind
 * @typedef {Origin & { kind: Kind }} Operation
 */

const now = performance.now.bind(performance);
const activity = {
  /** Requests that are neither finished nor held. */
  inFlight: 0,
  /** When the program last ran a callback. */
  lastAt: 0,
  /** The key of the operation whose callback is running. */
  running: 0,
  /** Sockets, children and workers, from which something may come at any time. */
  peers: new Map(),
  /** @type {(operation: Operation) => void} */
  onEnd: () => {},
};
let count = 0;

const { WeakRef } = global;
const MOST_TIMERS_KEPT = 1000;
/**
 * The user's timers. A strong reference would keep the callback of one that has ended, and all that
 * it can reach, from the garbage collector. @type {Map<WeakRef<any>, true>}
 */
const timers = new Map();

/** @type {(origin: Origin | null, kind: Kind, name: string, ms?: number) => Operation | null} */
function begin(origin, kind, name, ms = 0) {
  if (!origin || count > late.mostOperations) return null;
  const { key, call, frames, isWithin } = origin;
  if (++count > late.mostOperations) log('overflow');
  if (late.logsAll) log('begin', key, activity.running, kind, name, call, frames, isWithin, ms);
  return { ...origin, kind };
}

/** Its callback is about to run. @param {Operation | null} operation */
function end(operation) {
  context.current = operation;
  activity.lastAt = now();
  activity.running = operation?.key ?? 0;
  if (!operation) return;
  if (late.logsAll) log('end', operation.key);
  activity.onEnd(operation);
}

/** Calls `visit` with each of the user's timers that is still set. @param {(timer: any) => void} visit */
function eachSetTimer(visit) {
  timers.forEach((_, reference) => {
    const timer = reference.deref();
    if (!timer || timer._destroyed) timers.delete(reference);
    else visit(timer);
  });
}

/** @param {object} timer */
function noteTimer(timer) {
  timers.set(new WeakRef(timer), true);
  if (timers.size % MOST_TIMERS_KEPT === 0) eachSetTimer(() => {});
}

module.exports = { activity, begin, eachSetTimer, end, noteTimer, now };
