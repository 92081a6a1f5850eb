// Node's own modules, as they were before the program ran.

const { global } = require('../../../runtime/js/intrinsics.js');

/** @type {((name: string) => any) & { cache: object }} */
const load = global.requireBuiltIn;
delete global.requireBuiltIn;

module.exports = {
  Buffer: global.Buffer,
  load,
  process: global.process,
  fs: { ...load('fs') },
  util: load('util'),
  performance: load('perf_hooks').performance,
};
