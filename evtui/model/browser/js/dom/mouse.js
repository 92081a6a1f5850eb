// The events that a real press of the mouse fires, in Chromium's order.

const { ask } = require('../../../js/channel.js');
const { global } = require('../../../../runtime/js/intrinsics.js');
const { request } = require('../../../../runtime/js/jobs.js');
const { JobKind, Request } = require('../../../../runtime/js/settings.js');
const { NOWHERE } = require('../../../../runtime/js/stack.js');
const { trusted } = require('../../../js/web/event.js');
const { typesHeardBy } = require('../../../js/web/events.js');
const { SHOWN_NAME, eventTask } = require('../tasks.js');
const { UI, dispatchOn, fire, isFocusable, isOperable, moveFocus } = require('./activation.js');
const { focused, isDisabled } = require('./control-state.js');
const { MouseEvent, PointerEvent } = require('./input-events.js');
const { beforePaint } = require('./page-rows.js');
const { Spot, takesPointer } = require('./spot.js');
const { nodeOf, root, watchers } = require('./tree.js');

/**
 * @typedef {InstanceType<typeof import('./tree.js').Item>} Item
 * @typedef {InstanceType<typeof Spot>} Place
 * @typedef {import('../../../js/web/events.js').Calls} Calls
 */

const POINTER = { ...UI, pointerId: 1, pointerType: 'mouse', isPrimary: true };
const PRESSED = { ...POINTER, which: 1 };
const DEVICES = /** @type {const} */ ([
  ['pointer', PointerEvent],
  ['mouse', MouseEvent],
]);
/** What the pointer is over: an element and its ancestors. @type {Item[]} */
let hovered = [];
/** The innermost of them, until it leaves the page. @type {Item | undefined} */
let innermost;
let isSearched = false;

watchers.leaving.push((item) => {
  if (hovered.includes(item))
    [hovered, innermost] = [hovered.slice(hovered.indexOf(item) + 1), undefined];
});

/** @type {(target: Item) => Calls} */
function* crossTo(target) {
  const [before, from, after] = [hovered, innermost, target.lineage];
  [hovered, innermost] = [after, target];
  for (const [device, Class] of from === target ? [] : DEVICES) {
    const [leaving, coming] = [
      { ...POINTER, relatedTarget: target.node },
      { ...POINTER, relatedTarget: nodeOf(from) },
    ];
    const alone = { bubbles: false, cancelable: false, composed: false };
    if (from) yield* fire(from, `${device}out`, leaving, Class);
    for (const item of before)
      if (!after.includes(item))
        yield* fire(item, `${device}leave`, { ...leaving, ...alone }, Class);
    yield* fire(target, `${device}over`, coming, Class);
    for (const item of after.toReversed())
      if (!before.includes(item))
        yield* fire(item, `${device}enter`, { ...coming, ...alone }, Class);
  }
}

/** @param {Item} target */
const hearsMouse = (target) =>
  !target.lineage.some((item) => item.tag !== 'fieldset' && isDisabled(item));

/**
 * If the pointer's listeners remove the target, the mouse's event goes to what was around it.
 * @type {(spot: Place, type: string, options: object) => Calls}
 */
function* fireMouse({ staying: [target] }, type, options) {
  return (
    !hearsMouse(target) ||
    (yield* fire(target, type, { ...PRESSED, ...options, detail: 1 }, MouseEvent))
  );
}

/** Any of them, the document or the window. @type {(items: Item[], types: RegExp) => boolean} */
const anyHears = (items, types) =>
  [global, root.wrapper, ...items.map((item) => item.wrapper)].some(
    (target) => target && typesHeardBy(target).some((type) => types.test(type)),
  );

/** Whether the program would hear another element come under the pointer. */
const isCrossingHeard = () =>
  anyHears(hovered, /^(?:mouse|pointer)(?:out|leave)$/) ||
  anyHears(root.findAll(takesPointer), /^(?:mouse|pointer)(?:over|enter)$/);

/** Whether the program could tell where the press ends. @param {Place} spot */
function isReleaseHeard(spot) {
  const around = spot.staying.filter(takesPointer);
  return (
    isCrossingHeard() ||
    anyHears(root.findAll(takesPointer), /^(?:mouse|pointer)up$/) ||
    (!spot.hasLostFirst &&
      (anyHears(around, /^click$/) ||
        around.some((item) => isOperable(item) || item.tag === 'label')))
  );
}

// Chromium looks again under a pointer that is at rest, and the model does not.
beforePaint.push(() => {
  if (!isSearched || !Spot.watched?.isDisturbed) return;
  if (isCrossingHeard()) ask('doubtPointer');
});

/**
 * The click goes to what holds both ends of the press, and is lost if either has been removed.
 * @type {(down: Place, wantsMouse: boolean) => Calls}
 */
function* release(down, wantsMouse) {
  const up = new Spot(down.under);
  yield* crossTo(up.first);
  yield* fire(up.staying[0], 'pointerup', PRESSED, PointerEvent);
  if (wantsMouse) yield* fireMouse(up, 'mouseup', {});
  if (!isSearched) Spot.watched = null;
  const target = up.staying.find((item) => down.staying.includes(item));
  if (down.hasLostFirst || up.hasLostFirst || !target || !hearsMouse(target)) return;
  yield* dispatchOn(
    target,
    trusted('click', { ...PRESSED, detail: 1, isPrimary: false }, PointerEvent),
  );
}

/**
 * A press that is not timed is an instant tap, all in one task.
 * @type {(aimedAt: Item, isTimed: boolean) => Calls}
 */
function* realClick(aimedAt, isTimed) {
  isSearched = isTimed;
  const spot = new Spot(aimedAt);
  yield* crossTo(spot.first);
  for (const [device, Class] of DEVICES)
    yield* fire(spot.staying[0], `${device}move`, POINTER, Class);
  // What the pointer's coming has put in the place is what gets pressed.
  const down = new Spot(spot.under);
  const [target, hadFocus] = [down.first, focused.item];
  down.isDisturbed = spot.isDisturbed;
  yield* crossTo(target);
  const wantsMouse = yield* fire(target, 'pointerdown', { ...PRESSED, buttons: 1 }, PointerEvent);
  if (wantsMouse && (yield* fireMouse(down, 'mousedown', { buttons: 1 })))
    yield* moveFocus(down.staying.find(isFocusable) ?? null);
  if (!isTimed) return yield* release(down, wantsMouse);
  function* releaseLater() {
    if (focused.item !== hadFocus) down.noteFocusMoved();
    if (down.isDisturbed && isReleaseHeard(down)) ask('doubtPointer');
    yield* release(down, wantsMouse);
  }
  request(
    Request.AWAIT_MOUSE_UP,
    eventTask(`release ${target.node[SHOWN_NAME]()}`, releaseLater, JobKind.INPUT, NOWHERE),
  );
}

module.exports = { realClick };
