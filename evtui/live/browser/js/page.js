// Writes the page's elements into the trace. `trace/page.py` reads them.
//
// A MutationObserver of ours would queue the one microtask that all observers share, and so move
// the page's own. The tree is compared with the last look instead, as often as time allows.

const clock = require('./clock.js');
const {
  Map,
  Math,
  WeakMap,
  apply,
  global,
  list,
  string,
} = require('../../../runtime/js/intrinsics.js');
const { Field, JobKind, Queue, Stage, live } = require('../../../runtime/js/settings.js');
const { NONE } = require('../../../runtime/js/stack.js');
const { addPageRow, addString } = require('../../../runtime/js/tables.js');
const { turn } = require('../../js/entries.js');
const { typesHeardBy } = require('./listeners.js');
const { joinFrame, task } = require('./tasks.js');
const { askedFor, close, open } = require('./turns.js');

const { document, requestAnimationFrame } = global;
const [ELEMENT, TEXT] = [1, 3];
const LONGEST_TEXT = 200;
/** Looks may take this share of the time, which is saved up to a limit. */
const [SHARE, MOST_SAVED_MS] = [0.1, 12];
/** Others, such as a token in `data-…` or `content`, are not kept. */
const KEPT = /^(id|class|style|type|tabindex|disabled|hidden|checked|src)$/;
const OPAQUE = /^(head|script|style|template|noscript)$/;
const { checkVisibility, computedStyleMap } = global.Element.prototype;
const { get: getStyle } = global.StylePropertyMapReadOnly.prototype;
/** Text for screen readers alone is usually in a box of one pixel. */
const NO_ROOM = /^(0px|0%|1px)$/;
const SIZES = ['height', 'max-height', 'width', 'max-width'];

/** A field stays one once it has been, since "show password" only changes its type. */
const passwordFields = new WeakMap();
/** As of the last look, the elements that have text of their own. */
let textHolders = list();

/** @type {WeakMap<object, { id: number, fields: (number | string)[] }>} */
const written = new WeakMap();
/** As of the last look. @type {Map<number, any>} */
let nodes = new Map();
let count = 0;
let hasChanged = false;
const budget = { saved: MOST_SAVED_MS, at: 0 };
const paint = { isAsked: false, entry: /** @type {ReturnType<typeof askedFor> | null} */ (null) };

/** @param {object} node */
function recordOf(node) {
  if (!written.has(node)) written.set(node, { id: count++, fields: [NONE, NONE, '', '', ''] });
  return /** @type {NonNullable<ReturnType<typeof written.get>>} */ (written.get(node));
}

/** @type {(node: object, field: number, value: number | string) => void} */
function writeField(node, field, value) {
  const { id, fields } = recordOf(node);
  if (fields[field] === value) return;
  fields[field] = value;
  hasChanged ||= field !== Field.LISTENERS && field !== Field.VISIBLE;
  addPageRow(id, field, typeof value === 'string' ? addString(value) : value);
}

/** @param {string} text */
const kept = (text) => string.replaceAll(string.slice(text, 0, LONGEST_TEXT), '\0', '');

