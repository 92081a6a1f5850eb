// The members that several classes of node share: those of a parent, and those of a child.

const { DOMException } = require('../../../js/web/exception.js');
const { failed } = require('../checks.js');
const { page } = require('../page.js');
const { missed } = require('../reporting.js');
const { liveElements, staticList } = require('./collections.js');
const { elementFrom, testFor } = require('./selectors.js');
const { Item, Type, itemIn, itemOf, nodeOf, root, words } = require('./tree.js');

/** @typedef {InstanceType<typeof Item>} Built */

/** @param {Built} item */
const hasData = (item) => item.type === Type.TEXT || item.type === Type.COMMENT;
/** @param {unknown} value */
const textItem = (value) => new Item(Type.TEXT, `${value}`);

/** @type {(parent: Built, item: Built, prefix: string) => void} */
function checkFit(parent, item, prefix) {
  let why = '';
  if (hasData(parent)) why = 'This node type does not support this method.';
  else if (item === parent || (item.first && parent.lineage.includes(item)))
    why = 'The new child element contains the parent.';
  else if (item === root || (parent === root && item.type === Type.TEXT))
    why = `Nodes of type '${item.node.nodeName}' may not be inserted inside nodes of type '${parent.node.nodeName}'.`;
  else if (parent === root && item.isElement && root.find(() => true))
    why = 'Only one element on document allowed.';
  if (why) throw new DOMException(prefix + why, 'HierarchyRequestError');
}

/**
 * Nodes and strings, taken from where they are.
 * @type {(parent: Built, values: unknown[], method: string) => Built[]}
 */
function takeAll(parent, values, method) {
  const items = values.map((value) => itemIn(value) ?? textItem(value));
  for (const item of items) checkFit(parent, item, failed(method, 'Element'));
  return items
    .filter((item, index) => index === items.lastIndexOf(item))
    .flatMap((item) => item.take());
}

/** @type {(links: Record<string, (item: Built) => Built | null>) => object} */
const gettersFor = (links) =>
  Object.defineProperties(
    {},
    Object.fromEntries(
      Object.entries(links).map(([name, follow]) => [
        name,
        {
          get() {
            return nodeOf(follow(itemOf(this)));
          },
          configurable: true,
        },
      ]),
    ),
  );

/** @type {<T>(selector: string, found: T) => T} */
function noteIfMissed(selector, found) {
  if (!found && page.rows === 0) missed.selector = selector;
  return found;
}

/** @type {(self: any, selector: unknown, method: string) => (item: Built) => boolean} */
function matcher(self, selector, method) {
  const scope = itemOf(self);
  const test = testFor(
    `${selector}`,
    failed(method, scope.isElement ? 'Element' : scope === root ? 'Document' : 'DocumentFragment'),
  );
  return (item) => item.isElement && test(item, scope);
}

/** @type {(self: unknown, selector: string, test: (item: Built) => unknown) => unknown} */
function liveSearch(self, selector, test) {
  const item = itemOf(self);
  return liveElements(() => {
    const found = item.findAll(test);
    noteIfMissed(selector, found[0]);
    return found;
  });
}

/** What documents, fragments and elements share. @type {object[]} */
const PARENT_MEMBERS = [
  gettersFor({
    firstElementChild: (item) => elementFrom(item.first, 'next'),
    lastElementChild: (item) => elementFrom(item.last, 'previous'),
  }),
  {
    get children() {
      const item = itemOf(this);
      return (item.own.children ??= liveElements(() =>
        item.children.filter((child) => child.isElement),
      ));
    },
    get childElementCount() {
      return itemOf(this).children.filter((child) => child.isElement).length;
    },
    /** @param {unknown[]} values */
    append(...values) {
      itemOf(this).splice([], takeAll(itemOf(this), values, 'append'), null);
    },
    /** @param {unknown[]} values */
    prepend(...values) {
      itemOf(this).splice([], takeAll(itemOf(this), values, 'prepend'), itemOf(this).first);
    },
    /** @param {unknown[]} values */
    replaceChildren(...values) {
      itemOf(this).replaceChildren(takeAll(itemOf(this), values, 'replaceChildren'));
    },
    /** @param {unknown} selector */
    querySelector(selector) {
      return nodeOf(
        noteIfMissed(`${selector}`, itemOf(this).find(matcher(this, selector, 'querySelector'))),
      );
    },
    /** @param {unknown} selector */
    querySelectorAll(selector) {
      const found = itemOf(this).findAll(matcher(this, selector, 'querySelectorAll'));
      noteIfMissed(`${selector}`, found[0]);
      return staticList(found);
    },
    /** @param {unknown} name */
    getElementsByTagName(name) {
      const tag = `${name}`.toLowerCase();
      return liveSearch(this, tag, (item) => tag === '*' || item.tag === tag);
    },
    /** @param {unknown} names */
    getElementsByClassName(names) {
      const wanted = words(`${names}`);
      return liveSearch(
        this,
        `.${wanted.join('.')}`,
        (item) =>
          wanted[0] &&
          wanted.every((name) => words(item.get('class')).some((word) => word === name)),
      );
    },
  },
];

/**
 * The first sibling from `item` on that is not about to move.
 * @type {(item: Built | null, way: 'previous' | 'next', moving: unknown[]) => Built | null}
 */
function staying(item, way, moving) {
  while (item && moving.includes(item.wrapper ?? item)) item = item[way];
  return item;
}

/** What elements and text share. @type {object[]} */
const CHILD_MEMBERS = [
  gettersFor({
    previousElementSibling: (item) => elementFrom(item.previous, 'previous'),
    nextElementSibling: (item) => elementFrom(item.next, 'next'),
  }),
  {
    remove() {
      itemOf(this).remove();
    },
    /** @param {unknown[]} values */
    before(...values) {
      const { parent, previous } = itemOf(this);
      const behind = staying(previous, 'previous', values);
      parent?.splice([], takeAll(parent, values, 'before'), behind ? behind.next : parent.first);
    },
    /** @param {unknown[]} values */
    after(...values) {
      const { parent, next } = itemOf(this);
      const before = staying(next, 'next', values);
      parent?.splice([], takeAll(parent, values, 'after'), before);
    },
    /** @param {unknown[]} values */
    replaceWith(...values) {
      const item = itemOf(this);
      const [parent, before] = [item.parent, staying(item.next, 'next', values)];
      const added = parent ? takeAll(parent, values, 'replaceWith') : [];
      parent?.splice(item.parent ? [item] : [], added, before);
    },
  },
];

module.exports = {
  CHILD_MEMBERS,
  PARENT_MEMBERS,
  checkFit,
  gettersFor,
  hasData,
  matcher,
  noteIfMissed,
  textItem,
};
