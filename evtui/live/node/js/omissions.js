// Tells Python of the user's code that runs where the recorder cannot follow.

const { Map, Object, array } = require('../../../runtime/js/intrinsics.js');
const probes = require('../../../runtime/js/probes.js');
const { Omission, live } = require('../../../runtime/js/settings.js');
const { ask } = require('./channel.js');
const { load, process } = require('./node.js');
const { originNow } = require('./turns.js');
const { wrap } = require('./wrap.js');

const { resolve } = load('path');
const told = new Map();

/** @type {(reason: number, site?: number) => void} The site is the user's line that began it. */
function omit(reason, site = originNow().site) {
  const key = `${reason}:${site}`;
  if (!told.has(key)) ask('omit', reason, site);
  told.set(key, true);
}

/** @type {(words: unknown[], options: any) => void} Python judges whether it runs JavaScript. */
function noteCommand(words, options) {
  const isText = (/** @type {unknown} */ word) => typeof word === 'string';
  const folder = isText(options?.cwd) ? options.cwd : '.';
  ask('spawned', array.filter(array.flat(words), isText), resolve(folder), originNow().site);
}

function start() {
  probes.generates = (/** @type {number} */ site) => omit(Omission.GENERATED, site);
  const children = load('child_process');
  /** @param {any[]} given */
  const beforeSpawn = (given) =>
    noteCommand([given[0]?.file, array.slice(given[0]?.args ?? [], 1)], given[0]);
  wrap(children.ChildProcess.prototype, 'spawn', { before: beforeSpawn });
  for (const name of ['spawnSync', 'execSync', 'execFileSync']) {
    wrap(children, name, { before: (given) => noteCommand(given, array.at(given, -1)) });
  }
  if (process.execve) wrap(process, 'execve', { before: () => omit(Omission.CHILD_PROCESS) });
  const vm = load('vm');
  const watcher = { before: () => omit(Omission.GENERATED), runsTheProgram: true };
  wrap(vm, 'compileFunction', watcher);
  wrap(vm.Script.prototype, 'runInContext', watcher);
  wrap(vm.Script.prototype, 'runInThisContext', watcher);
  const preloaded = Object.keys(load.cache).filter((path) => path !== live.preload);
  if (preloaded.length > 0) ask('preloaded', preloaded);
}

module.exports = { omit, start };
