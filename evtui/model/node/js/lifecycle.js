// The events that Node's loop emits, and the values that go with them. `loop.py` says when.

const { ask } = require('../../js/channel.js');
const { brief } = require('../../js/brief.js');
const { callable } = require('../../js/commands.js');
const { write } = require('../../js/console/console.js');
const { inspect } = require('../../js/console/format.js');
const { lastThrown } = require('../../js/errors.js');
const { Error, Object, define, isObject, list } = require('../../../runtime/js/intrinsics.js');
const { Job, held, uncaught } = require('../../../runtime/js/jobs.js');
const rejections = require('../../js/promises/rejections.js');
const { JobKind, Stream, host } = require('../../../runtime/js/settings.js');
const { origin } = require('../../../runtime/js/stack.js');
const { emitFromLoop } = require('./listeners.js');
const { emitWarning, state } = require('./process.js');

const EXIT_UNSETTLED = 13;

/** @type {ReturnType<typeof rejections.take>} */
let batch = { unhandled: list(), handledLate: list() };

/** @param {unknown} reason */
function asError(reason) {
  if (isObject(reason) && Object.hasOwn(reason, 'stack')) return reason;
  const shown = typeof reason === 'string' ? reason : brief(reason);
  const error = new Error(
    'This error originated either by throwing inside of an async function without a catch block, ' +
      'or by rejecting a promise which was not handled with .catch(). ' +
      `The promise rejected with the reason "${shown}".`,
  );
  define(error, 'code', 'ERR_UNHANDLED_REJECTION', { enumerable: true });
  define(error, 'name', 'UnhandledPromiseRejection', { enumerable: true });
  return error;
}

Object.assign(callable, {
  exitCode: () => state.exitCode ?? null,

  emitBeforeExit: () => emitFromLoop('beforeExit', [state.exitCode ?? 0]),

  /** @param {number | null} code Replaces the program's own. */
  emitExit(code) {
    state.exitCode = code ?? state.exitCode;
    if (state.isMainUnsettled && state.exitCode === undefined) {
      state.exitCode = EXIT_UNSETTLED;
      write(Stream.STDERR, 'Warning: Detected unsettled top-level await\n');
    }
    if (state.isExiting) return 'unheard';
    state.isExiting = true;
    return emitFromLoop('exit', [state.exitCode ?? 0]);
  },

  /** @param {string} from */
  emitUncaught(from) {
    const given = [uncaught.error, state.isFromPromise ? 'unhandledRejection' : from];
    state.isFromPromise = false;
    const monitored = emitFromLoop('uncaughtExceptionMonitor', given);
    return monitored === 'threw' ? monitored : emitFromLoop('uncaughtException', given);
  },

  /** Returns the report, so that `exit` listeners can run before it is printed. */
  describeUncaught() {
    const { error } = uncaught;
    const report = typeof error === 'string' ? error : inspect(error, 5);
    return `${ask('crashExcerpt', report, lastThrown.value === error ? lastThrown.site : -1)}${report}\n`;
  },

  /** @param {string} text */
  printError: (text) => write(Stream.STDERR, text),

  emptyImmediate() {
    const job = new Job(JobKind.AFTER_ERROR, '', origin(), () => held.delete(job.id));
    held.set(job.id, job);
    return job.id;
  },

  takeRejections() {
    batch = rejections.take();
    return [batch.handledLate.length, batch.unhandled.length];
  },

  /** @param {number} index */
  emitRejectionHandled(index) {
    const outcome = emitFromLoop('rejectionHandled', [batch.handledLate[index].promise]);
    if (outcome === 'unheard')
      emitWarning('Promise rejection was handled asynchronously', 'PromiseRejectionHandledWarning');
    return outcome;
  },

  /** @param {number} index */
  emitUnhandledRejection(index) {
    const cell = batch.unhandled[index];
    if (cell.isHandled) return 'heard';
    cell.wasReported = true;
    require('../../../runtime/js/unhandled.js').markUnhandled(cell);
    const outcome = emitFromLoop('unhandledRejection', [cell.value, cell.promise]);
    if (outcome === 'unheard' && !host.rejectionsAreFatal) {
      emitWarning(
        isObject(cell.value) && cell.value.stack ? cell.value.stack : brief(cell.value),
        'UnhandledPromiseRejectionWarning',
      );
      return 'heard';
    }
    if (outcome === 'unheard') {
      uncaught.error = lastThrown.value = asError(cell.value);
      lastThrown.site = cell.rejectedAt.site;
    }
    return outcome;
  },
});
