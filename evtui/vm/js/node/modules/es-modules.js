// Starts and imports ES modules, with the microtasks that Node's loader adds.

const { ask } = require('../../baton.js');
const { codedError } = require('../../errors.js');
const { Job, microtasks } = require('../../jobs.js');
const { evaluate, evaluateThen } = require('../../modules/evaluation.js');
const { pending } = require('../../promises/promise.js');
const { JobKind } = require('../../settings.js');
const { origin } = require('../../stack.js');
const { state } = require('../process.js');
const { pathOf } = require('./commonjs.js');
const { linkFile, linkImport } = require('./es-loader.js');

/** @typedef {import('../../modules/evaluation.js').Module} Module */

// Measured on Node 24, in turns of the microtask queue.
const TURNS = { toRun: 5, perLevel: 2, toResolve: 5, whenCached: 7, toFail: 4, mainToFail: 4 };

/** @type {(turns: number, name: string, run: () => void, from?: ReturnType<typeof origin>) => void} */
function after(turns, name, run, from = origin()) {
  microtasks.push(new Job(JobKind.MODULE, name, from, () => (turns > 1 ? after(turns - 1, name, run, from) : run())));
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
