// Has Python add probes to the user's own files as Node loads them.

const { Map, Object, apply, define, regexp, string } = require('../../../runtime/js/intrinsics.js');
const { Omission, live } = require('../../../runtime/js/settings.js');
const { ask } = require('./channel.js');
const { noteProbed, rawCallSites } = require('./call-sites.js');
const { Buffer, load, process } = require('./node.js');
const { omit } = require('./omissions.js');
const { turn } = require('./turns.js');
const { wrap } = require('./wrap.js');

const Module = load('module');
const { URL, fileURLToPath } = load('url');
const NOT_CODE = /json|wasm|builtin|addon/;
const NOT_THE_USERS = /^\w\w+:|[/\\]node_modules[/\\]|\.(json|wasm|node)$/;

/**
 * For each file that Python has been offered, the site at which its probes begin, if it has any.
 */
const firstSites = new Map();
const startedSites = new Map();

/** @param {any} code */
const textOf = (code) => (typeof code === 'string' ? code : Buffer.from(code).toString());

/** @param {string} name A path or a URL. */
const pathOf = (name) => (string.startsWith(name, 'file:') ? fileURLToPath(name) : name);

/** @param {string} name */
function omitBypassed(name) {
  if (!regexp.exec(NOT_THE_USERS, pathOf(name))) ask('bypassed', pathOf(name));
}

/**
 * Whether a file has run its first probe, or Python knows that it has none.
 * @param {string} path
 */
const isAccountedFor = (path) =>
  firstSites.get(path) === null || startedSites.has(firstSites.get(path));

/** @type {(name: string, code: any) => any} */
function probed(name, code) {
  if (code === null || code === undefined) return code;
  if (string.startsWith(name, 'data:')) omit(Omission.GENERATED);
  const path = pathOf(name);
  if (regexp.exec(NOT_THE_USERS, path)) return code;
  const text = textOf(code);
  if (string.includes(text, live.runtimeName)) return code; // It has come round in another format.
  const answer = ask('probe', path, name, text, !!process.features.typescript);
  firstSites.set(path, answer?.site ?? null);
  if (!answer) return code;
  noteProbed(name);
  noteProbed(path);
  return answer.code;
}

/** @param {boolean} mendsRequire */
function hookLoading(mendsRequire) {
  /** @type {Fn} */
  function hook(url, context, next) {
    const loaded = next(url, context);
    if (regexp.exec(NOT_CODE, loaded.format)) return loaded;
    // Only an import has attributes. This other format is run by the real CommonJS loader.
    const isMended = mendsRequire && loaded.format === 'commonjs' && context.importAttributes;
    const format = isMended ? 'commonjs-sync' : loaded.format;
    return { ...loaded, format, source: probed(url, loaded.source) };
  }
  Module.registerHooks({ load: hook });
  watchCompiling();
}

/** A later hook runs before ours and need not call it, so a witness goes in front of each. */
function watchLaterHooks() {
  const { registerHooks } = Module;
  /** @type {Fn} */
  function witness(url, context, next) {
    const loaded = next(url, context);
    if (!loaded.source || regexp.exec(NOT_CODE, loaded.format)) return loaded;
    const hasProbes = string.includes(textOf(loaded.source), live.runtimeName);
    if (!hasProbes && firstSites.get(pathOf(url)) !== null) omitBypassed(url);
    return loaded;
  }
  /** @type {(self: unknown, given: any[]) => unknown} */
  const after = (_, given) => given[0].load && registerHooks({ load: witness });
  wrap(Module, 'registerHooks', { after });
}

/**
 * A handler in `require.extensions` can read a file itself. A getter sees that, and adds no frame.
 */
function watchCompiling() {
  let compile = Module.prototype._compile;
  Object.defineProperty(Module.prototype, '_compile', {
    get() {
      const { filename } = this;
      if (typeof filename === 'string')
        turn.atClose.push(() => isAccountedFor(filename) || omitBypassed(filename));
      else if (this !== Module.prototype) omit(Omission.GENERATED);
      return compile;
    },
    set(value) {
      if (this === Module.prototype) compile = value;
      else define(this, '_compile', value, { enumerable: true });
    },
  });
}

/** The loader of ES modules reads a file by its URL, with no options. @param {any[]} given */
const isModuleRead = (given) => given.length === 1 && given[0] instanceof URL;

function isCalledByLoader() {
  const callSites = rawCallSites();
  // The first two frames are this function and its caller.
  return callSites[2]?.getFileName() === 'node:internal/modules/esm/load';
}

/** The loader keeps the `readFileSync` that it finds when it first runs, so it is run now. */
function patchSynchronousReads() {
  const fs = load('fs');
  const { readFileSync } = fs;
  const { emitWarning } = process;
  /** @type {Fn} */
  fs.readFileSync = (...given) => {
    const code = apply(readFileSync, fs, given);
    return isModuleRead(given) ? probed(given[0].href, code) : code;
  };
  process.emitWarning = () => {}; // Node 22.12 warns that `require` of a module is experimental.
  new Module('')._compile('import "data:text/javascript,"', `${live.exitReport}.mjs`, 'module');
  fs.readFileSync = readFileSync;
  process.emitWarning = emitWarning;
}

function patchLoading() {
  if (process.features.require_module) patchSynchronousReads();
  const { _compile } = Module.prototype;
  Module.prototype._compile = /** @type {Fn} */ function (code, name, format) {
    return apply(_compile, this, [probed(name, code), name, format]);
  };
  const { promises } = load('fs');
  const read = promises.readFile;
  /** @type {Fn} */
  promises.readFile = function readFile(...given) {
    const result = apply(read, this, given);
    if (!isModuleRead(given) || !isCalledByLoader()) return result;
    return result.then((/** @type {unknown} */ code) => probed(given[0].href, code));
  };
  // Such hooks read files on a thread of their own.
  wrap(Module, 'register', { before: () => omit(Omission.LOADER) });
  if (regexp.exec(/--(experimental-)?loader/, process.env.NODE_OPTIONS)) omit(Omission.LOADER);
}

/** @param {{ usesHooks: boolean, mendsRequire: boolean }} loading */
function start({ usesHooks, mendsRequire }) {
  // A stack trace would find its name by where it is kept, which is about to change.
  define(Module.prototype._compile, 'name', '_compile', { writable: false });
  if (usesHooks) hookLoading(mendsRequire);
  else patchLoading();
  if (Module.registerHooks) watchLaterHooks();
}

/** @param {number} site */
const noteStarted = (site) => void startedSites.set(site, true);

module.exports = { noteStarted, start };
