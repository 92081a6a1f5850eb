// Node's global object.

const { ask } = require('../baton.js');
const { Symbol, define, global, install } = require('../intrinsics.js');
const { callbackJob, microtasks } = require('../jobs.js');
const { JobKind } = require('../settings.js');
const { allowSleeping, performance } = require('../time.js');
const { refuse, unmodelled } = require('../unmodelled.js');
const { isOld } = require('../version.js');
const { requireFunction } = require('./arguments.js');
const { process } = require('./process.js');
require('./lifecycle.js');
require('./modules/main.js');

const timers = require('./timers.js');
let shownPerformance = performance;

for (const name of ['setImmediate', 'setTimeout']) {
  install(timers[name], {
    get [Symbol.for('nodejs.util.promisify.custom')]() {
      return Reflect.get(require('./lib/timer-promises.js'), name);
    },
  }, true);
}

/**
 * Globals whose code is loaded on first use.
 * @type {(names: string[], load: () => object) => void}
 */
function lazily(names, load) {
  for (const name of names) {
    const set = (/** @type {unknown} */ value) => define(global, name, value);
    Reflect.defineProperty(global, name, { get: () => Reflect.get(load(), name), set, configurable: true });
  }
}

/** @type {(name: 'encode' | 'decode', text: unknown) => string} */
const base64 = (name, text) => require('./lib/bytes.js')[name](`${text}`, 'base64');

// All that `console.log(globalThis)` lists, in its order.
install(global, {
  global,
  ...timers,
  /** @param {unknown} callback */
  queueMicrotask(callback) {
    microtasks.push(callbackJob(JobKind.MICROTASK, requireFunction(callback), undefined, []));
  },
  structuredClone: (/** @type {unknown[]} */ ...given) => require('./lib/clone.js').structuredClone(...given),
  atob: (/** @type {unknown} */ text) => (/[^\w+/=\s]/.test(`${text}`) ? refuse('atob of bad input') : base64('encode', text)),
  btoa: (/** @type {unknown} */ text) => (/[\u0100-\uffff]/.test(`${text}`) ? refuse('btoa of bad input') : base64('decode', text)),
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
    return refuse('navigator');
  },
}, true);
define(global, 'process', process);
define(global, Symbol.toStringTag, 'global', { writable: false });
allowSleeping();
lazily(['Buffer'], () => require('./lib/buffer.js'));
lazily(['URL', 'URLSearchParams'], () => require('./lib/url.js'));
if (isOld) delete global.queueMicrotask;
else {
  lazily(['AbortController', 'AbortSignal'], () => require('./lib/abort.js'));
  lazily(['CustomEvent', 'DOMException', 'Event', 'EventTarget'], () => require('./lib/event-target.js'));
  lazily(['MessageChannel', 'MessageEvent', 'MessagePort'], () => require('./lib/message-channel.js'));
}
install(Object.getPrototypeOf(performance), {
  get nodeTiming() {
    const uvMetricsInfo = { loopCount: ask('iteration') };
    unmodelled(uvMetricsInfo, 'uvMetricsInfo.', 'events eventsWaiting');
    const timing = { uvMetricsInfo };
    unmodelled(timing, 'performance.nodeTiming.', 'bootstrapComplete duration environment idleTime loopExit loopStart nodeStart v8Start');
    return timing;
  },
});

// The embedded V8 is newer than Node 24's.
delete global.Temporal;
delete global.Date.prototype.toTemporalInstant;
for (const name of ['fromBase64', 'fromHex']) delete global.Uint8Array[name];
for (const name of ['setFromBase64', 'setFromHex', 'toBase64', 'toHex']) delete global.Uint8Array.prototype[name];

unmodelled(Object.getPrototypeOf(performance), 'performance.', 'eventLoopUtilization timerify');
unmodelled(global, '', `
  AbortController AbortSignal Blob BroadcastChannel Buffer ByteLengthQueuingStrategy CloseEvent
  CompressionStream CountQueuingStrategy Crypto CryptoKey CustomEvent DOMException DecompressionStream Event
  EventTarget File FormData Headers MessageChannel MessageEvent MessagePort Navigator Performance
  PerformanceEntry PerformanceMark PerformanceMeasure PerformanceObserver PerformanceObserverEntryList
  PerformanceResourceTiming ReadableByteStreamController ReadableStream ReadableStreamBYOBReader
  ReadableStreamBYOBRequest ReadableStreamDefaultController ReadableStreamDefaultReader Request Response
  SubtleCrypto TextDecoder TextDecoderStream TextEncoder TextEncoderStream TransformStream
  TransformStreamDefaultController URL URLPattern URLSearchParams WebSocket WritableStream
  WritableStreamDefaultController WritableStreamDefaultWriter`);
