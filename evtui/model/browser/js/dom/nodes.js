// Node, and the classes of node that are no element.

const { inspect } = require('../../../js/console/format.js');
const { TypeError, global, install } = require('../../../../runtime/js/intrinsics.js');
const { INSPECT } = require('../../../js/web/event.js');
const { EventTarget, LISTENERS_CHANGED, PARENT } = require('../../../js/web/events.js');
const { DOMException } = require('../../../js/web/exception.js');
const { failed } = require('../checks.js');
const { page } = require('../page.js');
const { missed } = require('../reporting.js');
const { SHOWN_NAME } = require('../tasks.js');
const { liveElements, liveNodes, staticList } = require('./collections.js');
const { openingTag } = require('./parsing.js');
const { listTag } = require('./page-rows.js');
const { checkListener } = require('./refusals.js');
const { elementFrom, testFor } = require('./selectors.js');
const { Item, Type, contentOf, itemIn, itemOf, nodeOf, root, words } = require('./tree.js');

/** @typedef {InstanceType<typeof Item>} Built */

const NAMES = {
  [Type.TEXT]: '#text',
  [Type.COMMENT]: '#comment',
  [Type.DOCUMENT]: '#document',
  [Type.DOCTYPE]: 'html',
  [Type.FRAGMENT]: '#document-fragment',
};

/** @param {Built} item */
const hasData = (item) => item.type === Type.TEXT || item.type === Type.COMMENT;
/** @param {unknown} value */
const textItem = (value) => new Item(Type.TEXT, `${value}`);
/** @type {(value: unknown, method: string, place?: number, owner?: string) => Built} */
function requireNode(value, method, place = 1, owner = 'Node') {
  const item = itemIn(value);
  if (!item)
    throw new TypeError(`${failed(method, owner)}parameter ${place} is not of type 'Node'.`);
  return item;
}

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

