// Puts a stand-in around each listener and handler, which sees when the browser calls it.

const { identify } = require('../../../runtime/js/functions.js');
const {
  Map,
  Object,
  Reflect,
  WeakMap,
  apply,
  global,
  isObject,
  list,
  string,
} = require('../../../runtime/js/intrinsics.js');
const notes = require('../../../runtime/js/listeners.js');
const { JobKind, Queue, Stage } = require('../../../runtime/js/settings.js');
const { NONE, NOWHERE } = require('../../../runtime/js/stack.js');
const { NOBODY } = require('../../js/causes.js');
const { Entry, turn } = require('../../js/entries.js');
const { intercept } = require('./intercept.js');
const { nameOf } = require('./internals.js');
const { beginEvent, ownerOf } = require('./sources.js');
const { task } = require('./tasks.js');
const { askedFor, call, isReport, isStackEmpty, open } = require('./turns.js');

/** @typedef {{ adding: InstanceType<typeof Entry>, listener: any, captures: boolean, isOnce: boolean }} Added */

const { Event, document } = global;
const { addEventListener } = global.EventTarget.prototype;
const WITH_HANDLERS = `HTMLElement Document MessagePort BroadcastChannel Worker WebSocket EventSource
  XMLHttpRequest XMLHttpRequestEventTarget FileReader IDBRequest IDBOpenDBRequest IDBTransaction`;

/** @type {WeakMap<object, Function>} */
const standIns = new WeakMap();
/** @type {WeakMap<object, object>} */
const originals = new WeakMap();
/** By target, and then by the type of event. @type {WeakMap<object, Map<string, Added[]>>} */
const addedTo = new WeakMap();

/** @type {(event: any, label: Function | string, adding?: Added['adding']) => InstanceType<typeof Entry>} */
function entryFor(event, label, adding) {
  beginEvent(event);
  const queue = task.stage === Stage.RENDER ? Queue.RENDER : NONE;
  const isUsers = typeof label === 'function' && identify(label) !== NONE;
  // A framework's listener goes by the user's handler, which the line that added it did not add.
  const from = isUsers || task.entry?.kind !== JobKind.INPUT ? adding?.from : undefined;
  const entry = new Entry(JobKind.LISTENER, queue, label, from ?? NOWHERE);
  entry.cause = (queue === NONE && task.entry?.cause) || adding?.cause || entry.cause;
  entry.note = `${event.type} on ${nameOf(event.currentTarget)}`;
  // An interaction gets its row only if a listener is shown.
  Object.defineProperty(entry, 'owner', { get: () => (entry.job ? ownerOf(event) : NOBODY) });
  entry.isShown ||= isUsers;
  return entry;
}

/** @type {(listener: any, self: any, given: any[]) => unknown} */
const invoke = (listener, self, given) =>
  typeof listener === 'function' ? apply(listener, self, given) : listener.handleEvent(given[0]);

/** @param {any} listener */
function standInFor(listener) {
  const known = standIns.get(listener);
  if (known) return known;
  /** @type {(this: any, ...given: any[]) => unknown} */
  function standIn(...given) {
    // `onerror` is given the parts of its event.
    const event = given[0] instanceof Event ? given[0] : global.event;
    const added = event && find(this, event.type, listener, null);
    if (added) notes.emitted(this, event.type);
    if (added?.isOnce) forget(this, event.type, listener, added.captures);
    if (!event?.isTrusted || !isStackEmpty() || isReport(event))
      return invoke(listener, this, given);
    const entry = entryFor(event, typeof listener === 'function' ? listener : '', added?.adding);
    return call(entry, invoke, undefined, [listener, this, given]);
  }
  standIns.set(listener, standIn);
  originals.set(standIn, listener);
  return standIn;
}

/** @type {(target: any, type: string, listener: any, captures: boolean | null) => Added | undefined} */
const find = (target, type, listener, captures) =>
  addedTo
    .get(target)
    ?.get(type)
    ?.find((each) => each.listener === listener && each.captures === (captures ?? each.captures));

