// Records a program on real Node. It stands in for `../main.js`, and runs as a preload.

const marks = require('../marks.js');
const probes = require('../probes.js');
const { JobKind } = require('../settings.js');
const { NONE, currentSite, enter } = require('../stack.js');
const { observer } = require('../steps.js');
const { ask } = require('./baton.js');
const { process } = require('./node.js');
const phases = require('./phases.js');
const watcher = require('./process.js');
const promises = require('./promises.js');
const { announce, settle, turn } = require('./turns.js');
const values = require('./values.js');

/** @type {(fn: number, kind?: number) => void} */
function reach(fn, kind) {
  if (turn.isAnnounced) return;
  values.beginCallback();
  announce(fn, kind);
}

Object.assign(probes, { wants: values.wants, shows: values.shows });
/** @param {number} fn */
probes.enter = (fn) => {
  reach(fn);
  return enter(fn);
};
/** @param {number} fn */
probes.generator = (fn) => {
  reach(fn);
  return new promises.Activation(fn);
};
/** @param {number} site */
probes.module = (site) => {
  reach(site, JobKind.SCRIPT);
  return new promises.Activation(site);
};
/** @param {unknown} value */
probes.throwing = (value) => {
  marks.throwing();
  watcher.thrown.site = currentSite();
  return (watcher.thrown.value = value);
};
observer.beforeStep = settle;

// A child that Node forks would inherit the preload.
process.execArgv.splice(process.execArgv.lastIndexOf('--require'), 2);
phases.catchUp(NONE);
ask('begin', process.version);
require('./sources.js').start();
require('./resources.js').start();
promises.start();
watcher.start();

module.exports = probes;
