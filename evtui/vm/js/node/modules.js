// The main CommonJS module, and the few built-in modules that only repeat globals.

const { callable, scriptJob } = require('../commands.js');
const { console } = require('../console/console.js');
const { apply, globalEval, string } = require('../intrinsics.js');
const { runNow } = require('../jobs.js');
const { path } = require('../settings.js');
const { enter } = require('../stack.js');
const { performance } = require('../time.js');
const { refuse, unmodelled } = require('../unmodelled.js');
const { wrongType } = require('./arguments.js');
const { process } = require('./process.js');

const timers = { ...require('./timers.js') };
unmodelled(timers, 'timers.', 'promises');
const perfHooks = { performance };
unmodelled(perfHooks, 'perf_hooks.', `Performance PerformanceEntry PerformanceMark PerformanceMeasure
  PerformanceObserver PerformanceObserverEntryList PerformanceResourceTiming constants createHistogram
  createSlidingWindowHistogram eventLoopUtilization importHistogram monitorEventLoopDelay timerify`);

/** @type {Record<string, unknown>} */
const BUILT_IN = { __proto__: null, console, perf_hooks: perfHooks, process, timers };

const folder = path.replace(/[/\\][^/\\]*$/, '');
const main = { id: '.', path: folder, exports: {}, filename: path, loaded: false, children: [] };
unmodelled(main, 'module.', 'paths require');

/** @param {unknown} id */
function requireModule(id) {
  if (typeof id !== 'string') throw wrongType('id', 'string', id);
  return BUILT_IN[string.startsWith(id, 'node:') ? string.slice(id, 5) : id] ?? refuse(`require('${id}')`);
}
Object.defineProperty(requireModule, 'name', { value: 'require' });
requireModule.main = main;
unmodelled(requireModule, 'require.', 'cache extensions resolve');

/** @type {(code: string, site: number) => boolean} */
callable.runModule = (code, site) => {
  const body = globalEval(code);
  return runNow(scriptJob(site, () => {
    enter(site);
    apply(body, main.exports, [main.exports, requireModule, main, path, folder]);
    main.loaded = true;
  }));
};
