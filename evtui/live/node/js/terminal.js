// Tells whether a standard stream of this process leads to the command's own output, which the user
// sees. A pipe to a parent process does not, and what goes there may be a secret.

const { array, string } = require('../../../runtime/js/intrinsics.js');
const { Stream, live } = require('../../../runtime/js/settings.js');
const { fs, load, process } = require('./node.js');

const DESCRIPTORS = [Stream.STDOUT, Stream.STDERR];
/**
 * The command's own output may be the null device, as it is under the debugger. A child whose output
 * is ignored has the same device, so its parent lists such descriptors in this variable.
 */
const IGNORED = 'EVTUI_IGNORED';
const ignored = process.env[IGNORED] ?? '';

/** @param {number} descriptor */
const isIgnored = (descriptor) => string.includes(ignored, `${descriptor}`);

/** A worker's streams lead to its parent, which may pass them on. @param {number} descriptor */
function leadsToTheTerminal(descriptor) {
  if (isIgnored(descriptor) || !load('worker_threads').isMainThread) return false;
  try {
    const { dev, ino } = fs.fstatSync(descriptor, { bigint: true });
    return array.includes(live.outputs, `${dev}:${ino}`);
  } catch {
    return false;
  }
}

/** The pairs to add to the environment of a child with these streams. @param {any} stdio */
function variablesFor(stdio) {
  let listed = '';
  array.forEach(DESCRIPTORS, (/** @type {number} */ descriptor) => {
    if (isIgnored(descriptor) || isToBeIgnored(stdio, descriptor)) listed += descriptor;
  });
  return listed ? [`${IGNORED}=${listed}`] : [];
}

/** @type {(stdio: any, descriptor: number) => boolean} */
function isToBeIgnored(stdio, descriptor) {
  const given = typeof stdio === 'string' ? stdio : stdio?.[descriptor];
  return given === 'ignore' || given?.type === 'ignore';
}

/** By descriptor. They are looked at first, since a crash leads one elsewhere. @type {boolean[]} */
const isShown = [false, false, false];

function start() {
  for (const descriptor of DESCRIPTORS) isShown[descriptor] = leadsToTheTerminal(descriptor);
}

module.exports = { isShown, start, variablesFor };
