// Starts the program's main module.

const { callable, scriptJob } = require('../../../js/commands.js');
const { runNow } = require('../../../../runtime/js/jobs.js');
const probes = require('../../../../runtime/js/probes.js');
const { path, host } = require('../../../../runtime/js/settings.js');
const commonjs = require('./commonjs.js');

const esModules = () => require('./es-modules.js');
commonjs.esModules.require = (filename, compiled) => esModules().requireModule(filename, compiled);

/** @param {any} compiled */
callable.runMain = (compiled) => {
  const outcome = { isInMicrotask: compiled.format === 'module' };
  const run = () =>
    outcome.isInMicrotask
      ? esModules().runMain(path, compiled, outcome)
      : commonjs.run(path, compiled, true);
  const hasReturned = runNow(scriptJob(compiled.site, run));
  return [hasReturned, outcome.isInMicrotask];
};

/** @param {unknown} callee */
probes.unbound = (callee) => callee;

if (host.hasEsModules) {
  /** @type {(source: number) => Fn} */
  probes.importFrom = (source) => (specifier, options) =>
    esModules().importModule(source, specifier, options);
}
