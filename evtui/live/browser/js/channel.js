// Sends the trace through a binding of the DevTools protocol. `document.py` is the other half.

const {
  JSON,
  apply,
  fromCharCode,
  global,
  list,
  typedArray,
  uncurry,
} = require('../../../runtime/js/intrinsics.js');
const { cells } = require('../../../runtime/js/memory.js');
const { layout, live } = require('../../../runtime/js/settings.js');
const { message, pack } = require('../../js/message.js');
const { textOf } = require('./function-texts.js');

const { btoa } = global;
const binding = global[live.binding];
delete global[live.binding];
binding('hello');
const { toBase64 } = /** @type {any} */ (Uint8Array.prototype);
const PIECE = 8192;

/** Browsers from before 2025 lack the built-in. @type {(bytes: Uint8Array) => string} */
const encode = toBase64
  ? uncurry(toBase64)
  : (bytes) => {
      let text = '';
      for (let at = 0; at < bytes.length; at += PIECE)
        text += apply(fromCharCode, null, typedArray.subarray(bytes, at, at + PIECE));
      return btoa(text);
    };

let notes = list();
/** No row may be dated before this step, since the reader may have shown that already. */
const sent = { firstOpenStep: 0 };
let isUnfinished = false;

/** Python holds rows back until it is told that all before them have come. */
function flush(isWhole = false) {
  const end = pack();
  if (isWhole) sent.firstOpenStep = cells[layout.rings.steps.cell];
  if (end === 0 && notes.length === 0 && !(isWhole && isUnfinished)) return;
  binding(`${+isWhole} ${encode(typedArray.subarray(message, 0, end))} [${notes.join()}]`);
  notes = list();
  isUnfinished = !isWhole;
}

/** It goes with the next message. @type {(name: string, number: number, detail: string | number) => void} */
function tell(name, number, detail) {
  notes.push(`["${name}",${number},${JSON.stringify(detail)}]`);
}

/** The shared runtime asks a page only for a function's text. @type {Fn} */
const ask = (_name, site) => textOf(site);

module.exports = { ask, flush, makeRoom: () => flush(), sent, tell };
