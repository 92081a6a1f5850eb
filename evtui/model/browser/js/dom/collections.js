// NodeList, HTMLCollection and DOMTokenList: things with a length and indices, most of them live.

const { inspect } = require('../../../js/console/format.js');
const { Proxy, Reflect, WeakMap, define } = require('../../../../runtime/js/intrinsics.js');
const { INSPECT } = require('../../../js/web/event.js');
const { unmodelled } = require('../../../js/unmodelled.js');
const { DOMException } = require('../../../js/web/exception.js');
const { failed } = require('../checks.js');
const { changes, words } = require('./tree.js');

/** @typedef {InstanceType<typeof import('./tree.js').Item>} Item */

const { entries, forEach, keys, values } = Array.prototype;
/** @type {WeakMap<object, { read: () => any[], owner?: any }>} */
const sources = new WeakMap();
/** @param {object} list */
const membersOf = (list) => sources.get(list)?.read() ?? [];

class List {
  get length() {
    return membersOf(this).length;
  }

  /** @param {number} index */
  item(index) {
    return membersOf(this)[index >>> 0] ?? null;
  }

  get [Symbol.toStringTag]() {
    return this.constructor.name;
  }

  [INSPECT]() {
    return `${this.constructor.name}(${this.length}) ${inspect([...membersOf(this)])}`;
  }
}
define(List.prototype, Symbol.iterator, values);

class NodeList extends List {}

class HTMLCollection extends List {
  /** @param {unknown} name */
  namedItem(name) {
    const bearers = () =>
      membersOf(this).filter(
        (node) => name && (node.id === name || node.getAttribute('name') === name),
      );
    // A form's controls of one name, such as its radio buttons, come as a list.
    const isGroup = sources.get(this)?.owner && bearers().length > 1;
    return isGroup ? unmodelledValue(live(NodeList, bearers)) : (bearers()[0] ?? null);
  }
}

/** @type {(method: string, tokens: unknown[]) => string[]} */
const checked = (method, tokens) =>
  tokens.map((given) => {
    const [token, prefix] = [`${given}`, `${failed(method, 'DOMTokenList')}The token provided`];
    if (!token) throw new DOMException(`${prefix} must not be empty.`, 'SyntaxError');
    if (words(token)[0] === token) return token;
    throw new DOMException(
      `${prefix} ('${token}') contains HTML space characters, which are not valid in tokens.`,
      'InvalidCharacterError',
    );
  });

/** @type {(list: DOMTokenList, tokens: string[]) => void} */
function store(list, tokens) {
  const owner = sources.get(list)?.owner;
  if (tokens.length > 0 || owner.has('class')) owner.set('class', [...new Set(tokens)].join(' '));
}

class DOMTokenList extends List {
  get value() {
    return sources.get(this)?.owner.get('class') ?? '';
  }

  set value(text) {
    sources.get(this)?.owner.set('class', `${text}`);
  }

  toString() {
    return this.value;
  }

  /** @param {unknown} token */
  contains(token) {
    return membersOf(this).includes(`${token}`);
  }

  /** @param {unknown[]} tokens */
  add(...tokens) {
    store(this, [...membersOf(this), ...checked('add', tokens)]);
  }

  /** @param {unknown[]} tokens */
  remove(...tokens) {
    const gone = checked('remove', tokens);
    store(
      this,
      membersOf(this).filter((token) => !gone.includes(token)),
    );
  }

  /** @param {unknown} token @param {unknown} [force] */
  toggle(token, force) {
    const isThere = this.contains(checked('toggle', [token])[0]);
    const isWanted = force === undefined ? !isThere : !!force;
    if (isWanted !== isThere) this[isWanted ? 'add' : 'remove'](token);
    return isWanted;
  }

  /** @param {unknown[]} tokens */
  replace(...tokens) {
    const [old, fresh] = checked('replace', tokens);
    const isThere = this.contains(old);
    if (isThere)
      store(
        this,
        membersOf(this).map((token) => (token === old ? fresh : token)),
      );
    return isThere;
  }
}
for (const Class of [NodeList, DOMTokenList])
  Object.assign(Class.prototype, { entries, forEach, keys, values });

/** @type {(Class: typeof List, compute: () => any[], owner?: Item) => any} */
function live(Class, compute, owner) {
  let [seen, members] = [-1, /** @type {any[]} */ ([])];
  const read = () => {
    if (seen !== changes.count) [seen, members] = [changes.count, compute()];
    return members;
  };
  /** @param {string | symbol} key */
  const at = (key) => (typeof key === 'string' && /^\d+$/.test(key) ? read()[+key] : undefined);
  /** @type {any} */
  const list = new Proxy(new Class(), {
    get: (target, key) =>
      at(key) ??
      (key in target || Class !== HTMLCollection
        ? Reflect.get(target, key, list)
        : (list.namedItem(key) ?? undefined)),
    has: (target, key) => at(key) !== undefined || key in target,
    ownKeys: (target) => [...Object.keys(read()), ...Reflect.ownKeys(target)],
    getOwnPropertyDescriptor: (target, key) =>
      at(key) === undefined
        ? Reflect.getOwnPropertyDescriptor(target, key)
        : { value: at(key), enumerable: true, configurable: true },
  });
  sources.set(list, { read, owner });
  return list;
}

/** @param {object} group */
function unmodelledValue(group) {
  unmodelled(group, 'RadioNodeList.', 'value', false);
  return group;
}

/** @param {Item[]} items */
const nodesOf = (items) => items.map((item) => item.node);

/** @param {Item[]} items */
function staticList(items) {
  const nodes = nodesOf(items);
  const list = Object.assign(new NodeList(), nodes);
  sources.set(list, { read: () => nodes });
  return list;
}

module.exports = {
  DOMTokenList,
  HTMLCollection,
  NodeList,
  /** @param {Item} item */
  classListOf: (item) => live(DOMTokenList, () => [...new Set(words(item.get('class')))], item),
  /** @type {(find: () => Item[], form?: Item) => any} */
  liveElements: (find, form) => live(HTMLCollection, () => nodesOf(find()), form),
  /** @param {() => Item[]} find */
  liveNodes: (find) => live(NodeList, () => nodesOf(find())),
  staticList,
};
