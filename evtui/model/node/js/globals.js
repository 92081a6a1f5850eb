// Node's global object.

const { ask } = require('../../js/channel.js');
const { Symbol, define, global, install } = require('../../../runtime/js/intrinsics.js');
const { callbackJob, microtasks } = require('../../../runtime/js/jobs.js');
const { JobKind, host } = require('../../../runtime/js/settings.js');
const { allowSleeping, performance } = require('../../js/time.js');
const { refuseNewestBuiltIns } = require('../../js/newest-built-ins.js');
const { lazily, refuse, unmodelled } = require('../../js/unmodelled.js');
const { requireFunction } = require('./arguments.js');
const { process } = require('./process.js');
const { reliesOn } = require('../../js/replacements.js');
const { Promise } = require('../../js/promises/promise.js');
require('./lifecycle.js');
require('./modules/main.js');

const timers = require('./timers.js');
let shownPerformance = performance;

reliesOn('promises', Promise.prototype, 'Promise.prototype', 'then');

for (const name of ['setImmediate', 'setTimeout']) {
  install(
    timers[name],
    {
      get [Symbol.for('nodejs.util.promisify.custom')]() {
        return Reflect.get(require('./lib/timer-promises.js'), name);
      },
    },
    true,
  );
}

// All that `console.log(globalThis)` lists, in its order.
install(
  global,
  {
    global,
    ...timers,
    /** @param {unknown} callback */
    queueMicrotask(callback) {
      microtasks.push(callbackJob(JobKind.MICROTASK, requireFunction(callback), undefined, []));
    },
    structuredClone: (/** @type {unknown} */ value, /** @type {unknown} */ options) =>
      require('../../js/web/clone.js').structuredClone(value, options),
    atob: (/** @type {unknown} */ text) => require('../../js/web/bytes.js').atob(text),
    btoa: (/** @type {unknown} */ text) => require('../../js/web/bytes.js').btoa(text),
    get performance() {
      return shownPerformance;
    },
    set performance(value) {
      shownPerformance = value;
    },
    fetch: () => refuse('fetch'),
    get crypto() {
      return refuse('crypto');
    },
    get navigator() {
      return require('./lib/navigator.js');
    },
  },
  true,
);
define(global, 'process', process);
define(global, Symbol.toStringTag, 'global', { writable: false });
allowSleeping();
lazily(['Buffer'], () => require('./lib/buffer.js'));
lazily(['URL', 'URLSearchParams'], () => require('./lib/url.js'));
if (!host.hasWebGlobals) {
  delete global.queueMicrotask;
  delete global.navigator;
} else {
  lazily(
    [
      'AbortController',
      'AbortSignal',
      'CustomEvent',
      'DOMException',
      'Event',
      'EventTarget',
      'MessageEvent',
    ],
    () => require('./lib/event-target.js'),
  );
  lazily(['MessageChannel', 'MessagePort'], () => require('./lib/message-channel.js'));
}
install(Object.getPrototypeOf(performance), {
  get nodeTiming() {
    const uvMetricsInfo = { loopCount: ask('iteration') };
    unmodelled(uvMetricsInfo, 'uvMetricsInfo.', 'events eventsWaiting');
    const timing = { uvMetricsInfo };
    unmodelled(
      timing,
      'performance.nodeTiming.',
      'bootstrapComplete duration environment idleTime loopExit loopStart nodeStart v8Start',
    );
    return timing;
  },
});

if (host.hasNewestBuiltIns) {
  refuseNewestBuiltIns();
  unmodelled(global, '', 'ErrorEvent QuotaExceededError Storage localStorage sessionStorage');
  Object.defineProperty(global, 'sessionStorage', { enumerable: true });
} else {
  delete global.Temporal;
  delete global.Date.prototype.toTemporalInstant;
  for (const name of ['fromBase64', 'fromHex']) delete global.Uint8Array[name];
  for (const name of ['setFromBase64', 'setFromHex', 'toBase64', 'toHex'])
    delete global.Uint8Array.prototype[name];
}

unmodelled(
  Object.getPrototypeOf(performance),
  'performance.',
  'eventLoopUtilization markResourceTiming onresourcetimingbufferfull timerify',
);
unmodelled(
  global,
  '',
  `
  AbortController AbortSignal Blob BroadcastChannel Buffer ByteLengthQueuingStrategy CloseEvent
  CompressionStream CountQueuingStrategy Crypto CryptoKey CustomEvent DOMException
  DecompressionStream Event EventTarget File FormData Headers MessageChannel MessageEvent
  MessagePort Navigator Performance PerformanceEntry PerformanceMark PerformanceMeasure
  PerformanceObserver PerformanceObserverEntryList PerformanceResourceTiming
  ReadableByteStreamController ReadableStream ReadableStreamBYOBReader ReadableStreamBYOBRequest
  ReadableStreamDefaultController ReadableStreamDefaultReader Request Response SubtleCrypto
  TextDecoder TextDecoderStream TextEncoder TextEncoderStream TransformStream
  TransformStreamDefaultController URL URLPattern URLSearchParams WebSocket WritableStream
  WritableStreamDefaultController WritableStreamDefaultWriter`,
);
