// Records a program on real Node. It stands in for `../main.js`, and runs as a preload.

const { throwing } = require('../marks.js');
const probes = require('../probes.js');
const { JobKind } = require('../settings.js');
const { NONE, enter } = require('../stack.js');
const { observer } = require('../steps.js');
const { ask } = require('./baton.js');
const { process } = require('./node.js');
const phases = require('./phases.js');
const promises = require('./promises.js');
const sources = require('./sources.js');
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
  sources.noteStarted(site);
  reach(site, JobKind.SCRIPT);
  return new promises.ModuleActivation(site);
};
/** @param {unknown} value */
probes.throwing = (value) => {
  throwing();
  return value;
};
observer.beforeStep = settle;

// A child that Node forks would inherit our options.
process.execArgv.length = 0;
phases.catchUp(NONE);
const loading = ask('begin', process.version);
require('./call-sites.js').start();
sources.start(loading);
require('./omissions.js').start();
require('./resources.js').start();
promises.start();
require('./process.js').start();

module.exports = probes;
