// Events and abort signals, with Node's rules: a listener's error is thrown on a later tick.

const { describe, role } = require('../../jobs.js');
const { cellOf } = require('../../promises/core.js');
const events = require('../../web/events.js');
const { tick } = require('../io.js');
const timers = /** @type {Methods} */ (require('../timers.js'));

/** @param {unknown} error */
const throwLater = (error) => tick("throw a listener's error", () => {
  throw error;
});

Object.assign(events.host, {
  threw: throwLater,
  /** @type {Fn} */
  returned: (result, entry) => !entry.isHandler && cellOf(result) && result.then(undefined, throwLater),
  /** @type {Fn} */
  startTimer: (name, delay, calls) => timers.setTimeout(describe(() => events.callNow(calls()), role(undefined, name)), delay).unref(),
});

module.exports = {
  ...events,
  ...require('../../web/abort.js'),
  ...require('../../web/event.js'),
  ...require('../../web/exception.js'),
};
