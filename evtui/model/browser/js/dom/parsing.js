// Builds items from the rows that `source/html.py` parses, and writes items back as markup.

const { ask } = require('../../../js/channel.js');
const { Item, Type, contentOf, root, words } = require('./tree.js');

/**
 * @typedef {InstanceType<typeof Item>} Built
 * @typedef {[parent: number, type: number, text: string, attributes: any[][]]} Row
 */

const VOID = words('area base br col embed hr img input link meta source track wbr');
const RAW = words('iframe noembed noframes noscript plaintext script style xmp');
/** Inside these, even plain text needs the parser. */
const PICKY = words('colgroup frameset head html select table tbody tfoot thead tr');
/** @type {Record<string, string>} */
const ENTITIES = { '&': '&amp;', '\u00a0': '&nbsp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/**
 * The items that the loop knows by number: the page's own, and those that are loading something.
 * @type {Map<number, Built>}
 */
const numbered = new Map([[root.id, root]]);

/** @param {Row} row @param {number} [id] */
function itemFor([, type, text, attributes], id) {
  const item = new Item(type, text, id);
  // A parser's script is run by the page's loading, or never.
  item.own.isStarted = true;
  for (const [name, value, probed] of attributes) {
    item.own.probed = probed;
    item.set(name, value);
  }
  item.own.probed = undefined;
  return item;
}

/** @type {(rows: Row[], first: number) => void} */
function buildPage(rows, first) {
  rows.forEach((row, index) => {
    const item = itemFor(row, first + index + 1);
    numbered.set(item.id, item);
    contentOf(numbered.get(row[0] + 1) ?? root).splice([], [item], null);
  });
}

/** @type {(markup: string, context: string) => Built[]} */
function parseFragment(markup, context) {
  if (!/[<&\0\r]/.test(markup) && !PICKY.includes(context))
    return markup ? [new Item(Type.TEXT, markup)] : [];
  /** @type {Row[]} */
  const rows = ask('fragment', markup.toWellFormed(), context);
  const items = rows.map((row) => itemFor(row));
  rows.forEach(
    ([parent], index) => items[parent] && contentOf(items[parent]).splice([], [items[index]], null),
  );
  return items.filter((item) => !item.parent);
}

/** @param {Built} item */
const openingTag = (item) =>
  `<${item.tag}${Array.from(item.attributes, ([name, value]) => ` ${name}="${value.replace(/[&\u00a0<>"]/g, (found) => ENTITIES[found])}"`).join('')}>`;

/** @type {(item: Built) => string} */
function outerMarkup(item) {
  if (item.type === Type.COMMENT) return `<!--${item.data}-->`;
  if (item.isElement)
    return VOID.includes(item.tag)
      ? openingTag(item)
      : `${openingTag(item)}${innerMarkup(item)}</${item.tag}>`;
  return RAW.includes(item.parent?.tag ?? '')
    ? item.data
    : item.data.replace(/[&\u00a0<>]/g, (found) => ENTITIES[found]);
}

/** @type {(item: Built) => string} */
const innerMarkup = (item) => contentOf(item).children.map(outerMarkup).join('');

module.exports = { buildPage, innerMarkup, numbered, openingTag, outerMarkup, parseFragment };
