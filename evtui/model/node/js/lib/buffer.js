// Buffer.

const { codedError } = require('../../../js/errors.js');
const { install } = require('../../../../runtime/js/intrinsics.js');
const { wrongType } = require('../arguments.js');
const { refuseIfReplaced, reliesOn } = require('../../../js/replacements.js');
const { decode, encode, knownEncoding, toCharacters } = require('../../../js/web/bytes.js');
const { edge } = require('./members.js');

const BYTES_SHOWN = 50;

class Bytes extends Uint8Array {}

/** @type {any} */
const Buffer = function Buffer(
  /** @type {any} */ value,
  /** @type {any} */ first,
  /** @type {any} */ second,
) {
  return typeof value === 'number' ? new Bytes(value) : statics.from(value, first, second);
};
Buffer.prototype = Bytes.prototype;
install(Buffer.prototype, { constructor: Buffer });
Object.defineProperty(Buffer, Symbol.species, { value: Bytes });

/** @type {(data: string) => any} */
function fromCharacters(data) {
  const bytes = new Bytes(data.length);
  for (let i = 0; i < data.length; i++) bytes[i] = data.charCodeAt(i);
  return bytes;
}

/**
 * The bytes of a string or a view, one to a character.
 * @type {(value: any, encoding?: unknown, name?: string) => string}
 */
