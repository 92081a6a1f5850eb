// URL and URLSearchParams. Python parses, with the library that Node uses.

const { ask } = require('../channel.js');
const { inspect } = require('../console/format.js');
const { host } = require('../../../runtime/js/settings.js');
const { unmodelled } = require('../unmodelled.js');
const { decode, encode } = require('./bytes.js');

const INSPECT = Symbol.for('nodejs.util.inspect.custom');
const PARTS = [
  'href',
  'origin',
  'protocol',
  'username',
  'password',
  'host',
  'hostname',
  'port',
  'pathname',
  'search',
  'searchParams',
  'hash',
];

/** @param {string} byte */
const percent = (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;
/** @param {string} text */
const formEncoded = (text) =>
  encode(text)
    .replace(/[^\w*.\- ]/g, percent)
    .replaceAll(' ', '+');
/** @param {string} text */
const formDecoded = (text) =>
  decode(
    encode(text.replaceAll('+', ' ')).replace(/%([\da-f]{2})/gi, (_, hex) =>
      String.fromCharCode(parseInt(hex, 16)),
    ),
  );

/** @typedef {{ read(): string, write(query: string): void }} Store */
/** @type {WeakMap<object, Store>} */
const stores = new WeakMap();

/** @type {(params: object) => string[][]} */
const pairsOf = (params) =>
  (stores.get(params)?.read() ?? '')
    .split('&')
    .filter(Boolean)
    .map((pair) => {
      const [name, ...value] = pair.split('=');
      return [formDecoded(name), formDecoded(value.join('='))];
    });
/** @type {(pairs: unknown[][]) => string} */
const queryOf = (pairs) =>
  pairs.map((pair) => pair.map((part) => formEncoded(`${part}`)).join('=')).join('&');
/** @type {(params: object, pairs: unknown[][]) => void} */
const save = (params, pairs) => stores.get(params)?.write(queryOf(pairs));

class URLSearchParams {
  /** @param {any} given */
  constructor(given = '') {
    let query =
      typeof given === 'object'
        ? queryOf(given[Symbol.iterator] ? [...given] : Object.entries(given))
        : `${given}`.replace(/^\?/, '');
    stores.set(this, { read: () => query, write: (text) => (query = text) });
  }

  get size() {
    return pairsOf(this).length;
  }
}

/** @type {Methods} */
const searchMethods = {
  getAll(name) {
    return pairsOf(this)
      .filter((pair) => pair[0] === `${name}`)
      .map((pair) => pair[1]);
  },
  get(name) {
    return this.getAll(name)[0] ?? null;
  },
  has(name, value) {
    return this.getAll(name).some(
      (/** @type {string} */ each) => value === undefined || each === `${value}`,
    );
  },
  append(name, value) {
    save(this, [...pairsOf(this), [name, value]]);
  },
  delete(name, value) {
    save(
      this,
      pairsOf(this).filter(
        (pair) => pair[0] !== `${name}` || (value !== undefined && pair[1] !== `${value}`),
      ),
    );
  },
  set(name, value) {
    const pairs = pairsOf(this);
    const at = pairs.findIndex((pair) => pair[0] === `${name}`);
    save(
      this,
      pairs
        .filter((pair) => pair[0] !== `${name}`)
        .toSpliced(at < 0 ? pairs.length : at, 0, [name, value]),
    );
  },
  sort() {
    save(
      this,
      pairsOf(this).sort(([a], [b]) => (a < b ? -1 : +(a > b))),
    );
  },
  forEach(visit) {
    for (const [name, value] of this) visit(value, name, this);
  },
  keys() {
    return this.entries().map((/** @type {string[]} */ pair) => pair[0]);
  },
  values() {
    return this.entries().map((/** @type {string[]} */ pair) => pair[1]);
  },
  entries() {
    return pairsOf(this).values();
  },
  [Symbol.iterator]() {
    return this.entries();
  },
  toString() {
    return queryOf(pairsOf(this));
  },
  [INSPECT]() {
    const pairs = pairsOf(this).map((pair) => pair.map((part) => inspect(part)).join(' => '));
    return `URLSearchParams {${pairs.length > 0 ? ` ${pairs.join(', ')} ` : ''}}`;
  },
};
Object.assign(URLSearchParams.prototype, searchMethods);

/** @type {WeakMap<object, Record<string, any>>} */
const parsed = new WeakMap();

/** @type {Fn} */
const partsOf = (input, base) => ask('url', `${input}`, base === undefined ? null : `${base}`);

class URL {
  /** @param {unknown} input @param {unknown} [base] */
  constructor(input, base) {
    const parts = partsOf(input, base);
    if (!parts && host.hasPage) throw new TypeError("Failed to construct 'URL': Invalid URL");
    if (!parts)
      throw Object.assign(new TypeError('Invalid URL'), {
        code: 'ERR_INVALID_URL',
        input: `${input}`,
      });
    parsed.set(this, Object.assign(parts, { searchParams: new URLSearchParams() }));
    stores.set(parts.searchParams, {
      read: () => parts.search.slice(1),
      write: (query) => Reflect.set(this, 'search', query),
    });
  }

  /** @type {Fn} */
  static canParse(input, base) {
    return !!partsOf(input, base);
  }

  toString() {
    return parsed.get(this)?.href;
  }

  toJSON() {
    return this.toString();
  }

  [INSPECT]() {
    return `URL ${inspect(Object.fromEntries(PARTS.map((name) => [name, parsed.get(this)?.[name]])))}`;
  }
}
for (const name of PARTS) {
  Object.defineProperty(URL.prototype, name, {
    get() {
      return parsed.get(this)?.[name];
    },
    set(value) {
      if (name !== 'origin')
        Object.assign(parsed.get(this) ?? {}, ask('url', this.href, null, [name, `${value}`]));
    },
  });
}
unmodelled(URL, 'URL.', 'createObjectURL parse revokeObjectURL');

module.exports = { URL, URLSearchParams, percent };
