// The document, and the DOM's way in: loading this file loads the rest.

const { Reflect, define, global, install } = require('../../../../runtime/js/intrinsics.js');
const { Unvaried } = require('../../../../runtime/js/settings.js');
const { NONE } = require('../../../../runtime/js/stack.js');
const { refuse, unmodelled } = require('../../../js/unmodelled.js');
const { noteUnvaried } = require('../../../js/unvaried.js');
const { Event } = require('../../../js/web/event.js');
const { defineHandlers, typesHeardBy } = require('../../../js/web/events.js');
const { DOMException } = require('../../../js/web/exception.js');
const { failed } = require('../checks.js');
const { page } = require('../page.js');
const { noteFocusRead } = require('./autofocus.js');
const { EVENTS, INTERFACES, MEMBERS } = require('./chromium-members.js');
const collections = require('./collections.js');
const { byId, focused } = require('./control-state.js');
const elements = require('./elements.js');
const { classForTag, interfaceNamed } = require('./interfaces.js');
require('./named.js');
const { PARENT_MEMBERS, gettersFor, noteIfMissed } = require('./members.js');
const nodes = require('./nodes.js');
const { MutationObserver, MutationRecord } = require('./observers.js');
const { buildPage, numbered } = require('./parsing.js');
const { buildPainted, listTag } = require('./page-rows.js');
require('./resources.js');
const { Item, Type, classes, itemOf, nodeOf, root, words } = require('./tree.js');

const htmlOf = () => root.find(() => true);
/** @param {string} tag */
const partOf = (tag) => htmlOf()?.children.find((child) => child.tag === tag) ?? null;
const bodyOf = () => partOf('body');
const titleOf = () => root.find((item) => item.tag === 'title');

class Document extends nodes.Node {
  get readyState() {
    return page.readyState;
  }

  get title() {
    return words(titleOf()?.text ?? '').join(' ');
  }

  set title(text) {
    if (!titleOf()) partOf('head')?.splice([], [new Item(Type.ELEMENT, 'title')], null);
    titleOf()?.replaceChildren([new Item(Type.TEXT, `${text}`)]);
  }

  get location() {
    return global.location;
  }

  set location(url) {
    global.location = url;
  }

  get URL() {
    return global.location.href;
  }

  get forms() {
    return collections.liveElements(() => root.findAll((item) => item.tag === 'form'));
  }

  /** @param {unknown} id */
  getElementById(id) {
    return nodeOf(noteIfMissed(`#${id}`, byId(`${id}`, itemOf(this))));
  }

  /** @param {unknown} name */
  getElementsByName(name) {
    return collections.liveNodes(() => root.findAll((item) => item.get('name') === `${name}`));
  }

  /** @param {unknown} name */
  createElement(name) {
    if (/^[a-z_][^\s/>\0]*$/i.test(`${name}`))
      return new Item(Type.ELEMENT, `${name}`.toLowerCase()).node;
    throw new DOMException(
      `${failed('createElement', 'Document')}The tag name provided ('${name}') is not a valid name.`,
      'InvalidCharacterError',
    );
  }

  /** @param {unknown} data */
  createTextNode(data) {
    return new nodes.Text(`${data}`);
  }

  /** @param {unknown} data */
  createComment(data) {
    return new nodes.Comment(`${data}`);
  }

  createDocumentFragment() {
    return new nodes.DocumentFragment();
  }

  /** @param {unknown} name */
  createEvent(name) {
    return /^(?:html)?events?$/i.test(`${name}`)
      ? new Event('')
      : refuse(`document.createEvent('${name}')`);
  }

  /** @param {any} node */
  importNode(node, isDeep = false) {
    return node.cloneNode(isDeep);
  }

  get hidden() {
    noteUnvaried(Unvaried.WINDOW_STATE);
    return false;
  }

  get visibilityState() {
    noteUnvaried(Unvaried.WINDOW_STATE);
    return 'visible';
  }

  hasFocus() {
    noteUnvaried(Unvaried.WINDOW_STATE);
    return true;
  }
}
for (const members of PARENT_MEMBERS) install(Document.prototype, members);
install(
  Document.prototype,
  gettersFor({
    documentElement: htmlOf,
    head: () => partOf('head'),
    body: bodyOf,
    activeElement: () => (noteFocusRead(), focused.item ?? bodyOf()),
    currentScript: () => numbered.get(page.currentScript ?? NaN) ?? null,
  }),
);
for (const [name, value] of Object.entries({
  defaultView: global,
  characterSet: 'UTF-8',
})) {
  define(Document.prototype, name, value, { writable: false });
}
define(nodes.DocumentFragment.prototype, 'getElementById', Document.prototype.getElementById);
defineHandlers(Document.prototype, `${EVENTS.element} ${EVENTS.document}`);

class HTMLDocument extends Document {}

function Image() {
  return new Item(Type.ELEMENT, 'img').node;
}

/** @type {Record<string, any>} */
const GLOBALS = {
  ...collections,
  ...nodes,
  ...elements,
  Document,
  HTMLDocument,
  Image,
  MutationObserver,
  MutationRecord,
  WebKitMutationObserver: MutationObserver,
};
for (const [name, members] of Object.entries(MEMBERS)) {
  const holder = GLOBALS[name]?.prototype;
  if (holder)
    unmodelled(
      holder,
      `${name === 'Document' ? 'document' : name}.`,
      words(members)
        .filter((member) => !Reflect.has(holder, member))
        .join(' '),
      false,
    );
}

const CLASSES = {
  [Type.TEXT]: nodes.Text,
  [Type.COMMENT]: nodes.Comment,
  [Type.DOCUMENT]: HTMLDocument,
  [Type.DOCTYPE]: nodes.Node,
  [Type.FRAGMENT]: nodes.DocumentFragment,
};
classes.prototypeFor = (item) => (CLASSES[item.type] ?? classForTag(item.tag)).prototype;

/** A script alone runs in `<html><head></head><body><script>`. */
function buildEmptyPage() {
  const [html, head, body, script] = words('html head body script').map(
    (tag) => new Item(Type.ELEMENT, tag),
  );
  script.own.isStarted = true;
  numbered.set(NONE, script);
  body.replaceChildren([script]);
  html.replaceChildren([head, body]);
  root.replaceChildren([new Item(Type.DOCTYPE, 'html'), html]);
}

page.document = root.node;
if (page.rows === 0) buildPainted(buildEmptyPage);
if (typesHeardBy(global).length > 0) listTag(root);

module.exports = {
  bodyOf,
  buildPage,
  document: root.node,
  /** @param {string} name */
  globalNamed: (name) => (name in INTERFACES ? interfaceNamed(name) : GLOBALS[name]),
  /** @param {number} id */
  nodeNumbered: (id) => nodeOf(numbered.get(id)),
};
