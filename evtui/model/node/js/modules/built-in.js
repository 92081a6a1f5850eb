// The built-in modules that the model has. Each is loaded on first use.

const { ask } = require('../../../js/channel.js');
const clock = require('../../../js/clock.js');
const { console } = require('../../../js/console/console.js');
const { global } = require('../../../../runtime/js/intrinsics.js');
const { performance } = require('../../../js/time.js');
const { refuse } = require('../../../js/unmodelled.js');
const { isWindows } = require('../platform.js');
const { process } = require('../process.js');

/** @type {(exports: object, name: string) => object} */
const edge = (exports, name) => require('../lib/members.js').edge(exports, name);

/** @type {Record<string, () => any>} */
const LOADERS = {
  assert: () => require('../lib/assert.js'),
  'assert/strict': () => builtIn('assert').strict,
  buffer: () => edge({ Buffer: global.Buffer, atob: global.atob, btoa: global.btoa }, 'buffer'),
  console: () => console,
  crypto: () => require('../lib/crypto.js'),
  dns: () => require('../lib/dns.js').dns,
  'dns/promises': () => builtIn('dns').promises,
  events: () => require('../lib/events.js'),
  fs: () => require('../lib/fs.js'),
  'fs/promises': () => builtIn('fs').promises,
  net: () => require('../lib/net.js'),
  os: () => require('../lib/os.js'),
  path: () => require('../lib/path.js'),
  'path/posix': () => builtIn('path').posix,
  'path/win32': () => builtIn('path').win32,
  perf_hooks: () => edge({ performance }, 'perf_hooks'),
  process: () => process,
  stream: () => require('../lib/stream.js'),
  'stream/promises': () => builtIn('stream').promises,
  timers: () => ({ ...require('../timers.js'), promises: builtIn('timers/promises') }),
  'timers/promises': () => require('../lib/timer-promises.js'),
  url: () => require('../lib/url.js'),
  util: () => require('../lib/util.js'),
  worker_threads: () =>
    edge(
      {
        MessageChannel: global.MessageChannel,
        MessagePort: global.MessagePort,
        isMainThread: true,
      },
      'worker_threads',
    ),
};
const loaded = new Map();

/** @type {(specifier: string, how?: string, place?: string) => any} */
function builtIn(specifier, how = 'require', place = undefined) {
  const name = specifier.replace(/^node:/, '');
  if (!Object.hasOwn(LOADERS, name)) refuse(`${how}('${specifier}')`, place);
  if (!loaded.has(name)) {
    ask('loadBuiltIn', name);
    loaded.set(name, LOADERS[name]());
    clock.now(); // The rest of the statement's work is not a part of the loading.
  }
  return loaded.get(name);
}

/** @param {string} specifier */
const isPath = (specifier) => /^(?:\.\.?(?:\/|$)|\/|file:)/.test(specifier);

/**
 * `import` takes URLs, but `require` takes the system's own paths too.
 * @param {string} id
 */
const isRequiredPath = (id) =>
  isPath(id) || (/^(?:\.{0,2}\\|[a-z]:[\\/])/i.test(id) && isWindows());

module.exports = { LOADERS, builtIn, edge, isPath, isRequiredPath };
