// Element and HTMLElement: what every element has.

const { ask } = require('../../../js/channel.js');
const {
  Reflect,
  apply,
  global,
  globalEval,
  install,
} = require('../../../../runtime/js/intrinsics.js');
const probes = require('../../../../runtime/js/probes.js');
const { currentSite, enter } = require('../../../../runtime/js/stack.js');
const { describe, role } = require('../../../../runtime/js/jobs.js');
const { refuse } = require('../../../js/unmodelled.js');
const { DISPATCH, callNow, defineHandlers, setHandler } = require('../../../js/web/events.js');
const { DOMException } = require('../../../js/web/exception.js');
const { failed } = require('../checks.js');
const { click, dispatchOn, isFocusable, moveFocus } = require('./activation.js');
const { mayScrollTo, scrollTopOf } = require('./scrolling.js');
const { EVENTS } = require('./chromium-members.js');
const { classListOf } = require('./collections.js');
const { focused, formOf, isHidden, typeOf } = require('./control-state.js');
const { CHILD_MEMBERS, PARENT_MEMBERS, matcher } = require('./members.js');
const { Node, requireNode } = require('./nodes.js');
const { innerMarkup, outerMarkup, parseFragment } = require('./parsing.js');
const { datasetOf, styleOf } = require('./style.js');
const { Item, Type, contentOf, itemOf, nodeOf, root, watchers, words } = require('./tree.js');

/** @typedef {InstanceType<typeof Item>} Built */

const INLINE = words('a abbr b cite code em i kbd label mark s small span strong sub sup time u');
const PLACES = {
  beforebegin: 'before',
  afterbegin: 'prepend',
  beforeend: 'append',
  afterend: 'after',
};
const [ELEMENT_EVENTS, WINDOW_EVENTS] = [words(EVENTS.element), words(EVENTS.body)];

/** An svg element's attributes keep their case. @type {(item: Built, name: unknown) => string} */
const attributeName = (item, name) => (item.has(`${name}`) ? `${name}` : `${name}`.toLowerCase());

/**
 * @type {(element: any, method: string, where: unknown, make: (parent: Built) => unknown[]) =>
 *   void}
 */
function insertAdjacent(element, method, where, make) {
  const how = Reflect.get(PLACES, `${where}`.toLowerCase());
  const choices = "'beforeBegin', 'afterBegin', 'beforeEnd', or 'afterEnd'";
  if (!how)
    throw new DOMException(
      `${failed(method, 'Element')}The value provided ('${where}') is not one of ${choices}.`,
      'SyntaxError',
    );
  const parent = how === 'before' || how === 'after' ? itemOf(element).parent : itemOf(element);
  if (parent) apply(Reflect.get(Element.prototype, how), element, make(parent));
}

/** @type {(markup: unknown, parent: Built) => unknown[]} */
const parsedFor = (markup, parent) => parseFragment(`${markup}`, parent.tag || 'body').map(nodeOf);

class Element extends Node {
  get tagName() {
    return this.nodeName;
  }

  get localName() {
    return itemOf(this).tag;
  }

  get classList() {
    return (itemOf(this).own.classList ??= classListOf(itemOf(this)));
  }

  set classList(text) {
    this.classList.value = text;
  }

  get innerHTML() {
    return innerMarkup(itemOf(this));
  }

  set innerHTML(markup) {
    const item = itemOf(this);
    contentOf(item).replaceChildren(parseFragment(markup === null ? '' : `${markup}`, item.tag));
  }

  get outerHTML() {
    return outerMarkup(itemOf(this));
  }

  set outerHTML(markup) {
    const item = itemOf(this);
    item.parent?.splice([item], parseFragment(`${markup}`, item.parent.tag || 'body'), item.next);
  }

  /** @param {unknown} name */
  getAttribute(name) {
    return itemOf(this).get(attributeName(itemOf(this), name));
  }

  /** @param {unknown} name */
  hasAttribute(name) {
    return itemOf(this).has(attributeName(itemOf(this), name));
  }

  /** @param {unknown} name @param {unknown} value */
  setAttribute(name, value) {
    if (!/^[^\s/>=\0]+$/.test(`${name}`)) {
      throw new DOMException(
        `${failed('setAttribute', 'Element')}'${name}' is not a valid attribute name.`,
        'InvalidCharacterError',
      );
    }
    itemOf(this).set(attributeName(itemOf(this), name), `${value}`);
  }

  /** @param {unknown} name */
  removeAttribute(name) {
    itemOf(this).set(attributeName(itemOf(this), name), null);
  }

  /** @param {unknown} name @param {unknown} [force] */
  toggleAttribute(name, force) {
    const isWanted = force === undefined ? !this.hasAttribute(name) : !!force;
    if (isWanted !== this.hasAttribute(name))
      itemOf(this).set(attributeName(itemOf(this), name), isWanted ? '' : null);
    return isWanted;
  }

  getAttributeNames() {
    return [...itemOf(this).attributes.keys()];
  }

  hasAttributes() {
    return itemOf(this).attributes.size > 0;
  }

  /** @param {unknown} selector */
  matches(selector) {
    return matcher(this, selector, 'matches')(itemOf(this));
  }

  /** @param {unknown} selector */
  closest(selector) {
    return nodeOf(itemOf(this).lineage.find(matcher(this, selector, 'closest')));
  }

