// The fs module.

const { describe, role } = require('../../../../runtime/js/jobs.js');
const { Promise } = require('../../../js/promises/promise.js');
const { requireFunction } = require('../arguments.js');
const { refuseIfReplaced, reliesOn } = require('../../../js/replacements.js');
const { AbortError } = require('./failures.js');
const { plans } = require('./fs-plans.js');
const { runNow, runOnPool, runPromised } = require('./fs-runner.js');
const { Dirent, Stats } = require('./fs-stats.js');
const { edge } = require('./members.js');

const PROMISIFIED = Symbol.for('nodejs.util.promisify.custom');
const WHOLE_FILES = ['readFile', 'writeFile', 'appendFile'];
/** In Node, each of these is made of other functions of the module's. */
const MADE_OF = {
  appendFile: 'writeFile open write close',
  appendFileSync: 'writeFileSync openSync writeSync closeSync',
  exists: 'access',
  readFileSync: 'openSync readSync closeSync',
  rm: 'lstat readdir rmdir unlink',
  rmSync: 'lstatSync',
  truncate: 'open ftruncate close',
  truncateSync: 'openSync ftruncateSync closeSync',
  writeFile: 'open write close',
  writeFileSync: 'openSync writeSync closeSync',
};
const constants = edge({ F_OK: 0, R_OK: 4, W_OK: 2, X_OK: 1, COPYFILE_EXCL: 1 }, 'fs.constants');
/** @type {Record<string, any>} */
const fs = { Dirent, Stats, constants };

/** @type {(name: string, value: any) => unknown[]} */
const results = (name, value) =>
  name === 'read' || name === 'write' ? Object.values(value) : value === undefined ? [] : [value];

for (const name in plans) {
  /** @type {Methods} */
  const forms = {
    [name](...given) {
      refuseIfReplaced(name);
      const callback =
        name === 'close' && given.length < 2
          ? describe(() => {}, role(undefined, 'close'))
          : requireFunction(given.splice(Math.max(given.length - 1, 1))[0], 'cb');
      try {
        runOnPool(name, given, callback, (error, value) =>
          error ? callback(error) : callback(null, ...results(name, value)),
        );
      } catch (error) {
        if (!(error instanceof AbortError)) throw error;
        callback(error);
      }
    },
    [`${name}Sync`](...given) {
      refuseIfReplaced(`${name}Sync`);
      try {
        return results(name, runNow(name, given))[0];
      } catch (/** @type {any} */ error) {
        if (given[1]?.throwIfNoEntry === false && error.code === 'ENOENT') return undefined;
        throw error;
      }
    },
  };
  Object.assign(fs, forms);
}

/** @type {Methods} */
const others = {
  exists(path, callback) {
    refuseIfReplaced('exists');
    runOnPool('access', [path], requireFunction(callback, 'cb'), (error) => callback(!error));
  },
  existsSync(path) {
    try {
      return !runNow('access', [path], false);
    } catch {
      return false;
    }
  },
  createReadStream: (path, options) => new (require('./fs-streams.js').ReadStream)(path, options),
  createWriteStream: (path, options) => new (require('./fs-streams.js').WriteStream)(path, options),
};
Object.assign(fs, others);
fs.exists[PROMISIFIED] = (/** @type {unknown} */ path) =>
  new Promise((/** @type {Fn} */ resolve) => fs.exists(path, resolve));
for (const name of ['read', 'write'])
  fs[name][PROMISIFIED] = (/** @type {unknown[]} */ ...given) => runPromised(name, given);

class FileHandle {
  /** @param {number} fd */
  constructor(fd) {
    this.fd = fd;
  }

  close() {
    const { fd } = this;
    this.fd = -1;
    return fd < 0 ? Promise.resolve() : runPromised('close', [fd]);
  }

  [Symbol.asyncDispose]() {
    return this.close();
  }
}
const HANDLE_PLANS = { stat: 'fstat', sync: 'fsync', truncate: 'ftruncate' };
for (const method of [
  'read',
  'write',
  'readFile',
  'writeFile',
  'appendFile',
  ...Object.keys(HANDLE_PLANS),
]) {
  const name = Reflect.get(HANDLE_PLANS, method) ?? method;
  /** @type {Fn} */
  const convert = (value) =>
    name === 'read' || name === 'write' ? Object.assign(Object.create(null), value) : value;
  Reflect.set(
    FileHandle.prototype,
    method,
    /** @type {Fn} */ (
      function (...given) {
        if (this.fd >= 0) return runPromised(name, [this.fd, ...given], convert);
        return Promise.reject(
          Object.assign(new Error('file closed'), { code: 'EBADF', syscall: name }),
        );
      }
    ),
  );
}
edge(FileHandle.prototype, 'FileHandle.prototype');

/** @type {Record<string, any>} */
const promises = {
  constants,
  open: (/** @type {unknown[]} */ ...given) =>
    runPromised('open', given, (fd) => new FileHandle(fd)),
};
for (const name of 'access appendFile copyFile lstat mkdir mkdtemp readFile readdir rename rm rmdir stat truncate unlink writeFile'.split(
  ' ',
)) {
  promises[name] = (/** @type {unknown[]} */ ...given) => {
    if (WHOLE_FILES.includes(name)) refuseIfReplaced('promises');
    return runPromised(name, given);
  };
}
fs.promises = edge(promises, 'fs.promises');
reliesOn('descriptors', fs, 'fs', 'open read write close');
for (const [name, parts] of Object.entries(MADE_OF)) reliesOn(name, fs, 'fs', parts);
reliesOn('modules', fs, 'fs', 'readFileSync');

module.exports = edge(fs, 'fs');
