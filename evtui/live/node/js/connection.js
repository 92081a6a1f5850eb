// Opens this thread's own named pipes to Python. `lobby.py` is the other half.

const { Atomics } = require('../../../runtime/js/intrinsics.js');
const { live } = require('../../../runtime/js/settings.js');
const { fs, load, process } = require('./node.js');

const NAP_MS = 0.3;
const MOST_NAPS = 100_000;

/** Null if evtui has gone. */
function connect() {
  const own = `${process.pid}-${load('worker_threads').threadId}-${process.hrtime.bigint()}`;
  const name = `${live.folder}/${own}`;
  const cell = new Int32Array(new SharedArrayBuffer(4));
  try {
    const lobby = fs.openSync(
      `${live.folder}/lobby`,
      fs.constants.O_WRONLY | fs.constants.O_NONBLOCK,
    );
    fs.writeSync(lobby, `${own}\n`);
    fs.closeSync(lobby);
    for (let naps = 0; !fs.existsSync(`${name}.down`); naps++) {
      if (naps === MOST_NAPS || !fs.existsSync(live.folder)) return null;
      Atomics.wait(cell, 0, 0, NAP_MS);
    }
    const toPython = fs.openSync(`${name}.up`, fs.constants.O_WRONLY);
    return { name, toPython, fromPython: fs.openSync(`${name}.down`, 'r') };
  } catch {
    return null;
  }
}

module.exports = { connect };
