// The events that a real key press or edit fires, in Chromium's order, and where an input goes.

const { ask } = require('../../../js/channel.js');
const { request } = require('../../../../runtime/js/jobs.js');
const { JobKind, Request } = require('../../../../runtime/js/settings.js');
const { NOWHERE } = require('../../../../runtime/js/stack.js');
const { refuse } = require('../../../js/unmodelled.js');
const { eventTask } = require('../tasks.js');
const {
  UI,
  click,
  commitEdit,
  fire,
  isFocusable,
  isLink,
  moveFocus,
  submit,
  tellChosen,
} = require('./activation.js');
const state = require('./control-state.js');
const { bodyOf } = require('./document.js');
const { InputEvent, KeyboardEvent } = require('./input-events.js');
const { realClick } = require('./mouse.js');
const { mayScrollTo, resize, scroll } = require('./scrolling.js');
const { testFor } = require('./selectors.js');
const { root } = require('./tree.js');

/**
 * @typedef {InstanceType<typeof import('./tree.js').Item>} Item
 * @typedef {import('../../../js/web/events.js').Calls} Calls
 * @typedef {{ key: string, code: string, keyCode: number, text: string }} Key
 */

/** @type {(field: Item, value: string, inputType: string, data: string | null) => Calls} */
function* edit(field, value, inputType, data) {
  if (
    field.has('readonly') ||
    !(yield* fire(field, 'beforeinput', { ...UI, view: null, inputType, data }, InputEvent))
  )
    return;
  const before = state.valueOf(field);
  if (!before && !value) return;
  const longest = Number.parseInt(field.get('maxlength') ?? '', 10);
  if (longest >= 0 && value.length > Math.max(longest, before.length)) {
    if (value.length > before.length + 1) refuse('an edit that is longer than maxlength');
    return;
  }
  field.own.valueBeforeEdit ??= before;
  state.setValue(field, value);
  yield* fire(field, 'input', { bubbles: true, composed: true, inputType, data }, InputEvent);
}

/** Enter in a field of a form presses the form's first button. @type {(field: Item) => Calls} */
function* submitFrom(field) {
  const form = state.formOf(field);
  const controls = form ? state.controlsOf(form) : [];
  const button = controls.find((control) => state.typeOf(control) === 'submit');
  if (button) yield* click(button, true);
  else if (
    form &&
    controls.filter((control) => control.tag === 'input' && state.takesText(control)).length === 1
  )
    yield* submit(form, null);
}

/** @type {(item: Item, key: Key) => Calls} */
function* type(item, { key, text }) {
  const value = state.valueOf(item);
  if (key !== 'Enter')
    return state.takesText(item) && (yield* edit(item, value + text, 'insertText', text));
  if (item.tag === 'textarea') yield* edit(item, `${value}\n`, 'insertLineBreak', null);
  else if (state.isButton(item) || isLink(item)) yield* click(item, true);
  else if (state.takesText(item)) {
    yield* fire(
      item,
      'beforeinput',
      { ...UI, view: null, inputType: 'insertLineBreak' },
      InputEvent,
    );
    yield* commitEdit(item);
    yield* submitFrom(item);
  }
}

const SCROLLING_KEYS = /^(?:Arrow|Page|Home|End|Space)/;

/** Keys go to what has the focus. */
const keyTarget = () => state.focused.item ?? bodyOf() ?? root;

/** What releasing each key that is down will do. @type {Map<string, () => Calls>} */
const releases = new Map();

/** Returns its release. @type {(target: Item, key: Key) => Calls} */
function* pressDown(target, key) {
  yield* moveFocus(target.lineage.find(isFocusable) ?? null);
  const options = { ...UI, ...key, which: key.keyCode };
  const pressed = keyTarget();
  const isAllowed = yield* fire(pressed, 'keydown', options, KeyboardEvent);
  const [item, charCode] = [keyTarget(), key.text.codePointAt(0)];
  if (isAllowed && (state.takesText(item) || SCROLLING_KEYS.test(key.code))) mayScrollTo(item);
  if (isAllowed && charCode) {
    if (
      yield* fire(
        item,
        'keypress',
        { ...options, charCode, keyCode: charCode, which: charCode },
        KeyboardEvent,
      )
    )
      yield* type(item, key);
  } else if (isAllowed && key.key === 'Backspace' && state.takesText(item)) {
    yield* edit(
      item,
      [...state.valueOf(item)].slice(0, -1).join(''),
      'deleteContentBackward',
      null,
    );
  }
  return function* release() {
    const clicks =
      isAllowed && key.key === ' ' && (state.isButton(pressed) || state.isTickBox(pressed));
    if (
      (yield* fire(keyTarget(), 'keyup', options, KeyboardEvent)) &&
      clicks &&
      keyTarget() === pressed
    )
      yield* click(pressed, true);
  };
}

/** @type {(target: Item, key: Key) => Calls} */
function* press(target, key) {
  const release = yield* pressDown(target, key);
  request(
    Request.AWAIT_KEY_UP,
    eventTask(`release ${key.code || key.key}`, release, JobKind.INPUT, NOWHERE),
  );
}

/**
 * The whole value is replaced at once, as by a paste.
 * @type {(target: Item, text: string) => Calls}
 */
function* enter(target, text) {
  yield* moveFocus(isFocusable(target) ? target : null);
  if (state.takesText(target))
    return yield* edit(target, text, text ? 'insertText' : 'deleteContentBackward', text || null);
  state.setValue(target, text);
  yield* tellChosen(target);
}

/** @param {string} selector */
function findToClick(selector) {
  let test;
  try {
    test = testFor(selector, '');
  } catch {
    return ask('missedClick', selector, 'that is not a valid selector');
  }
  const found = root.find((item) => test(item, root));
  return found && state.isVisible(found)
    ? found
    : ask(
        'missedClick',
        selector,
        found ? 'that element is hidden' : 'nothing in the page matches it',
      );
}

/** @type {Record<string, (target: Item, detail: any) => Calls>} */
const ACTIONS = {
  click: realClick,
  key: press,
  input: enter,
  scroll,
  resize,
  *down(target, key) {
    releases.set(key.key, yield* pressDown(target, key));
  },
  *up(_target, key) {
    const release = releases.get(key.key);
    releases.delete(key.key);
    if (release) yield* release();
  },
};

/** What an action that is aimed at the whole page goes to. @param {string} action */
function pageTarget(action) {
  if (action === 'scroll' || action === 'resize') return root;
  return action === 'click' ? bodyOf() : keyTarget();
}

/**
 * The target is a selector or a node's number.
 * @type {(action: string, target: string | number, detail: unknown) => Calls}
 */
function* act(action, target, detail) {
  const item =
    typeof target === 'string'
      ? findToClick(target)
      : target === root.id
        ? pageTarget(action)
        : root.find(({ id }) => id === target);
  // It may have left the page since the user aimed at it.
  if (item) yield* ACTIONS[action](item, detail);
}

module.exports = { act };
