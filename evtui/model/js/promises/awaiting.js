// The specification's Await, for the runtime's own use.

const { Job } = require('../../../runtime/js/jobs.js');
const { JobKind, host } = require('../../../runtime/js/settings.js');
const { NONE, origin } = require('../../../runtime/js/stack.js');
const { cellOf } = require('./core.js');
const { pending, promiseFor } = require('./promise.js');

/** @typedef {(isFulfilled: boolean, value: any) => void} Continuation */

/** @param {unknown} value */
function wrapped(value) {
  const outer = pending();
  outer.resolve(value);
  return outer.promise;
}

/**
 * Continue in a job of its own once the value has settled. Like `await`, this can throw.
 * Returns the job, if that is queued at once, or else NONE.
 * @param {unknown} value
 * @param {number} kind
 * @param {string} name
 * @param {Continuation} continuation
 */
function whenSettled(value, kind, name, continuation, from = origin(), owner = NONE) {
  const cell = cellOf(host.awaitWrapsPromises ? wrapped(value) : promiseFor(value));
  return /** @type {NonNullable<typeof cell>} */ (cell).subscribe({
    next: null,
    kind,
    site: from.site,
    owner,
    job: (isFulfilled, result) =>
      new Job(kind, name, from, () => continuation(isFulfilled, result)),
  });
}

const { next, throw: throwInto } = Object.getPrototypeOf(function* () {}).prototype;
const { apply } = Reflect;

/**
 * Run one of the specification's async built-ins, written as a generator that yields to await.
 * @param {string} name
 * @param {Generator<unknown, unknown, any>} steps
 */
function asyncBuiltin(name, steps) {
  const result = pending();
  /** @type {Continuation} */
  const resume = (isFulfilled, value) => {
    let step;
    try {
      step = apply(isFulfilled ? next : throwInto, steps, [value]);
    } catch (error) {
      return result.reject(error);
    }
    if (step.done) return result.resolve(step.value);
    try {
      whenSettled(step.value, JobKind.BUILTIN_AWAIT, name, resume);
    } catch (error) {
      resume(false, error);
    }
  };
  resume(true, undefined);
  return result.promise;
}

module.exports = { asyncBuiltin, whenSettled };
