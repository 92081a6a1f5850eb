// What the browser itself does about a click or a change of focus.

const { Reflect, global } = require('../../../../runtime/js/intrinsics.js');
const { refuse } = require('../../../js/unmodelled.js');
const { stateOf, trusted } = require('../../../js/web/event.js');
const { callNow, deliver, listenersOf } = require('../../../js/web/events.js');
const state = require('./control-state.js');
const { FocusEvent, MouseEvent, PointerEvent, SubmitEvent } = require('./input-events.js');
const { beforePaint } = require('./page-rows.js');
const { nodeOf, watchers } = require('./tree.js');

/**
 * @typedef {InstanceType<typeof import('./tree.js').Item>} Item
 * @typedef {import('../../../js/web/events.js').Calls} Calls
 */

const { focused, typeOf, valueOf } = state;
const UI = { bubbles: true, cancelable: true, composed: true, view: global };
const UNCHECKED_RULES = ['pattern', 'min', 'max', 'step', 'minlength'];

/** @type {(item: Item, type: string, options?: object, Class?: any) => Calls} */
const fire = (item, type, options, Class) => deliver(item.node, trusted(type, options, Class));

/** @param {Item} item */
const isLink = (item) => item.tag === 'a' && item.has('href');
/** @param {Item} item */
const isOperable = (item) =>
  isLink(item) || ['button', 'input', 'select', 'summary', 'textarea'].includes(item.tag);
/** @param {Item} item */
const isFocusable = (item) =>
  (isOperable(item) || item.has('tabindex') || item.has('contenteditable')) &&
  !state.isDisabled(item) &&
  state.isReachable(item);

/**
 * A field reports what the user has typed once they are done with it.
 * @type {(item: Item) => Calls}
 */
function* commitEdit(item) {
  const before = item.own.valueBeforeEdit;
  item.own.valueBeforeEdit = undefined;
  if (before !== undefined && before !== valueOf(item))
    yield* fire(item, 'change', { bubbles: true });
}

/** @type {(item: Item, type: string, bubbling: string, other: Item | null) => Calls} */
function* tellFocus(item, type, bubbling, other) {
  const options = { composed: true, view: global, relatedTarget: nodeOf(other) };
  yield* fire(item, type, options, FocusEvent);
  if (type === 'blur' || focused.item === item)
    yield* fire(item, bubbling, { ...options, bubbles: true }, FocusEvent);
}

/** @type {(to: Item | null) => Calls} */
function* moveFocus(to) {
  const from = focused.item;
  if (from === to) return;
  focused.item = null;
  if (from) {
    yield* commitEdit(from);
    yield* tellFocus(from, 'blur', 'focusout', to);
  }
  // A listener may have put the focus elsewhere.
  if (!to || focused.item || !isFocusable(to)) return;
  focused.item = to;
  yield* tellFocus(to, 'focus', 'focusin', from);
}

watchers.leaving.push((item) => focused.item?.lineage.includes(item) && callNow(moveFocus(null)));
watchers.attribute.push(
  (item, name) =>
    name === 'hidden' && item === focused.item && item.has(name) && callNow(moveFocus(null)),
);
// What can no longer have the focus for any other reason loses it in the next frame.
beforePaint.push(() => {
  const { item } = focused;
  if (!item || isFocusable(item)) return;
  const isHeard = [global, ...item.lineage.map((each) => each.wrapper)].some(
    (target) => target && ['blur', 'focusout'].some((type) => listenersOf(target, type).length > 0),
  );
  if (isHeard) refuse('the blur of an element that has been disabled or is no longer shown');
  focused.item = null;
});

/** @type {(item: Item) => Calls} */
function* tellChosen(item) {
  yield* fire(item, 'input', { bubbles: true, composed: true });
  yield* fire(item, 'change', { bubbles: true });
}

/** @param {Item} control */
function isValid(control) {
  const [type, value] = [typeOf(control), valueOf(control)];
  if (
    value &&
    (type === 'email' || type === 'url' || UNCHECKED_RULES.some((name) => control.has(name)))
  )
    refuse("checking a field's value against its rules");
  if (!control.has('required') || state.isDisabled(control)) return true;
  return type === 'radio'
    ? !!state.tickedBeside(control)
    : type === 'checkbox'
      ? state.isChecked(control)
      : value !== '';
}

