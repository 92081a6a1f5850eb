// Node's last words, on a crash or an unsettled top-level await, quote a line with its probes.
// They are written from C++, so the only way to mend them is to lead descriptor 2 to Python.

const { live } = require('../../../runtime/js/settings.js');
const { ask, name } = require('./channel.js');
const { fs, load, process, util } = require('./node.js');

const STDERR = 2;
let isDiverted = false;

/** Python can pass the report on only if it goes where evtui's own would. */
function canDivert() {
  try {
    const { dev, ino } = fs.fstatSync(STDERR, { bigint: true });
    const isOurs = `${dev}:${ino}` === live.stderr && fs.existsSync(live.folder);
    return isOurs && load('worker_threads').isMainThread;
  } catch {
    return false;
  }
}

/** For the trace, in place of a report that goes elsewhere. @param {any} error */
const unseenReport = (error) =>
  !canDivert() && util.types.isNativeError(error) ? `${error.stack}\n` : '';

/** @param {number} exitCode */
function divertStderr(exitCode) {
  if (isDiverted || !canDivert()) return;
  isDiverted = true;
  try {
    void process.stderr; // Node asks it whether to use colours.
    fs.closeSync(STDERR);
  } catch {
    return; // The program has closed it.
  }
  let descriptor;
  try {
    descriptor = fs.openSync(`${name}.stderr`, 'w');
  } finally {
    // A thread of the pool can take the free number first, and the report must not go to its file.
    if (descriptor !== STDERR) process.reallyExit(exitCode);
  }
}

/**
 * Called before and after each write of the program's, which keeps the two streams in order.
 * @param {boolean} isNodes Whether anything new is Node's own.
 */
function passOnStderr(isNodes) {
  if (isDiverted) ask('passOnStderr', isNodes);
}

module.exports = { divertStderr, passOnStderr, unseenReport };
