// Events and abort signals, with Node's rules: a listener's error is thrown on a later tick.

const { describe, role } = require('../../../../runtime/js/jobs.js');
const { cellOf } = require('../../../js/promises/core.js');
const events = require('../../../js/web/events.js');
const { tick } = require('../io.js');
const { reliesOn } = require('../../../js/replacements.js');
const { emitWarning } = require('../process.js');
const timers = /** @type {Methods} */ (require('../timers.js'));

/** @param {unknown} error */
const throwLater = (error) =>
  tick("throw a listener's error", () => {
    throw error;
  });

const MOST_LISTENERS = 10;
const warned = new WeakSet();

/** A signal may have any number of listeners. @type {(target: any, type: string) => void} */
function warnOfLeak(target, type) {
  const count = events.listenersOf(target, type).length;
  if (count <= MOST_LISTENERS || target[events.WHEN_ABORTED] || warned.has(target)) return;
  warned.add(target);
  const added = `${count} ${type} listeners added to ${target.constructor.name}`;
  const advice = `MaxListeners is ${MOST_LISTENERS}. Use events.setMaxListeners() to increase limit`;
  const warning = new Error(`Possible EventTarget memory leak detected. ${added}. ${advice}`);
  emitWarning(Object.assign(warning, { name: 'MaxListenersExceededWarning', target, type, count }));
}

Object.assign(events.host, {
  added: warnOfLeak,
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

reliesOn('aborting', events.EventTarget.prototype, 'EventTarget.prototype', 'dispatchEvent');

module.exports = {
  ...events,
  ...require('../../../js/web/abort.js'),
  ...require('../../../js/web/event.js'),
  ...require('../../../js/web/exception.js'),
};
