// Names the inline scripts that the user's code makes. No server sends them, so they get no probes.

const { apply, global, list, regexp } = require('../../../runtime/js/intrinsics.js');
const probes = require('../../../runtime/js/probes.js');
const { originNow } = require('../../js/entries.js');
const { intercept } = require('./intercept.js');

const { Document, HTMLScriptElement } = global;
const RUNNABLE_TYPE = /^\s*(module|(text|application)\/(x-)?(java|ecma)script|)\s*$/i;

/** The elements that have neither an address nor any code yet. @type {{ script: any, site: number }[]} */
let undecided = list();

/** Called between tasks, by when the code that made an element has filled it in. */
function nameThoseWithCode() {
  const made = undecided;
  undecided = list();
  made.forEach(({ script, site }) => {
    if (script.src) return;
    if (!script.text) undecided.push({ script, site });
    else if (regexp.exec(RUNNABLE_TYPE, script.type)) probes.generates(site);
  });
}

function start() {
  intercept(Document.prototype, 'createElement', (original, self, given) => {
    const element = apply(original, self, given);
    if (probes.depth > 0 && element instanceof HTMLScriptElement)
      undecided.push({ script: element, site: originNow().site });
    return element;
  });
}

module.exports = { nameThoseWithCode, start };
