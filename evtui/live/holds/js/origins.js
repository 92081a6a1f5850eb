// Traces work back to the user's code, and gives it a key that is the same in every run.
// No key holds a line number, so that it outlasts edits, probes and compilers.

const intrinsics = require('../../../runtime/js/intrinsics.js');
const { functionNameOf } = require('../../node/js/function-names.js');
const { load } = require('../../node/js/node.js');

const { Error, Map, Math, Reflect, isArray, list, regexp, string } = intrinsics;
const { captureStackTrace } = /** @type {any} */ (Error);

/**
 * @typedef {object} Origin
 * @property {number} key
 * @property {[string, number, number][]} frames The user's, innermost first.
 * @property {string} call The function of Node's or of a package's that the user's code called.
 * @property {boolean} isWithin It is part of that call, and does not merely follow from it.
 * @property {Record<string, number>} [counts] Of what has followed from it, by name.
 */

const DEEPEST_LOOK = 60;
const MOST_FRAMES = 8;
const RUNNER =
  /^node:internal\/test_runner\/|\/node_modules\/(mocha|jest-[\w-]+|@jest|@?vitest|ava|jasmine-core)\//;
const TEST_FILE = /[./](test|spec|__tests__)[./]/;
const USERS_FILE = /^(\/|file:)(?!.*\/node_modules\/)/;
const TIMERS = /^node:(internal\/)?(timers|async_hooks)\b/;

const context = {
  /** Of the callback that is running. @type {Origin | null} */
  current: null,
  /** `fetch` works through promises, which leave no trace of its caller. */
  ofFetch: new (load('async_hooks').AsyncLocalStorage)(),
  /** @type {() => unknown} */
  callSites: plainCallSites,
};
/** @type {Map<string, number>} */
const counts = new Map();
/** A runner gives its files to its workers in no fixed way, so each file counts for itself. */
let testFile = '';

function plainCallSites() {
  const own = Reflect.getOwnPropertyDescriptor(Error, 'prepareStackTrace');
  const value = (/** @type {unknown} */ _, /** @type {unknown} */ sites) => sites;
  const holder = /** @type {any} */ ({ __proto__: null });
  Reflect.defineProperty(Error, 'prepareStackTrace', { value, configurable: true });
  captureStackTrace(holder, plainCallSites);
  const sites = holder.stack;
  if (own) Reflect.defineProperty(Error, 'prepareStackTrace', own);
  else Reflect.deleteProperty(Error, 'prepareStackTrace');
  return sites;
}

/** @returns {any[]} */
function callSites() {
  const limit = /** @type {any} */ (Error).stackTraceLimit;
  Reflect.set(Error, 'stackTraceLimit', DEEPEST_LOOK);
  const sites = context.callSites();
  Reflect.set(Error, 'stackTraceLimit', limit);
  return isArray(sites) ? sites : [];
}

/** FNV-1a. @param {string} text */
function hash(text) {
  let value = 0x811c9dc5;
  for (let i = 0; i < text.length; i++)
    value = Math.imul(value ^ string.charCodeAt(text, i), 0x01000193);
  return value >>> 0;
}

/** @param {string} file */
const baseName = (file) => regexp.exec(/([^/?]*)(\?.*)?$/, file)[1];

/** What the stack says of the work that is being asked for. */
function look() {
  const seen = {
    frames: list(),
    call: '',
    caller: '',
    isAwaited: false,
    isRunners: false,
    /** The file that has set a timer. */
    setter: '',
  };
  const sites = callSites();
  for (let i = 0; i < sites.length && seen.frames.length < MOST_FRAMES; i++) {
    const site = sites[i];
    const file = site.getFileName();
    if (!file) continue;
    if (!seen.setter && !regexp.exec(TIMERS, file)) seen.setter = file;
    if (regexp.exec(USERS_FILE, file)) {
      if (regexp.exec(TEST_FILE, file)) testFile = baseName(file);
      if (seen.frames.length === 0) {
        seen.caller = `${baseName(file)} ${functionNameOf(site)}`;
        seen.isAwaited = site.isAsync();
      }
      seen.frames.push([file, site.getLineNumber(), site.getColumnNumber()]);
    } else if (seen.frames.length === 0) {
      seen.isRunners = !site.isAsync() && !!regexp.exec(RUNNER, file);
      if (seen.isRunners) break;
      seen.call = site.getFunctionName() ?? site.getMethodName() ?? '';
    }
  }
  return seen;
}

/** @type {(parent: Origin, name: string, isWithin?: boolean) => Origin} */
function after(parent, name, isWithin = parent.isWithin) {
  const tally = (parent.counts ??= /** @type {any} */ ({ __proto__: null }));
  const key = hash(`${parent.key} ${name} ${(tally[name] = (tally[name] ?? 0) + 1)}`);
  return { key, frames: parent.frames, call: parent.call, isWithin };
}

/**
 * Null for work that none of the user's code led to, such as a test runner's own.
 * @type {(name: string, seen?: ReturnType<typeof look>) => Origin | null}
 */
function originOf(name, seen = look()) {
  const { frames, call } = seen;
  if (seen.isRunners) return null;
  const fetching = context.ofFetch.getStore();
  if (fetching && (frames.length === 0 || seen.isAwaited)) return after(fetching, name);
  const { current } = context;
  if (frames.length === 0) return current && after(current, name, false);
  const [file, line] = frames[0];
  if (seen.isAwaited && current && current.frames[0][0] === file && current.frames[0][1] === line)
    return after(current, name);
  const place = `${testFile} ${seen.caller} ${call} ${name}`;
  counts.set(place, (counts.get(place) ?? 0) + 1);
  return { key: hash(`${place} ${counts.get(place)}`), frames, call, isWithin: true };
}

module.exports = { USERS_FILE, after, context, look, originOf };
