// Gives a step of its own to what a call or a promise has just done in the middle of a statement.

const { isNoted, isUnshown, note } = require('../../runtime/js/happenings.js');
const { clock } = require('../../runtime/js/memory.js');
const probes = require('../../runtime/js/probes.js');
const { Happening } = require('../../runtime/js/settings.js');
const { interject } = require('../../runtime/js/steps.js');

/** The engine fills it in, since showing a promise needs the promises, which need this. */
const values = { glimpse: (/** @type {unknown} */ _) => '' };

/** With an empty stack, the callback's last step is about to show it. */
function show() {
  // Asking the clock would charge for work, and a step that only narrates must change nothing.
  if (probes.depth > 0 && probes.on && isUnshown()) interject(clock[0]);
}

/** @type {(value: unknown, fn: number) => unknown} */
probes.returning = (value, fn) => {
  if (value !== undefined && isNoted()) {
    note(Happening.RETURNED, { site: fn, value: values.glimpse(value) });
    show();
  }
  return value;
};

module.exports = { show, values };
