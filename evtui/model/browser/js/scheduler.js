// `scheduler.postTask` and `scheduler.yield`, with the signals that change a task's priority.

const { heldJob, request } = require('../../../runtime/js/jobs.js');
const { pending } = require('../../js/promises/promise.js');
const { JobKind, Priority, Request } = require('../../../runtime/js/settings.js');
const { origin, running } = require('../../../runtime/js/stack.js');
const { unmodelled } = require('../../js/unmodelled.js');
const { AbortController, AbortSignal } = require('../../js/web/abort.js');
const { Event, eventClass, trusted } = require('../../js/web/event.js');
const { WHEN_ABORTED, callNow, defineHandlers, dispatch } = require('../../js/web/events.js');
const { failed, requireCallback } = require('./checks.js');
const { begin, cancel } = require('./tasks.js');

/** @type {Record<string, number>} */
const PRIORITIES = {
  'user-blocking': Priority.USER_BLOCKING,
  'user-visible': Priority.USER_VISIBLE,
  background: Priority.BACKGROUND,
};
const TaskPriorityChangeEvent = eventClass('TaskPriorityChangeEvent', Event, {
  previousPriority: '',
});

/**
 * Each with the ways to move the tasks that follow it.
 * @type {WeakMap<object, { priority: string, followers: Set<Fn> }>}
 */
const sources = new WeakMap();

/** @type {(priority: unknown, blame: string) => string} */
function checked(priority, blame) {
  if (Object.hasOwn(PRIORITIES, `${priority}`)) return `${priority}`;
  throw new TypeError(
    `${blame}The provided value '${priority}' is not a valid enum value of type TaskPriority.`,
  );
}

class TaskSignal extends AbortSignal {
  get priority() {
    return sources.get(this)?.priority;
  }
}
defineHandlers(TaskSignal.prototype, 'prioritychange');
unmodelled(TaskSignal, 'TaskSignal.', 'any');

class TaskController extends AbortController {
  signal = new TaskSignal();

  constructor({ priority = 'user-visible' } = {}) {
    super();
    sources.set(this.signal, {
      priority: checked(priority, "Failed to construct 'TaskController': "),
      followers: new Set(),
    });
  }

  /** @param {unknown} priority */
  setPriority(priority) {
    const source = /** @type {any} */ (sources.get(this.signal));
    const previousPriority = source.priority;
    source.priority = checked(priority, failed('setPriority', 'TaskController'));
    if (source.priority === previousPriority) return;
    for (const move of source.followers) move();
    callNow(
      dispatch(
        this.signal,
        trusted('prioritychange', { previousPriority }, TaskPriorityChangeEvent),
      ),
    );
  }
}

/**
 * @type {(result: any, callback: Fn | null, posted: { priority?: string, signal?: any } | null,
 *   delay: number) => void}
 */
function post(result, callback, posted, delay) {
  const signal = posted?.signal;
  if (signal?.aborted) return result.reject(signal.reason);
  const source = posted?.priority ? undefined : sources.get(signal);
  let isSettled = false;
  /** @type {(how: string, value: unknown) => void} */
  const settle = (how, value) => {
    if (!isSettled) result[how](value);
    isSettled = true;
    source?.followers.delete(rank);
  };
  /**
   * The callback's own microtasks run before its promise settles.
   * @type {(how: string, value: unknown) => import('../../js/web/events.js').Calls}
   */
  function* afterCheckpoint(how, value) {
    yield settle(how, value);
  }
  const job = heldJob(callback ? JobKind.POSTED : JobKind.YIELD, callback ?? '', () => {
    source?.followers.delete(rank);
    if (!callback) return settle('resolve', undefined);
    const from = origin();
    try {
      begin(afterCheckpoint('resolve', callback()), job.id, from);
    } catch (error) {
      begin(afterCheckpoint('reject', error), job.id, from);
    }
  });
  job.posted = posted;
  // Each priority's place for what has yielded is the one before it.
  const rank = () =>
    request(
      Request.SET_PRIORITY,
      job,
      PRIORITIES[posted?.priority ?? source?.priority ?? 'user-visible'] - +!callback,
    );
  rank();
  request(Request.QUEUE_TASK, job, delay);
  source?.followers.add(rank);
  signal?.[WHEN_ABORTED](() => {
    cancel(job);
    settle('reject', signal.reason);
  });
}

class Scheduler {
  /** @type {Fn} */
  postTask(callback, options) {
    const result = pending();
    try {
      requireCallback(callback, 'postTask', 'Scheduler');
      const blame = `${failed('postTask', 'Scheduler')}Failed to read the 'priority' property from 'SchedulerPostTaskOptions': `;
      const priority =
        options?.priority === undefined ? undefined : checked(options.priority, blame);
      post(result, callback, { priority, signal: options?.signal }, options?.delay >>> 0);
    } catch (error) {
      result.reject(error);
    }
    return result.promise;
  }

  yield() {
    const result = pending();
    post(result, null, running.posted, 0);
    return result.promise;
  }
}

module.exports = {
  Scheduler,
  TaskController,
  TaskPriorityChangeEvent,
  TaskSignal,
  scheduler: new Scheduler(),
};