/** @type {(form: Item, submitter: Item | null) => Calls} */
function* submit(form, submitter) {
  if (!form.isConnected) return;
  const invalid =
    form.has('novalidate') || submitter?.has('formnovalidate')
      ? []
      : state.controlsOf(form).filter((control) => !isValid(control));
  const shown = [];
  for (const control of invalid)
    if (yield* fire(control, 'invalid', { cancelable: true })) shown.push(control);
  if (shown.length > 0) yield* moveFocus(shown[0]);
  if (invalid.length > 0) return;
  if (
    yield* fire(
      form,
      'submit',
      { bubbles: true, cancelable: true, submitter: nodeOf(submitter) },
      SubmitEvent,
    )
  )
    refuse('leaving the page by submitting a form');
}

/** @type {(form: Item) => Calls} */
function* reset(form) {
  if (!(yield* fire(form, 'reset', { bubbles: true, cancelable: true }))) return;
  for (const control of state.controlsOf(form)) {
    Object.assign(control.own, {
      checked: undefined,
      selected: undefined,
      valueBeforeEdit: undefined,
    });
    control.setState('value', undefined);
  }
}

/** @param {Item} link */
function follow(link) {
  const href = link.get('href')?.trim() ?? '';
  const isHeard = ['hashchange', 'popstate'].some((type) => listenersOf(global, type).length > 0);
  if (href === '#' ? isHeard : !/^javascript:\s*(?:void\s*\(?0\)?)?;?$/.test(href))
    refuse(`following the link to ${href || 'the same page'}`);
}

/**
 * The tick changes before the listeners run, and goes back if one cancels.
 * @type {(box: Item, event: any, target: Item) => Calls}
 */
function* tick(box, event, target) {
  const isRadio = typeOf(box) === 'radio';
  const [wasChecked, other] = [state.isChecked(box), isRadio && state.tickedBeside(box)];
  state.setChecked(box, isRadio || !wasChecked);
  const isAllowed = yield* deliver(target.node, event);
  if (!isAllowed) state.setChecked(other || box, !!other || wasChecked);
  else if (box.isConnected && state.isChecked(box) !== wasChecked) yield* tellChosen(box);
  return isAllowed;
}

/** @type {(item: Item, event: any) => Calls} */
function* activate(item, event) {
  const [type, form] = [typeOf(item), state.formOf(item)];
  if (isLink(item)) follow(item);
  else if (item.tag === 'summary' && item.parent?.tag === 'details')
    item.parent.set('open', item.parent.has('open') ? null : '');
  else if (item.tag === 'label') {
    const control = state.labelledBy(item);
    if (control && isFocusable(control) && event.isTrusted) yield* moveFocus(control);
    if (control) yield* click(control, event.isTrusted);
  } else if (item.has('popovertarget') || item.has('commandfor'))
    refuse("a button's popover or command");
  else if (form && type === 'reset') yield* reset(form);
  else if (form && (type === 'submit' || type === 'image')) yield* submit(form, item);
}

/** @type {(target: Item, event: any) => Calls} */
function* dispatchOn(target, event) {
  const { type, bubbles } = stateOf(event);
  const isClick = type === 'click' && event instanceof MouseEvent;
  const item =
    isClick &&
    (bubbles ? target.lineage : [target]).find((each) => isOperable(each) || each.tag === 'label');
  if (item && state.isTickBox(item)) return yield* tick(item, event, target);
  if (item === target && state.isDisabled(target)) return true;
  const isAllowed = yield* deliver(target.node, event);
  if (item && isAllowed && !state.isDisabled(item)) yield* activate(item, event);
  return isAllowed;
}

/** A click that no pointer makes. @type {(item: Item, isTrusted: boolean) => Calls} */
function* click(item, isTrusted) {
  if (item.own.isClicking || state.isDisabled(item)) return;
  item.own.isClicking = true;
  const event = Reflect.construct(PointerEvent, ['click', { ...UI, pointerId: -1 }]);
  stateOf(event).isTrusted = isTrusted;
  yield* dispatchOn(item, event);
  item.own.isClicking = false;
}

module.exports = {
  UI,
  click,
  commitEdit,
  dispatchOn,
  fire,
  isFocusable,
  isLink,
  isOperable,
  moveFocus,
  reset,
  submit,
  tellChosen,
};