/** @type {(target: any, type: string) => boolean} */
function hasCome(target, type) {
  if (type === 'load') return target === global && global.performance.timing.loadEventStart > 0;
  const isAtTheTop = target === global || target === document;
  return (
    type === 'DOMContentLoaded' &&
    isAtTheTop &&
    global.performance.timing.domContentLoadedEventEnd > 0
  );
}

/** @type {(target: any, type: string, listener: any, captures: boolean, isOnce?: boolean) => void} */
function remember(target, type, listener, captures, isOnce = false) {
  if (find(target, type, listener, captures)) return;
  if (!addedTo.has(target)) addedTo.set(target, new Map());
  const types = /** @type {Map<string, Added[]>} */ (addedTo.get(target));
  if (!types.has(type)) types.set(type, list());
  types
    .get(type)
    ?.push({ adding: askedFor(JobKind.LISTENER, NONE, ''), listener, captures, isOnce });
  notes.added(target, type, listener, captures, hasCome(target, type));
}

/** @type {(target: any, type: string, listener: any, captures: boolean) => void} */
function forget(target, type, listener, captures) {
  const [added, all] = [find(target, type, listener, captures), addedTo.get(target)?.get(type)];
  if (!added || !all) return;
  all.splice(all.indexOf(added), 1);
  notes.removed(target, type, listener, captures);
}

/** @type {(original: Function, self: any, given: any[]) => unknown} */
function add(original, self, given) {
  const [type, listener, options] = given;
  if (!isObject(listener) || typeof type !== 'string') return apply(original, self, given);
  // Each is read once, since a page finds out what the browser supports with getters.
  const { capture, once, passive, signal } = isObject(options)
    ? options
    : /** @type {any} */ ({ __proto__: null, capture: options });
  apply(original, self, [type, standInFor(listener), { capture, once, passive, signal }]);
  const target = self ?? global;
  if (signal?.aborted) return undefined;
  remember(target, type, listener, !!capture, !!once);
  if (signal)
    apply(addEventListener, signal, ['abort', () => forget(target, type, listener, !!capture)]);
}

/** @type {(original: Function, self: any, given: any[]) => unknown} */
function remove(original, self, given) {
  const listener = given[1];
  if (!standIns.has(listener)) return apply(original, self, given);
  const captures = !!(isObject(given[2]) ? given[2].capture : given[2]);
  apply(original, self, [given[0], standIns.get(listener), captures]);
  forget(self ?? global, given[0], listener, captures);
}

/** Such as `onclick`. @param {object} holder */
function watchHandlers(holder) {
  for (const name of Object.getOwnPropertyNames(holder)) {
    const found = string.startsWith(name, 'on') && Reflect.getOwnPropertyDescriptor(holder, name);
    if (!found || !found.set) continue;
    const type = string.slice(name, 2);
    /** @this {any} */
    function get() {
      const handler = apply(found.get, this, []);
      return originals.get(handler) ?? handler;
    }
    /** @type {(this: any, handler: unknown) => void} */
    function set(handler) {
      const [target, isFunction] = [this ?? global, typeof handler === 'function'];
      if (addedTo.has(target)) forget(target, type, apply(get, this, []), false);
      apply(found.set, this, [isFunction ? standInFor(handler) : handler]);
      if (isFunction) remember(target, type, handler, false);
    }
    Object.defineProperty(holder, name, { get, set });
  }
}

/** A handler in an attribute has no stand-in, but its event is on the window. @param {number} site */
function openIfHandler(site) {
  const { event } = global;
  if (!turn.entry && event?.isTrusted && event.currentTarget) {
    const entry = entryFor(event, `on${event.type}`);
    entry.isShown = true;
    open(entry, site);
  }
}

/** @param {object} target */
function typesHeardBy(target) {
  const types = list();
  addedTo.get(target)?.forEach((added, type) => added.length > 0 && types.push(type));
  return types;
}

function start() {
  intercept(global.EventTarget.prototype, 'addEventListener', add);
  intercept(global.EventTarget.prototype, 'removeEventListener', remove);
  watchHandlers(global);
  for (const name of WITH_HANDLERS.split(/\s+/))
    if (global[name]) watchHandlers(global[name].prototype);
}

module.exports = { openIfHandler, start, typesHeardBy };
