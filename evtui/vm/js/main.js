// Turns a bare V8 into the chosen host.

const { define, global, install } = require('./intrinsics.js');
const probes = require('./probes.js');
const { host, isInspected } = require('./settings.js');
const { refuse } = require('./unmodelled.js');

require('./commands.js');
require('./dynamic-code.js');
require('./promises/combinators.js');
require('./promises/async-generator.js');
require('./promises/from-async.js');
require('./promises/disposal.js');
require('./console/proxies.js');

// These settle native promises from V8's own task queue.
install(global.Atomics, { waitAsync: () => refuse('Atomics.waitAsync') });
for (const name of ['compile', 'compileStreaming', 'instantiate', 'instantiateStreaming', 'promising']) {
  global.WebAssembly[name] = () => refuse(`WebAssembly.${name}`);
}

if (host === 'browser') require('./browser/window.js');
else require('./node/globals.js');

if (isInspected) require('./inspection/looking.js');

// Last, since Python is not yet listening: a fault in the lines above must not ask it anything.
define(Error, 'prepareStackTrace', require('./errors.js').prepareStackTrace);

module.exports = probes;
