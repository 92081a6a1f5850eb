// What `fetch` and `XMLHttpRequest` share. `system/web.py` answers their requests.

const { ask } = require('../../js/channel.js');
const { decode } = require('../../js/web/bytes.js');
const { location } = require('./location.js');
const { notice } = require('./reporting.js');

/**
 * The body has one character for each byte.
 * @typedef {{ status: number, statusText: string, headers: string[][], body: string, url: string }}
 *   Answer
 */

/** @param {string} url */
const shortUrl = (url) => url.replace(`${location.origin}/`, '');

/** @param {string} url */
const noticeOffline = (url) =>
  notice(
    `${url} fails, as it would offline. To answer it from a file, add --respond '${url}=FILE'.`,
  );

/** Null if nothing answers. @type {(method: string, address: string) => Answer | null} */
function send(method, address) {
  const url = address.replace(/#.*/, '');
  const answer = ask('request', url, method);
  if (!answer) return noticeOffline(url) ?? null;
  const [status, statusText, type, body] = answer;
  const headers = [
    ['content-length', `${body.length}`],
    ['content-type', type],
  ];
  return { status, statusText, headers, body: method === 'HEAD' ? '' : body, url };
}

/** @param {string} body */
const textOf = (body) => decode(body).replace(/^\ufeff/, '');
/** @param {string} body */
const bytesOf = (body) => Uint8Array.from(body, (byte) => byte.charCodeAt(0));

module.exports = { bytesOf, noticeOffline, send, shortUrl, textOf };
