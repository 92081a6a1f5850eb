// The window's size and how far it is scrolled. With no layout, only what the user did tells them.

const { Reflect, define, global } = require('../../../runtime/js/intrinsics.js');
const { refuse } = require('../../js/unmodelled.js');

const viewport = {
  /** Its width and height, once the user has chosen them. @type {number[] | null} */
  size: null,
  /** How far the user has scrolled the page, under the key `global`, and each box. */
  positions: /** @type {Map<object, number>} */ (new Map([[global, 0]])),
  /** Those that the browser may have scrolled since, to bring something into view. */
  doubted: /** @type {Set<object>} */ (new Set()),
};

/** @type {(scroller: object, name: string) => number} */
function positionOf(scroller, name) {
  if (viewport.doubted.has(scroller))
    refuse(`${name} after a key press or a move of the focus, which may scroll,`);
  return viewport.positions.get(scroller) ?? refuse(name);
}

/** Returns whether that is a change. @param {number[]} size */
function setWindowSize(size) {
  const isNew = `${size}` !== `${viewport.size}`;
  viewport.size = size;
  return isNew;
}

/** @type {(side: number) => (name: string) => number} */
const lengthOf = (side) => (name) =>
  viewport.size?.[side] ?? refuse(`${name} before the user has resized the window`);
/** @param {string} name */
const down = (name) => positionOf(global, name);

for (const [name, read] of Object.entries({
  innerWidth: lengthOf(0),
  innerHeight: lengthOf(1),
  scrollY: down,
  pageYOffset: down,
})) {
  Reflect.defineProperty(global, name, {
    get: () => read(name),
    set: (value) => define(global, name, value, { enumerable: true }),
    configurable: true,
  });
}

module.exports = { positionOf, setWindowSize, viewport };
