// Records a page in a real browser. It runs before any of the page's own scripts.

const ports = require('../../../runtime/js/ports.js');

ports.channel = require('./channel.js');
ports.clock = require('./clock.js');
ports.internals = require('./internals.js');

const { apply, array, global } = require('../../../runtime/js/intrinsics.js');
const { throwing } = require('../../../runtime/js/marks.js');
const probes = require('../../../runtime/js/probes.js');
const { JobKind, Omission, Stage, StepKind } = require('../../../runtime/js/settings.js');
const { NONE, NOWHERE, enter } = require('../../../runtime/js/stack.js');
const { observer } = require('../../../runtime/js/steps.js');
const { Entry, originNow, turn } = require('../../js/entries.js');
const values = require('../../js/values.js');
const { Activation } = require('./awaits.js');
const { flush, tell } = require('./channel.js');
const clock = require('./clock.js');
const output = require('./console.js');
const frames = require('./frames.js');
const { keepTexts } = require('./function-texts.js');
const inlineTexts = require('./inline-texts.js');
const { withoutQuery } = require('./internals.js');
const listeners = require('./listeners.js');
const madeScripts = require('./made-scripts.js');
const { markers } = require('./markers.js');
const network = require('./network.js');
const page = require('./page.js');
const pins = require('./pins.js');
const { awaited, start: followPromises } = require('./promises.js');
const { beginTask, enterTask, shown, task, watchForEnd } = require('./tasks.js');
const timers = require('./timers.js');
const { announce, close, markStep, open, openUnseen } = require('./turns.js');

/** A page that never lets go of the thread cannot be asked for its rows. */
const LONGEST_SILENCE_MS = 1000;
let lastSent = 0;
let isLeaving = false;

function send() {
  lastSent = clock.now();
  flush(true);
}

const sendIfOverdue = () => clock.now() - lastSent > LONGEST_SILENCE_MS && send();

/** The user's code, or the console, is about to be reached. @param {number} site */
function reach(site) {
  if (turn.isAnnounced) return;
  if (markers.waiting === 0) listeners.openIfHandler(site);
  const library = !turn.entry && markers.waiting === 0 && global.document.currentScript;
  if (library) openScript(withoutQuery(library.src ?? '').replace(/.*\//, '') || 'script', NONE);
  else if (!turn.entry) openUnseen(site);
  else if (!turn.isAnnounced) announce(site);
}

/** The script that is running. No other can begin inside one that has probes. @type {Activation | null} */
let script = null;

/** @type {(label: string, site: number) => InstanceType<typeof Entry>} */
function openScript(label, site) {
  close();
  const isFirst = task.entered === 0 && shown.busyUntil === startedAt;
  if (isFirst || markers.waiting > 0 || (task.mayGoOn && task.stage !== Stage.RENDER))
    task.stage = Stage.SCRIPT;
  else beginTask(Stage.SCRIPT);
  watchForEnd();
  const entry = new Entry(JobKind.SCRIPT, NONE, label, NOWHERE);
  entry.isShown = true;
  open(entry, site);
  return entry;
}

/** @param {number} site */
function beginScript(site) {
  inlineTexts.restoreUpTo(site);
  const entry = openScript('', site);
  script = new Activation(site);
  script.ownTurn = entry;
  return Object.assign(script, { done: script.away });
}

/** @param {unknown} value */
const same = (value) => value;
const { lap, waitingLap } = probes;

Object.assign(probes, {
  reach,
  module: beginScript,
  scriptDone: () => script?.away(),
  wants: values.wants,
  shows: values.shows,
  // A real page has no fake timers to list, and its events are seen at their listeners.
  timerSet: same,
  timerCleared: same,
  emits: same,
  dispatches: same,
  generates: (site = originNow().site) => tell('omit', Omission.GENERATED, site),
  /** @param {number} fn */
  enter(fn) {
    reach(fn);
    return enter(fn);
  },
  /** @param {number} fn */
  generator(fn) {
    reach(fn);
    return new Activation(fn);
  },
  /** @param {unknown} value */
  throwing(value) {
    throwing();
    return value;
  },
  /** @type {Fn} */
  lap: (site, laps) => (probes.on || sendIfOverdue(), lap(site, laps)),
  /** @type {Fn} */
  waitingLap: (site, laps) => (probes.on || sendIfOverdue(), waitingLap(site, laps)),

  /** evtui calls it between tasks. It tells how long the page has been quiet, and what it awaits. */
  poll() {
    close();
    output.writeReports();
    madeScripts.nameThoseWithCode();
    page.look(false, true);
    send();
    const isBusy =
      frames.hasWaiting() || page.isPaintAsked() || network.isStoring() || awaited.works > 0;
    const [now, dueInMs] = [clock.now(), isBusy ? 0 : timers.nextDue()];
    return { now, quietMs: now - shown.busyUntil, dueInMs, isWaiting: awaited.promises > 0 };
  },
  /** This makes the browser work out styles, so it is asked only once all else is quiet. */
  isAnimating: () =>
    array.some(
      global.document.getAnimations(),
      (/** @type {any} */ each) =>
        each.playState === 'running' && each.effect.getComputedTiming().endTime < Infinity,
    ),
  elementOf: page.elementOf,
  keepTexts,
  takePins: pins.takePins,
  /** evtui calls it between tasks. @param {unknown} reason */
  rejected(reason) {
    close();
    output.hearRejection(reason);
  },
});

observer.beforeStep = (kind, site) => {
  const isStart = kind === StepKind.CALLBACK_START;
  output.writeReports();
  page.look(!isStart, probes.depth === 0);
  markStep(kind, site);
};
markers.onRun = () => {
  close();
  output.writeReports();
  if (isLeaving) send();
  else if (markers.ran % 1024 === 0) sendIfOverdue();
};

enterTask();
const startedAt = shown.busyUntil;
// The next document can begin before `pagehide`, and what this one sends after that is lost.
apply(global.addEventListener, global, ['beforeunload', send]);
apply(global.addEventListener, global, ['pagehide', () => ((isLeaving = true), send())]);
inlineTexts.start();
require('./unobserved.js').start();
require('./sources.js').start();
followPromises();
require('./messages.js').start();
for (const part of [frames, listeners, madeScripts, network, output, pins, timers]) part.start();
send();

module.exports = probes;
