// The browser's global object.

const { write } = require('../../js/console/console.js');
const { Symbol, define, global, install } = require('../../../runtime/js/intrinsics.js');
const { callbackJob, microtasks, request } = require('../../../runtime/js/jobs.js');
const probes = require('../../../runtime/js/probes.js');
const { JobKind, Request, Stream, Unvaried } = require('../../../runtime/js/settings.js');
const { performance } = require('../../js/time.js');
const { refuseNewestBuiltIns } = require('../../js/newest-built-ins.js');
const { lazily, refuse, unmodelled } = require('../../js/unmodelled.js');
const { defineUnvaried } = require('../../js/unvaried.js');
const events = require('../../js/web/events.js');
const { checkCall, failed, requireCallback } = require('./checks.js');
const chromium = require('./chromium-globals.js');
const { INTERFACES } = require('./dom/chromium-members.js');
const frames = require('./frames.js');
const { page } = require('./page.js');
require('./loading.js');
const { reportError } = require('./reporting.js');
const { SHOWN_NAME, eventTask } = require('./tasks.js');
const timers = require('./timers.js');

const dom = () => require('./dom/document.js');

/** The elements that have an id are properties of this link of the window's prototype chain. */
const namedElements = Object.create(events.EventTarget.prototype);
class Window {
  [SHOWN_NAME]() {
    return 'window';
  }

  /** @param {string} type */
  [events.LISTENERS_CHANGED](type) {
    if (
      page.document ||
      /^(?:key|mouse|pointer|animation|transition)|click|input|change|submit|focus|blur|scroll|resize|pagereveal/.test(
        type,
      )
    ) {
      dom().document[events.LISTENERS_CHANGED](type);
    }
  }
}
Object.setPrototypeOf(Window.prototype, namedElements);
Object.setPrototypeOf(global, Window.prototype);

/** @type {Fn} */
events.host.startTimer = (label, delay, calls) =>
  request(Request.QUEUE_TASK, eventTask(label, calls), delay >>> 0);
/** @type {(source: number) => Fn} */
probes.importFrom = (source) => (specifier, options) =>
  require('./scripts.js').importModule(source, specifier, options);

// Both turn whatever is assigned into a string, which `var name = …` puzzles depend on.
let name = '';
let status = '';

install(
  global,
  {
    self: global,
    frames: global,
    parent: global,
    length: 0,
    opener: null,
    frameElement: null,
    isSecureContext: true,
    crossOriginIsolated: false,
    get event() {
      return events.current.event;
    },
    set event(value) {
      define(global, 'event', value, { enumerable: true });
    },
    get closed() {
      return false;
    },
    get name() {
      return name;
    },
    set name(value) {
      name = `${value}`;
    },
    get status() {
      return status;
    },
    set status(value) {
      status = `${value}`;
    },
    ...timers.functions,
    ...frames.functions,
    /** @param {unknown} callback */
    queueMicrotask(callback) {
      checkCall(this, 'queueMicrotask', arguments.length);
      microtasks.push(
        callbackJob(JobKind.MICROTASK, requireCallback(callback, 'queueMicrotask'), undefined, []),
      );
    },
    alert: (text = '') => write(Stream.STDERR, `[alert] ${text}\n`),
    reportError,
    /** @type {Fn} */
    structuredClone: (value, options) =>
      require('../../js/web/clone.js').structuredClone(value, options, failed('structuredClone')),
    performance,
  },
  true,
);
defineUnvaried(global, 'devicePixelRatio', 1, Unvaried.DEVICE);
for (const key of ['window', 'top'])
  define(global, key, global, { enumerable: true, writable: false, configurable: false });
Object.defineProperties(global, {
  document: { get: () => dom().document, enumerable: true },
  location: {
    get: () => require('./location.js').location,
    set: () => {
      refuse('setting location');
    },
    enumerable: true,
  },
});
define(global, Symbol.toStringTag, 'Window', { writable: false });
define(global, 'Window', Window);
events.defineHandlers(global, chromium.events, () => global);

lazily(['AbortController', 'AbortSignal'], () => require('../../js/web/abort.js'));
lazily(['CustomEvent', 'Event', 'MessageEvent'], () => require('../../js/web/event.js'));
lazily(['DOMException'], () => require('../../js/web/exception.js'));
lazily(['ErrorEvent', 'PromiseRejectionEvent'], () => require('./reporting.js'));
lazily(['EventTarget'], () => events);
lazily(['Headers', 'Response', 'fetch'], () => require('./fetch.js'));
lazily(['IdleDeadline'], () => frames);
lazily(['MessageChannel', 'MessagePort', 'postMessage'], () => require('./messages.js'));
lazily(['ProgressEvent', 'XMLHttpRequest'], () => require('./xhr.js'));
lazily(['Scheduler', 'TaskController', 'TaskPriorityChangeEvent', 'TaskSignal', 'scheduler'], () =>
  require('./scheduler.js'),
);
lazily(['URL', 'URLSearchParams'], () => require('../../js/web/url.js'));
lazily(['atob', 'btoa'], () => require('../../js/web/bytes.js'));
lazily(['navigator'], () => require('./navigator.js'));
lazily(['origin'], () => require('./location.js').location);
lazily(
  [
    'FocusEvent',
    'InputEvent',
    'KeyboardEvent',
    'MouseEvent',
    'PointerEvent',
    'SubmitEvent',
    'UIEvent',
  ],
  () => require('./dom/input-events.js'),
);
lazily(
  [
    ...[
      'CharacterData',
      'Comment',
      'DOMTokenList',
      'Document',
      'DocumentFragment',
      'Element',
      'HTMLCollection',
      'HTMLDocument',
      'HTMLElement',
      'Image',
    ],
    ...[
      'MutationObserver',
      'MutationRecord',
      'Node',
      'NodeList',
      'Text',
      'WebKitMutationObserver',
      ...Object.keys(INTERFACES),
    ],
  ],
  (name) => ({ [name]: dom().globalNamed(name) }),
);

// Only a cross-origin isolated page has it, and a page's main thread may not wait.
delete global.SharedArrayBuffer;
refuseNewestBuiltIns();

// Chromium's V8 is newer still.
unmodelled(global.Math, 'Math.', 'sumPrecise');
unmodelled(global.Iterator, 'Iterator.', 'zip zipKeyed');
unmodelled(global.Iterator.prototype, 'Iterator.prototype.', 'includes join');

unmodelled(
  Object.getPrototypeOf(performance),
  'performance.',
  'eventCounts memory navigation timing',
);
unmodelled(global, '', `${chromium.browserOnly} ${chromium.shared}`);
