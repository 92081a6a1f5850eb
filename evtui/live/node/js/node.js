// Node's own modules, as they were before the program ran.

const { Reflect, global } = require('../../../runtime/js/intrinsics.js');

/** @type {((name: string) => any) & { cache: object }} */
const load = global.requireBuiltIn;
delete global.requireBuiltIn;

/** Without the warning that `--pending-deprecation` would print. @param {string} name */
function binding(name) {
  const { process } = global;
  const { noDeprecation } = process;
  Reflect.set(process, 'noDeprecation', true);
  const found = process.binding(name);
  if (noDeprecation === undefined) delete process.noDeprecation;
  return found;
}

/**
 * Before Node 24 no option keeps async hooks off promises, where they would show when printed.
 * @param {object} callbacks
 */
function hookResources(callbacks) {
  const { promiseHooks } = load('v8');
  const hookPromises = promiseHooks.createHook;
  promiseHooks.createHook = () => () => {};
  const hook = load('async_hooks').createHook({ ...callbacks, trackPromises: false });
  hook.enable();
  promiseHooks.createHook = hookPromises;
  return hook;
}

module.exports = {
  Buffer: global.Buffer,
  binding,
  hookResources,
  load,
  process: global.process,
  fs: { ...load('fs') },
  util: load('util'),
  performance: load('perf_hooks').performance,
};
