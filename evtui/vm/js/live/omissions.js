// Tells Python of the user's code that runs where the recorder cannot follow.

const { Map, Object, array, isArray, regexp } = require('../intrinsics.js');
const probes = require('../probes.js');
const { Omission, live } = require('../settings.js');
const { ask } = require('./baton.js');
const { load } = require('./node.js');
const { originNow } = require('./turns.js');
const { wrap } = require('./wrap.js');

const RUNS_JAVASCRIPT = /\b(node(js)?|npm|npx|yarn|pnpm|tsx)\b|\.[cm]?[jt]s\b/;
const told = new Map();

/** @type {(reason: number, site?: number) => void} The site is the user's line that began it. */
function omit(reason, site = originNow().site) {
  const key = `${reason}:${site}`;
  if (!told.has(key)) ask('omit', reason, site);
  told.set(key, true);
}

/** @type {(word: unknown) => boolean} */
function namesJavaScript(word) {
  if (typeof word === 'string') return regexp.exec(RUNS_JAVASCRIPT, word) !== null;
  return isArray(word) && array.some(word, namesJavaScript);
}

/** @param {unknown} words */
function noteCommand(words) {
  if (namesJavaScript(words)) omit(Omission.CHILD_PROCESS);
}

function start() {
  probes.generates = (/** @type {number} */ site) => omit(Omission.GENERATED, site);
  const children = load('child_process');
  wrap(children.ChildProcess.prototype, 'spawn', { before: (given) => noteCommand(given[0]?.args) });
  for (const name of ['spawnSync', 'execSync', 'execFileSync']) {
    wrap(children, name, { before: noteCommand });
  }
  const vm = load('vm');
  const watcher = { before: () => omit(Omission.GENERATED), runsTheProgram: true };
  wrap(vm, 'compileFunction', watcher);
  wrap(vm.Script.prototype, 'runInContext', watcher);
  wrap(vm.Script.prototype, 'runInThisContext', watcher);
  const preloaded = Object.keys(load.cache).filter((path) => path !== live.preload);
  if (preloaded.length > 0) ask('preloaded', preloaded);
}

module.exports = { omit, start };
