// Turns a bare V8 into what both of the model's hosts start from.

const ports = require('../../runtime/js/ports.js');

ports.channel = require('./channel.js');
ports.clock = require('./clock.js');
ports.internals = require('./inspection/internals.js');

const { apply, define, global, install } = require('../../runtime/js/intrinsics.js');
const probes = require('../../runtime/js/probes.js');
const { Unvaried, isInspected } = require('../../runtime/js/settings.js');
const { refuse } = require('./unmodelled.js');
const { noteUnvaried } = require('./unvaried.js');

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
    noteUnvaried(Unvaried.RANDOM_NUMBERS);
    return random();
  },
});

const { deref } = WeakRef.prototype;
install(WeakRef.prototype, {
  deref() {
    noteUnvaried(Unvaried.GARBAGE_COLLECTION);
    return apply(deref, this, []);
  },
});
const { register } = FinalizationRegistry.prototype;
install(FinalizationRegistry.prototype, {
  /** @type {(target: unknown, heldValue: unknown, token?: unknown) => void} */
  register(target, heldValue, token = undefined) {
    noteUnvaried(Unvaried.GARBAGE_COLLECTION);
    apply(register, this, [target, heldValue, token]);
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
