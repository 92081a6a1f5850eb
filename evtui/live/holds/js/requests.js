// The places at which a request can be held: files, lookups, connects, crypto and zlib.

const intrinsics = require('../../../runtime/js/intrinsics.js');
const { binding, util } = require('../../node/js/node.js');
const { finish, notePlanned, observer, start } = require('./holding.js');
const { activity, begin } = require('./operations.js');
const { originOf } = require('./origins.js');

const { NativePromise, Object, apply, array, define, string, typedArray } = intrinsics;

/** @typedef {import('./operations.js').Operation} Operation */

const files = binding('fs');
const { FSReqCallback, kUsePromises } = files;
const { isBigInt64Array, isFloat64Array } = util.types;
/** @type {Record<string, string>} */
const PLAIN_NAMES = {
  openFileHandle: 'open',
  readBuffers: 'read',
  writeBuffer: 'write',
  writeBuffers: 'write',
  writeString: 'write',
};

/** Every `stat` puts its result in the same array. @param {unknown} value */
const unshared = (value) =>
  isFloat64Array(value) || isBigInt64Array(value) ? typedArray.slice(value) : value;

/**
 * Node can set the callback at any time, and takes it away from a connect that it has given up.
 * @type {(request: any, name: string, operation: () => Operation | null) => void}
 */
function gate(request, name, operation) {
  let callback = request[name];
  /** @param {unknown[]} results */
  function gated(...results) {
    const kept = array.map(results, unshared);
    finish(operation(), () => callback && apply(callback, request, kept));
  }
  const set = (/** @type {unknown} */ value) => void (callback = value);
  Object.defineProperty(request, name, { get: () => gated, set, configurable: true });
}

/** A promise's request becomes a callback's, so that both are held in the same way. */
function watchFileCall(/** @type {string} */ method) {
  const original = files[method];
  const name = PLAIN_NAMES[method] ?? method;
  /** @param {any[]} given */
  files[method] = (...given) => {
    const place = array.findIndex(
      given,
      (/** @type {unknown} */ each) => each === kUsePromises || each instanceof FSReqCallback,
    );
    if (place < 0 || observer.state.isOurOwnWork) return apply(original, files, given);
    const operation = begin(originOf(name), 'file', name);
    let promise;
    if (given[place] === kUsePromises) {
      const request = (given[place] = new FSReqCallback(
        string.includes(method, 'stat') && given[1] === true,
      ));
      notePlanned(operation, request);
      promise = new NativePromise((resolve, reject) => {
        /** @type {(error: unknown, value: unknown) => void} */
        request.oncomplete = (error, value) => (error ? reject(error) : resolve(value));
      });
    } else notePlanned(operation, given[place]);
    gate(given[place], 'oncomplete', () => operation);
    const result = start(operation, () => apply(original, files, given));
    return promise ?? result;
  };
}

/** A job that is synchronous, or that settles a promise, gets no `ondone`. */
function watchJob(/** @type {any} */ job, /** @type {string} */ name, isFile = false) {
  const { run } = job;
  define(job, 'run', (/** @type {unknown[]} */ ...given) => {
    if (!job.ondone) return apply(run, job, given);
    const operation = begin(originOf(name), isFile ? 'file' : 'pool', name);
    notePlanned(operation, job);
    gate(job, 'ondone', () => operation);
    return start(operation, () => apply(run, job, given));
  });
}

/** Node has sent it already. @type {(request: any, name: string, isConnect: boolean) => void} */
function watchSent(request, name, isConnect) {
  if (!request.oncomplete) return;
  const operation = begin(originOf(name), isConnect ? 'connect' : 'pool', name);
  notePlanned(operation, request);
  gate(request, 'oncomplete', () => operation);
  activity.inFlight++;
}

/** @param {any} handle */
function watchZlib(handle) {
  /** @type {Operation | null} */
  let operation = null;
  const { init, write } = handle;
  /** @param {unknown} each */
  const gated = (each) =>
    typeof each === 'function' ? () => finish(operation, () => apply(each, handle, [])) : each;
  define(handle, 'init', (/** @type {unknown[]} */ ...given) =>
    apply(init, handle, array.map(given, gated)),
  );
  define(handle, 'write', (/** @type {unknown[]} */ ...given) => {
    operation = begin(originOf('zlib'), 'pool', 'zlib');
    return start(operation, () => apply(write, handle, given));
  });
}

/** @type {(type: string, resource: any) => void} */
function watchRequest(type, resource) {
  if (type === 'ZLIB') watchZlib(resource);
  else if (type === 'GETADDRINFOREQWRAP' || type === 'GETNAMEINFOREQWRAP')
    watchSent(resource, 'lookup', false);
  else if (type === 'TCPCONNECTWRAP' || type === 'PIPECONNECTWRAP')
    watchSent(resource, 'connect', true);
  else if (files.ReadFileJob && resource instanceof files.ReadFileJob)
    watchJob(resource, 'readFile', true);
  else if (files.WriteFileJob && resource instanceof files.WriteFileJob)
    watchJob(resource, 'writeFile', true);
  else if (string.endsWith(type, 'REQUEST') && resource.run) watchJob(resource, 'crypto');
}

const ASYNCHRONOUS =
  `access chmod chown close copyFile fchmod fchown fdatasync fstat fsync ftruncate
  futimes lchown link lstat lutimes mkdir mkdtemp open openFileHandle read readBuffers readdir
  readlink realpath rename rmdir stat statfs symlink unlink utimes writeBuffer writeBuffers
  writeString`.split(/\s+/);

const watchFiles = () => ASYNCHRONOUS.forEach(watchFileCall);

module.exports = { watchFiles, watchRequest };
