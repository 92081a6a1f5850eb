// Carries out the event loop's commands.

const channel = require('./channel.js');
const clock = require('./clock.js');
const { lastThrown } = require('./errors.js');
const { Function, Object, apply, string } = require('../../runtime/js/intrinsics.js');
const jobs = require('../../runtime/js/jobs.js');
const loops = require('../../runtime/js/loops.js');
const { cells } = require('../../runtime/js/memory.js');
const probes = require('../../runtime/js/probes.js');
const { resumed } = require('./promises/coroutine.js');
const { JobKind, Request, Signal, Slot } = require('../../runtime/js/settings.js');
const { NOWHERE, enter } = require('../../runtime/js/stack.js');
const { addRequest, requestCount } = require('../../runtime/js/tables.js');
const { unrecorded } = require('../../runtime/js/steps.js');

const chargeForTask = clock.meter('task');
const chargeForMicrotask = clock.meter('microtask');

/** @type {(site: number, run: () => void) => InstanceType<typeof jobs.Job>} */
const scriptJob = (site, run) => new jobs.Job(JobKind.SCRIPT, '', { ...NOWHERE, site }, run);

/**
 * What `Machine.call` can call. Each host adds its own.
 * @type {Record<string, (...given: any[]) => unknown>}
 */
const callable = Object.assign(Object.create(null), {
  /** @type {(code: string, parameters?: string) => boolean} */
  compiles(code, parameters = '') {
    try {
      return !!Function(parameters, string.replace(code, /^#!/, '//'));
    } catch {
      return false;
    }
  },

  /** @param {number} site */
  beginScript(site) {
    jobs.begin(scriptJob(site, () => {}));
    enter(site);
  },
});

function call() {
  const message = channel.read();
  try {
    channel.write(apply(callable[message[0]], undefined, message[1]));
    return false;
  } catch (error) {
    channel.write(`${error}`);
    return true;
  }
}

/** Returns whether it threw. @param {number} id */
function runJob(id) {
  chargeForTask();
  loops.beginTask();
  const job = /** @type {any} */ (jobs.held.get(id));
  if (typeof job !== 'function') return !jobs.runNow(job);
  job();
  return false;
}

/** Stops at the first that leaves the loop anything to decide. @param {number[]} ids */
function runBatch(ids) {
  for (let i = 0; i < ids.length; i++) {
    addRequest(0, 0, Request.BEGIN_IN_BATCH, ids[i]);
    const requests = requestCount();
    if (runJob(ids[i])) return true;
    const queued = cells[Slot.TICKS] + cells[Slot.MICROTASKS] + cells[Slot.REJECTIONS];
    if (queued > 0 || requestCount() !== requests) break;
  }
  return false;
}

/**
 * Serve until told to leave. V8's own microtasks run only at the `await` below, and do nothing
 * but switch into the async function that a job has just woken.
 * @param {boolean | null} scriptHasThrown Null unless a global script has just run.
 */
probes.serve = async (scriptHasThrown) => {
  if (scriptHasThrown !== null) {
    if (scriptHasThrown) jobs.fail(lastThrown.value);
    jobs.end(scriptHasThrown);
  }
  for (let hasThrown = !!scriptHasThrown; ;) {
    const signal = channel.exchange(hasThrown ? Signal.THREW : Signal.RETURNED);
    if (signal === Signal.LEAVE) return;
    hasThrown = false;
    if (signal === Signal.RUN_JOB) {
      hasThrown = runJob(cells[Slot.ARGUMENT]);
    } else if (signal === Signal.RUN_BATCH) {
      hasThrown = runBatch(channel.read());
    } else if (signal === Signal.RUN_MORE) {
      callable.runMore();
    } else if (signal === Signal.CALL) {
      hasThrown = call();
    } else {
      const queue = signal === Signal.RUN_TICKS ? jobs.ticks : jobs.microtasks;
      for (let job; !hasThrown && (job = queue.shift());) {
        chargeForMicrotask();
        hasThrown = jobs.attempt(job);
        while (resumed.coroutine) await undefined;
        jobs.end(hasThrown);
      }
    }
    unrecorded.write?.();
  }
};

module.exports = { callable, scriptJob };
