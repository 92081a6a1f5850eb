// Carries the recorder into child processes and workers, and keeps that from the program's sight.

const intrinsics = require('../../../runtime/js/intrinsics.js');
const { Omission, live } = require('../../../runtime/js/settings.js');
const { optionsInEnvFiles } = require('./env-files.js');
const { binding, fs, load, process } = require('./node.js');
const terminal = require('./terminal.js');
const { wrap } = require('../../js/wrap.js');

const { Proxy, Reflect, array, regexp, string } = intrinsics;
const threads = load('worker_threads');

/** @typedef {(reason: number) => unknown} Omit Told of code that the preload will not reach. */

/** An application that embeds Node, such as Electron, would take Node's options as its own. */
const IS_PLAIN_NODE = /\/node(js)?$/.test(process.execPath);
const OTHER_RUNTIME = /(^|[/\\ ])(bunx?|deno)( |$)/;
const CODE_AS_TEXT = /(^|[/\\ ])node(\.exe)? (-\S+ )*(-e|-p|-pe|--eval|--print)[ =]/;

/** @type {(text: string | undefined, ours: string) => string} */
const without = (text, ours) => string.replaceAll(text ?? '', ours, '');

function hideOurEnvironment() {
  const { env, execArgv } = process;
  if (env.EVTUI_RECORDING) {
    const options = without(without(env.NODE_OPTIONS, `${live.option} `), live.option);
    if (options) env.NODE_OPTIONS = options;
    else delete env.NODE_OPTIONS;
    if (env.PATH) env.PATH = without(env.PATH, live.pathPrefix);
  }
  delete env.EVTUI_RECORDING;
  delete env.EVTUI_MAIN;
  delete env.EVTUI_IGNORED;
  if (execArgv[0] === live.stackOption) array.shift(execArgv);
  if (execArgv[0] === '--require' && execArgv[1] === live.preload) array.splice(execArgv, 0, 2);
}

/**
 * @param {{ file: string, args: string[], cwd?: string, envPairs?: string[], stdio?: unknown }}
 *   options As Node hands them to libuv.
 * @param {Omit} omit
 */
function beforeSpawn(options, omit) {
  const line = array.join(options?.args ?? [], ' ');
  // The supervisor looks for these runtimes too, but they can end sooner than it looks.
  if (regexp.exec(OTHER_RUNTIME, line)) omit(Omission.CHILD_PROCESS);
  if (regexp.exec(CODE_AS_TEXT, line)) omit(Omission.GENERATED);
  // With a list of permissions, Node could not even read the preload.
  if (regexp.exec(/ --(experimental-)?permission\b/, line)) return omit(Omission.CHILD_PROCESS);
  if (!options?.envPairs || !fs.existsSync(live.folder)) return;
  const pairs = array.concat(
    terminal.variablesFor(options.stdio),
    `EVTUI_RECORDING=${live.folder}`,
  );
  let ownOptions = null;
  array.forEach(options.envPairs, (/** @type {string} */ pair) => {
    const value = string.slice(pair, string.indexOf(pair, '=') + 1);
    if (string.startsWith(pair, 'NODE_OPTIONS=')) ownOptions = value;
    else array.push(pairs, string.startsWith(pair, 'PATH=') ? `PATH=${withShim(value)}` : pair);
  });
  if (options.file === process.execPath && IS_PLAIN_NODE) {
    ownOptions ??= optionsInEnvFiles(options.args, options.cwd ?? '', load);
    array.splice(options.args, 1, 0, live.stackOption); // The shim would have added it.
  }
  const nodeOptions = ownOptions ? `${live.option} ${ownOptions}` : live.option;
  options.envPairs = array.concat(pairs, `NODE_OPTIONS=${nodeOptions}`);
}

/** The child's `spawnargs` are this very list. @param {{ args?: string[] }} options */
function afterSpawn(options) {
  if (options?.args?.[1] === live.stackOption) array.splice(options.args, 1, 1);
}

/** Puts the `node` shim behind the folders that have been added to the user's PATH. @param {string} path */
function withShim(path) {
  const start = string.indexOf(`:${path}:`, `:${live.path}:`);
  if (start < 0) return path;
  return string.slice(path, 0, start) + live.pathPrefix + string.slice(path, start);
}

/** A worker inherits the preload, unless its options make Node read NODE_OPTIONS again. */
function followWorkers(/** @type {Omit} */ omit) {
  threads.setEnvironmentData('evtui', live.folder);
  /** @type {(Worker: any, given: any[], newTarget: any) => object} */
  function construct(Worker, given, newTarget) {
    const options = given[1];
    if (options?.eval) omit(Omission.GENERATED);
    if (options?.execArgv || typeof options?.env === 'object') {
      const execArgv = array.concat(['--require', live.preload], options.execArgv ?? []);
      given = [given[0], { __proto__: options, execArgv }];
    }
    return Reflect.construct(Worker, given, newTarget);
  }
  threads.Worker = new Proxy(threads.Worker, { construct });
}

/** @param {{ omit: Omit, beforeSend: () => void }} listener */
function start({ omit, beforeSend }) {
  hideOurEnvironment();
  const lacksOptions = threads.isMainThread && process.env.NODE_OPTIONS === undefined;
  if (lacksOptions && optionsInEnvFiles(process.execArgv, '', load)) omit(Omission.ENV_FILE);
  /** @type {import('../../js/wrap.js').Watcher} */
  const watcher = {
    before: (given) => beforeSpawn(given[0], omit),
    after: (_, given) => afterSpawn(given[0]),
  };
  wrap(load('child_process').ChildProcess.prototype, 'spawn', watcher);
  wrap(binding('spawn_sync'), 'spawn', watcher);
  if (process.execve) wrap(process, 'execve', { before: () => omit(Omission.CHILD_PROCESS) });
  followWorkers(omit);
  // A runner kills its worker as soon as it has the results, with no time for last words.
  const sender = { before: () => beforeSend() };
  if (process.send) wrap(process, 'send', sender);
  if (!threads.isMainThread) wrap(threads.MessagePort.prototype, 'postMessage', sender);
}

module.exports = { start };
