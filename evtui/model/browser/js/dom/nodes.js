// Node, and the classes of node that are no element.

const { inspect } = require('../../../js/console/format.js');
const { TypeError, global, install } = require('../../../../runtime/js/intrinsics.js');
const { INSPECT } = require('../../../js/web/event.js');
const { EventTarget, LISTENERS_CHANGED, PARENT } = require('../../../js/web/events.js');
const { DOMException } = require('../../../js/web/exception.js');
const { failed } = require('../checks.js');
const { SHOWN_NAME } = require('../tasks.js');
const { noteListener } = require('./autofocus.js');
const { liveNodes } = require('./collections.js');
const {
  CHILD_MEMBERS,
  PARENT_MEMBERS,
  checkFit,
  gettersFor,
  hasData,
  textItem,
} = require('./members.js');
const { openingTag } = require('./parsing.js');
const { listTag } = require('./page-rows.js');
const { checkListener } = require('./refusals.js');
const { elementFrom } = require('./selectors.js');
const { Item, Type, contentOf, itemIn, itemOf, nodeOf, root, words } = require('./tree.js');

/** @typedef {InstanceType<typeof Item>} Built */

const NAMES = {
  [Type.TEXT]: '#text',
  [Type.COMMENT]: '#comment',
  [Type.DOCUMENT]: '#document',
  [Type.DOCTYPE]: 'html',
  [Type.FRAGMENT]: '#document-fragment',
};

/** @type {(value: unknown, method: string, place?: number, owner?: string) => Built} */
function requireNode(value, method, place = 1, owner = 'Node') {
  const item = itemIn(value);
  if (!item)
    throw new TypeError(`${failed(method, owner)}parameter ${place} is not of type 'Node'.`);
  return item;
}

/** @type {(parent: Built, child: Built, prefix: string, role: string) => void} */
function checkChild(parent, child, prefix, role) {
  if (child.parent !== parent)
    throw new DOMException(
      `${prefix}The node ${role} is not a child of this node.`,
      'NotFoundError',
    );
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
    noteListener(type);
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

module.exports = { CharacterData, Comment, DocumentFragment, Node, Text, requireNode };
