// The page's tree. The program sees only each item's node, which is made on first use.

const { Map, Stamp, TypeError, isObject } = require('../../../../runtime/js/intrinsics.js');
const { page } = require('../page.js');

const Type = { ELEMENT: 1, TEXT: 3, COMMENT: 8, DOCUMENT: 9, DOCTYPE: 10, FRAGMENT: 11 };

/** Who is told of each kind of change. @type {Record<string, Fn[]>} */
const watchers = { children: [], attribute: [], data: [], state: [], connected: [], leaving: [] };
/** Set by `document.js`, which knows every class. */
const classes = { prototypeFor: /** @type {(item: Item) => object} */ (() => Object.prototype) };
/** Grows with every change, so that a live collection knows when to look again. */
const changes = { count: 0 };
let lastId = page.rows;

/** @type {(kind: string, ...given: any[]) => void} */
function tell(kind, first, second, third, fourth, fifth) {
  changes.count++;
  const told = watchers[kind];
  for (let i = 0; i < told.length; i++) told[i](first, second, third, fourth, fifth);
}

class Wrapped extends Stamp {
  #item;

  /** @param {object} node @param {Item} item */
  constructor(node, item) {
    super(node);
    this.#item = item;
  }

  /** @type {(value: unknown) => Item | undefined} */
  static itemIn = (value) => (isObject(value) && #item in value ? value.#item : undefined);
}

class Item {
  /** @type {Item | null} */ parent = null;
  /** @type {Item | null} */ first = null;
  /** @type {Item | null} */ last = null;
  /** @type {Item | null} */ previous = null;
  /** @type {Item | null} */ next = null;
  /** @type {any} */ wrapper = null;
  /** What other files keep about it. @type {Record<string, any>} */
  own = {};
  isConnected = false;

  /** @param {number} type @param {string} text An element's name, or another node's data. */
  constructor(type, text, id = ++lastId) {
    this.id = id;
    this.type = type;
    this.isElement = type === Type.ELEMENT;
    this.tag = this.isElement ? text : '';
    this.data = this.isElement ? '' : text;
    /** @type {Map<string, string>} */
    this.attributes = this.isElement ? new Map() : NO_ATTRIBUTES;
  }

  /** @returns {any} */
  get node() {
    return (this.wrapper ??= new Wrapped(Object.create(classes.prototypeFor(this)), this));
  }

  get children() {
    const found = [];
    for (let child = this.first; child; child = child.next) found.push(child);
    return found;
  }

  /** Itself and all below it, in the order of the document. */
  get subtree() {
    const found = [];
    for (let item = /** @type {Item | null} */ (this); item; item = item.following(this))
      found.push(item);
    return found;
  }

  /** Itself, its parent, and so on. */
  get lineage() {
    const found = [];
    for (let item = /** @type {Item | null} */ (this); item; item = item.parent) found.push(item);
    return found;
  }

  get text() {
    return this.subtree.reduce(
      (text, item) => (item.type === Type.TEXT ? text + item.data : text),
      '',
    );
  }

  /** @param {Item} within @returns {Item | null} */
  following(within) {
    if (this.first) return this.first;
    let item = /** @type {Item} */ (this);
    while (item !== within && !item.next) item = /** @type {Item} */ (item.parent);
    return item === within ? null : item.next;
  }

  /** The first element below it that passes. @param {(item: Item) => unknown} test */
  find(test) {
    let item = this.following(this);
    while (item && !(item.isElement && test(item))) item = item.following(this);
    return item;
  }

  /** @param {(item: Item) => unknown} test */
  findAll(test) {
    return this.subtree.filter((item) => item !== this && item.isElement && test(item));
  }

  /** @param {string} name */
  get(name) {
    return this.attributes.get(name) ?? null;
  }

  /** @param {string} name */
  has(name) {
    return this.attributes.has(name);
  }

  /** @param {string} name @param {string | null} value Null removes it. */
  set(name, value) {
    const old = this.get(name);
    if (value === null) this.attributes.delete(name);
    else this.attributes.set(name, value);
    if (value !== null || old !== null) tell('attribute', this, name, old);
  }

  /** @param {string} data */
  setData(data) {
    const old = this.data;
    this.data = data;
    tell('data', this, old);
  }

  /**
   * A control's value, tick or focus, which is no attribute.
   * @param {string} name
   * @param {unknown} value
   */
  setState(name, value) {
    this.own[name] = value;
    tell('state', this);
  }

  remove() {
    this.parent?.splice([this], [], this.next);
  }

  /**
   * Every change to a list of children. The added have no parent.
   * @type {(removed: Item[], added: Item[], before: Item | null) => void}
   */
  splice(removed, added, before) {
    if (removed.length === 0 && added.length === 0) return;
    for (const child of removed) {
      tell('leaving', child);
      this.#link(child.previous, child.next);
      child.parent = child.previous = child.next = null;
      if (this.isConnected) for (const item of child.subtree) item.isConnected = false;
    }
    const previous = before ? before.previous : this.last;
    let behind = previous;
    for (const child of added) {
      child.parent = this;
      this.#link(behind, child);
      behind = child;
    }
    this.#link(behind, before);
    tell('children', this, added, removed, previous, before);
    if (!this.isConnected) return;
    const connected = added.flatMap((child) => child.subtree);
    for (const item of connected) item.isConnected = true;
    for (const item of connected) tell('connected', item);
  }

  /** @param {Item | null} left @param {Item | null} right */
  #link(left, right) {
    if (left) left.next = right;
    else this.first = right;
    if (right) right.previous = left;
    else this.last = left;
  }

  /** @param {Item[]} added */
  replaceChildren(added) {
    this.splice(this.children, added, null);
  }

  /** Take it from where it is. A fragment gives up its children instead. */
  take() {
    const taken = this.type === Type.FRAGMENT ? this.children : [this];
    if (this.type === Type.FRAGMENT) this.replaceChildren([]);
    else this.remove();
    return taken;
  }
}
const NO_ATTRIBUTES = new Map();

const root = new Item(Type.DOCUMENT, '', 0);
root.isConnected = true;

/** @param {unknown} node */
function itemOf(node) {
  const item = Wrapped.itemIn(node);
  if (!item) throw new TypeError('Illegal invocation');
  return item;
}

/** @param {Item | null | undefined} item */
const nodeOf = (item) => item?.node ?? null;
/** Where its markup goes: a template keeps it apart. @type {(item: Item) => Item} */
const contentOf = (item) =>
  item.tag === 'template' ? (item.own.content ??= new Item(Type.FRAGMENT, '')) : item;
/** @type {(text: string | null) => string[]} */
const words = (text) => text?.match(/[^ \t\n\f\r]+/g) ?? [];

module.exports = {
  Item,
  Type,
  changes,
  classes,
  contentOf,
  itemIn: Wrapped.itemIn,
  itemOf,
  nodeOf,
  root,
  watchers,
  words,
};
