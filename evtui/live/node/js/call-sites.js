// Gives stack traces and call sites the places that they would have without probes.

const intrinsics = require('../../../runtime/js/intrinsics.js');
const { ask } = require('./channel.js');
const { functionNameOf } = require('./function-names.js');
const { load, util } = require('./node.js');
const { wrap } = require('../../js/wrap.js');

const { Error, Map, Object, Reflect, apply, array, define, isObject, list, string } = intrinsics;
const { captureStackTrace, prepareStackTrace: nodesFormatter } = /** @type {any} */ (Error);
const { SourceMap, findSourceMap } = load('module');
const RUNTIME = 'evtui-runtime';

/** @typedef {{ line: number, column: number, offset: number }} Place Lines and columns from 1. */

/**
 * By V8's name for each probed file: the places looked up so far, and what `vm` adds to a place.
 * @typedef {{ line: number, column: number }} Offsets
 * @type {Map<string, { places: Map<string, Place | undefined>, offsets: Offsets }>}
 */
const probedFiles = new Map();

/** @type {(name: string, line: number, column: number) => Place | undefined} */
function originalPlace(name, line, column) {
  const file = probedFiles.get(name);
  if (!file) return undefined;
  const { places, offsets } = file;
  const key = `${line}:${column}`;
  if (!places.has(key)) {
    const indent = line - offsets.line === 1 ? offsets.column : 0;
    const place = ask('originalPlace', name, line - offsets.line, column - indent);
    places.set(
      key,
      place && { ...place, line: place.line + offsets.line, column: place.column + indent },
    );
  }
  return places.get(key);
}

/** V8's own cannot be changed. Each method that is not written here is passed on to it. */
class CallSite {
  #site;

  /** @param {any} site */
  constructor(site) {
    this.#site = site;
  }

  /** @param {any} site */
  static of(site) {
    if (#site in site || !(probedFiles.has(site.getFileName()) || site.isEval())) return site;
    if (!('getFileName' in CallSite.prototype)) CallSite.#passOn(Object.getPrototypeOf(site));
    return new CallSite(site);
  }

  /** @param {any} prototype */
  static #passOn(prototype) {
    array.forEach(Object.getOwnPropertyNames(prototype), (/** @type {string} */ name) => {
      if (Object.hasOwn(CallSite.prototype, name)) return;
      /** @this {CallSite} */
      function passed() {
        return this.#site[name]();
      }
      define(CallSite.prototype, name, passed);
    });
  }

  #place() {
    const site = this.#site;
    return originalPlace(site.getFileName(), site.getLineNumber(), site.getColumnNumber());
  }

  #enclosingPlace() {
    const site = this.#site;
    const line = site.getEnclosingLineNumber();
    return originalPlace(site.getFileName(), line, site.getEnclosingColumnNumber());
  }

  getFunctionName() {
    return functionNameOf(this.#site);
  }

  getLineNumber() {
    return this.#place()?.line ?? this.#site.getLineNumber();
  }

  getColumnNumber() {
    return this.#place()?.column ?? this.#site.getColumnNumber();
  }

  getPosition() {
    return this.#place()?.offset ?? this.#site.getPosition();
  }

  getEnclosingLineNumber() {
    return this.#enclosingPlace()?.line ?? this.#site.getEnclosingLineNumber();
  }

  getEnclosingColumnNumber() {
    return this.#enclosingPlace()?.column ?? this.#site.getEnclosingColumnNumber();
  }

  getEvalOrigin() {
    const origin = this.#site.getEvalOrigin();
    return this.#site.isEval() && origin ? (ask('originalPlacesIn', origin) ?? origin) : origin;
  }

  toString() {
    const site = this.#site;
    let text = `${site}`;
    if (site.getFunctionName() !== functionNameOf(site))
      text = string.slice(text, string.indexOf(text, ' (') + 2, -1);
    const place = this.#place();
    if (!place) return ask('originalPlacesIn', text) ?? text;
    const probed = `:${site.getLineNumber()}:${site.getColumnNumber()}`;
    const start = string.lastIndexOf(text, probed);
    const rest = string.slice(text, start + probed.length);
    return `${string.slice(text, 0, start)}:${place.line}:${place.column}${rest}`;
  }
}

/** `assert.ok` quotes its own call, which it finds by a column that counts probes. */
function restoreAssertion(/** @type {object} */ error, /** @type {any} */ caller) {
  if (!(caller instanceof CallSite) || !util.types.isNativeError(error)) return;
  const own = (/** @type {string} */ key) => Reflect.getOwnPropertyDescriptor(error, key)?.value;
  if (own('code') !== 'ERR_ASSERTION' || own('operator') !== '==') return;
  const site = /** @type {any} */ (caller);
  const place = [site.getFileName(), site.getLineNumber(), site.getColumnNumber()];
  const message = ask('assertionMessage', place, own('message'));
  if (message) define(error, 'message', message);
}

/** The async hooks that the program has turned on. */
const programsHooks = new Map();

/**
 * Node calls back through a trampoline while a hook with `before` or `after` is on.
 * @param {any} site
 */
function isDueToRecording(site) {
  const script = site.getScriptNameOrSourceURL();
  if (script === RUNTIME) return true;
  const isTrampoline =
    script === 'node:internal/async_hooks' && site.getFunctionName() === 'callbackTrampoline';
  return isTrampoline && programsHooks.size === 0;
}

/** @param {any} hook */
const surroundsCallbacks = (hook) =>
  array.some(
    Object.getOwnPropertySymbols(hook),
    (/** @type {symbol} */ key) =>
      (key.description === 'before' || key.description === 'after') && hook[key],
  );

