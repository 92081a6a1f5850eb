// Notes each request that an HTTP server reads, and whom a callback of the HTTP parser serves.

const clock = require('./clock.js');
const { WeakMap, list, string } = require('../../../runtime/js/intrinsics.js');
const probes = require('../../../runtime/js/probes.js');
const { NONE } = require('../../../runtime/js/stack.js');
const { addArrival, intern } = require('../../../runtime/js/tables.js');
const { NOBODY } = require('../../js/causes.js');
const { load } = require('./node.js');
const { ownerNow, turn } = require('../../js/entries.js');
const { observer } = require('./turns.js');

/**
 * @typedef {import('../../js/causes.js').Owner} Owner
 * @typedef {InstanceType<typeof import('../../js/entries.js').Entry>} Entry
 */

const LONGEST_PATH = 200;
const { executionAsyncResource } = load('async_hooks');
/**
 * For a server's socket, its latest request. For a client's request, whoever made it.
 * @type {WeakMap<object, Owner>}
 */
const owners = new WeakMap();
/** Node holds a channel only weakly. */
const channels = list();

/** Without the query, or the password that a proxy's URL can hold. @param {string} url */
function pathOf(url) {
  let [start, end] = [0, 0];
  while (end < url.length && url[end] !== '?' && url[end] !== '#') {
    if (url[end++] === '@' && url[0] !== '/') start = end;
  }
  return string.slice(url, start, end - start > LONGEST_PATH ? start + LONGEST_PATH : end);
}

/** @type {(entry: Entry, owner: Owner) => void} */
function serve(entry, owner) {
  entry.owner = owner;
  if (entry.cause.step === NONE) entry.cause = { ...entry.cause, arrival: owner.arrival };
}

/** @param {{ request: { method: string, url: string }, socket: object }} message */
function noteRequest({ request, socket }) {
  const arrival = addArrival(clock.now(), intern(`${request.method} ${pathOf(request.url)}`));
  const owner = { ...NOBODY, arrival };
  owners.set(socket, owner);
  if (turn.entry && !turn.isAnnounced && probes.depth === 0) serve(turn.entry, owner);
}

/** A connection outlives a request, so its callbacks cannot go by who opened it. */
function noteParserCallback(/** @type {Entry} */ entry) {
  const isServers = entry.label === 'httpincomingmessage';
  if (!isServers && entry.label !== 'httpclientrequest') return;
  const resource = executionAsyncResource();
  const owner = owners.get(isServers ? resource.socket : resource.req);
  if (owner && isServers) serve(entry, owner);
  else if (owner) entry.owner = owner;
}

/** @type {(name: string, listener: (message: any) => void) => void} */
function subscribe(name, listener) {
  const channel = load('diagnostics_channel').channel(name);
  channels.push(channel);
  channel.subscribe(listener);
}

function start() {
  observer.onArrival = noteParserCallback;
  subscribe('http.server.request.start', noteRequest);
  subscribe('http.client.request.created', ({ request }) => owners.set(request, ownerNow()));
}

module.exports = { start };
