// Puts the original text back in each inline script, since a page may read it: Turbo compares its
// head with the next page's. `inline_texts.py` is the other half.
//
// The browser takes a script's text once, when the parser reaches its end tag. A later change does
// not run it again, and neither a Content-Security-Policy nor Trusted Types checks that change.

const {
  Reflect,
  WeakMap,
  apply,
  builtIn,
  fromCharCode,
  global,
  regexp,
  string,
  uncurry,
} = require('../../../runtime/js/intrinsics.js');
const { isMadeByCode, noteUsersText } = require('./made-scripts.js');
const { unobserved } = require('./unobserved.js');

const { CharacterData, Document, EventTarget, Node, document } = global;
const querySelectorAll = uncurry(Document.prototype.querySelectorAll);
const comparePosition = uncurry(Node.prototype.compareDocumentPosition);
const setData = uncurry(
  /** @type {any} */ (Reflect.getOwnPropertyDescriptor(CharacterData.prototype, 'data')).set,
);
const ORIGINAL = /\/\*evtui-original (\d+) ([^*]*)\*\//;

/** The scripts that need not be read again. @type {WeakMap<object, true>} */
const withoutProbes = new WeakMap();

/** @type {(all: string, hex: string) => string} */
const unescaped = (_, hex) => fromCharCode(builtIn.parseInt(hex, 16));

/** @param {(script: any, site: number) => boolean} isTaken Whether the browser has taken its text. */
function restore(isTaken) {
  const scripts = querySelectorAll(document, 'script:not([src])');
  for (let i = 0; i < scripts.length; i++) {
    if (withoutProbes.has(scripts[i])) continue;
    const node = scripts[i].firstChild;
    const found = node && regexp.exec(ORIGINAL, node.data);
    // The parser may still be adding text to the last script.
    if (!found && i < scripts.length - 1) withoutProbes.set(scripts[i], true);
    if (!found || !isTaken(scripts[i], +found[1])) continue;
    const text = string.replace(found[2], /%(..)/g, unescaped);
    unobserved(() => setData(node, text));
    noteUsersText(text);
  }
}

/** A script with probes is starting, so the parser has passed it. @param {number} site */
function restoreUpTo(site) {
  if (document.readyState !== 'loading') return;
  const running = document.currentScript;
  const isInOrder = running && !isMadeByCode(running);
  restore(
    (script, its) =>
      its === site ||
      (isInOrder && !!(comparePosition(running, script) & Node.DOCUMENT_POSITION_PRECEDING)),
  );
}

/** Parsing ends before deferred scripts run. This also covers the scripts that never run. */
function start() {
  const restoreAll = () => document.readyState !== 'loading' && restore(() => true);
  apply(EventTarget.prototype.addEventListener, global, ['readystatechange', restoreAll, true]);
}

module.exports = { restoreUpTo, start };
