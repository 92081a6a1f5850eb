// Turns a bare V8 into what both of the model's hosts start from.

const ports = require('../../runtime/js/ports.js');

ports.channel = require('./channel.js');
ports.clock = require('./clock.js');
ports.internals = require('./inspection/internals.js');

const { define, global, install } = require('../../runtime/js/intrinsics.js');
const probes = require('../../runtime/js/probes.js');
const { cells } = require('../../runtime/js/memory.js');
const { Slot, isInspected } = require('../../runtime/js/settings.js');
const { refuse } = require('./unmodelled.js');

require('./moments.js').values.glimpse = require('../../runtime/js/preview.js').glimpse;
require('./commands.js');
require('./dynamic-code.js');
require('./promises/combinators.js');
require('./promises/async-generator.js');
require('./promises/from-async.js');
require('./promises/disposal.js');
require('../../runtime/js/proxies.js');

const { random } = Math;
install(Math, {
  random() {
    cells[Slot.USED_RANDOM] = 1;
    return random();
  },
});

// These settle native promises from V8's own task queue.
install(global.Atomics, { waitAsync: () => refuse('Atomics.waitAsync') });
for (const name of [
  'compile',
  'compileStreaming',
  'instantiate',
  'instantiateStreaming',
  'promising',
]) {
  global.WebAssembly[name] = () => refuse(`WebAssembly.${name}`);
}

/** Once the host has added its globals. */
function start() {
  if (isInspected) require('./inspection/inspector.js');
  // Last, since Python is not yet listening: a fault before this must not ask it anything.
  define(Error, 'prepareStackTrace', require('./errors.js').prepareStackTrace);
  return probes;
}

module.exports = { start };
