// Notes the variables and members that a statement mentions, each on one line.

const { clock } = require('../../runtime/js/ports.js');
const { JSON, list, string } = require('../../runtime/js/intrinsics.js');
const { follow } = require('../../runtime/js/paths.js');
const { preview } = require('../../runtime/js/preview.js');
const { addString, addValues } = require('../../runtime/js/tables.js');

/** Of one statement in one second. More would slow the program enough to change what it does. */
const MOST_VISITS = 20;
const LONGEST_PREVIEW = 200;
let visits = list();
let secondEnds = 0;

/** @param {number} site */
function wants(site) {
  if (visits[site] >= MOST_VISITS) return false;
  visits[site] = (visits[site] ?? 0) + 1;
  return true;
}

function beginCallback() {
  if (clock.now() < secondEnds) return;
  visits = list();
  secondEnds = clock.now() + 1000;
}

/** @type {(names: string[], pathOf: (index: number) => unknown[]) => void} */
function shows(names, pathOf) {
  const rows = list();
  for (let i = 0; i < names.length; i++) {
    try {
      const { value, obstacle } = follow(pathOf(i));
      if (obstacle === 'nothing') continue;
      const text = obstacle ? `<behind a ${obstacle}>` : preview(value);
      rows.push(names[i], string.slice(text, 0, LONGEST_PREVIEW));
    } catch {
      // It is not initialized yet.
    }
  }
  addValues(addString(JSON.stringify(rows)));
}

module.exports = { beginCallback, shows, wants };
