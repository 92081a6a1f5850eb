// Chromium's errors for a call that is made wrongly.

const { TypeError, global } = require('../../../runtime/js/intrinsics.js');

/** @type {(method: string, owner?: string) => string} */
const failed = (method, owner = 'Window') => `Failed to execute '${method}' on '${owner}': `;

/** @param {unknown} self */
function requireWindow(self) {
  if (self !== undefined && self !== null && self !== global)
    throw new TypeError('Illegal invocation');
}

/** @type {(self: unknown, name: string, count: number) => void} */
function checkCall(self, name, count) {
  requireWindow(self);
  if (count === 0) throw new TypeError(`${failed(name)}1 argument required, but only 0 present.`);
}

/** @type {(callback: unknown, method: string, owner?: string) => Fn} */
function requireCallback(callback, method, owner) {
  if (typeof callback !== 'function')
    throw new TypeError(`${failed(method, owner)}parameter 1 is not of type 'Function'.`);
  return /** @type {Fn} */ (callback);
}

module.exports = { checkCall, failed, requireCallback, requireWindow };
