// Requests, and other work of the browser's whose end settles a promise or fires an event.

const { WeakMap, apply, global } = require('../../../runtime/js/intrinsics.js');
const { JobKind, Move, Queue } = require('../../../runtime/js/settings.js');
const { Tag } = require('../../js/entries.js');
const { intercept } = require('./intercept.js');
const { withoutQuery } = require('./internals.js');
const { settledByTheBrowser } = require('./promises.js');
const { askedFor } = require('./turns.js');

const { Request, URL, XMLHttpRequest } = global;
const { addEventListener } = global.EventTarget.prototype;
const LONGEST_URL = 80;
const READS = ['arrayBuffer', 'blob', 'bytes', 'formData', 'json', 'text'];
/** By class: the methods that return a request of IndexedDB's. */
const STORAGE = {
  IDBFactory: ['open', 'deleteDatabase'],
  IDBDatabase: ['transaction'],
  IDBObjectStore: ['add', 'put', 'get', 'getAll', 'delete', 'clear', 'count', 'openCursor'],
};

/** Only a built-in is asked for its text. @param {any} resource */
function pathOf(resource) {
  const url =
    resource instanceof Request ? resource.url : resource instanceof URL ? resource.href : resource;
  return typeof url === 'string' ? withoutQuery(url).slice(0, LONGEST_URL) : '';
}

/** @type {(holder: any, name: string, label: (given: any[]) => string) => void} */
function watchPromises(holder, name, label) {
  intercept(holder, name, (original, self, given) =>
    settledByTheBrowser(apply(original, self, given), JobKind.RESPONSE, label(given)),
  );
}

function watchRequestObjects() {
  /** @type {WeakMap<object, string>} */
  const paths = new WeakMap();
  intercept(XMLHttpRequest.prototype, 'open', (original, self, given) => {
    apply(original, self, given);
    paths.set(self, pathOf(given[1]));
  });
  intercept(XMLHttpRequest.prototype, 'send', (original, self, given) => {
    const entry = askedFor(JobKind.RESPONSE, Queue.TIMERS, `network: XHR ${paths.get(self)}`);
    apply(original, self, given);
    Tag.set(self, entry);
    if (!entry.isShown || self.readyState !== XMLHttpRequest.OPENED) return;
    entry.join(Infinity);
    const leave = () => self.readyState !== XMLHttpRequest.OPENED && entry.move(Move.TRANSFER);
    apply(addEventListener, self, ['readystatechange', leave, true]);
  });
}

let storing = 0;

/** @param {object} request */
function awaitStorage(request) {
  let isOver = false;
  const finish = () => ((storing -= +!isOver), (isOver = true));
  storing++;
  for (const type of ['success', 'error', 'blocked', 'complete', 'abort'])
    apply(addEventListener, request, [type, finish]);
}

function start() {
  watchPromises(global, 'fetch', (given) => `network: fetch ${pathOf(given[0])}`);
  for (const name of READS) {
    watchPromises(global.Response.prototype, name, () => `network: ${name}()`);
    watchPromises(global.Blob.prototype, name, () => `storage: ${name}()`);
  }
  for (const name of Object.getOwnPropertyNames(global.SubtleCrypto?.prototype ?? {}))
    if (name !== 'constructor')
      watchPromises(global.SubtleCrypto.prototype, name, () => `crypto: ${name}()`);
  watchRequestObjects();
  for (const [holder, names] of Object.entries(STORAGE)) {
    for (const name of names) {
      intercept(global[holder]?.prototype, name, (original, self, given) => {
        const request = apply(original, self, given);
        Tag.set(request, askedFor(JobKind.EVENT, Queue.TASKS, name));
        awaitStorage(request);
        return request;
      });
    }
  }
}

module.exports = { isStoring: () => storing > 0, start };
