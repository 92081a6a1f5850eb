// The crypto module's hashes, and its functions that use the thread pool.

const { codedError } = require('../../../js/errors.js');
const { refuse } = require('../../../js/unmodelled.js');
const { requireFunction, wrongType } = require('../arguments.js');
const { perform, pooled } = require('../io.js');
const { nextTick } = require('../process.js');
const { charactersOf, fromCharacters, presented } = require('./buffer.js');
const { failure } = require('./failures.js');
const { edge } = require('./members.js');

/** @type {(name: unknown, invalid: () => Error) => string} */
function digestNamed(name, invalid) {
  if (typeof name !== 'string') throw wrongType('digest', 'string', name);
  const known = name
    .toLowerCase()
    .replace(/^(rsa-)?sha-(?=\d)/, 'sha')
    .replace('-', '_');
  if (!perform('hasDigest', known)[1]) throw invalid();
  return known;
}

/** @param {unknown} name */
const keyedDigest = (name) =>
  digestNamed(name, () =>
    codedError(TypeError, 'ERR_CRYPTO_INVALID_DIGEST', `Invalid digest: ${name}`),
  );

/** @type {(name: string, value: unknown) => number} */
function count(name, value) {
  if (typeof value !== 'number') throw wrongType(name, 'number', value);
  if (!(Number.isInteger(value) && value >= 0 && value <= 1e8))
    refuse(`${value} as crypto's ${name}`);
  return value;
}

class Hash {
  #name;
  #key;
  /** @type {string | null} */
  #data;

  /** @param {string} name @param {string | null} key */
  constructor(name, key, data = '') {
    this.#name = name;
    this.#key = key;
    this.#data = data;
  }

  get #unfinished() {
    if (this.#data === null) throw failure('ERR_CRYPTO_HASH_FINALIZED', 'Digest already called');
    return this.#data;
  }

  /** @param {unknown} data @param {unknown} [encoding] */
  update(data, encoding) {
    this.#data = this.#unfinished + charactersOf(data, encoding);
    return this;
  }

  copy() {
    return new Hash(this.#name, this.#key, this.#unfinished);
  }

  /** @param {unknown} [encoding] */
  digest(encoding) {
    const [, digest] = perform('digest', this.#name, this.#unfinished, this.#key);
    this.#data = null;
    return presented(digest, encoding);
  }
}
edge(Hash.prototype, 'Hash.prototype');

/** Work on the pool if there is a callback, and otherwise at once. @type {Fn} */
function work(name, given, callback, convert = fromCharacters) {
  /** @type {Fn} */
  const result = (code, data) =>
    code ? refuse(`crypto.${name} with these parameters`) : convert(data);
  if (callback === undefined) return result(...perform(name, ...given));
  return pooled(requireFunction(callback), name, given, (code, data) =>
    callback(null, result(code, data)),
  );
}

/** @type {Methods} */
const derivations = {
  pbkdf2: (password, salt, rounds, length, digest) => [
    charactersOf(password),
    charactersOf(salt),
    count('iterations', rounds),
    count('keylen', length),
    keyedDigest(digest),
  ],
  scrypt(
    password,
    salt,
    length,
    {
      cost = 16_384,
      N = cost,
      blockSize = 8,
      r = blockSize,
      parallelization = 1,
      p = parallelization,
      maxmem = 32 << 20,
    } = {},
  ) {
    if (128 * r * (N + p + 2) > maxmem) refuse('crypto.scrypt past its maxmem');
    return [
      charactersOf(password),
      charactersOf(salt),
      count('keylen', length),
      count('N', N),
      count('r', r),
      count('p', p),
    ];
  },
};

/** @type {Methods} */
const crypto = {
  createHash: (name) =>
    new Hash(
      digestNamed(name, () => new Error('Digest method not supported')),
      null,
    ),
  createHmac: (name, key) => new Hash(keyedDigest(name), charactersOf(key)),
  hash: (name, data, encoding = 'hex') => crypto.createHash(name).update(data).digest(encoding),
  pbkdf2: (...given) =>
    work('pbkdf2', derivations.pbkdf2(...given.slice(0, -1)), given.at(-1) ?? null),
  pbkdf2Sync: (...given) => work('pbkdf2', derivations.pbkdf2(...given)),
  scrypt: (...given) =>
    work('scrypt', derivations.scrypt(...given.slice(0, -1)), given.at(-1) ?? null),
  scryptSync: (...given) => work('scrypt', derivations.scrypt(...given)),
  randomBytes: (size, callback) =>
    size === 0 && callback
      ? callback(null, fromCharacters(''))
      : work('randomBytes', [count('size', size)], callback),
  randomFill(bytes, ...rest) {
    const callback = rest.pop();
    const [at = 0, size = bytes.byteLength - at] = rest;
    return work('randomBytes', [size], callback, (/** @type {string} */ data) => {
      new Uint8Array(bytes.buffer, bytes.byteOffset).set(fromCharacters(data), at);
      return bytes;
    });
  },
  randomFillSync: (...given) => crypto.randomFill(...given, undefined),
  randomInt(...given) {
    const callback = typeof given.at(-1) === 'function' ? given.pop() : undefined;
    const [low, high] = given.length > 1 ? given : [0, given[0]];
    const value = low + (parseInt(crypto.randomBytes(6).toString('hex'), 16) % (high - low));
    if (!callback) return value;
    // The first call fills Node's cache of random bytes, on the pool.
    if (hasRandomCache) return nextTick(callback, undefined, value);
    return pooled(
      callback,
      'randomBytes',
      [0],
      () => ((hasRandomCache = true), nextTick(callback, undefined, value)),
    );
  },
  randomUUID: () =>
    crypto
      .randomBytes(15)
      .toString('hex')
      .replace(/(.{8})(.{4})(.{3})(.{3})/, '$1-$2-4$3-a$4-'),
  timingSafeEqual(first, second) {
    if (first.byteLength === second.byteLength) return charactersOf(first) === charactersOf(second);
    throw codedError(
      RangeError,
      'ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH',
      'Input buffers must have the same byte length',
    );
  },
};
let hasRandomCache = false;

module.exports = edge(crypto, 'crypto');