/** @type {(parent: Built, child: Built, prefix: string, role: string) => void} */
function checkChild(parent, child, prefix, role) {
  if (child.parent !== parent)
    throw new DOMException(
      `${prefix}The node ${role} is not a child of this node.`,
      'NotFoundError',
    );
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

/** @type {(item: Built, isDeep: boolean) => Built} */
function copy(item, isDeep) {
  const twin = new Item(item.type, item.isElement ? item.tag : item.data);
  const { value, checked, isStarted } = item.own;
  Object.assign(twin.own, { value, checked, isStarted });
  item.attributes.forEach((text, name) => twin.set(name, text));
  if (isDeep)
    contentOf(twin).replaceChildren(contentOf(item).children.map((child) => copy(child, true)));
  return twin;
}

/** @type {(name: string) => never} */
function illegal(name) {
  throw new TypeError(`Failed to construct '${name}': Illegal constructor`);
}

class Node extends EventTarget {
  /** @param {Built} [item] Only our own subclasses have one to give. */
  constructor(item) {
    super();
    return item instanceof Item ? item.node : illegal(new.target.name);
  }

  get nodeType() {
    return itemOf(this).type;
  }

  get nodeName() {
    return NAMES[itemOf(this).type] ?? itemOf(this).tag.toUpperCase();
  }

  get nodeValue() {
    return hasData(itemOf(this)) ? itemOf(this).data : null;
  }

  set nodeValue(value) {
    if (hasData(itemOf(this))) itemOf(this).setData(`${value ?? ''}`);
  }

  get textContent() {
    const item = itemOf(this);
    return item.isElement || item.type === Type.FRAGMENT ? item.text : this.nodeValue;
  }

  set textContent(value) {
    const [item, text] = [itemOf(this), `${value ?? ''}`];
    if (item.isElement || item.type === Type.FRAGMENT)
      item.replaceChildren(text ? [textItem(text)] : []);
    else this.nodeValue = text;
  }

  get isConnected() {
    return itemOf(this).isConnected;
  }

  get ownerDocument() {
    return itemOf(this) === root ? null : root.node;
  }

  get parentElement() {
    return nodeOf(elementFrom(itemOf(this).parent, 'parent'));
  }

  get childNodes() {
    const item = itemOf(this);
    return (item.own.childNodes ??= liveNodes(() => item.children));
  }

  hasChildNodes() {
    return !!itemOf(this).first;
  }

  getRootNode() {
    return nodeOf(itemOf(this).lineage.at(-1));
  }

  /** @param {unknown} other */
  contains(other) {
    return (
      other !== null &&
      other !== undefined &&
      requireNode(other, 'contains').lineage.includes(itemOf(this))
    );
  }

  cloneNode(isDeep = false) {
    return copy(itemOf(this), isDeep).node;
  }

  /** @param {unknown} node */
  appendChild(node) {
    const [parent, item] = [itemOf(this), requireNode(node, 'appendChild')];
    checkFit(parent, item, failed('appendChild', 'Node'));
    parent.splice([], item.take(), null);
    return node;
  }

  /** @param {unknown} node @param {unknown} child */
  insertBefore(node, child) {
    const [parent, item, prefix] = [
      itemOf(this),
      requireNode(node, 'insertBefore'),
      failed('insertBefore', 'Node'),
    ];
    if (arguments.length < 2)
      throw new TypeError(`${prefix}2 arguments required, but only 1 present.`);
    const given =
      child === null || child === undefined ? null : requireNode(child, 'insertBefore', 2);
    checkFit(parent, item, prefix);
    if (given) checkChild(parent, given, prefix, 'before which the new node is to be inserted');
    const before = given === item ? item.next : given;
    parent.splice([], item.take(), before);
    return node;
  }

  /** @param {unknown} node */
  removeChild(node) {
    const item = requireNode(node, 'removeChild');
    checkChild(itemOf(this), item, failed('removeChild', 'Node'), 'to be removed');
    item.remove();
    return node;
  }

  /** @param {unknown} node @param {any} child */
  replaceChild(node, child) {
    requireNode(node, 'replaceChild');
    checkChild(
      itemOf(this),
      requireNode(child, 'replaceChild', 2),
      failed('replaceChild', 'Node'),
      'to be replaced',
    );
    child.replaceWith(node);
    return child;
  }

  /** @param {string} type */
  [PARENT](type) {
    const item = itemOf(this);
    return item === root ? type !== 'load' && global : item.parent?.node;
  }

  /** @param {string} type */
  [LISTENERS_CHANGED](type) {
    checkListener(type);
    listTag(itemOf(this));
  }

  [SHOWN_NAME]() {
    const item = itemOf(this);
    const [id, [name]] = [item.get('id'), words(item.get('class'))];
    return item.isElement
      ? item.tag + (id ? `#${id}` : name ? `.${name}` : '')
      : NAMES[item.type].replace('#', '');
  }

  [INSPECT]() {
    const item = itemIn(this);
    if (!item) return this.constructor.name;
    return item.isElement
      ? openingTag(item)
      : NAMES[item.type] + (hasData(item) ? ` ${inspect(item.data)}` : '');
  }

  get [Symbol.toStringTag]() {
    return this.constructor.name;
  }
}
for (const [name, type] of Object.entries({
  ...Type,
  ATTRIBUTE: 2,
  DOCUMENT_TYPE: Type.DOCTYPE,
  DOCUMENT_FRAGMENT: Type.FRAGMENT,
})) {
  for (const holder of [Node, Node.prototype])
    Object.defineProperty(holder, `${name}_NODE`, { value: type });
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

install(
  Node.prototype,
  gettersFor({
    parentNode: (item) => item.parent,
    firstChild: (item) => item.first,
    lastChild: (item) => item.last,
    previousSibling: (item) => item.previous,
    nextSibling: (item) => item.next,
  }),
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

class CharacterData extends Node {
  get data() {
    return itemOf(this).data;
  }

  set data(value) {
    itemOf(this).setData(value === null ? '' : `${value}`);
  }

  get length() {
    return this.data.length;
  }

  /** @param {unknown} text */
  appendData(text) {
    this.data += `${text}`;
  }
}
for (const members of CHILD_MEMBERS) install(CharacterData.prototype, members);

class Text extends CharacterData {
  constructor(data = '') {
    super(textItem(data));
  }
}

class Comment extends CharacterData {
  constructor(data = '') {
    super(new Item(Type.COMMENT, `${data}`));
  }
}

class DocumentFragment extends Node {
  constructor() {
    super(new Item(Type.FRAGMENT, ''));
  }
}
for (const members of PARENT_MEMBERS) install(DocumentFragment.prototype, members);

module.exports = {
  CHILD_MEMBERS,
  CharacterData,
  Comment,
  DocumentFragment,
  Node,
  PARENT_MEMBERS,
  Text,
  gettersFor,
  matcher,
  noteIfMissed,
  requireNode,
};
