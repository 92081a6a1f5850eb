// Lists the timers of @sinonjs/fake-timers, which Jest and Vitest use, and of node:test's mocks.
// They are found from what the program's own calls return, and are only ever read.

const { identify } = require('../../../runtime/js/functions.js');
const { Map, Symbol, apply, isObject, map } = require('../../../runtime/js/intrinsics.js');
const { follow, member } = require('../../../runtime/js/paths.js');
const probes = require('../../../runtime/js/probes.js');
const { JobKind, Move, Queue } = require('../../../runtime/js/settings.js');
const { NONE } = require('../../../runtime/js/stack.js');
const { util } = require('./node.js');
const { Entry, Tag, turn } = require('../../js/entries.js');

/**
 * @typedef {object} Fake
 * @property {object} timer The library's own record.
 * @property {unknown} callback
 * @property {() => number} due On the fake clock.
 * @property {() => number} leftBy A move, or NONE while it waits.
 */

/** Any of these can have been replaced by a spy, which has no clock. */
const CLOCK_HOLDERS = ['setTimeout', 'clearTimeout', 'clearInterval', 'clearImmediate', 'Date'];
/** @type {Record<string, number>} */
const KINDS = {
  setTimeout: JobKind.TIMEOUT,
  setInterval: JobKind.INTERVAL,
  setImmediate: JobKind.IMMEDIATE,
};
const MOST_CHECKED_ALWAYS = 20;
const { isMap, isProxy } = util.types;

/** @type {Map<InstanceType<typeof Entry>, { fake: Fake, due: number }>} */
const waiting = new Map();
let isCheckPlanned = false;
let checksSkipped = 0;

/** @type {(holder: unknown, key: PropertyKey) => any} */
const read = (holder, key) => member(holder, key).value;

/** @param {unknown} global */
function clockOn(global) {
  for (let i = 0; i < CLOCK_HOLDERS.length; i++) {
    const clock = follow([global, CLOCK_HOLDERS[i], 'clock']).value;
    if (isObject(clock)) return clock;
  }
  return undefined;
}

/** @type {(result: unknown, global: unknown) => Fake | null} */
function sinonTimer(result, global) {
  const clock = clockOn(global);
  const timers = read(clock, 'timers');
  if (!timers) return null;
  // It returns a number where a page would, as under jsdom.
  const toId = read(result, Symbol.toPrimitive);
  const isLibrarys = typeof toId === 'function' && !isProxy(toId) && identify(toId) === NONE;
  const id = isLibrarys && read(result, 'refresh') ? apply(toId, result, []) : result;
  if (typeof id !== 'number') return null;
  const listed = () => (isMap(timers) ? map.get(timers, id) : read(timers, id));
  const timer = listed();
  const due = () => read(timer, 'callAt');
  const leftBy = () => {
    const isDropped = read(clock, 'timers') !== timers || clockOn(global) !== clock;
    if (listed()) return isDropped ? Move.CANCEL : NONE;
    return read(clock, 'now') >= due() ? Move.RUN : Move.CANCEL;
  };
  return typeof due() === 'number' ? { timer, callback: read(timer, 'func'), due, leftBy } : null;
}

/** @type {(timer: any, global: unknown, setter: string) => Fake | null} */
function mockTimer(timer, global, setter) {
  const due = () => read(timer, 'runAt');
  const isQueued = () => read(timer, 'priorityQueuePosition') !== undefined;
  if (typeof due() !== 'number' || !isQueued()) return null;
  const mock = read(global, setter);
  const leftBy = () => {
    if (!isQueued()) return Move.RUN;
    return read(global, setter) === mock ? NONE : Move.CANCEL;
  };
  return { timer, callback: read(timer, 'callback'), due, leftBy };
}

function check(isClearing = false) {
  waiting.forEach((seen, entry) => {
    const move = seen.fake.leftBy();
    if (move !== NONE) {
      entry.move(isClearing ? Move.CANCEL : move);
      waiting.delete(entry);
    } else if (seen.fake.due() !== seen.due) {
      entry.move(entry.kind === JobKind.INTERVAL ? Move.RUN : Move.TRANSFER);
      entry.join((seen.due = seen.fake.due()));
    }
  });
}

/** No hook tells what a fake clock does, so it is looked at before each step. */
function planCheck() {
  if (isCheckPlanned || waiting.size === 0) return;
  isCheckPlanned = true;
  turn.unsettled.push(() => {
    isCheckPlanned = false;
    if (++checksSkipped * MOST_CHECKED_ALWAYS >= waiting.size) {
      checksSkipped = 0;
      check();
    }
    planCheck();
  });
}

/** @type {<T>(result: T, setter: string, global: unknown) => T} */
probes.timerSet = (result, setter, global) => {
  if (isObject(result) && Tag.of(result)) return result;
  const fake = mockTimer(result, global, setter) ?? sinonTimer(result, global);
  if (!fake || Tag.of(fake.timer)) return result;
  const { callback } = fake;
  const label = typeof callback === 'function' && !isProxy(callback) ? callback : 'anonymous';
  const entry = new Entry(KINDS[setter], Queue.FAKE_TIMERS, label).causedBy();
  Tag.set(fake.timer, true);
  entry.join(fake.due());
  waiting.set(entry, { fake, due: fake.due() });
  planCheck();
  return result;
};

/** @type {<T>(result: T) => T} */
probes.timerCleared = (result) => {
  if (waiting.size > 0 && waiting.size <= MOST_CHECKED_ALWAYS) check(true);
  return result;
};
