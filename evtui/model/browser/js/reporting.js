// Errors that nothing catches fire an event and go to the console, and the page lives on.

const { ask } = require('../../js/channel.js');
const { callable } = require('../../js/commands.js');
const { write } = require('../../js/console/console.js');
const { format } = require('../../js/console/format.js');
const { lastThrown } = require('../../js/errors.js');
const {
  Map,
  String,
  TypeError,
  global,
  isError,
  regexp,
} = require('../../../runtime/js/intrinsics.js');
const { request, uncaught } = require('../../../runtime/js/jobs.js');
const rejections = require('../../js/promises/rejections.js');
const { JobKind, Request, Stream } = require('../../../runtime/js/settings.js');
const { NONE } = require('../../../runtime/js/stack.js');
const { addWrite } = require('../../../runtime/js/tables.js');
const { Event, eventClass, trusted } = require('../../js/web/event.js');
const { callNow, dispatch, host, listenersOf } = require('../../js/web/events.js');
const { eventTask } = require('./tasks.js');

/** @typedef {import('../../js/promises/core.js').Cell} Cell */

const ErrorEvent = eventClass('ErrorEvent', Event, {
  message: '',
  filename: '',
  lineno: 0,
  colno: 0,
  error: undefined,
});
const PromiseRejectionEvent = eventClass('PromiseRejectionEvent', Event, {
  promise: undefined,
  reason: undefined,
});

/** Set when a search of a snippet's empty page finds nothing. */
const missed = { selector: '' };
/** @type {Map<string, boolean>} */
const said = new Map();
let isReporting = false;

/** A word from evtui itself, said once. @param {string} text */
function notice(text) {
  if (!said.has(text)) addWrite(Stream.STDERR, `evtui: ${text}\n`, NONE);
  said.set(text, true);
}

/** @type {(prefix: string, error: any) => void} */
function print(prefix, error) {
  write(Stream.STDERR, `${format([prefix, error])}\n`);
  if (
    missed.selector &&
    error instanceof TypeError &&
    regexp.exec(/null|undefined|not of type 'Node'/, error.message)
  ) {
    notice(
      `nothing matches ${missed.selector}, since a script alone has an empty page. Put it in an .html file, below the elements that it needs.`,
    );
  }
}

/** @param {any} error */
function errorEvent(error) {
  const [filename, lineno, colno] = ask(
    'errorPlace',
    isError(error) ? `${error.stack}` : '',
    lastThrown.value === error ? lastThrown.site : NONE,
  );
  let text = 'exception';
  try {
    text = String(error);
  } catch {
    // The value has no text.
  }
  return trusted(
    'error',
    { cancelable: true, message: `Uncaught ${text}`, filename, lineno, colno, error },
    ErrorEvent,
  );
}

/** Its listeners run at once, ahead of any checkpoint. @param {unknown} error */
function reportError(error) {
  let isShown = true;
  if (!isReporting && listenersOf(global, 'error').length > 0) {
    isReporting = true;
    isShown = callNow(dispatch(global, errorEvent(error)));
    isReporting = false;
  }
  if (!isShown) return;
  require('../../../runtime/js/unhandled.js').markUncaught(error);
  print('Uncaught', error);
}

uncaught.onThrow = () => reportError(uncaught.error);
Object.assign(host, {
  hasCapturePhase: true,
  threw: reportError,
  /** @type {Fn} */
  argumentsFor: (target, event) =>
    target === global &&
    event instanceof ErrorEvent && [
      event.message,
      event.filename,
      event.lineno,
      event.colno,
      event.error,
    ],
  /**
   * `window.onerror` cancels its event with true, and every other handler with false.
   * @type {Fn}
   */
  returned: (result, entry, event, given) =>
    entry.isHandler && result === given.length > 1 && event.preventDefault(),
});

/** @type {(type: string, cell: Cell) => import('../../js/web/events.js').Calls} */
const tell = (type, { promise, value: reason }) =>
  dispatch(
    global,
    trusted(
      type,
      { cancelable: type === 'unhandledrejection', promise, reason },
      PromiseRejectionEvent,
    ),
  );

callable.queueRejectionReport = () => {
  const { unhandled } = rejections.take();
  if (unhandled.length === 0) return;
  function* report() {
    for (let i = 0; i < unhandled.length; i++) {
      const cell = unhandled[i];
      if (cell.isHandled) continue;
      require('../../../runtime/js/unhandled.js').markUnhandled(cell);
      if (yield* tell('unhandledrejection', cell)) {
        yield {
          kind: JobKind.REPORT_REJECTIONS,
          label: '',
          run: () => print('Uncaught (in promise)', cell.value),
        };
      }
      cell.wasReported = !cell.isHandled;
    }
  }
  request(
    Request.QUEUE_TASK,
    eventTask('', report, JobKind.REPORT_REJECTIONS, unhandled[0].rejectedAt),
  );
};

rejections.hooks.handledLate = (cell) =>
  request(
    Request.QUEUE_TASK,
    eventTask('rejectionhandled event', () => tell('rejectionhandled', cell)),
  );

module.exports = { ErrorEvent, PromiseRejectionEvent, missed, notice, reportError };