/** @param {object} ownHook */
function watchHooks(ownHook) {
  const prototype = Object.getPrototypeOf(ownHook);
  wrap(prototype, 'enable', {
    after: (hook) => surroundsCallbacks(hook) && programsHooks.set(hook, true),
  });
  wrap(prototype, 'disable', { after: (hook) => programsHooks.delete(hook) });
}

let isFormatting = false;

/** @type {(formatter: Function, self: unknown, error: object, callSites: any[]) => unknown} */
function format(formatter, self, error, callSites) {
  const shown = list();
  for (let i = 0; i < callSites.length; i++) {
    const site = callSites[i];
    if (!isDueToRecording(site)) shown.push(CallSite.of(site));
  }
  restoreAssertion(error, shown[0]);
  Object.setPrototypeOf(shown, Object.getPrototypeOf(callSites));
  isFormatting = true;
  try {
    return apply(formatter, self, [error, shown]);
  } finally {
    isFormatting = false;
  }
}

let isCapturing = false;
/** @type {(error: object, callSites: any[]) => any[]} */
const unformatted = (_error, callSites) => callSites;

/** V8's call sites, or a string while V8 is having another stack trace formatted. */
function rawCallSites() {
  const holder = /** @type {any} */ ({ __proto__: null });
  isCapturing = true;
  try {
    captureStackTrace(holder, rawCallSites);
    return holder.stack;
  } finally {
    isCapturing = false;
  }
}

/**
 * Node, which reads `prepareStackTrace` only to format a stack, gets ours. The program gets its own.
 * @param {any} holder The `Error` of one context.
 */
function watchFormatter(holder) {
  let formatter = holder.prepareStackTrace;
  /** @type {(this: unknown, error: object, callSites: any[]) => unknown} */
  function ours(error, callSites) {
    return format(
      typeof formatter === 'function' ? formatter : nodesFormatter,
      this,
      error,
      callSites,
    );
  }
  function get() {
    if (isCapturing) return unformatted;
    // Without one of its own, another context gets the main one's.
    const isUsed = holder === Error || typeof formatter === 'function';
    return isUsed && !isFormatting && typeof rawCallSites() === 'string' ? ours : formatter;
  }
  const set = (/** @type {unknown} */ value) => void (formatter = value);
  Object.defineProperty(holder, 'prepareStackTrace', { get, set });
}

/** Whether the nearest caller that is neither ours nor Node's is one of the user's files. */
function isCalledByUser() {
  const isOutside = (/** @type {any} */ site) =>
    site.getScriptNameOrSourceURL() !== RUNTIME &&
    !string.startsWith(`${site.getFileName()}`, 'node:');
  return probedFiles.has(
    array
      .find(rawCallSites(), (/** @type {any} */ site) => isObject(site) && isOutside(site))
      ?.getFileName(),
  );
}

/** Set while Node looks up V8's own places in source maps, as it does to report a crash. */
const lookups = { areProbed: false };

function watchSourceMaps() {
  const { findEntry } = SourceMap.prototype;
  /** @type {(this: object, line: number, column: number) => unknown} */
  function findOriginalEntry(line, column) {
    /** @type {Place | undefined} */
    let place;
    if (lookups.areProbed && !isFormatting) {
      probedFiles.forEach((_, name) => {
        if (findSourceMap(name) === this) place = originalPlace(name, line + 1, column + 1);
      });
    }
    return apply(findEntry, this, place ? [place.line - 1, place.column - 1] : [line, column]);
  }
  define(SourceMap.prototype, 'findEntry', findOriginalEntry);
}

/** `node:test` takes a test's place straight from V8, just after its async hook has run. */
function watchTest(/** @type {object} */ test) {
  /** @param {any} loc */
  function set(loc) {
    const place = loc && originalPlace(loc.file, loc.line, loc.column);
    if (place) Object.assign(loc, { line: place.line, column: place.column });
    define(test, 'loc', loc, { enumerable: true });
  }
  Object.defineProperty(test, 'loc', { set, configurable: true });
}

function watchGetCallSites() {
  const original = util.getCallSites;
  const DEFAULT_COUNT = 10;
  const MOST = 200;
  /** @type {Fn} */
  util.getCallSites = function getCallSites(count = DEFAULT_COUNT, options = undefined) {
    if (typeof count === 'object' && options === undefined)
      [count, options] = [DEFAULT_COUNT, count];
    lookups.areProbed = true;
    try {
      // One more, for this function's own frame.
      const sites = original(count >= 1 && count < MOST ? count + 1 : count, options);
      array.shift(sites);
      array.forEach(sites, (/** @type {any} */ site) => {
        const place = originalPlace(site.scriptName, site.lineNumber, site.column);
        if (place) Object.assign(site, { lineNumber: place.line, column: place.column });
        if (place && 'columnNumber' in site) site.columnNumber = place.column;
      });
      return sites;
    } finally {
      lookups.areProbed = false;
    }
  };
}

function start() {
  watchFormatter(Error);
  watchSourceMaps();
  if (util.getCallSites) watchGetCallSites();
}

/** @type {(name: string, offsets?: Offsets) => void} */
const noteProbed = (name, offsets = { line: 0, column: 0 }) =>
  void probedFiles.set(name, { places: new Map(), offsets });

module.exports = {
  isCalledByUser,
  lookups,
  noteProbed,
  rawCallSites,
  start,
  watchFormatter,
  watchHooks,
  watchTest,
};
