// Writes the page into the trace, and asks for a paint when it changes. `trace/page.py` reads it.

const clock = require('../../../js/clock.js');
const { global } = require('../../../../runtime/js/intrinsics.js');
const { heldJob, request } = require('../../../../runtime/js/jobs.js');
const { Field, JobKind, Request } = require('../../../../runtime/js/settings.js');
const { NONE } = require('../../../../runtime/js/stack.js');
const { unrecorded } = require('../../../../runtime/js/steps.js');
const { addPageRow, addString, intern } = require('../../../../runtime/js/tables.js');
const { typesHeardBy } = require('../../../js/web/events.js');
const { Type, root, watchers } = require('./tree.js');

/** @typedef {InstanceType<typeof import('./tree.js').Item>} Item */

const LONGEST_TEXT = 200;
const chargeForChange = clock.meter('dom_change');
/** @type {Item[]} */
let changed = [];
let isPaintAsked = false;
/** @type {Fn[]} */
const beforePaint = [];

/**
 * A password is never written. Two orders that leave different ones must still differ in outcome, so
 * a checksum takes its place, which is too short to tell what it was.
 * @param {string} password
 */
function checksumOf(password) {
  let sum = 0;
  for (let i = 0; i < password.length; i++) sum = (sum * 31 + password.charCodeAt(i)) % 65521;
  return `${sum}`;
}

/** The name, then a name and a value for each attribute or state. @param {Item} item */
function tagOf({ tag, attributes, own }) {
  const parts = [tag];
  // "Show password" only changes the field's type.
  own.wasPassword ||= tag === 'input' && attributes.get('type')?.toLowerCase() === 'password';
  /** @type {(value: string, name: string) => void} */
  function add(value, name) {
    if (own.wasPassword && value && (name === 'value' || name === '.value'))
      parts.push(name, '•••', `${name}-checksum`, checksumOf(value));
    else parts.push(name, value.slice(0, LONGEST_TEXT).replaceAll('\0', ''));
  }
  attributes.forEach(add);
  if (own.value !== undefined) add(own.value, '.value');
  if (own.checked !== undefined) parts.push('.checked', `${own.checked}`);
  return parts.join('\0');
}

/** @param {Item} item */
function listenersOn(item) {
  const own = item.wrapper ? typesHeardBy(item.wrapper) : [];
  return (item === root ? [...new Set([...own, ...typesHeardBy(global)])] : own).join('\0');
}

/**
 * @type {(item: Item, field: number, value: number | string, store?: (text: string) => number) =>
 *   void}
 */
function writeField(item, field, value, store) {
  const written = (item.own.written ??= [NONE, NONE, '', '', '']);
  if (written[field] === value) return;
  written[field] = value;
  addPageRow(item.id, field, store ? store(`${value}`) : +value);
}

function write() {
  for (const item of changed) {
    const { own } = item;
    own.isListed = false;
    if (!item.isConnected) continue;
    writeField(item, Field.FIRST_CHILD, item.first?.id ?? NONE);
    writeField(item, Field.NEXT_SIBLING, item.next?.id ?? NONE);
    if (item.type === Type.TEXT)
      writeField(item, Field.TEXT, item.data.slice(0, LONGEST_TEXT), addString);
    else if (!own.isTagWritten) {
      own.isTagWritten = true;
      if (item.isElement)
        writeField(item, Field.TAG, tagOf(item), item.attributes.size > 0 ? addString : intern);
      writeField(item, Field.LISTENERS, listenersOn(item), intern);
    }
  }
  changed = [];
  unrecorded.write = null;
}

/** @param {Item | null} item */
function list(item) {
  if (!item?.isConnected || item.own.isListed) return;
  item.own.isListed = true;
  changed.push(item);
  unrecorded.write = write;
}

/** @param {Item} item */
function listTag(item) {
  item.own.isTagWritten = false;
  list(item);
}

function paint() {
  for (const check of beforePaint) check();
  write();
  addPageRow(root.id, Field.PAINTED, 0);
  isPaintAsked = false;
}

/** @param {Item} item */
function askForPaint(item) {
  chargeForChange();
  if (!item.isConnected || isPaintAsked) return;
  isPaintAsked = true;
  request(Request.REQUEST_PAINT, heldJob(JobKind.PAINT, '', paint));
}

/** A snippet's page was on the screen before the snippet ran. @param {() => void} build */
function buildPainted(build) {
  isPaintAsked = true;
  build();
  paint();
}

/** @type {Fn} */
function onChildren(parent, _added, _removed, previous) {
  list(previous ?? parent);
  askForPaint(parent);
}
watchers.children.push(onChildren);
watchers.connected.push(list);
watchers.data.push(list, askForPaint);
watchers.attribute.push(listTag, askForPaint);
watchers.state.push(listTag, askForPaint);

module.exports = { beforePaint, buildPainted, listTag };