function charactersOf(value, encoding, name = 'data') {
  refuseIfReplaced('bytes');
  if (typeof value === 'string') return encode(value, encoding);
  if (!ArrayBuffer.isView(value))
    throw wrongType(name, 'string or an instance of Buffer, TypedArray, or DataView', value);
  return toCharacters(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
}

/** @type {Fn} */
const needle = (value, encoding) =>
  typeof value === 'number' ? String.fromCharCode(value & 0xff) : charactersOf(value, encoding);

/** @type {Methods} */
const statics = {
  from(value, first, second) {
    if (typeof value === 'string') return fromCharacters(encode(value, first));
    if (value instanceof ArrayBuffer) return new Bytes(value, first, second);
    const items = value?.type === 'Buffer' ? value.data : value;
    if (typeof items === 'object' && items?.length !== undefined) return new Bytes(items);
    const error = wrongType(
      'first',
      'string or an instance of Buffer, ArrayBuffer, or Array or an Array-like Object',
      value,
    );
    throw codedError(TypeError, 'ERR_INVALID_ARG_TYPE', error.message.replace('"first"', 'first'));
  },
  alloc(size, fill, encoding) {
    if (typeof size !== 'number') throw wrongType('size', 'number', size);
    return fill === undefined
      ? new Bytes(size)
      : methods.fill.call(new Bytes(size), fill, encoding);
  },
  allocUnsafe: (size) => statics.alloc(size),
  byteLength: (value, encoding) =>
    typeof value === 'string' ? encode(value, encoding).length : value.byteLength,
  isBuffer: (value) => value instanceof Bytes,
  isEncoding: (name) => typeof name === 'string' && !!knownEncoding(name),
  compare: (first, second) => methods.compare.call(first, second),
  concat(list, length) {
    const data = list.map(toCharacters).join('');
    return fromCharacters(length === undefined ? data : data.slice(0, length).padEnd(length, '\0'));
  },
};

/** @type {Methods} */
const methods = {
  /** @type {Fn} */
  toString(encoding, start = 0, end = Infinity) {
    return decode(toCharacters(this.subarray(Math.max(start, 0), Math.max(end, 0))), encoding);
  },
  toJSON() {
    return { type: 'Buffer', data: [...this] };
  },
  slice(start, end) {
    return this.subarray(start, end);
  },
  equals(other) {
    return this.compare(other) === 0;
  },
  compare(other, otherStart, otherEnd, start, end) {
    const [mine, theirs] = [
      toCharacters(this).slice(start, end),
      toCharacters(other).slice(otherStart, otherEnd),
    ];
    return mine < theirs ? -1 : +(mine > theirs);
  },
  copy(target, at = 0, start = 0, end = Infinity) {
    const part = this.subarray(start, Math.min(end, start + Math.max(target.length - at, 0)));
    target.set(part, Math.min(at, target.length));
    return part.length;
  },
  write(text, ...rest) {
    const encoding = typeof rest.at(-1) === 'string' ? rest.pop() : undefined;
    const [at = 0, length = Infinity] = rest;
    const bytes = fromCharacters(encode(text, encoding));
    let end = Math.min(bytes.length, length, this.length - at);
    while (knownEncoding(encoding ?? 'utf8') === 'utf8' && (bytes[end] & 0xc0) === 0x80) end--;
    return bytes.copy(this, at, 0, end);
  },
  fill(value, ...rest) {
    const pattern = needle(value, typeof rest.at(-1) === 'string' ? rest.pop() : undefined) || '\0';
    const [start = 0, end = this.length] = rest;
    if (pattern.length === 1)
      return Uint8Array.prototype.fill.call(this, pattern.charCodeAt(0), start, end);
    for (let i = start; i < end; i++) this[i] = pattern.charCodeAt((i - start) % pattern.length);
    return this;
  },
  indexOf(value, from = 0, encoding) {
    if (typeof from === 'string') return this.indexOf(value, 0, from);
    return toCharacters(this).indexOf(
      needle(value, encoding),
      from < 0 ? this.length + from : from,
    );
  },
  lastIndexOf(value, from = Infinity, encoding) {
    return toCharacters(this).lastIndexOf(
      needle(value, encoding),
      from < 0 ? this.length + from : from,
    );
  },
  includes(...given) {
    return this.indexOf(...given) >= 0;
  },
  [Symbol.for('nodejs.util.inspect.custom')]() {
    const shown = [...this.subarray(0, BYTES_SHOWN)].map((byte) =>
      byte.toString(16).padStart(2, '0'),
    );
    const more = this.length - BYTES_SHOWN;
    return `<Buffer ${shown.join(' ')}${more > 0 ? ` ... ${more} more byte${more > 1 ? 's' : ''}` : ''}>`;
  },
};

for (const [name, type] of Object.entries({
  UInt8: 'Uint8',
  Int8: 'Int8',
  UInt16: 'Uint16',
  Int16: 'Int16',
  UInt32: 'Uint32',
  Int32: 'Int32',
})) {
  const size = +name.replace(/\D/g, '') / 8;
  /** @type {Fn} */
  const view = (bytes, at) => {
    const range = `>= 0 and <= ${bytes.length - size}`;
    if (at >= 0 && at + size <= bytes.length)
      return new DataView(bytes.buffer, bytes.byteOffset + at);
    throw codedError(
      RangeError,
      'ERR_OUT_OF_RANGE',
      `The value of "offset" is out of range. It must be ${range}. Received ${at}`,
    );
  };
  for (const order of size === 1 ? [''] : ['BE', 'LE']) {
    methods[`read${name}${order}`] = function (at = 0) {
      return view(this, at)[`get${type}`](0, order === 'LE');
    };
    methods[`write${name}${order}`] = function (value, at = 0) {
      view(this, at)[`set${type}`](0, value, order === 'LE');
      return at + size;
    };
  }
}

Object.assign(Buffer, statics);
install(Buffer.prototype, methods);
reliesOn('bytes', Buffer, 'Buffer', 'alloc allocUnsafe byteLength concat from isBuffer');
reliesOn('bytes', Buffer.prototype, 'Buffer.prototype', 'copy slice subarray toString');
edge(Buffer, 'Buffer');
edge(Buffer.prototype, 'Buffer.prototype');

/**
 * Bytes as a Buffer, or as text if there is an encoding.
 * @type {(data: string, encoding: unknown) => any}
 */
function presented(data, encoding) {
  refuseIfReplaced('bytes');
  return encoding && encoding !== 'buffer' ? decode(data, encoding) : fromCharacters(data);
}

module.exports = { Buffer, charactersOf, fromCharacters, presented };
