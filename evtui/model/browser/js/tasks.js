// Tasks, on the program's side. One that fires events is a generator of calls: the loop asks for
// each in turn, and drains the microtasks in between.

const { callable } = require('../../js/commands.js');
const { Job, held, request, runNow } = require('../../../runtime/js/jobs.js');
const { cells } = require('../../../runtime/js/memory.js');
const { JobKind, Request, Slot } = require('../../../runtime/js/settings.js');
const { NONE, NOWHERE, origin, running, siteAt } = require('../../../runtime/js/stack.js');

/**
 * @typedef {import('../../js/web/events.js').Calls} Calls
 * @typedef {InstanceType<typeof Job>} Task
 */

/** A method that gives a target's name for the screen. */
const SHOWN_NAME = Symbol('shown name');

/** @type {{ calls: Calls, id: number, from: import('../../../runtime/js/stack.js').Origin }} */
let active;

/**
 * @type {(calls: Calls, id?: number, from?: import('../../../runtime/js/stack.js').Origin) => void}
 */
function begin(calls, id = NONE, from = NOWHERE) {
  active = { calls, id, from };
  cells[Slot.HAS_MORE] = 1;
}

/** @param {any} target */
const nameOf = (target) => target[SHOWN_NAME]?.() ?? target.constructor?.name;

function runMore() {
  const { calls, id, from } = active;
  running.job = id;
  running.posted = null;
  siteAt[0] = from.site;
  const { done, value: call } = calls.next();
  running.job = NONE;
  if (done) cells[Slot.HAS_MORE] = 0;
  else if (call) {
    const { event } = call;
    const cause = from.job === NONE ? (call.from ?? from) : from;
    const job = new Job(
      call.kind ?? JobKind.LISTENER,
      call.label,
      cause,
      call.run,
      event && `${event.type} on ${nameOf(event.currentTarget)}`,
    );
    job.posted = null;
    runNow(job);
  }
}
callable.runMore = runMore;

/**
 * It is in no queue until it is requested.
 * @type {(label: string, calls: () => Calls, kind?: number,
 *   from?: import('../../../runtime/js/stack.js').Origin) => Task}
 */
function eventTask(label, calls, kind = JobKind.EVENT, from = origin()) {
  const job = new Job(kind, label, from, () => {});
  held.set(job.id, () => {
    held.delete(job.id);
    begin(calls(), job.id, from);
    runMore();
  });
  return job;
}

/** @param {Task | undefined} job */
function cancel(job, how = Request.CLEAR) {
  if (job && held.delete(job.id)) request(how, job);
}

module.exports = { SHOWN_NAME, begin, cancel, eventTask };
