// Records what the page prints, and the errors that the browser reports for it.

const { tell } = require('./channel.js');
const clock = require('./clock.js');
const {
  Map,
  Object,
  WeakMap,
  apply,
  array,
  builtIn,
  global,
  isObject,
  list,
  string,
} = require('../../../runtime/js/intrinsics.js');
const { cells } = require('../../../runtime/js/memory.js');
const { preview } = require('../../../runtime/js/preview.js');
const probes = require('../../../runtime/js/probes.js');
const { JobKind, Mark, Slot, Stream, live } = require('../../../runtime/js/settings.js');
const { NONE, running } = require('../../../runtime/js/stack.js');
const { addMark, addString, addWrite, nextStep } = require('../../../runtime/js/tables.js');
const { turn } = require('../../js/entries.js');
const { intercept } = require('./intercept.js');
const { isError, unwrap } = require('./internals.js');
const { followed } = require('./promises.js');
const { beginEvent } = require('./sources.js');
const { close, failed } = require('./turns.js');

const { STDOUT, STDERR } = Stream;
const { addEventListener } = global.EventTarget.prototype;
const { ErrorEvent, location } = global;
const OUR_FRAMES = /\n.*evtui-runtime.*/g;
/** Probes move the columns. */
const END_OF_A_FRAME = /(:\d+):\d+(\)?)$/gm;

/** One can hold a secret. @param {string} text */
const withoutQueries = (text) =>
  string.replace(text, /(https?:\/\/[^\s?]*)\?\S*?(?=:\d+:\d+|\s|$)/g, '$1');

/** @param {any} value */
function textOf(value) {
  if (typeof value === 'string') return value;
  const stack = isObject(value) && isError(unwrap(value)) && value.stack;
  if (typeof stack !== 'string') return preview(value);
  const own = string.replaceAll(
    withoutQueries(string.replace(stack, OUR_FRAMES, '')),
    `${location.origin}/`,
    '',
  );
  return string.replace(own, END_OF_A_FRAME, '$1$2');
}

/** @type {(letter: string, value: unknown) => string} */
function directive(letter, value) {
  if (letter === 'c') return '';
  const parse =
    letter === 'f'
      ? builtIn.parseFloat
      : letter === 'd' || letter === 'i'
        ? builtIn.parseInt
        : null;
  return parse ? `${parse(textOf(value))}` : textOf(value);
}

/** @param {unknown[]} given */
function format(given) {
  let used = 1;
  let text = given.length > 0 ? textOf(given[0]) : '';
  if (typeof given[0] === 'string' && given.length > 1) {
    /** @type {(all: string, letter: string) => string} */
    const fill = (all, letter) =>
      letter === '%' ? '%' : used < given.length ? directive(letter, given[used++]) : all;
    text = string.replace(text, /%([sdifoOc%])/g, fill);
  }
  for (; used < given.length; used++) text += ` ${textOf(given[used])}`;
  return text;
}

/** @type {(stream: number, text: string, job: number) => void} */
function write(stream, text, job) {
  addWrite(stream, `${text}\n`, job);
  if (live.passesThrough) tell('print', stream, `${text}\n`);
}

/** @type {(stream: number, given: unknown[]) => void} */
function print(stream, given) {
  probes.reach(NONE);
  writeReports();
  write(stream, format(given), running.job);
}

/** @type {Map<string, number>[]} */
const [counts, stopwatches] = [new Map(), new Map()];
/** @param {any[]} given */
const labelIn = (given) => (given[0] === undefined ? 'default' : textOf(given[0]));

/** @param {any[]} given */
function showStopwatch(given) {
  const start = stopwatches.get(labelIn(given));
  if (start !== undefined)
    print(STDOUT, [`${labelIn(given)}: ${+(clock.now() - start).toFixed(1)} ms`]);
}

