// The errors that several of Node's modules share.

const { codedError } = require('../../../js/errors.js');

/** @type {Record<string, [number, string]>} */
const SYSTEM = {
  EPERM: [1, 'operation not permitted'],
  ENOENT: [2, 'no such file or directory'],
  EBADF: [9, 'bad file descriptor'],
  EACCES: [13, 'permission denied'],
  EEXIST: [17, 'file already exists'],
  ENOTDIR: [20, 'not a directory'],
  EISDIR: [21, 'illegal operation on a directory'],
  EINVAL: [22, 'invalid argument'],
  EPIPE: [32, 'broken pipe'],
  ENAMETOOLONG: [36, 'name too long'],
  ENOTEMPTY: [39, 'directory not empty'],
  ELOOP: [40, 'too many symbolic links encountered'],
  EADDRINUSE: [98, 'address already in use'],
  ECONNRESET: [104, 'connection reset by peer'],
  ECONNREFUSED: [111, 'connection refused'],
};

/** @param {string} code */
const explain = (code) => SYSTEM[code]?.[1] ?? 'i/o error';

/** @type {(message: string, code: string, syscall: string, details?: object) => any} */
const systemError = (message, code, syscall, details) =>
  Object.assign(new Error(message), { errno: -(SYSTEM[code]?.[0] ?? 5), code, syscall }, details);

class AbortError extends Error {
  /** @param {{ reason: unknown }} [signal] */
  constructor(signal) {
    super('The operation was aborted', signal && { cause: signal.reason });
    this.code = 'ABORT_ERR';
    this.name = 'AbortError';
  }
}

/** @type {(code: string, message: string) => any} */
const failure = (code, message) => codedError(Error, code, message);

module.exports = { AbortError, explain, failure, systemError };
