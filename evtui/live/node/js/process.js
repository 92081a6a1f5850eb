// Records the events that Node emits on the process, and how it ends.

const { Object, apply, array, define, isObject } = require('../../../runtime/js/intrinsics.js');
const { caught } = require('../../../runtime/js/marks.js');
const probes = require('../../../runtime/js/probes.js');
const { markUnhandled } = require('../../../runtime/js/unhandled.js');
const { JobKind, Queue, Stage } = require('../../../runtime/js/settings.js');
const { NONE } = require('../../../runtime/js/stack.js');
const { nextStep } = require('../../../runtime/js/tables.js');
const { UNKNOWN } = require('../../js/causes.js');
const { ask, flush } = require('./channel.js');
const { lookups } = require('./call-sites.js');
const { divertStderr, unseenReport } = require('./exit-report.js');
const { process } = require('./node.js');
const { state } = require('./sending.js');
const phases = require('./phases.js');
const { isAModulePaused } = require('./promises.js');
const { Entry, Tag, turn } = require('../../js/entries.js');
const { close, open, runClosingChecks } = require('./turns.js');

const EVENTS = [
  'beforeExit',
  'exit',
  'uncaughtException',
  'uncaughtExceptionMonitor',
  'unhandledRejection',
  'rejectionHandled',
];
const EXIT_UNCAUGHT = 1;
const EXIT_HANDLER_THREW = 7;
const EXIT_UNSETTLED_AWAIT = 13;
let isCrashing = false;

/** @type {(origin: string, error?: unknown) => void} */
function crash(origin, error) {
  isCrashing = lookups.areProbed = true;
  ask('crash', origin === 'unhandledRejection', unseenReport(error));
  if (process._exiting) divertStderr(EXIT_UNCAUGHT); // No `exit` event will follow.
}

/**
 * @type {(event: string, error: unknown, about: any) => void} `about` is an origin or a promise.
 */
function beforeEmit(event, error, about) {
  if (event === 'uncaughtExceptionMonitor') {
    if (nextStep() === 1)
      open(Object.assign(new Entry(JobKind.SCRIPT, NONE, 'main script'), { isShown: true }));
    if (turn.isAnnounced) caught();
    phases.loop.isDrainCutShort =
      about === 'uncaughtException' && turn.lastQueue !== Queue.MICROTASKS;
    close(true);
    turn.root = UNKNOWN; // Jobs can now be left over from an earlier drain.
    if (
      process.listenerCount('uncaughtException') === 0 &&
      !process.hasUncaughtExceptionCaptureCallback()
    )
      crash(about, error);
  } else if (event === 'unhandledRejection') {
    // A promise library emits this too, from a callback that then goes on.
    if (turn.entry?.queue === NONE && probes.depth === 0) close();
    const known = isObject(about) ? Tag.of(about) : undefined;
    if (known?.rejectedStep >= 0) markUnhandled({ ...known, value: error });
  } else if (event === 'exit' && turn.isAnnounced) ask('exitCalled');
  else if (event === 'beforeExit' || (event === 'exit' && phases.loop.phase === Stage.EXIT)) {
    close();
    phases.arrive(Stage.EXIT);
    phases.catchUp(NONE);
  }
  if (event === 'exit') runClosingChecks();
  state.isEnding ||= event === 'exit';
}

/** @type {(event: string, hasThrown: boolean) => void} */
function afterEmit(event, hasThrown) {
  if (event === 'exit') ask('exited', +(process.exitCode ?? (isCrashing ? EXIT_UNCAUGHT : 0)));
  if (hasThrown && (event === 'uncaughtException' || event === 'uncaughtExceptionMonitor')) {
    crash('uncaughtException');
    divertStderr(EXIT_HANDLER_THREW);
  } else if (event === 'exit' && isCrashing) {
    divertStderr(process.exitCode ?? EXIT_UNCAUGHT);
  } else if (event === 'beforeExit' && isAModulePaused()) {
    divertStderr(EXIT_UNSETTLED_AWAIT);
  }
}

function start() {
  const original = process.emit;
  define(
    process,
    'emit',
    /** @type {Fn} */ function emit(...all) {
      const event = all[0];
      if (!array.includes(EVENTS, event)) return apply(original, this, all);
      beforeEmit(event, all[1], all[2]);
      const isOutermost = !turn.entry;
      if (isOutermost)
        open(
          Object.assign(new Entry(JobKind.LISTENER, NONE, event), { note: event, isShown: false }),
        );
      let hasThrown = true;
      try {
        const result = apply(original, this, all);
        hasThrown = false;
        return result;
      } finally {
        if (isOutermost) close();
        flush();
        afterEmit(event, hasThrown);
      }
    },
  );
}

module.exports = { start };
