// What this thread does, a line at a time, since a runner kills its workers. `log.py` reads it.

const { JSON } = require('../../../runtime/js/intrinsics.js');
const { live } = require('../../../runtime/js/settings.js');
const { fs, load, process } = require('../../node/js/node.js');

const name = `${live.folder}/${process.pid}-${load('worker_threads').threadId}.log`;

/** @param {unknown[]} fields */
function log(...fields) {
  try {
    fs.writeSync(file, `${JSON.stringify(fields)}\n`);
  } catch {
    // A full disk must not become an error of the program's.
  }
}

const file = fs.openSync(name, 'a');

module.exports = { log };
