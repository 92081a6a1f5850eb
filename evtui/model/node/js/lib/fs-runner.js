// Carries out the plans of `fs-plans.js`: on the thread pool, or at once.

const { write } = require('../../../js/console/console.js');
const { pending } = require('../../../js/promises/promise.js');
const { refuse } = require('../../../js/unmodelled.js');
const { host } = require('../../../../runtime/js/settings.js');
const { wrongType } = require('../arguments.js');
const { noteChange, perform, pooled } = require('../io.js');
const { decode } = require('../../../js/web/bytes.js');
const { explain, systemError } = require('./failures.js');
const { plans } = require('./fs-plans.js');
const { noteIfNamesTemporary } = require('./made-up-names.js');

/** @typedef {import('./fs-plans.js').Ask} Ask */

const CHANGES = ['copyfile', 'mkdir', 'mkdtemp', 'rename', 'rmdir', 'unlink'];
const ONE_TRIP = ['read_small_file', 'write_file'];
const OPENING = ['open', ...ONE_TRIP];
const ON_DESCRIPTORS = ['close', 'fstat', 'fsync', 'ftruncate', 'read', 'write'];
/** After these the plan is usually done, so the queue names the program's callback. */
const LAST_REQUESTS = /** @type {Record<string, string>} */ ({
  readFile: 'close',
  writeFile: 'close',
  appendFile: 'close',
  truncate: 'close',
});

/** @type {(ask: Ask, code: string) => Error} */
function errorOf([request, first, second], code) {
  const name = OPENING.includes(request) ? 'open' : request;
  const details = ON_DESCRIPTORS.includes(name)
    ? {}
    : { path: first, ...(name === 'rename' || name === 'copyfile' ? { dest: second } : {}) };
  const place = Object.values(details)
    .map((path) => ` '${path}'`)
    .join(' ->');
  return systemError(`${code}: ${explain(code)}, ${name}${place}`, code, name, details);
}

/** @param {Ask} ask */
function check([name, first, second]) {
  if (!ON_DESCRIPTORS.includes(name)) return;
  if (typeof first !== 'number') throw wrongType('fd', 'number', first);
  if (first >= 0 && first <= 2)
    refuse(`${name} of descriptor ${first}${second ? ' in this form' : ''}`);
}

/**
 * @type {(steps: Generator<Ask>, ask: Ask, code: string | null, result: unknown) =>
 *   IteratorResult<Ask>}
 */
function resume(steps, ask, code, result) {
  const [name, first, second] = ask;
  if (code) return steps.throw(errorOf(ask, code));
  if (OPENING.includes(name) ? !/^rs?$/.test(second) : CHANGES.includes(name)) {
    noteChange(
      name === 'mkdtemp' ? result : name === 'rename' || name === 'copyfile' ? second : first,
    );
  }
  return steps.next(result);
}

/**
 * A plan whose result and error are checked for the name of a temporary folder.
 * @type {(name: string, steps: Generator<Ask>) => Generator<Ask>}
 */
function* watched(name, steps) {
  try {
    const result = yield* steps;
    return name === 'mkdtemp' ? result : noteIfNamesTemporary(result);
  } catch (error) {
    throw noteIfNamesTemporary(error);
  }
}

/** @type {(name: string, given: unknown[], isAnswerShown?: boolean) => any} */
function runNow(name, given, isAnswerShown = true) {
  const plan = plans[name].apply({ chunk: 2 ** 30 }, given);
  const steps = isAnswerShown ? watched(name, plan) : plan;
  let step = steps.next();
  while (!step.done) {
    const ask = step.value;
    if (ask[0] === 'write' && (ask[1] === 1 || ask[1] === 2)) {
      write(ask[1], decode(ask[2]));
      step = steps.next(ask[2].length);
    } else {
      check(ask);
      step = resume(steps, ask, ...perform(...ask));
    }
  }
  return step.value;
}

/**
 * Throws if the arguments are wrong.
 * @type {(name: string, given: unknown[], label: Function | string, done: (error: unknown,
 *   value?: any) => void) => void}
 */
function runOnPool(name, given, label, done) {
  const isPromised = typeof label === 'string';
  const chunk = isPromised ? host.promisedReadFileChunk : host.readFileChunk;
  const plan = plans[name].apply(
    {
      chunk,
      readsToEnd: isPromised && !host.promisedReadFileStats,
      isPromised,
      takesOneTrip: host.hasOneTripFiles,
    },
    given,
  );
  const steps = watched(name, plan);
  /** @param {Ask} ask */
  const submit = (ask) => {
    const [request, ...details] = ask;
    check(ask);
    const isLast = ONE_TRIP.includes(request) || (LAST_REQUESTS[name] ?? request) === request;
    pooled(isLast ? label : `${name}: ${request}`, request, details, (code, result) => {
      let step;
      try {
        step = resume(steps, ask, code, result);
      } catch (error) {
        return done(error);
      }
      return step.done ? done(null, step.value) : submit(step.value);
    });
  };
  submit(steps.next().value);
}

/** @type {(name: string, given: unknown[], convert?: Fn) => any} */
function runPromised(name, given, convert = (/** @type {unknown} */ value) => value) {
  const result = pending();
  try {
    runOnPool(name, given, `promised ${name}`, (error, value) =>
      error ? result.reject(error) : result.resolve(convert(value)),
    );
  } catch (error) {
    result.reject(error);
  }
  return result.promise;
}

module.exports = { runNow, runOnPool, runPromised };
