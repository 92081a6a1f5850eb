// An element with an id is a property of the window, and a form's controls are properties of the
// form.

const { Reflect, define, global } = require('../../../../runtime/js/intrinsics.js');
const { liveElements } = require('./collections.js');
const { controlsOf, formOf, typeOf } = require('./control-state.js');
const { changes, root, watchers } = require('./tree.js');

/** @typedef {InstanceType<typeof import('./tree.js').Item>} Item */

const onWindow = Object.getPrototypeOf(Object.getPrototypeOf(global));
/** The page's elements that have had each name. @type {Map<string, Set<Item>>} */
const bearers = new Map();

/** @param {Item} item */
const windowNames = (item) => [
  item.get('id'),
  item.tag === 'form' || item.tag === 'img' ? item.get('name') : null,
];

/** @type {(holder: object, name: string, find: () => Item[]) => void} */
function defineName(holder, name, find) {
  let [seen, found] = [-1, /** @type {Item[]} */ ([])];
  Reflect.defineProperty(holder, name, {
    configurable: true,
    get() {
      if (seen !== changes.count) [seen, found] = [changes.count, find()];
      if (found.length > 1)
        return holder === onWindow
          ? liveElements(find)
          : /** @type {any} */ (holder).elements[name];
      return found[0]?.node;
    },
    set(value) {
      if (holder === onWindow) define(global, name, value, { enumerable: true });
    },
  });
}

/** @param {Item} item */
function addNames(item) {
  if (!item.isConnected || item.attributes.size === 0) return;
  for (const name of windowNames(item)) {
    if (!name || name in Object.prototype) continue;
    const items = bearers.get(name) ?? new Set();
    bearers.set(name, items.add(item));
    defineName(onWindow, name, () =>
      items.size > 1 ? root.findAll((each) => items.has(each)) : [...items],
    );
  }
  const form = typeOf(item) && formOf(item);
  if (form && item.get('name'))
    defineName(form.node, `${item.get('name')}`, () =>
      controlsOf(form).filter((each) => each.get('name') === item.get('name')),
    );
}

/** @type {(item: Item, name: string | null) => void} */
function dropName(item, name) {
  const items = bearers.get(name ?? '');
  if (!name || !items?.delete(item) || items.size > 0) return;
  bearers.delete(name);
  delete onWindow[name];
}

watchers.connected.push(addNames);
watchers.attribute.push((item, attribute, old) => {
  if (attribute !== 'id' && attribute !== 'name') return;
  dropName(item, old);
  addNames(item);
});
watchers.leaving.push((top) => {
  for (const item of top.isElement && top.isConnected ? top.subtree : [])
    for (const name of windowNames(item)) dropName(item, name);
});
