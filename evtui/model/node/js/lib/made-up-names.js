// The ports and the names of temporary folders that the model has made up. A program that only
// passes one back to the library can still meet it again, in an error or in a result.

const { Unvaried } = require('../../../../runtime/js/settings.js');
const { defineUnvaried, noteUnvaried } = require('../../../js/unvaried.js');

/** @type {Set<unknown>} */
const freePorts = new Set();
/** The made-up end of each folder's name. @type {string[]} */
const folderEndings = [];

/** The program is about to be told of this port. @param {unknown} port */
function noteIfFreePort(port) {
  if (freePorts.has(port)) noteUnvaried(Unvaried.FREE_PORT);
}

/** @type {(socket: object, addresses: Record<string, unknown>) => void} */
function assignAddresses(socket, addresses) {
  for (const [key, value] of Object.entries(addresses)) {
    if (freePorts.has(value)) defineUnvaried(socket, key, value, Unvaried.FREE_PORT);
    else Reflect.set(socket, key, value);
  }
}

/**
 * The program is about to get this from a file operation: an error, a path, or a folder's entries.
 * @template T
 * @param {T} answer
 */
function noteIfNamesTemporary(answer) {
  if (folderEndings.length === 0) return answer;
  const texts = [answer]
    .flat()
    .flatMap((/** @type {any} */ each) => [each, each?.message, each?.name, each?.parentPath])
    .filter((each) => typeof each === 'string');
  if (texts.some((each) => folderEndings.some((ending) => each.includes(ending))))
    noteUnvaried(Unvaried.TEMPORARY_NAME);
  return answer;
}

module.exports = {
  assignAddresses,
  folderEndings,
  freePorts,
  noteIfFreePort,
  noteIfNamesTemporary,
};
