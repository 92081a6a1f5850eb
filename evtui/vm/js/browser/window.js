// The browser's global object.

const { Symbol, TypeError, define, global, install } = require('../intrinsics.js');
const { callbackJob, microtasks } = require('../jobs.js');
const { JobKind } = require('../settings.js');
const { performance } = require('../time.js');
const { unmodelled } = require('../unmodelled.js');
const chromium = require('./chromium-globals.js');
const { checkCall, functions } = require('./timers.js');
require('./reporting.js');

// Both turn whatever is assigned into a string, which `var name = …` puzzles depend on.
let name = '';
let status = '';

install(global, {
  self: global,
  frames: global,
  parent: global,
  length: 0,
  event: undefined,
  get closed() {
    return false;
  },
  get name() {
    return name;
  },
  set name(value) {
    name = `${value}`;
  },
  get status() {
    return status;
  },
  set status(value) {
    status = `${value}`;
  },
  ...functions,
  /** @param {unknown} callback */
  queueMicrotask(callback) {
    checkCall(this, 'queueMicrotask', arguments.length);
    if (typeof callback !== 'function') {
      throw new TypeError("Failed to execute 'queueMicrotask' on 'Window': parameter 1 is not of type 'Function'.");
    }
    microtasks.push(callbackJob(JobKind.MICROTASK, callback, undefined, []));
  },
  performance,
}, true);
for (const key of ['window', 'top']) define(global, key, global, { enumerable: true, writable: false, configurable: false });
define(global, Symbol.toStringTag, 'Window', { writable: false });

// Only a cross-origin isolated page has it, and a page's main thread may not wait.
delete global.SharedArrayBuffer;
delete global.Temporal.Now;
unmodelled(global.Temporal, 'Temporal.', 'Now');

// Chromium's V8 is newer than the embedded one.
unmodelled(global.Math, 'Math.', 'sumPrecise');
unmodelled(global.Iterator, 'Iterator.', 'concat zip zipKeyed');
unmodelled(global.Iterator.prototype, 'Iterator.prototype.', 'includes join');
unmodelled(global.Map.prototype, 'Map.prototype.', 'getOrInsert getOrInsertComputed');
unmodelled(global.WeakMap.prototype, 'WeakMap.prototype.', 'getOrInsert getOrInsertComputed');

unmodelled(Object.getPrototypeOf(performance), 'performance.', 'eventCounts memory navigation timing');
unmodelled(global, '', chromium.values);
unmodelled(global, '', chromium.handlers, false);
