// The events that a frame fires for the user's scrolling and resizing.

const { ask } = require('../../../js/channel.js');
const { global } = require('../../../../runtime/js/intrinsics.js');
const { refuse } = require('../../../js/unmodelled.js');
const { trusted } = require('../../../js/web/event.js');
const { deliver, listenersOf } = require('../../../js/web/events.js');
const { positionOf, viewport } = require('../viewport.js');
const { root, watchers } = require('./tree.js');

/**
 * @typedef {InstanceType<typeof import('./tree.js').Item>} Item
 * @typedef {import('../../../js/web/events.js').Calls} Calls
 */

/** @type {(target: object | null | undefined, types: string[]) => boolean} */
const hears = (target, types) =>
  !!target && types.some((type) => listenersOf(target, type).length > 0);
/** @param {Item} item */
const scrollerOf = (item) => (item === root ? global : item.node);

/**
 * One turn of the wheel, with no smooth scrolling.
 * @type {(item: Item, position: number) => Calls}
 */
function* scroll(item, position) {
  /** @param {object | undefined} target */
  const hearsWheel = (target) => hears(target, ['wheel', 'mousewheel']);
  if (hearsWheel(global) || hearsWheel(root.wrapper) || root.find((e) => hearsWheel(e.wrapper)))
    refuse('the wheel event, whose target depends on layout,');
  const scroller = scrollerOf(item);
  const hasMoved = position !== (viewport.positions.get(scroller) ?? 0);
  viewport.positions.set(scroller, position);
  viewport.doubted.delete(scroller);
  if (!hasMoved) return;
  for (const type of ['scroll', 'scrollend'])
    yield* deliver(item.node, trusted(type, { bubbles: item === root }));
}

/** @returns {Calls} */
const resize = () => deliver(global, trusted('resize'));

/** The browser brings into view what takes the focus or a key. @param {Item} item */
function mayScrollTo(item) {
  for (const each of item.lineage) {
    const scroller = each === root ? global : each.wrapper;
    if (!viewport.positions.has(scroller)) continue;
    const isHeard = [scroller, each.wrapper].some((one) => hears(one, ['scroll', 'scrollend']));
    if (isHeard && viewport.positions.get(scroller))
      refuse('a key press or a move of the focus in a scrolled page, which may scroll it back,');
    viewport.doubted.add(scroller);
  }
}
watchers.connected.push((item) => item.has('autofocus') && viewport.doubted.add(global));

/** The doctype decides which element stands for the page. @param {Item} item */
function scrollTopOf(item) {
  const name = 'Element.scrollTop';
  if (!item.isConnected || !['html', 'body'].includes(item.tag)) return positionOf(item.node, name);
  const scrolling = ask('scrollingElement') ?? refuse(`${name} under this doctype`);
  return item.tag === scrolling ? positionOf(global, name) : 0;
}

module.exports = { mayScrollTo, resize, scroll, scrollTopOf };
