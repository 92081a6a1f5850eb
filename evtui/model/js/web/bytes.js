// Text to bytes and back. In between, and on the way to Python, each byte is one character.

const { ask, traffic } = require('../channel.js');
const { codedError } = require('../errors.js');
const { refuse } = require('../unmodelled.js');

const PIECE = 8192;
/** @type {Record<string, string>} */
const ALIASES = {
  'utf-8': 'utf8',
  binary: 'latin1',
  ucs2: 'utf16le',
  'ucs-2': 'utf16le',
  'utf-16le': 'utf16le',
};
const ENCODINGS = ['utf8', 'latin1', 'ascii', 'utf16le', 'hex', 'base64', 'base64url'];

/** @param {unknown} name */
function knownEncoding(name) {
  const lower = `${name}`.toLowerCase();
  return ENCODINGS.find((each) => each === (ALIASES[lower] ?? lower));
}

/** @param {unknown} name */
function encodingOf(name) {
  const encoding = knownEncoding(name || 'utf8');
  if (!encoding) throw codedError(TypeError, 'ERR_UNKNOWN_ENCODING', `Unknown encoding: ${name}`);
  return encoding;
}

/** @param {Uint8Array | Uint16Array} units */
function toCharacters(units) {
  let text = '';
  traffic.characters += units.length;
  for (let start = 0; start < units.length; start += PIECE) {
    text += Reflect.apply(
      String.fromCharCode,
      undefined,
      Uint8Array.prototype.subarray.call(units, start, start + PIECE),
    );
  }
  return text;
}

/** @type {(text: string, name?: unknown) => string} */
function encode(text, name) {
  const encoding = encodingOf(name);
  traffic.characters += text.length;
  if (encoding === 'utf8') return unescape(encodeURIComponent(text.toWellFormed()));
  const units = () => Array.from({ length: text.length }, (_, index) => text.charCodeAt(index));
  if (encoding === 'utf16le') return toCharacters(new Uint8Array(Uint16Array.from(units()).buffer));
  return encoding === 'latin1' || encoding === 'ascii'
    ? toCharacters(Uint8Array.from(units()))
    : ask('encode', text, encoding);
}

/** @type {(data: string, name?: unknown) => string} */
function decode(data, name) {
  const encoding = encodingOf(name);
  if (encoding === 'latin1' || (encoding === 'utf8' && !/[\x80-\xff]/.test(data))) return data;
  if (encoding === 'ascii')
    return data.replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(byte.charCodeAt(0) & 0x7f));
  if (encoding !== 'utf16le') return ask('decode', data, encoding);
  return toCharacters(
    Uint16Array.from(
      { length: data.length >> 1 },
      (_, i) => data.charCodeAt(2 * i) | (data.charCodeAt(2 * i + 1) << 8),
    ),
  );
}

/** Decodes a stream, holding back a character that is cut in two. */
class Decoder {
  held = '';

  /** @param {unknown} name */
  constructor(name) {
    this.encoding = encodingOf(name);
  }

  /** @param {Uint8Array} bytes */
  write(bytes) {
    const data = this.held + toCharacters(bytes);
    const group = { base64: 3, base64url: 3, utf16le: 2 }[this.encoding] ?? 1;
    const cut = /(?:[\xc2-\xf4]|[\xe0-\xf4][\x80-\xbf]|[\xf0-\xf4][\x80-\xbf]{2})$/.exec(
      data.slice(-3),
    );
    const end =
      data.length - (this.encoding === 'utf8' ? (cut?.[0].length ?? 0) : data.length % group);
    this.held = data.slice(end);
    return decode(data.slice(0, end), this.encoding);
  }

  end() {
    const { held } = this;
    this.held = '';
    return decode(held, this.encoding);
  }
}

/** @param {unknown} text */
const atob = (text) =>
  /[^\w+/=\s]/.test(`${text}`) ? refuse('atob of bad input') : encode(`${text}`, 'base64');
/** @param {unknown} text */
const btoa = (text) =>
  /[\u0100-\uffff]/.test(`${text}`) ? refuse('btoa of bad input') : decode(`${text}`, 'base64');

module.exports = { Decoder, atob, btoa, decode, encode, knownEncoding, toCharacters };
