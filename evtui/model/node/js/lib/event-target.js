// Events and abort signals, with Node's rules: a listener's error is thrown on a later tick.

const { describe, role } = require('../../../../runtime/js/jobs.js');
const { cellOf } = require('../../../js/promises/core.js');
const events = require('../../../js/web/events.js');
const { tick } = require('../io.js');
const timers = /** @type {Methods} */ (require('../timers.js'));

/** @param {unknown} error */
const throwLater = (error) =>
  tick("throw a listener's error", () => {
    throw error;
  });

Object.assign(events.host, {
  threw: throwLater,
  /** @type {Fn} */
  returned: (result, entry) =>
    !entry.isHandler && cellOf(result) && result.then(undefined, throwLater),
  /** @type {Fn} */
  startTimer: (name, delay, calls) =>
    timers
      .setTimeout(
        describe(() => events.callNow(calls()), role(undefined, name)),
        delay,
      )
      .unref(),
});

module.exports = {
  ...events,
  ...require('../../../js/web/abort.js'),
  ...require('../../../js/web/event.js'),
  ...require('../../../js/web/exception.js'),
};
