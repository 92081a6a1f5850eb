// Tests elements against a selector that `source/selectors.py` has read.

const { ask } = require('../../../js/channel.js');
const { Map } = require('../../../../runtime/js/intrinsics.js');
const { refuse } = require('../../../js/unmodelled.js');
const { DOMException } = require('../../../js/web/exception.js');
const { noteFocusRead } = require('./autofocus.js');
const { focused, isChecked, isControl, isDisabled } = require('./control-state.js');
const { Type, root, words } = require('./tree.js');

/**
 * @typedef {InstanceType<typeof import('./tree.js').Item>} Item
 * @typedef {(item: Item, scope: Item) => boolean} Test
 */

/** @type {Record<string, (value: string, wanted: string) => boolean>} */
const COMPARISONS = {
  exists: () => true,
  '=': (value, wanted) => value === wanted,
  '~=': (value, wanted) => value.includes(wanted) && words(value).some((word) => word === wanted),
  '|=': (value, wanted) => `${value}-`.startsWith(`${wanted}-`),
  '^=': (value, wanted) => !!wanted && value.startsWith(wanted),
  '$=': (value, wanted) => !!wanted && value.endsWith(wanted),
  '*=': (value, wanted) => !!wanted && value.includes(wanted),
};

/**
 * The nearest element in a direction.
 * @type {(item: Item | null, way: 'parent' | 'previous' | 'next') => Item | null}
 */
function elementFrom(item, way) {
  while (item && !item.isElement) item = item[way];
  return item;
}

/**
 * @type {(way: 'parent' | 'previous', isRepeated: boolean) => (left: any[], right: any[]) => Test}
 */
const combinator = (way, isRepeated) => (left, right) => {
  const [isLeft, isRight] = [compile(left), compile(right)];
  return (item, scope) => {
    let other = isRight(item, scope) ? elementFrom(item[way], way) : null;
    while (other && !isLeft(other, scope)) other = isRepeated ? elementFrom(other[way], way) : null;
    return !!other;
  };
};

/** @type {(how: 'some' | 'every') => (...parts: any[][]) => Test} */
const group =
  (how) =>
  (...parts) => {
    const tests = parts.map(compile);
    return (item, scope) => tests[how]((test) => test(item, scope));
  };

/** @type {Record<string, (...given: any[]) => Test>} */
const BUILDERS = {
  any: group('some'),
  all: group('every'),
  not(part) {
    const test = compile(part);
    return (item, scope) => !test(item, scope);
  },
  tag: (name) => (item) => item.tag.toLowerCase() === name,
  attribute: (name, operator, wanted, ignoresCase) => (item) => {
    const value = item.get(name);
    return (
      value !== null &&
      (ignoresCase
        ? COMPARISONS[operator](value.toLowerCase(), wanted.toLowerCase())
        : COMPARISONS[operator](value, wanted))
    );
  },
  ' ': combinator('parent', true),
  '>': combinator('parent', false),
  '~': combinator('previous', true),
  '+': combinator('previous', false),
  position: (every, offset, isFromEnd, isOfType) => (item) => {
    const way = isFromEnd ? 'next' : 'previous';
    let place = 1;
    for (let other = item[way]; other && (every > 0 || place <= offset); other = other[way]) {
      if (isOfType ? other.tag === item.tag : other.isElement) place++;
    }
    return every === 0
      ? place === offset
      : (place - offset) % every === 0 && (place - offset) / every >= 0;
  },
  checked: () => isChecked,
  disabled: () => isDisabled,
  enabled: () => (item) => isControl(item) && !isDisabled(item),
  empty: () => (item) =>
    item.children.every((child) => !child.isElement && !(child.type === Type.TEXT && child.data)),
  focus: () => (item) => (noteFocusRead(), focused.item === item),
  root: () => (item) => item.parent === root,
  scope: () => (item, scope) => (scope === root ? item.parent : item) === scope,
};

/** @type {(part: any[]) => Test} */
const compile = ([name, ...given]) => BUILDERS[name](...given);

/** @type {Map<string, Test>} */
const compiled = new Map();

/** @type {(selector: string, errorPrefix: string) => Test} */
function testFor(selector, errorPrefix) {
  let test = compiled.get(selector);
  if (!test) {
    const read = ask('selector', selector);
    if (read === 'unmodelled') refuse(`the selector ${selector}`);
    const why = selector
      ? `'${selector}' is not a valid selector.`
      : 'The provided selector is empty.';
    if (read === 'invalid') throw new DOMException(errorPrefix + why, 'SyntaxError');
    compiled.set(selector, (test = compile(read)));
  }
  return test;
}

module.exports = { elementFrom, testFor };