/** @param {any} element */
function writeElement(element) {
  const [parts, types, { localName }] = [list(), typesHeardBy(element), element];
  parts.push(localName);
  for (const name of element.getAttributeNames()) {
    if (string.startsWith(name, 'on') && !types.includes(string.slice(name, 2)))
      types.push(string.slice(name, 2));
    if (!KEPT.test(name)) continue;
    const value = element.getAttribute(name);
    parts.push(
      name,
      kept(name === 'src' || name === 'style' ? string.replace(value, /\?[^"')]*/g, '') : value),
    );
  }
  if (localName === 'input' || localName === 'textarea' || localName === 'select') {
    const { type, value, checked } = element;
    if (type === 'password') passwordFields.set(element, true);
    if (type === 'checkbox' || type === 'radio') parts.push('.checked', `${checked}`);
    else if (value && type !== 'hidden' && !passwordFields.has(element))
      parts.push('.value', kept(value));
  }
  writeField(element, Field.TAG, parts.join('\0'));
  writeField(element, Field.LISTENERS, types.join('\0'));
}

/** The next that a user could see, from this one on. @param {any} node */
function nextSeen(node) {
  while (node && node.nodeType !== ELEMENT && !(node.nodeType === TEXT && /\S/.test(node.data)))
    node = node.nextSibling;
  return nodes.size < live.mostNodes ? node : null;
}

function walk() {
  const pending = list();
  nodes = new Map();
  textHolders = list();
  for (let node = document; node; node = pending.pop()) {
    nodes.set(recordOf(node).id, node);
    if (node.nodeType === ELEMENT) writeElement(node);
    else if (node.nodeType === TEXT) {
      writeField(node, Field.TEXT, kept(node.data));
      textHolders.push(node.parentNode);
    }
    const sibling = nextSeen(node.nextSibling);
    const child = OPAQUE.test(node.localName) ? null : nextSeen(node.firstChild);
    writeField(node, Field.NEXT_SIBLING, sibling ? recordOf(sibling).id : NONE);
    writeField(node, Field.FIRST_CHILD, child ? recordOf(child).id : NONE);
    if (sibling) pending.push(sibling);
    if (child) pending.push(child);
  }
  const types = typesHeardBy(document);
  typesHeardBy(global).forEach((type) => types.includes(type) || types.push(type));
  writeField(document, Field.LISTENERS, types.join('\0'));
  writeField(document, Field.VISIBLE, 1);
}

/**
 * Reads computed values. Unlike `getComputedStyle`, this never makes the browser lay the page out.
 * @param {any} element
 * @returns {(property: string) => string}
 */
function styleOf(element) {
  const styles = apply(computedStyleMap, element, []);
  return (property) => `${apply(getStyle, styles, [property])}`;
}

/**
 * Whether the element or an ancestor has no room, and cuts off what overflows it.
 * @param {any} element
 * @param {Map<object, boolean>} known The answers so far for this paint.
 */
function isClippedAway(element, known) {
  const passed = list();
  let answer = false;
  for (; element && !answer && !known.has(element); element = element.parentElement) {
    passed.push(element);
    const style = styleOf(element);
    if (style('overflow') === 'visible') continue;
    for (let i = 0; i < SIZES.length; i++) answer ||= NO_ROOM.test(style(SIZES[i]));
  }
  answer ||= known.get(element) ?? false;
  for (let i = 0; i < passed.length; i++) known.set(passed[i], answer);
  return answer;
}

/** @type {(element: any, clipped: Map<object, boolean>) => boolean} */
function showsText(element, clipped) {
  if (element.isContentEditable || element.localName === 'textarea') return false;
  if (!apply(checkVisibility, element, [{ visibilityProperty: true, opacityProperty: true }]))
    return false;
  const style = styleOf(element);
  const isLegible = style('-webkit-text-security') === 'none' && style('font-size') !== '0px';
  return isLegible && style('content-visibility') !== 'hidden' && !isClippedAway(element, clipped);
}

/**
 * Only text that could be seen is saved. This is asked just after a paint, since at any other time
 * it would make the browser work out styles early, and that can start a transition.
 */
function writeVisibility() {
  const clipped = new Map();
  for (let i = 0; i < textHolders.length; i++)
    writeField(textHolders[i], Field.VISIBLE, +showsText(textHolders[i], clipped));
}

/** The frame's callbacks are over, and the browser has gone on to paint. */
function endFrame() {
  const { entry } = paint;
  paint.entry = null;
  writeVisibility();
  if (entry) open(entry);
  addPageRow(0, Field.PAINTED, 0);
  close();
}

/** @param {number} timeStamp */
function onFrame(timeStamp) {
  paint.isAsked = false;
  joinFrame(timeStamp);
  task.atEnd = endFrame;
}

/** A change by the user's code has a paint in the queue. @param {boolean} isByUser */
function askForPaint(isByUser) {
  if (isByUser && !paint.entry) {
    paint.entry = askedFor(JobKind.PAINT, Queue.RENDER, '');
    paint.entry.isShown = true;
    paint.entry.join(clock.now() + live.frameMs);
  }
  if (task.stage === Stage.RENDER && task.mayGoOn) task.atEnd = endFrame;
  else if (!paint.isAsked) apply(requestAnimationFrame, global, [onFrame]);
  paint.isAsked ||= task.atEnd !== endFrame;
}

/** @type {(isByUser: boolean, isUrgent: boolean) => void} Half the time is kept for what is urgent. */
function look(isByUser, isUrgent) {
  const now = clock.now();
  budget.saved = Math.min(MOST_SAVED_MS, budget.saved + SHARE * (now - budget.at));
  budget.at = now;
  if (budget.saved <= (isUrgent ? 0 : MOST_SAVED_MS / 2) || turn.entry?.kind === JobKind.PAINT)
    return;
  hasChanged = false;
  walk();
  if (hasChanged) askForPaint(isByUser);
  // The clock is coarse, and no look is free.
  budget.saved -= Math.max(clock.now() - now, 0.01);
}

/** What evtui needs to act on an element. @param {number | string} target A node's number, or a selector. */
function elementOf(target) {
  return typeof target === 'number'
    ? target === 0
      ? document.documentElement
      : nodes.get(target)
    : document.querySelector(target);
}

module.exports = { elementOf, isPaintAsked: () => paint.isAsked, look };
