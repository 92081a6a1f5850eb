// Notes moments that breakpoints and findings look for: throws, rejections and mistakes.

const probes = require('./probes.js');
const { Mark } = require('./settings.js');
const { NONE, currentSite } = require('./stack.js');
const { addMark, nextStep } = require('./tables.js');

require('./updates.js');

/**
 * For each kind, the step that has it last. Folded code could otherwise write millions.
 * @type {number[]}
 */
const lastSteps = Object.setPrototypeOf([], null);
let isUnwinding = false;

/** The last step's statement is running. @param {number} kind */
function mark(kind) {
  const step = nextStep() - 1;
  if (lastSteps[kind] !== step) addMark((lastSteps[kind] = step), kind, currentSite(), NONE);
}

function throwing() {
  mark(Mark.THROW);
  isUnwinding = true;
}

/** An error that V8 or a built-in throws is first seen where it is caught. */
function caught() {
  if (!isUnwinding) mark(Mark.THROW);
  isUnwinding = false;
}
probes.caught = caught;

module.exports = { caught, mark, throwing };