  /** @param {unknown} where @param {unknown} markup */
  insertAdjacentHTML(where, markup) {
    insertAdjacent(this, 'insertAdjacentHTML', where, (parent) => parsedFor(markup, parent));
  }

  /** @param {unknown} where @param {unknown} text */
  insertAdjacentText(where, text) {
    insertAdjacent(this, 'insertAdjacentText', where, () => [`${text}`]);
  }

  /** @param {unknown} where @param {unknown} element */
  insertAdjacentElement(where, element) {
    insertAdjacent(this, 'insertAdjacentElement', where, () => [
      requireNode(element, 'insertAdjacentElement', 2, 'Element').node,
    ]);
    return element;
  }
}
for (const members of [...PARENT_MEMBERS, ...CHILD_MEMBERS]) install(Element.prototype, members);

class HTMLElement extends Element {
  get style() {
    return (itemOf(this).own.style ??= styleOf(itemOf(this)));
  }

  set style(text) {
    this.style.cssText = text;
  }

  get dataset() {
    return (itemOf(this).own.dataset ??= datasetOf(itemOf(this)));
  }

  /** It depends on layout, which for one run of text is simple. */
  get innerText() {
    const item = itemOf(this);
    if (!item.isConnected || isHidden(item) || item.tag === 'pre') return item.text;
    if (item.find((each) => !(INLINE.includes(each.tag) || each.tag === 'br') || isHidden(each)))
      refuse('the innerText of an element with blocks in it');
    const lines = [''];
    for (const each of item.subtree) {
      if (each.tag === 'br') lines.push('');
      else if (each.type === Type.TEXT) lines[lines.length - 1] += each.data;
    }
    return lines.map((line) => words(line).join(' ')).join('\n');
  }

  set innerText(value) {
    const parts = `${value === null ? '' : value}`.split(/(\r\n?|\n)/).filter(Boolean);
    itemOf(this).replaceChildren(
      parts.map((part) =>
        /^[\r\n]/.test(part) ? new Item(Type.ELEMENT, 'br') : new Item(Type.TEXT, part),
      ),
    );
  }

  click() {
    callNow(click(itemOf(this), false));
  }

  get scrollTop() {
    return scrollTopOf(itemOf(this));
  }

  set scrollTop(_position) {
    refuse('setting scrollTop');
  }

  /** @param {{ preventScroll?: boolean }} [options] */
  focus(options) {
    if (!isFocusable(itemOf(this))) return;
    if (!options?.preventScroll) mayScrollTo(itemOf(this));
    callNow(moveFocus(itemOf(this)));
  }

  blur() {
    if (focused.item === itemOf(this)) callNow(moveFocus(null));
  }

  /** @param {unknown} event */
  [DISPATCH](event) {
    return dispatchOn(itemOf(this), event);
  }
}

/**
 * Define properties that stand for attributes.
 * @param {object} holder
 * @param {string[]} names
 * @param {(text: string | null) => unknown} [read]
 * @param {(value: unknown) => string | null} [write]
 */
function reflect(holder, names, read = (text) => text ?? '', write = (value) => `${value}`) {
  for (const name of names) {
    const attribute =
      { className: 'class', htmlFor: 'for', defaultValue: 'value', defaultChecked: 'checked' }[
        name
      ] ?? name.toLowerCase();
    Reflect.defineProperty(holder, name, {
      configurable: true,
      get() {
        return read(itemOf(this).get(attribute));
      },
      set(value) {
        itemOf(this).set(attribute, write(value));
      },
    });
  }
}
/** @type {(holder: object, names: string[]) => void} */
const reflectFlags = (holder, names) =>
  reflect(
    holder,
    names,
    (text) => text !== null,
    (value) => (value ? '' : null),
  );

reflect(Element.prototype, ['id', 'className']);
reflect(HTMLElement.prototype, ['title', 'lang']);
reflectFlags(HTMLElement.prototype, ['hidden', 'autofocus', 'inert']);
defineHandlers(HTMLElement.prototype, EVENTS.element);

/**
 * The function that an attribute such as `onclick` stands for.
 * @type {(item: Built, name: string, text: string) => Function}
 */
function handlerFor(item, name, text) {
  let probed = item.own.probed;
  try {
    probed ??= Function(text) && ask('probeEval', text, currentSite(), name);
  } catch (error) {
    return describe(
      () => {
        throw error;
      },
      role(undefined, name),
    );
  }
  const [code, site] = probed;
  /** @type {Fn | undefined} */
  let compiled;
  /** @this {unknown} @param {unknown} event */
  function handler(event) {
    compiled ??= apply(globalEval(code), item.node, [
      root.node,
      (typeOf(item) && formOf(item)?.node) || {},
    ]);
    const depth = enter(site);
    try {
      return apply(compiled, this, [event]);
    } finally {
      probes.depth = depth;
    }
  }
  return describe(handler, role(undefined, name));
}

watchers.attribute.push((item, name) => {
  if (!name.startsWith('on')) return;
  const [type, text] = [name.slice(2), item.get(name)];
  const isWindows = item.tag === 'body' && WINDOW_EVENTS.includes(type);
  if (!isWindows && !ELEMENT_EVENTS.includes(type) && type !== 'focusin' && type !== 'focusout')
    return;
  setHandler(
    isWindows ? global : item.node,
    type,
    text === null ? null : handlerFor(item, name, text),
  );
});

module.exports = { Element, HTMLElement, reflect, reflectFlags };
