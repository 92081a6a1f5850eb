// What Node 26 and Chromium both have, and the model cannot give.

const { global } = require('../../runtime/js/intrinsics.js');
const { unmodelled } = require('./unmodelled.js');

function refuseNewestBuiltIns() {
  // It would read the real clock.
  delete global.Temporal.Now;
  unmodelled(global.Temporal, 'Temporal.', 'Now');

  // Their V8 is newer than the embedded one.
  unmodelled(global.Iterator, 'Iterator.', 'concat');
  unmodelled(global.Map.prototype, 'Map.prototype.', 'getOrInsert getOrInsertComputed');
  unmodelled(global.WeakMap.prototype, 'WeakMap.prototype.', 'getOrInsert getOrInsertComputed');
}

module.exports = { refuseNewestBuiltIns };
