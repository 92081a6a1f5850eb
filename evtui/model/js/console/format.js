// Turns the arguments of a console call into text, with Node's % directives.

const { identify } = require('../../../runtime/js/functions.js');
const {
  JSON,
  Number,
  String,
  Symbol,
  builtIn,
  isObject,
  string,
} = require('../../../runtime/js/intrinsics.js');
const { refuse } = require('../unmodelled.js');

/** @type {(value: unknown, depth?: number) => string} */
const inspect = (value, depth) => require('./describe.js').inspect(value, depth);

/** @param {unknown} value */
function plain(value) {
  if (typeof value === 'string') return value;
  return typeof value === 'number' && value !== 0 ? `${value}` : inspect(value);
}

/** @param {unknown} method */
const isProgramCode = (method) => typeof method === 'function' && identify(method) >= 0;

/** @type {(convert: (value: any) => number) => (value: unknown) => string} */
const numeric = (convert) => (value) =>
  typeof value === 'bigint'
    ? plain(value)
    : typeof value === 'symbol'
      ? 'NaN'
      : plain(convert(value));

/** @type {Record<string, (value: any) => string>} */
const DIRECTIVES = /** @type {any} */ ({
  __proto__: null,
  s(/** @type {any} */ value) {
    if (!isObject(value)) return plain(value);
    const hasOwnText =
      typeof value === 'function' ||
      isProgramCode(value.toString) ||
      isProgramCode(value[Symbol.toPrimitive]);
    return hasOwnText ? String(value) : inspect(value, 0);
  },
  d: numeric(Number),
  i: numeric(builtIn.parseInt),
  f: (/** @type {any} */ value) =>
    typeof value === 'symbol' ? 'NaN' : plain(builtIn.parseFloat(value)),
  j(/** @type {unknown} */ value) {
    try {
      return `${JSON.stringify(value)}`;
    } catch (error) {
      if (string.includes(`${error}`, 'circular structure')) return '[Circular]';
      throw error;
    }
  },
  o: (/** @type {unknown} */ value) =>
    isObject(value) ? refuse('the %o directive') : inspect(value),
  O: (/** @type {unknown} */ value) => inspect(value),
  c: () => '',
});

/** @param {unknown[]} given */
function format(given) {
  const first = given[0];
  let text = given.length > 0 ? plain(first) : '';
  let used = 1;
  if (typeof first === 'string' && given.length > 1 && string.includes(first, '%')) {
    text = '';
    for (let i = 0; i < first.length; i++) {
      const directive =
        first[i] === '%' && used < given.length ? DIRECTIVES[first[i + 1]] : undefined;
      text += directive ? directive(given[used++]) : first[i];
      if (directive || (first[i] === '%' && first[i + 1] === '%')) i++;
    }
  }
  for (; used < given.length; used++) text += ` ${plain(given[used])}`;
  return text;
}

module.exports = { format, inspect };
