// Starts and imports ES modules, with the microtasks that Node's loader adds.

const { ask } = require('../../../js/channel.js');
const { codedError } = require('../../../js/errors.js');
const { Job, microtasks } = require('../../../../runtime/js/jobs.js');
const { evaluate, evaluateThen } = require('../../../js/modules/evaluation.js');
const { pending } = require('../../../js/promises/promise.js');
const { JobKind, host } = require('../../../../runtime/js/settings.js');
const { origin } = require('../../../../runtime/js/stack.js');
const { state } = require('../process.js');
const { refuseIfReplaced } = require('../../../js/replacements.js');
const { pathOf } = require('./commonjs.js');
const { linkFile, linkImport } = require('./es-loader.js');

/** @typedef {import('../../../js/modules/evaluation.js').Module} Module */

const TURNS_TO_FAIL = 4;
const TURNS_ONCE_REQUIRED = 5;
/** Loaded by `require`, whose loader is synchronous, so an import of one has less to wait for. */
const preloaded = new Set();

/**
 * @type {(turns: number, name: string, run: () => void, from?: ReturnType<typeof origin>) => void}
 */
function after(turns, name, run, from = origin()) {
  microtasks.push(
    new Job(JobKind.MODULE, name, from, () =>
      turns > 1 ? after(turns - 1, name, run, from) : run(),
    ),
  );
}

/** @type {(path: string, compiled: any, outcome: { isInMicrotask: boolean }) => void} */
function runMain(path, compiled, outcome) {
  const module = linkFile(path, compiled);
  if (host.runsModulesAtOnce && compiled.isDeclared && !hasAwait(module)) {
    outcome.isInMicrotask = false;
    evaluate(module);
    return;
  }
  state.isMainUnsettled = true;
  evaluateThen(module, (hasFailed, error) => {
    state.isMainUnsettled = false;
    if (!hasFailed) return;
    after(host.mainFailureTurns, "report the module's error", () => {
      state.isFromPromise = true;
      throw error;
    });
  });
}

/** @type {(source: number, specifier: unknown, options: any) => unknown} */
function importModule(source, specifier, options) {
  refuseIfReplaced('promises');
  const result = pending();
  const name = `import('${specifier}')`;
  /** @type {(module: Module, turns: number) => void} */
  const run = (module, turns) =>
    evaluateThen(module, (hasFailed, error) =>
      after(turns, name, () =>
        hasFailed ? result.reject(error) : result.resolve(module.namespace),
      ),
    );
  let turnsToRun = 0;
  try {
    const from = pathOf(ask('pathOf', source));
    const module = linkImport(`${specifier}`, from, options?.with?.type, (loaded) => {
      const turnsToLoad = host.importTurns + host.importTurnsPerLevel * loaded.height;
      turnsToRun = preloaded.has(loaded) ? 1 : turnsToLoad;
    });
    const turnsToResolve = hasAwait(module)
      ? host.asyncImportResolveTurns
      : host.importResolveTurns;
    const cachedTurns = preloaded.has(module) ? TURNS_ONCE_REQUIRED : host.cachedImportTurns;
    if (module.status === 'new') after(turnsToRun, name, () => run(module, turnsToResolve));
    else if (module.status !== 'running') run(module, cachedTurns);
    else after(1, name, () => run(module, cachedTurns - 1));
  } catch (error) {
    // A missing export comes to light only once every file has been loaded.
    after(turnsToRun + TURNS_TO_FAIL, name, () => result.reject(error));
  }
  return result.promise;
}

/** @type {(module: Module, seen?: Set<Module>) => boolean} */
const hasAwait = (module, seen = new Set()) =>
  !seen.has(module) &&
  seen.add(module) &&
  (module.awaits || [...module.dependencies.values()].some((each) => hasAwait(each, seen)));

/** @type {(path: string, compiled: unknown) => unknown} */
function requireModule(path, compiled) {
  const module = linkFile(path, compiled);
  if (module.status === 'new') preloaded.add(module);
  for (const { dependencies } of preloaded)
    for (const each of dependencies.values()) if (each.status === 'new') preloaded.add(each);
  if (hasAwait(module)) {
    throw codedError(
      Error,
      'ERR_REQUIRE_ASYNC_MODULE',
      'require() cannot be used on an ESM graph with top-level await. Use import() instead.',
    );
  }
  evaluate(module);
  return module.namespace;
}

module.exports = { importModule, requireModule, runMain };
