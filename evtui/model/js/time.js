// Everything that tells the time, put on the virtual clock.

const clock = require('./clock.js');
const {
  Atomics,
  Math,
  Proxy,
  Reflect,
  apply,
  date,
  define,
  global,
  install,
} = require('../../runtime/js/intrinsics.js');
const { noteSpin } = require('../../runtime/js/loops.js');
const { elapsed, epoch: EPOCH, shown } = require('./readings.js');
const { host } = require('../../runtime/js/settings.js');
const { refuse, unmodelled } = require('./unmodelled.js');

const NativeDate = Date;
const dateNow = () => EPOCH + Math.floor(elapsed());

install(NativeDate, { now: () => dateNow() });
global.Date = new Proxy(
  NativeDate,
  /** @type {ProxyHandler<any>} */ ({
    __proto__: null,
    apply: () => date.toString(new NativeDate(dateNow())),
    construct: (_, given, newTarget) =>
      Reflect.construct(NativeDate, given.length > 0 ? given : [dateNow()], newTarget),
  }),
);
define(NativeDate.prototype, 'constructor', global.Date);

const formats = Intl.DateTimeFormat.prototype;
const nativeFormat = Reflect.getOwnPropertyDescriptor(formats, 'format')?.get;
const { formatToParts } = formats;
install(formats, {
  get format() {
    const format = apply(nativeFormat, this, []);
    return (/** @type {unknown} */ when = dateNow()) => format(when);
  },
  formatToParts(when = dateNow()) {
    return apply(formatToParts, this, [when]);
  },
});

class Performance {
  now() {
    // A page's clock is coarse, against timing attacks.
    return host.hasPage ? Math.floor(elapsed() * 10) / 10 : Math.round(elapsed() * 1e6) / 1e6;
  }

  get timeOrigin() {
    shown(0); // It counts as a reading, so that the search tries other dates.
    return EPOCH;
  }
}
unmodelled(
  Performance.prototype,
  'performance.',
  `addEventListener clearMarks clearMeasures clearResourceTimings dispatchEvent getEntries
  getEntriesByName getEntriesByType mark measure removeEventListener setResourceTimingBufferSize toJSON`,
);

/** `Atomics.wait` is the usual way to sleep. No other thread exists to end it early. */
function allowSleeping() {
  install(global.Atomics, {
    /** @type {(cells: any, index: number, value: any, timeout: any) => string} */
    wait(cells, index, value, timeout) {
      const result = Atomics.wait(cells, index, value, 0);
      if (result !== 'timed-out') return result;
      if (!(timeout < Infinity)) refuse('Atomics.wait without a timeout');
      clock.advance(Math.max(timeout, 0));
      noteSpin(Math.max(timeout, 0));
      return result;
    },
  });
}

module.exports = { allowSleeping, performance: new Performance() };
