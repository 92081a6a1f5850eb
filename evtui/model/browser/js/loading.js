// The program's side of loading a page. `model/browser/page.py` says what happens when.

const { callable } = require('../../js/commands.js');
const { Function, global, globalEval } = require('../../../runtime/js/intrinsics.js');
const { Job } = require('../../../runtime/js/jobs.js');
const { JobKind } = require('../../../runtime/js/settings.js');
const { NONE, NOWHERE, siteAt } = require('../../../runtime/js/stack.js');
const { trusted } = require('../../js/web/event.js');
const { PARENT, deliver, host, listenersOf } = require('../../js/web/events.js');
const { page } = require('./page.js');
const { begin, eventTask } = require('./tasks.js');
const { setWindowSize } = require('./viewport.js');

/** A direct eval compiles code by a script's rules, and keeps its declarations to itself. */
const compileOnly = /** @type {Fn} */ (globalEval)('(eval, code) => eval(`throw 0;\\n${code}`)');
const dom = () => require('./dom/document.js');

/** @type {(target: any, type: string) => boolean} */
const isHeard = (target, type) =>
  !!target && (listenersOf(target, type).length > 0 || isHeard(target[PARENT]?.(type), type));

/** An event that nothing hears is not dispatched, yet a later listener has missed it. */
const hasFired = { DOMContentLoaded: false, load: false };
/** @type {(target: object, type: string) => boolean} */
host.hasCome = (target, type) =>
  type === 'load'
    ? hasFired.load && target === global
    : type === 'DOMContentLoaded' && hasFired[type] && [global, page.document].includes(target);

Object.assign(callable, {
  setWindowSize,

  /** @param {string} code */
  isScript(code) {
    try {
      compileOnly(globalEval, Function(code) && code);
    } catch (error) {
      return error === 0;
    }
  },

  /** @param {string} label */
  loadingTask: (label) => new Job(JobKind.LOADING, label, NOWHERE, () => {}).id,

  /** @param {number} rows */
  openPage: (rows) => void (page.rows = rows),

  /** @type {Fn} */
  buildPage(rows, first) {
    siteAt[0] = NONE;
    dom().buildPage(rows, first);
  },

  /** @param {number | null} element */
  setCurrentScript: (element) => void (page.currentScript = element),

  hearsLoading: () =>
    ['readystatechange', 'DOMContentLoaded', 'load', 'pageshow'].some(
      (type) => isHeard(page.document, type) || isHeard(global, type),
    ),

  /** Returns whether anything listens. @type {(name: string, element: number) => boolean} */
  fireLoading(name, element) {
    const isState = name === 'interactive' || name === 'complete';
    if (isState) page.readyState = name;
    const type = isState ? 'readystatechange' : name;
    if (!element && (type === 'load' || type === 'DOMContentLoaded')) hasFired[type] = true;
    if (!page.document && !isHeard(global, type)) return false;
    const { document, nodeNumbered } = dom();
    const isWindows = !element && (type === 'load' || type === 'pageshow');
    const target = element ? nodeNumbered(element) : isWindows ? global : document;
    if (!isHeard(target, type)) return false;
    begin(
      deliver(
        target,
        trusted(type, { bubbles: type === 'DOMContentLoaded' }),
        isWindows ? document : target,
      ),
    );
    return true;
  },

  /**
   * The DOM is loaded only when it runs, so that the steps before it stay as they were.
   * @type {(label: string, ...given: [string, string | number, unknown]) => number}
   */
  inputTask: (label, ...given) =>
    eventTask(label, () => require('./dom/user.js').act(...given), JobKind.INPUT, NOWHERE).id,
});
for (const name of ['loadModule', 'runModule', 'reportScript']) {
  callable[name] = (...given) => Reflect.get(require('./scripts.js'), name)(...given);
}
