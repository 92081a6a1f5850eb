// Records a program on real Node. It runs as a preload.

const ports = require('../../../runtime/js/ports.js');

ports.channel = require('./channel.js');
ports.clock = require('./clock.js');
ports.internals = require('./internals.js');

const { apply } = require('../../../runtime/js/intrinsics.js');
const { throwing } = require('../../../runtime/js/marks.js');
const probes = require('../../../runtime/js/probes.js');
const { JobKind, late } = require('../../../runtime/js/settings.js');
const { NONE, enter } = require('../../../runtime/js/stack.js');
const { observer } = require('../../../runtime/js/steps.js');
const { ask, flush } = require('./channel.js');
const { load, process } = require('./node.js');
const { omit } = require('./omissions.js');
const phases = require('./phases.js');
const promises = require('./promises.js');
const sources = require('./sources.js');
const { settle, turn } = require('../../js/entries.js');
const { announce } = require('./turns.js');
const values = require('../../js/values.js');
const waits = require('./waits.js');

const DEEP_RECURSION = 1000;
const ROOM_FOR_A_PROBE = new Array(256).fill(0);
const nothing = () => {};

/** @type {(fn: number, kind?: number) => void} */
function reach(fn, kind) {
  // An overflow must come here, and not in Node's clock, which would lose the error's stack trace.
  if (probes.depth > DEEP_RECURSION) apply(nothing, null, ROOM_FOR_A_PROBE);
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
  return new waits.Activation(fn);
};
/** @param {number} site */
probes.module = (site) => {
  reach(site, JobKind.SCRIPT);
  return new waits.ModuleActivation(site);
};
/** @param {unknown} value */
probes.throwing = (value) => {
  throwing();
  return value;
};
observer.beforeStep = settle;

phases.catchUp(NONE);
const main = process.argv[1] ?? '';
const hasOtherWork = process._eval !== undefined || process.execArgv.includes('--test');
const readsProgram = load('worker_threads').isMainThread && !hasOtherWork && /^-?$/.test(main);
const loading = ask('begin', process.version, main, readsProgram);
require('./descendants.js').start({ omit, beforeSend: flush });
if (loading) {
  require('./call-sites.js').start();
  sources.start(loading);
  require('./sandboxes.js').start();
  require('./resources.js').start();
  require('./requests.js').start();
  require('./events.js').start();
  promises.start();
  require('./output.js').start();
  require('./process.js').start();
  if (late.holds.length > 0) require('./replaying.js').start();
}

module.exports = probes;
