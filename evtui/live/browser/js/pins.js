// Collects the hashes with which the page's code pins scripts. `pins.py` reads them.
// A request does not show its integrity, and its element may be detached or in a shadow tree.

const {
  Object,
  Proxy,
  Reflect,
  apply,
  global,
  regexp,
  uncurry,
} = require('../../../runtime/js/intrinsics.js');
const { intercept } = require('./intercept.js');

const { Document, Element, HTMLLinkElement, HTMLScriptElement, document } = global;
const querySelectorAll = uncurry(Document.prototype.querySelectorAll);
const getAttribute = uncurry(Element.prototype.getAttribute);
const PINNING = '[integrity], script[type=importmap i], meta[http-equiv]';

/** The values that code has given to `integrity` since they were last taken, one on each line. */
let assigned = '';

/** Returns the texts that may hold a hash. */
function takePins() {
  const elements = querySelectorAll(document, PINNING);
  const texts = [assigned];
  assigned = '';
  for (let i = 0; i < elements.length; i++) {
    const element = elements[i];
    texts[i + 1] =
      getAttribute(element, 'integrity') ?? getAttribute(element, 'content') ?? element.textContent;
  }
  return texts;
}

/** @param {object} element */
function noteIntegrity(element) {
  assigned += `${getAttribute(element, 'integrity')}\n`;
}

function start() {
  for (const { prototype } of [HTMLLinkElement, HTMLScriptElement]) {
    const { set } = /** @type {any} */ (Reflect.getOwnPropertyDescriptor(prototype, 'integrity'));
    /** @type {ProxyHandler<any>} */
    const traps = {
      apply(original, self, given) {
        apply(original, self, given);
        noteIntegrity(self);
      },
    };
    Object.defineProperty(prototype, 'integrity', {
      set: new Proxy(set, Object.setPrototypeOf(traps, null)),
    });
  }
  intercept(Element.prototype, 'setAttribute', (original, self, given) => {
    apply(original, self, given);
    if (typeof given[0] === 'string' && regexp.exec(/^integrity$/i, given[0])) noteIntegrity(self);
  });
}

module.exports = { start, takePins };
