// Node's global object.

const { Symbol, define, global, install } = require('../intrinsics.js');
const { callbackJob, microtasks } = require('../jobs.js');
const { JobKind } = require('../settings.js');
const { allowSleeping, performance } = require('../time.js');
const { refuse, unmodelled } = require('../unmodelled.js');
const { requireFunction } = require('./arguments.js');
const { process } = require('./process.js');
require('./lifecycle.js');
require('./modules.js');

const timers = require('./timers.js');
let shownPerformance = performance;

for (const promisable of [timers.setImmediate, timers.setTimeout]) {
  install(promisable, {
    get [Symbol.for('nodejs.util.promisify.custom')]() {
      return refuse('timers/promises');
    },
  }, true);
}

// All that `console.log(globalThis)` lists, in its order.
install(global, {
  global,
  ...timers,
  /** @param {unknown} callback */
  queueMicrotask(callback) {
    microtasks.push(callbackJob(JobKind.MICROTASK, requireFunction(callback), undefined, []));
  },
  structuredClone: () => refuse('structuredClone'),
  atob: () => refuse('atob'),
  btoa: () => refuse('btoa'),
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

// The embedded V8 is newer than Node 24's.
delete global.Temporal;
delete global.Date.prototype.toTemporalInstant;
for (const name of ['fromBase64', 'fromHex']) delete global.Uint8Array[name];
for (const name of ['setFromBase64', 'setFromHex', 'toBase64', 'toHex']) delete global.Uint8Array.prototype[name];

unmodelled(Object.getPrototypeOf(performance), 'performance.', 'eventLoopUtilization nodeTiming timerify');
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
