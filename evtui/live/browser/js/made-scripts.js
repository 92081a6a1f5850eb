// Names the inline scripts that code makes from the user's text. No server sends them as scripts,
// so they get no probes.

const { Map, WeakMap, apply, global, list, regexp } = require('../../../runtime/js/intrinsics.js');
const probes = require('../../../runtime/js/probes.js');
const { NONE } = require('../../../runtime/js/stack.js');
const { originNow } = require('../../js/entries.js');
const { intercept } = require('./intercept.js');

const { DOMParser, Document, HTMLScriptElement } = global;
const RUNNABLE_TYPE = /^\s*(module|(text|application)\/(x-)?(java|ecma)script|)\s*$/i;

/** @type {WeakMap<object, true>} */
const madeByCode = new WeakMap();
/** The elements that have neither an address nor any code yet. @type {{ script: any, site: number }[]} */
let undecided = list();
/**
 * The texts of the scripts in the page's markup, and in markup that code has parsed. A library such
 * as Turbo or htmx copies them into elements of its own, to run them.
 * @type {Map<string, true>}
 */
const usersTexts = new Map();

/** @param {string} text */
const noteUsersText = (text) => usersTexts.set(text, true);

/** Called between tasks, by when the code that made an element has filled it in. */
function nameThoseWithCode() {
  const made = undecided;
  undecided = list();
  made.forEach(({ script, site }) => {
    if (script.src) return;
    if (!script.text) undecided.push({ script, site });
    else if (
      regexp.exec(RUNNABLE_TYPE, script.type) &&
      (site !== NONE || usersTexts.has(script.text))
    )
      probes.generates(site);
  });
}

/** @type {Fn} */
function parseMarkup(original, self, given) {
  const parsed = apply(original, self, given);
  const { scripts } = parsed;
  for (let i = 0; i < scripts.length; i++) noteUsersText(scripts[i].text);
  return parsed;
}

function start() {
  intercept(Document.prototype, 'createElement', (original, self, given) => {
    const element = apply(original, self, given);
    if (element instanceof HTMLScriptElement) {
      madeByCode.set(element, true);
      undecided.push({ script: element, site: probes.depth > 0 ? originNow().site : NONE });
    }
    return element;
  });
  intercept(DOMParser.prototype, 'parseFromString', parseMarkup);
  intercept(Document, 'parseHTMLUnsafe', parseMarkup);
}

/** @param {object} script */
const isMadeByCode = (script) => madeByCode.has(script);

module.exports = { isMadeByCode, nameThoseWithCode, noteUsersText, start };
