// dns.lookup, of localhost and of addresses.

const { describe, role } = require('../../../../runtime/js/jobs.js');
const { pending } = require('../../../js/promises/promise.js');
const { refuse } = require('../../../js/unmodelled.js');
const { requireFunction } = require('../arguments.js');
const { pooled } = require('../io.js');
const { nextTick } = require('../process.js');
const { edge } = require('./members.js');

const OCTET = '(?:25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)';
const IPV4 = new RegExp(`^(?:${OCTET}\\.){3}${OCTET}$`);

/** @param {unknown} text */
function isIP(text) {
  if (IPV4.test(`${text}`)) return 4;
  return `${text}`.includes(':') && require('./url.js').URL.canParse(`http://[${text}]`) ? 6 : 0;
}

/** @type {Fn} */
function lookup(host, ...rest) {
  const callback = requireFunction(rest.pop());
  const { all = false, family = 0 } =
    typeof rest[0] === 'number' ? { family: rest[0] } : (rest[0] ?? {});
  /** @type {Fn} */
  const answer = (address) =>
    all ? [null, [{ address, family: isIP(address) }]] : [null, address, isIP(address)];
  if (isIP(host)) return nextTick(callback, ...answer(host));
  if (host !== 'localhost' || family === 6)
    refuse(`looking up ${host}${family === 6 ? ' in IPv6' : ''}`);
  return pooled(callback, 'lookup', [], (_, address) => callback(...answer(address)));
}

/** @type {Fn} */
function promisedLookup(host, options) {
  const result = pending();
  /** @type {Fn} */
  const settle = (_, address, family) =>
    result.resolve(Array.isArray(address) ? address : { address, family });
  if (isIP(host))
    settle(null, options?.all ? [{ address: host, family: isIP(host) }] : host, isIP(host));
  else lookup(host, options, describe(settle, role(undefined, 'promised lookup')));
  return result.promise;
}
Object.defineProperty(lookup, Symbol.for('nodejs.util.promisify.custom'), {
  value: promisedLookup,
});

const dns = edge({ lookup, promises: edge({ lookup: promisedLookup }, 'dns.promises') }, 'dns');

module.exports = { dns, isIP };
