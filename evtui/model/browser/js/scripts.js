// A page's modules, and the scripts that cannot run.

const { ask } = require('../../js/channel.js');
const { scriptJob } = require('../../js/commands.js');
const { Job, request, runNow } = require('../../../runtime/js/jobs.js');
const { evaluateThen } = require('../../js/modules/evaluation.js');
const { create, linked, modules, syntaxError } = require('../../js/modules/linking.js');
const { pending } = require('../../js/promises/promise.js');
const { JobKind, Request } = require('../../../runtime/js/settings.js');
const { NOWHERE } = require('../../../runtime/js/stack.js');
const { pageUrl, partsOf } = require('./location.js');
const { noticeOffline, shortUrl } = require('./network.js');
const { notice, reportError } = require('./reporting.js');
const { eventTask } = require('./tasks.js');

/** @typedef {import('../../js/modules/evaluation.js').Module} Module */

class Missing {
  /** @param {{ url: string, status: unknown }} compiled */
  constructor({ url, status }) {
    this.say = () =>
      status ? notice(`${shortUrl(url)} could not be loaded: ${status}`) : noticeOffline(url);
  }
}

/** @type {(specifier: string, from: string, advice?: string) => string} */
function resolve(specifier, from, advice) {
  const url = partsOf(specifier, /^\.{0,2}\//.test(specifier) ? from : null)?.href;
  if (url) return url;
  throw new TypeError(
    `Failed to resolve module specifier ${advice ? `"${specifier}". ${advice}` : `'${specifier}'`}`,
  );
}

/** @param {{ report: string, url: string }} compiled */
function placedSyntaxError(compiled) {
  const error = syntaxError(compiled);
  const [place, , carets, hint] = compiled.report.split('\n');
  if (hint) notice(hint.replace('evtui: ', `${place.slice(0, place.lastIndexOf(':'))}: `));
  error.stack = `${error}\n    at ${compiled.url}${place.slice(place.lastIndexOf(':'))}:${carets.indexOf('^') + 1}`;
  return error;
}

/** @type {(key: string, compiled: any, fresh: Module[]) => Module} */
function made(key, compiled, fresh) {
  if (compiled.format === 'missing') throw new Missing(compiled);
  if (compiled.format === 'invalid') throw placedSyntaxError(compiled);
  return create(loader, key, compiled, fresh);
}

/** @type {import('../../js/modules/linking.js').Loader} */
const loader = {
  find(specifier, from, type, fresh) {
    const url = resolve(
      specifier,
      from,
      'Relative references must start with either "/", "./", or "../".',
    );
    return modules.get(url) ?? made(url, ask('fetchModule', url, type), fresh);
  },
  metaOf: (key) => ({
    __proto__: null,
    url: key.replace(/#.*/, ''),
    resolve: (/** @type {string} */ specifier) => resolve(specifier, key),
  }),
  valueOf: (_key, compiled) => JSON.parse(compiled.text),
};

/**
 * With how many trips over the network it takes.
 * @type {(load: (fresh: Module[]) => Module, trips: number) => { module?: Module, error?: unknown,
 *   trips: number }}
 */
function attempt(load, trips) {
  try {
    const module = linked(loader, load);
    return { module, trips: module.status === 'new' ? trips + module.height : 0 };
  } catch (error) {
    return { error, trips: error instanceof Missing ? 1 : trips };
  }
}

/** By their elements. @type {Map<number, ReturnType<typeof attempt>>} */
const loaded = new Map();

/** @param {unknown} error */
const throwInScript = (error) =>
  runNow(
    new Job(JobKind.SCRIPT, 'script', NOWHERE, () => {
      throw error;
    }),
  );

/** @type {(element: number, url: string | null, compiled: unknown) => number} */
function loadModule(element, url, compiled) {
  const result = attempt(
    (fresh) =>
      url ? loader.find(url, pageUrl, null, fresh) : made(`${pageUrl}#${element}`, compiled, fresh),
    url ? 1 : 0,
  );
  loaded.set(element, result);
  return result.trips;
}

/** Returns false if a file is missing. @param {number} element */
function runModule(element) {
  const { module, error } = loaded.get(element) ?? {};
  if (error instanceof Missing) error.say();
  else if (!module) throwInScript(error);
  else
    runNow(
      scriptJob(module.compiled.site, () =>
        evaluateThen(module, (hasFailed, thrown) => hasFailed && reportError(thrown)),
      ),
    );
  return !(error instanceof Missing);
}

/** @param {any} compiled */
function reportScript(compiled) {
  if (compiled.format === 'missing') new Missing(compiled).say();
  else throwInScript(placedSyntaxError(compiled));
}

/** @type {(source: number, specifier: unknown, options: any) => unknown} */
function importModule(source, specifier, options) {
  const result = pending();
  try {
    const url = resolve(`${specifier}`, ask('pathOf', source));
    const { module, error, trips } = attempt(
      (fresh) => loader.find(url, pageUrl, options?.with?.type ?? null, fresh),
      1,
    );
    const task = eventTask(
      `import('${specifier}')`,
      function* () {
        if (error instanceof Missing) error.say();
        if (!module)
          return result.reject(
            error instanceof Missing
              ? new TypeError(`Failed to fetch dynamically imported module: ${url}`)
              : error,
          );
        // The module's own microtasks all run before the promise is settled.
        if (module.status === 'new')
          yield {
            kind: JobKind.SCRIPT,
            label: shortUrl(url),
            run: () => evaluateThen(module, () => {}),
          };
        evaluateThen(module, (hasFailed, thrown) =>
          hasFailed ? result.reject(thrown) : result.resolve(module.namespace),
        );
      },
      JobKind.LOADING,
    );
    request(trips ? Request.AWAIT_RESPONSE : Request.QUEUE_TASK, task, trips);
  } catch (error) {
    result.reject(error);
  }
  return result.promise;
}

module.exports = { importModule, loadModule, reportScript, runModule };
