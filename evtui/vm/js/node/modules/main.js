// Starts the program's main module.

const { callable, scriptJob } = require('../../commands.js');
const { runNow } = require('../../jobs.js');
const probes = require('../../probes.js');
const { path } = require('../../settings.js');
const { isOld } = require('../../version.js');
const commonjs = require('./commonjs.js');

/** @param {any} compiled */
callable.runMain = (compiled) =>
  runNow(scriptJob(compiled.site, () =>
    compiled.format === 'module' ? require('./es-modules.js').runMain(path, compiled) : commonjs.run(path, compiled, true)));

/** @param {unknown} callee */
probes.unbound = (callee) => callee;

if (!isOld) {
  /** @type {(source: number) => Fn} */
  probes.importFrom = (source) => (specifier, options) => require('./es-modules.js').importModule(source, specifier, options);
}
