// What a page can ask for without naming an API, and the model would silently never do.

const { refuse } = require('../../../js/unmodelled.js');
const { watchers, words } = require('./tree.js');

/** The browser fires these by itself, from style, layout, media or history. */
const UNFIRED =
  /^(?:webkit)?(?:transition|animation)(?:run|start|end|iteration|cancel)$|^(?:pagereveal|selectionchange|toggle|canplay(?:through)?|loaded(?:meta)?data)$/i;
const FRAMES = words('embed frame iframe object');

/** @param {string} type */
function checkListener(type) {
  if (UNFIRED.test(type)) refuse(`the ${type} event`);
}

watchers.connected.push((item) => FRAMES.includes(item.tag) && refuse(`<${item.tag}>`));
watchers.connected.push((item) => item.tag === 'base' && item.has('href') && refuse('<base>'));

module.exports = { checkListener };
