// The original text of each probed function, for `toString`. `function_texts.py` is the other half.

const { Map } = require('../../../runtime/js/intrinsics.js');

/** By site. @type {Map<number, { pieces: string[], start: number, end: number }>} */
const functions = new Map();

/**
 * @param {string[]} pieces A script, cut wherever a function starts or ends.
 * @param {[site: number, start: number, end: number][]} ranges The pieces of each function.
 */
function keepTexts(pieces, ranges) {
  for (let i = 0; i < ranges.length; i++)
    functions.set(ranges[i][0], { pieces, start: ranges[i][1], end: ranges[i][2] });
}

/** @param {number} site */
function textOf(site) {
  const found = functions.get(site);
  if (!found) return null;
  let text = '';
  for (let i = found.start; i < found.end; i++) text += found.pieces[i];
  return text;
}

module.exports = { keepTexts, textOf };
