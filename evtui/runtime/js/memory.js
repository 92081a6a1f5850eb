// Views of the memory shared with Python. `memory.py` lays it out.

const { global } = require('./intrinsics.js');
const { layout } = require('./settings.js');

const buffer = global.shared;
delete global.shared;

module.exports = {
  cells: new Int32Array(buffer, 0, layout.cells),
  clock: new Float64Array(buffer, layout.clock, 2),
  integers: new Int32Array(buffer, 0, layout.mailbox / 4),
  doubles: new Float64Array(buffer, 0, layout.mailbox / 8),
  units: new Uint16Array(buffer),
};
