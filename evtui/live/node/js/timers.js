// Follows what a program does to Node's timers and immediates once it has made them.

const clock = require('./clock.js');
const {
  Map,
  Math,
  Symbol,
  WeakMap,
  global,
  isObject,
} = require('../../../runtime/js/intrinsics.js');
const { mark } = require('../../../runtime/js/marks.js');
const { Mark, Move } = require('../../../runtime/js/settings.js');
const { load } = require('./node.js');
const { Tag, turn } = require('../../js/entries.js');
const { noteIfListed } = require('./watched.js');
const { wrap } = require('../../js/wrap.js');

/** @typedef {import('./watched.js').Waiting} Waiting */
/** @typedef {import('./watched.js').Note} Note */

/** @type {Map<string, any>} */
const timersByNumber = new Map();

/** @type {(timer: any, entry: Waiting, start?: number) => void} */
function arm(timer, entry, start = clock.now()) {
  entry.move(Move.TRANSFER);
  entry.join(Math.floor(start) + Math.trunc(timer._idleTimeout));
  if (!timer.hasRef()) entry.move(Move.UNREF);
}

/** @type {(prototype: any, method: PropertyKey, note: Note) => void} */
function observe(prototype, method, note) {
  wrap(prototype, method, { after: (self, _, result) => noteIfListed(self, note, result) });
}

/** @type {(target: any, entry: Waiting) => void} */
const noteClear = (target, entry) =>
  target._destroyed && entry !== turn.entry && entry.move(Move.CANCEL);
const observed = new WeakMap();

/** @param {any} prototype */
function observeClass(prototype) {
  if (observed.has(prototype)) return;
  observed.set(prototype, true);
  observe(prototype, 'ref', (_, entry) => entry.move(Move.REF));
  observe(prototype, 'unref', (_, entry) => entry.move(Move.UNREF));
  if (Symbol.dispose in prototype) observe(prototype, Symbol.dispose, noteClear);
  if (!prototype.refresh) return;
  /** @param {any} timer */
  const refreshed = (timer) => {
    const entry = isObject(timer) && !timer._destroyed && Tag.of(timer);
    if (entry && entry.causedBy().job) arm(timer, entry);
  };
  wrap(prototype, 'refresh', { after: refreshed });
  observe(prototype, 'close', noteClear);
  observe(prototype, Symbol.toPrimitive, (timer, _, number) =>
    timersByNumber.set(`${number}`, timer),
  );
}

function watchTimerFunctions() {
  const timers = load('timers');
  for (const name of ['clearTimeout', 'clearInterval', 'clearImmediate']) {
    /** @type {(self: unknown, given: any[]) => void} */
    const after = (_, given) => {
      const isNumber = typeof given[0] === 'number' || typeof given[0] === 'string';
      noteIfListed(isNumber ? timersByNumber.get(`${given[0]}`) : given[0], noteClear);
    };
    wrap(timers, name, { after });
    global[name] = timers[name];
  }
  for (const name of ['setTimeout', 'setInterval', 'setImmediate']) {
    const before = (/** @type {any[]} */ given) => {
      if (typeof given[0] !== 'function' && turn.isAnnounced) mark(Mark.TIMER_WITHOUT_FUNCTION);
    };
    wrap(timers, name, { before });
    global[name] = timers[name];
  }
}

module.exports = { arm, observeClass, watchTimerFunctions };
