// Has Python add probes to the user's own files as Node loads them.

const { apply, define, regexp, string } = require('../intrinsics.js');
const { Omission, live } = require('../settings.js');
const { ask } = require('./baton.js');
const { noteProbed, rawCallSites } = require('./call-sites.js');
const { Buffer, load, process } = require('./node.js');
const { omit } = require('./omissions.js');
const { wrap } = require('./wrap.js');

const Module = load('module');
const { URL, fileURLToPath } = load('url');
const NOT_THE_USERS = /^\w\w+:|[/\\]node_modules[/\\]|\.(json|wasm|node)$/;

/** @type {(name: string, code: any) => any} The name is a path or a URL. */
function probed(name, code) {
  if (code === null || code === undefined) return code;
  if (string.startsWith(name, 'data:')) omit(Omission.GENERATED);
  const path = string.startsWith(name, 'file:') ? fileURLToPath(name) : name;
  if (regexp.exec(NOT_THE_USERS, path)) return code;
  const text = typeof code === 'string' ? code : Buffer.from(code).toString();
  const answer = ask('probe', path, name, text, !!process.features.typescript);
  if (!answer) return code;
  noteProbed(name);
  noteProbed(path);
  return answer;
}

/** @param {boolean} mendsRequire */
function hookLoading(mendsRequire) {
  /** @type {Fn} */
  function hook(url, context, next) {
    const loaded = next(url, context);
    if (regexp.exec(/json|wasm|builtin|addon/, loaded.format)) return loaded;
    // Only an import has attributes. This other format is run by the real CommonJS loader.
    const isMended = mendsRequire && loaded.format === 'commonjs' && context.importAttributes;
    const format = isMended ? 'commonjs-sync' : loaded.format;
    return { ...loaded, format, source: probed(url, loaded.source) };
  }
  Module.registerHooks({ load: hook });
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
  // A stack trace would find its name by where it is kept, which is about to change.
  define(_compile, 'name', '_compile', { writable: false });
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
  if (usesHooks) hookLoading(mendsRequire);
  else patchLoading();
}

module.exports = { start };
