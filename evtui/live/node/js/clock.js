// The real clock, with libuv's millisecond boundaries.

const { Number } = require('../../../runtime/js/intrinsics.js');
const { performance, process } = require('./node.js');

const read = performance.now.bind(performance);
const start = read() - Number(process.hrtime.bigint() % 1_000_000n) / 1e6;
const nothing = () => {};

module.exports = {
  advance: nothing,
  beginCallback: nothing,
  meter: () => nothing,
  now: () => read() - start,
};
