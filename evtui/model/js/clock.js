// The virtual clock, in milliseconds. Python sets the prices and moves it between callbacks.

const { Math } = require('../../runtime/js/intrinsics.js');
const { clock } = require('../../runtime/js/memory.js');
const probes = require('../../runtime/js/probes.js');
const { costs } = require('../../runtime/js/settings.js');

const { work: workCost } = costs;
let workInCallback = 0;

function now() {
  const work = probes.work;
  if (work > 0) {
    const cold = Math.min(work, Math.max(workCost.cold_uses - workInCallback, 0));
    clock[0] += cold * workCost.cold + (work - cold) * workCost.warm;
    workInCallback += work;
    probes.work = 0;
  }
  return clock[0];
}

/** @param {number} milliseconds */
function advance(milliseconds) {
  clock[0] += milliseconds;
}

/**
 * A function that charges for one use of something.
 * @param {string} name
 */
function meter(name) {
  const { first, cold, warm, cold_uses: coldUses } = costs[name];
  let uses = 0;
  return () => {
    clock[0] += uses === 0 ? first : uses < coldUses ? cold : warm;
    uses++;
  };
}

function beginCallback() {
  now();
  workInCallback = 0;
}

/** The frame's time, or the idle deadline, for the callback that is starting. */
const given = () => clock[1];

module.exports = { advance, beginCallback, given, meter, now };
