// Runs ES modules in the specification's order, with the microtasks that Node's loader adds.

const { ask } = require('../../baton.js');
const { codedError } = require('../../errors.js');
const { Job, microtasks } = require('../../jobs.js');
const probes = require('../../probes.js');
const { whenSettled } = require('../../promises/awaiting.js');
const { pending } = require('../../promises/promise.js');
const { JobKind } = require('../../settings.js');
const { enter, origin } = require('../../stack.js');
const { state } = require('../process.js');
const { pathOf } = require('./commonjs.js');
const { linkFile, linkImport } = require('./es-linking.js');

/**
 * @typedef {InstanceType<typeof import('./es-linking.js').Module>} Module
 * @typedef {{ order: number, blockers: number, parents: Module[], watchers: Fn[], error?: unknown }} Progress
 */

// Measured on Node 24, in turns of the microtask queue.
const TURNS = { toRun: 5, perLevel: 2, toResolve: 5, whenCached: 7, toFail: 4, mainToFail: 4 };

/** @type {Map<Module, Progress>} */
const progress = new Map();
let waitingSoFar = 0;

/** @type {(module: Module) => Progress} */
const progressOf = (module) =>
  progress.get(module) ?? /** @type {Progress} */ (progress.set(module, { order: 0, blockers: 0, parents: [], watchers: [] }).get(module));

/** @type {(turns: number, name: string, run: () => void, from?: ReturnType<typeof origin>) => void} */
function after(turns, name, run, from = origin()) {
  microtasks.push(new Job(JobKind.MODULE, name, from, () => (turns > 1 ? after(turns - 1, name, run, from) : run())));
}

/** @param {Module} module */
function execute(module) {
  if (module.awaits) {
    whenSettled(module.start(), JobKind.MODULE, 'finish module', (isFulfilled, error) => (isFulfilled ? finish(module) : fail(module, error)));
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
    parent.status === 'waiting' && --progressOf(parent).blockers === 0 ? [parent, ...(parent.awaits ? [] : unblockedBy(parent))] : []);

/** @param {Module} module */
function finish(module) {
  module.status = 'done';
  settle(module);
  for (const ready of unblockedBy(module).sort((a, b) => progressOf(a).order - progressOf(b).order)) {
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

/** @type {(path: string, compiled: unknown) => void} */
function runMain(path, compiled) {
  state.isMainUnsettled = true;
  evaluateThen(linkFile(path, compiled), (hasFailed, error) => {
    state.isMainUnsettled = false;
    if (!hasFailed) return;
    after(TURNS.mainToFail, "report the module's error", () => {
      state.isFromPromise = true;
      throw error;
    });
  });
}

/** @type {(source: number, specifier: unknown, options: any) => unknown} */
function importModule(source, specifier, options) {
  const result = pending();
  const name = `import('${specifier}')`;
  /** @type {(module: Module, turns: number) => void} */
  const run = (module, turns) =>
    evaluateThen(module, (hasFailed, error) => after(turns, name, () => (hasFailed ? result.reject(error) : result.resolve(module.namespace))));
  try {
    const module = linkImport(`${specifier}`, pathOf(ask('pathOf', source)), options?.with?.type);
    if (module.status === 'new') after(TURNS.toRun + TURNS.perLevel * module.height, name, () => run(module, TURNS.toResolve));
    else run(module, TURNS.whenCached);
  } catch (error) {
    after(TURNS.toFail, name, () => result.reject(error));
  }
  return result.promise;
}

/** @type {(module: Module, seen?: Set<Module>) => boolean} */
const hasAwait = (module, seen = new Set()) =>
  !seen.has(module) && seen.add(module) && (module.awaits || [...module.dependencies.values()].some((each) => hasAwait(each, seen)));

/** @type {(path: string, compiled: unknown) => unknown} */
function requireModule(path, compiled) {
  const module = linkFile(path, compiled);
  if (hasAwait(module)) {
    throw codedError(Error, 'ERR_REQUIRE_ASYNC_MODULE', 'require() cannot be used on an ESM graph with top-level await. Use import() instead.');
  }
  evaluate(module);
  return module.namespace;
}

module.exports = { importModule, requireModule, runMain };
