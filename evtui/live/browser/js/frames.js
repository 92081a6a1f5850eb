// Frame callbacks, idle callbacks and observers.

const clock = require('./clock.js');
const { identify } = require('../../../runtime/js/functions.js');
const { Map, Reflect, apply, global } = require('../../../runtime/js/intrinsics.js');
const { JobKind, Move, Queue, Stage, live } = require('../../../runtime/js/settings.js');
const { NONE } = require('../../../runtime/js/stack.js');
const { addAmendment } = require('../../../runtime/js/tables.js');
const { Entry } = require('../../js/entries.js');
const { intercept, interceptClass } = require('./intercept.js');
const { beginTask, isStillIn, joinFrame, watchForEnd } = require('./tasks.js');
const { askedFor, call, placeMicrotask } = require('./turns.js');

/** @typedef {ReturnType<typeof askedFor>} Waiting */

/** @type {Map<number, Waiting>[]} */
const [frames, idles] = [new Map(), new Map()];

/**
 * @type {(name: string, kind: number, queue: number, waiting: Map<number, Waiting>,
 *   begin: (entry: Waiting, given: any) => void) => void}
 */
function watchRequests(name, kind, queue, waiting, begin) {
  intercept(global, `request${name}`, (original, self, given) => {
    const callback = given[0];
    if (typeof callback !== 'function') return apply(original, self, given);
    const entry = askedFor(kind, queue, callback);
    given[0] = (/** @type {unknown} */ argument) => {
      waiting.delete(id);
      begin(entry, argument);
      call(entry, callback, undefined, [argument]);
    };
    const id = apply(original, self, given);
    if (!entry.isShown) return id;
    waiting.set(id, entry);
    entry.join(queue === Queue.RENDER ? clock.now() + live.frameMs : 0);
    return id;
  });
  intercept(global, `cancel${name}`, (original, self, given) => {
    if (given.length > 0) given[0] >>>= 0;
    waiting.get(given[0])?.move(Move.CANCEL);
    waiting.delete(given[0]);
    return apply(original, self, given);
  });
}

/** Once its timeout has passed, it runs as an ordinary task. @type {Fn} */
function beginIdle(entry, deadline) {
  if (!deadline.didTimeout) return beginTask(Stage.IDLE);
  entry.kind = JobKind.POSTED;
  if (entry.job) addAmendment(entry.job.id, entry.kind, NONE);
  beginTask(Stage.TASK, entry);
}

/** @type {(name: string, kind: number, queue: number, begin: (entry: Waiting) => unknown) => void} */
function watchObservers(name, kind, queue, begin) {
  interceptClass(name, (original, given, target) => {
    const callback = given[0];
    if (typeof callback !== 'function') return Reflect.construct(original, given, target);
    const { from, cause } = askedFor(kind, queue, callback);
    /** @type {(this: unknown, ...rest: unknown[]) => void} */
    given[0] = function (...rest) {
      const entry = new Entry(kind, queue, callback, from);
      entry.cause = cause;
      entry.isShown ||= identify(callback) !== NONE;
      begin(entry);
      call(entry, callback, this, rest);
    };
    return Reflect.construct(original, given, target);
  });
}

/** One task calls all the observers that have news. @param {Waiting} entry */
function beginObservers(entry) {
  if (!isStillIn(JobKind.TASK_OBSERVER)) beginTask(Stage.TASK, entry);
  watchForEnd();
}

function start() {
  watchRequests('AnimationFrame', JobKind.FRAME, Queue.RENDER, frames, (_, time) =>
    joinFrame(time),
  );
  watchRequests('IdleCallback', JobKind.IDLE, Queue.IDLE, idles, beginIdle);
  watchObservers('MutationObserver', JobKind.OBSERVER, Queue.MICROTASKS, placeMicrotask);
  watchObservers('ResizeObserver', JobKind.FRAME_OBSERVER, Queue.RENDER, () => joinFrame());
  for (const name of ['IntersectionObserver', 'PerformanceObserver'])
    watchObservers(name, JobKind.TASK_OBSERVER, Queue.TASKS, beginObservers);
}

module.exports = { hasWaiting: () => frames.size + idles.size > 0, start };
