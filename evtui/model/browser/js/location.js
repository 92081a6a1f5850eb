// The page's address, which cannot change.

const { ask } = require('../../js/channel.js');
const { refuse, unmodelled } = require('../../js/unmodelled.js');

const pageUrl = ask('pageUrl');

/**
 * Null if it is no URL.
 * @type {(text: unknown, base?: string | null) => Record<string, string> | null}
 */
const partsOf = (text, base = pageUrl) => ask('url', `${text}`, base);

/** @type {any} */
const location = { toString: () => pageUrl };
/** @type {Record<string, string> | null} */
let parts = null;
for (const name of [
  'href',
  'origin',
  'protocol',
  'host',
  'hostname',
  'port',
  'pathname',
  'search',
  'hash',
]) {
  Object.defineProperty(location, name, {
    get: () => (parts ??= partsOf(pageUrl))?.[name],
    set: () => {
      refuse(`setting location.${name}`);
    },
    enumerable: true,
  });
}
unmodelled(location, 'location.', 'ancestorOrigins assign reload replace');

module.exports = { location, pageUrl, partsOf };
