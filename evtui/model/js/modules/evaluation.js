// Runs linked ES modules in the specification's order.

const probes = require('../../../runtime/js/probes.js');
const { whenSettled } = require('../promises/awaiting.js');
const { JobKind } = require('../../../runtime/js/settings.js');
const { enter } = require('../../../runtime/js/stack.js');

/**
 * @typedef {InstanceType<typeof import('./linking.js').Module>} Module
 * @typedef {{ order: number, blockers: number, parents: Module[], watchers: Fn[], error?: unknown
 *   }} Progress
 */

/** @type {Map<Module, Progress>} */
const progress = new Map();
let waitingSoFar = 0;

/** @type {(module: Module) => Progress} */
const progressOf = (module) =>
  progress.get(module) ??
  /** @type {Progress} */ (
    progress.set(module, { order: 0, blockers: 0, parents: [], watchers: [] }).get(module)
  );

/** @param {Module} module */
function execute(module) {
  if (module.awaits) {
    whenSettled(module.start(), JobKind.MODULE, 'finish module', (isFulfilled, error) =>
      isFulfilled ? finish(module) : fail(module, error),
    );
    return;
  }
  const depth = module.compiled.format === 'module' ? enter(module.compiled.site) : probes.depth;
  try {
    module.start();
  } finally {
    probes.depth = depth;
  }
}

/** Run it and what it imports, as far as is possible without waiting. @param {Module} module */
function evaluate(module) {
  const own = progressOf(module);
  if (module.status === 'failed') throw own.error;
  if (module.status !== 'new') return;
  module.status = 'running';
  try {
    for (const dependency of new Set(module.dependencies.values())) {
      evaluate(dependency);
      if (dependency.status === 'waiting') {
        own.blockers++;
        progressOf(dependency).parents.push(module);
      }
    }
    own.order = ++waitingSoFar;
    if (own.blockers === 0) execute(module);
    module.status = own.blockers > 0 || module.awaits ? 'waiting' : 'done';
  } catch (error) {
    fail(module, error);
    throw error;
  }
}

/** @param {Module} module */
function settle(module) {
  for (const watcher of progressOf(module).watchers.splice(0)) watcher();
}

/** @type {(module: Module, error: unknown) => void} */
function fail(module, error) {
  if (module.status === 'failed') return;
  module.status = 'failed';
  progressOf(module).error = error;
  settle(module);
  for (const parent of progressOf(module).parents) fail(parent, error);
}

/** @type {(module: Module) => Module[]} */
const unblockedBy = (module) =>
  progressOf(module).parents.flatMap((parent) =>
    parent.status === 'waiting' && --progressOf(parent).blockers === 0
      ? [parent, ...(parent.awaits ? [] : unblockedBy(parent))]
      : [],
  );

/** @param {Module} module */
function finish(module) {
  module.status = 'done';
  settle(module);
  for (const ready of unblockedBy(module).sort(
    (a, b) => progressOf(a).order - progressOf(b).order,
  )) {
    try {
      if (ready.status === 'waiting') execute(ready);
      if (ready.status === 'waiting' && !ready.awaits) {
        ready.status = 'done';
        settle(ready);
      }
    } catch (error) {
      fail(ready, error);
    }
  }
}

/** @type {(module: Module, done: (hasFailed: boolean, error: unknown) => void) => void} */
function evaluateThen(module, done) {
  const own = progressOf(module);
  const report = () => done(module.status === 'failed', own.error);
  try {
    evaluate(module);
  } catch {
    // It is kept with the module.
  }
  if (module.status === 'waiting' || module.status === 'running') own.watchers.push(report);
  else report();
}

module.exports = { evaluate, evaluateThen };
