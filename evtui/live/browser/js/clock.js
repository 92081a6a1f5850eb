// The page's own clock, which starts with its navigation.

const { global } = require('../../../runtime/js/intrinsics.js');

const nothing = () => {};

module.exports = {
  advance: nothing,
  beginCallback: nothing,
  meter: () => nothing,
  /** @type {() => number} */
  now: global.performance.now.bind(global.performance),
};
