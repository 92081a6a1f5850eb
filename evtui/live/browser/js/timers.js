// Timers, and the tasks of `scheduler`.

const clock = require('./clock.js');
const { Map, Math, apply, global, globalEval } = require('../../../runtime/js/intrinsics.js');
const { mark } = require('../../../runtime/js/marks.js');
const probes = require('../../../runtime/js/probes.js');
const { JobKind, Mark, Move, Priority, Queue, Stage } = require('../../../runtime/js/settings.js');
const { turn } = require('../../js/entries.js');
const { intercept } = require('./intercept.js');
const { settledByTheBrowser } = require('./promises.js');
const { beginTask, joinTasks, task, watchForEnd } = require('./tasks.js');
const { askedFor, call } = require('./turns.js');

/** @typedef {ReturnType<typeof askedFor>} Waiting */

/** Chromium makes a timer wait so long, once it is nested more deeply than this. */
const [CLAMPED_MS, DEEPEST_UNCLAMPED] = [4, 6];
/** A library's longer timer is a heartbeat or a deadline, and no sign that the page is busy. */
const LONGEST_HIDDEN_WAIT_MS = 1000;
/** @type {Record<string, number>} */
const PRIORITIES = { 'user-blocking': Priority.USER_BLOCKING, background: Priority.BACKGROUND };
const { addEventListener } = global.EventTarget.prototype;

/** By a timer's number, or a posted task's entry. @type {Map<unknown, { entry: Waiting, due: number, isAwaited: boolean }>} */
const waiting = new Map();

/** @type {(key: unknown, entry: Waiting, delay: number, priority?: number) => void} */
function arm(key, entry, delay, priority = Priority.USER_VISIBLE) {
  const due = clock.now() + delay;
  const isShort = entry.kind !== JobKind.INTERVAL && delay <= LONGEST_HIDDEN_WAIT_MS;
  waiting.set(key, { entry, due, isAwaited: entry.isShown || isShort });
  entry.queue = Queue.TIMERS;
  if (!entry.isShown) return;
  if (delay > 0) entry.join(due);
  else joinTasks(entry, priority);
}

/** @param {unknown} key */
function clear(key) {
  waiting.get(key)?.entry.move(Move.CANCEL);
  waiting.delete(key);
}

/** @type {(delay: number, level: number) => number} */
const clamped = (delay, level) => Math.max(delay, level > DEEPEST_UNCLAMPED ? CLAMPED_MS : 0);

/** @type {(kind: number) => (original: Function, self: any, given: any[]) => unknown} */
const setter = (kind) => (original, self, given) => {
  const code = given[0];
  const isText = typeof code === 'string';
  if (typeof code !== 'function' && turn.isAnnounced) mark(Mark.TIMER_WITHOUT_FUNCTION);
  if (typeof code !== 'function' && !isText) return apply(original, self, given);
  if (isText) probes.generates();
  const callback = isText ? () => void globalEval(code) : code;
  // Converted here and not again, since that can call the program's own `valueOf`.
  const delay = (given[1] = given[1] | 0);
  const entry = askedFor(kind, Queue.TIMERS, isText ? 'code in a string' : code);
  let level = task.level + 1;
  given[0] = (/** @type {unknown[]} */ ...rest) => {
    const began = clock.now();
    if (kind === JobKind.TIMEOUT) waiting.delete(id);
    beginTask(Stage.TASK, entry);
    task.level = level;
    try {
      call(entry, callback, global, rest);
    } finally {
      if (waiting.has(id))
        arm(id, entry, Math.max(0.001, began + clamped(delay, ++level) - clock.now()));
    }
  };
  const id = apply(original, self, given);
  arm(id, entry, clamped(delay, level));
  return id;
};

/** @type {(original: Function, self: any, given: any[]) => unknown} */
function postTask(original, self, given) {
  const [callback, options] = given;
  if (typeof callback !== 'function' || options?.signal?.aborted)
    return apply(original, self, given);
  const entry = askedFor(JobKind.POSTED, Queue.TIMERS, callback);
  const priorityNow = () =>
    PRIORITIES[options?.priority ?? options?.signal?.priority] ?? Priority.USER_VISIBLE;
  given[0] = () => {
    waiting.delete(entry);
    beginTask(Stage.TASK, entry, priorityNow());
    watchForEnd(); // Its promise settles after its checkpoint.
    return call(entry, callback, undefined, [], true);
  };
  const promise = apply(original, self, given);
  arm(entry, entry, options?.delay > 0 ? +options.delay : 0, priorityNow());
  if (options?.signal) {
    const requeue = () =>
      entry.isWaiting && entry.queue === Queue.TASKS && joinTasks(entry, priorityNow());
    apply(addEventListener, options.signal, ['abort', () => clear(entry)]);
    apply(addEventListener, options.signal, ['prioritychange', requeue]);
  }
  return promise;
}

/** The milliseconds until a timer that the page waits for is due, or else null. */
function nextDue() {
  const now = clock.now();
  let soonest = Infinity;
  waiting.forEach(({ due, isAwaited }) => isAwaited && due < soonest && (soonest = due));
  return soonest === Infinity ? null : Math.max(0, soonest - now);
}

function start() {
  intercept(global, 'setTimeout', setter(JobKind.TIMEOUT));
  intercept(global, 'setInterval', setter(JobKind.INTERVAL));
  for (const name of ['clearTimeout', 'clearInterval']) {
    intercept(global, name, (original, self, given) => {
      clear((given[0] = given[0] | 0));
      return apply(original, self, given);
    });
  }
  intercept(global.AbortSignal, 'timeout', (original, self, given) => {
    const signal = apply(original, self, given);
    const entry = askedFor(JobKind.EVENT, Queue.TIMERS, 'timer: abort');
    arm(entry, entry, Math.max(+given[0], 0.001));
    const begin = (/** @type {unknown} */ event) => {
      waiting.delete(entry);
      beginTask(Stage.TASK, entry);
      task.event = event;
    };
    apply(addEventListener, signal, ['abort', begin]);
    return signal;
  });
  intercept(global.Scheduler.prototype, 'postTask', postTask);
  intercept(global.Scheduler.prototype, 'yield', (original, self, given) => {
    // What has yielded is one rank ahead of its task's priority.
    const priority =
      task.entry?.kind === JobKind.YIELD
        ? task.priority
        : (task.priority || Priority.USER_VISIBLE) - 1;
    return settledByTheBrowser(apply(original, self, given), JobKind.YIELD, '', priority);
  });
}

module.exports = { nextDue, start };