/** @type {Record<string, (given: any[]) => unknown>} */
const METHODS = {
  assert: (given) =>
    given[0] || print(STDERR, array.concat(['Assertion failed:'], array.slice(given, 1))),
  count(given) {
    const label = labelIn(given);
    print(STDOUT, [`${label}: ${counts.set(label, (counts.get(label) ?? 0) + 1).get(label)}`]);
  },
  countReset: (given) => counts.delete(labelIn(given)),
  time: (given) => stopwatches.set(labelIn(given), clock.now()),
  timeLog: showStopwatch,
  timeEnd(given) {
    showStopwatch(given);
    stopwatches.delete(labelIn(given));
  },
};
for (const name of ['log', 'info', 'debug', 'dir', 'dirxml', 'table', 'group', 'groupCollapsed'])
  METHODS[name] = (given) => print(STDOUT, given);
for (const name of ['warn', 'error', 'trace']) METHODS[name] = (given) => print(STDERR, given);

/** The events of errors. Only once one is over is it known whether a listener has cancelled it. */
const reported = list();
/** @type {WeakMap<object, true>} */
const toldByEvents = new WeakMap();
/** How often events have told each primitive reason that the browser has yet to report. @type {Map<unknown, number>} */
const primitivesTold = new Map();

function writeReports() {
  while (reported.length > 0 && reported[0].event.eventPhase === 0) {
    const { event, step } = reported.shift();
    if (event.defaultPrevented) continue;
    const isRejection = !(event instanceof ErrorEvent);
    const value = isRejection ? event.reason : (event.error ?? event.message);
    const { rejectedStep, rejectedAt } = isRejection ? followed(event.promise) : NO_PROMISE;
    if (isRejection && isObject(value)) toldByEvents.set(value, true);
    else if (isRejection) primitivesTold.set(value, (primitivesTold.get(value) ?? 0) + 1);
    report(value, isRejection, rejectedStep === NONE ? step : rejectedStep, rejectedAt.site);
  }
}

/** @type {(value: unknown, isRejection: boolean, step: number, site: number, brief?: string) => void} */
function report(value, isRejection, step, site, brief = preview(value)) {
  const kind = isRejection ? Mark.UNHANDLED : Mark.UNCAUGHT;
  addMark(step, kind, site, addString(withoutQueries(brief)));
  write(STDERR, `Uncaught ${isRejection ? '(in promise) ' : ''}${textOf(value)}`, NONE);
}

/**
 * The browser has reported it. It fires no event if no script of this origin made the rejection,
 * as when `response.json()` fails.
 * @param {any} reason The reason, or only its words.
 */
function hearRejection(reason) {
  writeReports();
  const timesTold = primitivesTold.get(reason);
  if (timesTold) primitivesTold.set(reason, timesTold - 1);
  else if (!toldByEvents.has(reason) && cells[Slot.CALLBACKS_STARTED] > 0)
    report(
      reason,
      true,
      nextStep() - 1,
      NONE,
      typeof reason === 'string' ? reason : preview(reason),
    );
}

const NO_PROMISE = { rejectedStep: NONE, rejectedAt: { site: NONE } };

/** @param {any} event */
function hearError(event) {
  if (!event.isTrusted || event.target !== global) return;
  if (event.type !== 'error') beginEvent(event);
  else if (turn.entry?.kind === JobKind.SCRIPT && probes.depth === 1) failed.entry = turn.entry;
  if (cells[Slot.CALLBACKS_STARTED] === 0) {
    probes.reach(NONE); // A report is shown with the callback before it, so there must be one.
    failed.entry = turn.entry;
    close();
  }
  reported.push({ event, step: nextStep() - 1 });
}

function start() {
  for (const [name, method] of Object.entries(METHODS)) {
    intercept(global.console, name, (original, self, given) => {
      method(given);
      // The browser's own console is slow, and can be seen only in a window.
      return live.hasWindow ? apply(original, self, given) : undefined;
    });
  }
  for (const type of ['error', 'unhandledrejection'])
    apply(addEventListener, global, [type, hearError, true]);
}

module.exports = { hearRejection, start, writeReports };
